package table

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

func IsDigit(c byte) bool { return c-'0' <= 9 }

// WholeNumber reads digits alone, and few enough that sums of such cannot overflow.
func WholeNumber(field []byte) (n int, ok bool) {
	for _, c := range field {
		if !IsDigit(c) {
			return 0, false
		}
		n = 10*n + int(c-'0')
	}
	return n, len(field) > 0 && len(field) <= 18
}

// WholeNumbers returns nil unless every field is a WholeNumber.
func WholeNumbers(fields [][]byte) (numbers []int, ok bool) {
	for _, field := range fields {
		n, ok := WholeNumber(field)
		if !ok {
			return nil, false
		}
		numbers = append(numbers, n)
	}
	return numbers, true
}

// ParseFloat reads a number as programs write it. One too large is infinite.
func ParseFloat(field []byte) (float64, bool) {
	value, err := strconv.ParseFloat(stream.View(field), 64)
	return value, err == nil || errors.Is(err, strconv.ErrRange)
}

// IsNumber takes either decimal mark, but not the words "nan" and "inf".
func IsNumber(field []byte) bool {
	field = bytes.Trim(field, " ")
	if len(field) == 0 || field[0] > '9' || !slices.ContainsFunc(field, IsDigit) {
		return false
	}
	_, ok := new(Numbers).Parse(0, field)
	return ok
}

// Numbers reads the numbers of one file, which may have decimal points or commas.
// Since "1,234" has two readings, the file as a whole must show which mark it uses.
type Numbers struct {
	// Mark is Options.Decimal.
	Mark string
	// PrefersCommas is set where semicolons separate the fields.
	PrefersCommas bool
	// These have a number that was read with a decimal point, and one with a comma.
	Uses    [2]MarkUse
	scratch []byte
}

// MarkUse is a number that was read with one of the decimal marks.
type MarkUse struct {
	line   int
	text   string
	isSure bool
}

const decimalMarks = ".,"

// Parse reads a number with either mark, and notes which for CheckMarks.
func (n *Numbers) Parse(line int, field []byte) (float64, bool) {
	if n.Mark == "" && n.Uses[0].isSure && bytes.IndexByte(field, ',') < 0 {
		if value, ok := ParseFloat(field); ok {
			return value, true
		}
	}
	field = bytes.Trim(field, " ")
	if !bytes.ContainsAny(field, decimalMarks) {
		return ParseFloat(field)
	}
	// The last mark is the decimal one, if it can be.
	likelier := bytes.IndexByte([]byte(decimalMarks), field[bytes.LastIndexAny(field, decimalMarks)])
	if n.Mark != "" {
		return n.parseWith(field, slices.Index([]string{"point", "comma"}, n.Mark))
	}
	for _, mark := range [2]int{likelier, 1 - likelier} {
		value, ok := n.parseWith(field, mark)
		if !ok {
			continue
		}
		if use := &n.Uses[mark]; !use.isSure {
			if _, isAmbiguous := n.parseWith(field, 1-mark); use.text == "" || !isAmbiguous {
				*use = MarkUse{line: line, text: string(field), isSure: !isAmbiguous}
			}
		}
		return value, true
	}
	return 0, false
}

// parseWith takes one mark as decimal. The other may only stand between thousands.
func (n *Numbers) parseWith(field []byte, mark int) (float64, bool) {
	whole, fraction, hasFraction := bytes.Cut(field, []byte{decimalMarks[mark]})
	first, groups, isGrouped := bytes.Cut(whole, []byte{decimalMarks[1-mark]})
	n.scratch = append(n.scratch[:0], first...)
	if isGrouped {
		digits := bytes.TrimLeft(first, "+-")
		if lead, ok := WholeNumber(digits); !ok || lead == 0 || len(digits) > 3 {
			return 0, false
		}
		for group := range bytes.SplitSeq(groups, []byte{decimalMarks[1-mark]}) {
			if _, ok := WholeNumber(group); !ok || len(group) != 3 {
				return 0, false
			}
			n.scratch = append(n.scratch, group...)
		}
	}
	if hasFraction {
		n.scratch = append(append(n.scratch, '.'), fraction...)
	}
	return ParseFloat(n.scratch)
}

// CheckMarks says whether the numbers read so far can be trusted.
func (n *Numbers) CheckMarks() error {
	const remedy = "give Options.Decimal=point or Options.Decimal=comma"
	usual, other := n.Uses[0], n.Uses[1]
	if n.PrefersCommas {
		usual, other = other, usual
	}
	switch {
	case other.text != "" && usual.text != "":
		return problem.At(other.line, "%.40q and %.40q on line %d differ in their marks: if one groups thousands, %s",
			other.text, usual.text, usual.line, remedy)
	case other.text != "" && !other.isSure:
		return problem.At(other.line, "the mark in %.40q could be decimal or group thousands: %s", other.text, remedy)
	}
	return nil
}

// IsMissing recognises an empty cell, and what R, pandas, SQL and spreadsheets write for one.
func IsMissing(field []byte) bool {
	return lists.IsAmong(stream.View(field), "", "NA", "N/A", "n/a", "#N/A", "<NA>", "null", "NULL", "None")
}

// IsValue also takes what stands for a number that is missing or infinite.
func IsValue(field []byte) bool {
	return IsNumber(field) || IsMissing(field) ||
		lists.IsAmong(strings.ToLower(strings.TrimLeft(stream.View(field), "+-")), "nan", "inf", "infinity")
}

// IsCounting reports whether names are a prefix and the numbers from 0 or from 1.
func IsCounting[Text string | []byte](names []Text, prefix string) bool {
	first := 0
	if len(names) > 0 && string(names[0]) == prefix+"1" {
		first = 1
	}
	for i, name := range names {
		if string(name) != prefix+strconv.Itoa(first+i) {
			return false
		}
	}
	return true
}

// IsFraction reports whether a field is a number that is not whole.
func IsFraction(field []byte) bool {
	value, _ := new(Numbers).Parse(0, field)
	return math.Mod(value, 1) != 0 && IsNumber(field)
}

// UsualSpelling returns a whole number in its plain digits, unless it is so already.
func UsualSpelling(name string) string {
	if !IsDigit(name[0]) {
		return ""
	}
	if _, isDigits := WholeNumber([]byte(name)); isDigits && (name[0] != '0' || name == "0") {
		return ""
	}
	if value, ok := ParseFloat([]byte(name)); ok && value == math.Trunc(value) && value < 1<<53 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return ""
}

// WithoutZeroFraction spells "7.0" as "7", and leaves alone "007" and "1e3".
func WithoutZeroFraction(name string) string {
	if digits, isNegative := strings.CutPrefix(name, "-"); strings.Contains(digits, ".") {
		if usual := UsualSpelling(digits); isNegative && usual != "" && usual != "0" {
			return "-" + usual
		} else if usual != "" {
			return usual
		}
	}
	return name
}
