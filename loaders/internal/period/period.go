// Package period cuts time into periods of one size. They start at the multiples of that size,
// counted from 0, or from midnight UTC on 1 January 1970.
package period

import (
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
)

const secondsInDay = 24 * 60 * 60

var secondsInUnit = map[byte]int64{'s': 1, 'm': 60, 'h': 60 * 60, 'd': secondsInDay, 'w': 7 * secondsInDay}

// Cutter finds the periods of the times in one column, which are all numbers or all dates.
type Cutter struct {
	// size is exact, so that 0.3 starts a period of 0.1. rough is the nearest float.
	size    *big.Rat
	rough   float64
	hasUnit bool
	// isInDays says that the unit is d or w.
	isInDays bool

	hasNumbers, hasDates bool
	largestNumber        float64
}

// New takes a size such as 3600, 0.5, 90m or 7d.
func New(size string) (*Cutter, error) {
	errSize := errors.New("give a number above 0, alone or with one of the units s, m, h, d and w, as in 3600, 1h or 7d")
	if size == "" {
		return nil, errSize
	}
	c := &Cutter{}
	unit := int64(1)
	if seconds, isUnit := secondsInUnit[size[len(size)-1]]; isUnit {
		unit = seconds
		size = size[:len(size)-1]
		c.hasUnit = true
		c.isInDays = seconds >= secondsInDay
	}
	// These bounds leave room for nanoseconds, counted either way.
	const least, most = 1e-18, 1e24
	if value, isNumber := parseNumber(size); !isNumber || value < least || value > most {
		return nil, errSize
	}
	c.size, _ = new(big.Rat).SetString(size)
	c.size.Mul(c.size, big.NewRat(unit, 1))
	c.rough, _ = c.size.Float64()
	return c, nil
}

// parseNumber takes only decimal numbers that are cheap to hold exactly.
func parseNumber(text string) (value float64, ok bool) {
	const longest, longestExponent = 64, len("e-308")
	exponent := strings.IndexAny(text, "eE")
	if len(text) > longest || exponent >= 0 && len(text)-exponent > longestExponent ||
		strings.Trim(text, "0123456789+-.eE") != "" || strings.ContainsAny(text, "xX_") {
		return 0, false
	}
	value, err := strconv.ParseFloat(text, 64)
	return value, err == nil
}

// Of returns the number of a time's period. Its error goes on from the time, as in "is no date".
func (c *Cutter) Of(text string) (int64, error) {
	value, isNumber := parseNumber(text)
	if !isNumber {
		return c.ofDate(text)
	}
	// As seconds, this would be past the year 5000.
	const mostSeconds = 1e11
	switch {
	case c.hasDates:
		return 0, errors.New("is a number, and the times above are dates: write them all alike")
	case c.hasUnit && math.Abs(value) > mostSeconds:
		return 0, errors.New("is too large for seconds: give Options.Window as a number in the column's own unit, " +
			"such as 3600000 for an hour of milliseconds")
	case c.hasUnit && !c.hasNumbers && isCompactDate(text):
		return 0, errors.New("could be a date or seconds: write dates as 2024-01-31, " +
			"or give Options.Window as a number of seconds")
	}
	c.hasNumbers = true
	c.largestNumber = max(c.largestNumber, math.Abs(value))
	return c.cut(value, func() *big.Rat {
		exact, _ := new(big.Rat).SetString(text)
		return exact
	})
}

// Doubt is for when all times are seen. It stops numbers that more likely count days, as a
// spreadsheet's dates do, than the seconds of less than one day.
func (c *Cutter) Doubt() error {
	if c.isInDays && c.hasNumbers && c.largestNumber < secondsInDay {
		return errors.New("as seconds, all the times would be within the first day: " +
			"give Options.Window as a number in the column's own unit, such as 7 if they count days")
	}
	return nil
}

func isCompactDate(text string) bool {
	date, err := time.Parse("20060102", text)
	return err == nil && date.Year() >= 1900 && date.Year() < 2100
}

// layouts are those of ISO 8601's extended format. Each also takes a fraction of a second.
var layouts = []string{
	time.DateOnly, "2006-01-02T15:04:05", time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07",
	"2006-01-02T15:04", "2006-01-02T15:04Z07:00", "2006-01",
}

func (c *Cutter) ofDate(text string) (int64, error) {
	// Databases and pandas put a blank before the time, and some end with the zone's name.
	text = strings.Replace(strings.TrimSuffix(text, " UTC"), " ", "T", 1)
	for _, layout := range layouts {
		date, err := time.Parse(layout, text)
		if err != nil {
			continue
		}
		if c.hasNumbers {
			return 0, errors.New("is a date, and the times above are numbers: write them all alike")
		}
		c.hasDates = true
		const nanoseconds = 1e9
		return c.cut(float64(date.Unix())+float64(date.Nanosecond())/nanoseconds, func() *big.Rat {
			exact := big.NewRat(int64(date.Nanosecond()), nanoseconds)
			return exact.Add(exact, big.NewRat(date.Unix(), 1))
		})
	}
	return 0, errors.New("is no number, and no ISO date or time such as 2024-01-31 or 2024-01-31T09:30:00: " +
		"mend it, or check Options.TimeColumn and Options.Header")
}

// cut asks for the exact time only near the start of a period, where rounding could decide.
func (c *Cutter) cut(rough float64, exact func() *big.Rat) (int64, error) {
	const rounding, mostPeriods = 0x1p-48, 1 << 62
	periods := rough / c.rough
	if math.Abs(periods) >= mostPeriods {
		return 0, errors.New("is too far from 0 for periods of this size: give a larger Options.Window")
	}
	if math.Abs(periods-math.Round(periods)) > rounding*math.Abs(periods) {
		return int64(math.Floor(periods)), nil
	}
	ratio := exact()
	ratio.Quo(ratio, c.size)
	// With a positive divisor, Div rounds down.
	return new(big.Int).Div(ratio.Num(), ratio.Denom()).Int64(), nil
}

// Start writes the start of a period as the column writes its times. Dates are in UTC.
func (c *Cutter) Start(period int64) string {
	start := new(big.Rat).Mul(big.NewRat(period, 1), c.size)
	if !c.hasDates {
		digits, _ := start.FloatPrec()
		return start.FloatString(digits)
	}
	seconds, rest := new(big.Int).DivMod(start.Num(), start.Denom(), new(big.Int))
	nanoseconds := rest.Div(rest.Mul(rest, big.NewInt(int64(time.Second))), start.Denom())
	date := time.Unix(seconds.Int64(), nanoseconds.Int64()).UTC()
	if math.Mod(c.rough, secondsInDay) == 0 {
		return date.Format(time.DateOnly)
	}
	return date.Format(time.RFC3339Nano)
}
