package stream

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/hyptool/hyptool/loaders/internal/npy"
)

// speller appends a value as a cell of CSV.
type speller func(line []byte, value parquet.Value) []byte

// spellerOf goes by the logical type. Times become text, so that they pass for no lengths or coordinates.
// The library's type stands for the older annotations too, but knows no float16, which only the file's element has.
func spellerOf(columnType parquet.Type, element format.SchemaElement) speller {
	switch logical := orZero(columnType.LogicalType()); {
	case orZero(element.LogicalType).Float16 != nil:
		return spellHalf
	case logical.UTF8 != nil:
		return func(line []byte, value parquet.Value) []byte { return appendText(line, View(value.ByteArray())) }
	case logical.Integer != nil && !logical.Integer.IsSigned:
		return spellUnsigned
	case logical.Decimal != nil:
		return func(line []byte, value parquet.Value) []byte {
			return appendDecimal(line, value, logical.Decimal.Scale)
		}
	case logical.Date != nil:
		return timeSpeller(24*time.Hour, time.DateOnly)
	case logical.Time != nil:
		return timeSpeller(durationOf(logical.Time.Unit), "15:04:05.999999999")
	case logical.Timestamp != nil:
		return timeSpeller(durationOf(logical.Timestamp.Unit), time.RFC3339Nano)
	}
	return spellPhysical
}

func durationOf(unit format.TimeUnit) time.Duration {
	switch {
	case unit.Millis != nil:
		return time.Millisecond
	case unit.Micros != nil:
		return time.Microsecond
	}
	return time.Nanosecond
}

func spellPhysical(line []byte, value parquet.Value) []byte {
	switch value.Kind() {
	case parquet.Boolean:
		return strconv.AppendBool(line, value.Boolean())
	case parquet.Int32, parquet.Int64:
		return strconv.AppendInt(line, integerOf(value), 10)
	case parquet.Float:
		return appendNumber(line, float64(value.Float()))
	case parquet.Double:
		return appendNumber(line, value.Double())
	case parquet.Int96:
		// Spark's times are the nanoseconds of a Julian day.
		const unixEpochDay = 2440588
		parts := value.Int96()
		moment := time.Unix(0, int64(parts[1])<<32|int64(parts[0])).UTC().AddDate(0, 0, int(parts[2])-unixEpochDay)
		return moment.AppendFormat(line, time.RFC3339Nano)
	}
	raw := value.ByteArray()
	if utf8.Valid(raw) && !slices.ContainsFunc(raw, func(c byte) bool { return c < ' ' }) {
		return appendText(line, View(raw))
	}
	return hex.AppendEncode(append(line, 'x'), raw)
}

func integerOf(value parquet.Value) int64 {
	if value.Kind() == parquet.Int32 {
		return int64(value.Int32())
	}
	return value.Int64()
}

func spellUnsigned(line []byte, value parquet.Value) []byte {
	if value.Kind() == parquet.Int32 {
		return strconv.AppendUint(line, uint64(value.Uint32()), 10)
	}
	return strconv.AppendUint(line, value.Uint64(), 10)
}

func spellHalf(line []byte, value parquet.Value) []byte {
	return appendNumber(line, npy.HalfToFloat(binary.LittleEndian.Uint16(value.ByteArray())))
}

// appendDecimal writes a whole number of digits, times 10 to the power of minus scale.
func appendDecimal(line []byte, value parquet.Value, scale int32) []byte {
	digits := new(big.Int)
	if value.Kind() == parquet.Int32 || value.Kind() == parquet.Int64 {
		digits.SetInt64(integerOf(value))
	} else {
		// These are big-endian, in two's complement. The widest type has 32 bytes.
		raw := value.ByteArray()
		raw = raw[:min(len(raw), 32)]
		digits.SetBytes(raw)
		if raw[0] >= 0x80 {
			digits.Sub(digits, new(big.Int).Lsh(big.NewInt(1), uint(8*len(raw))))
		}
	}
	if scale == 0 {
		return digits.Append(line, 10)
	}
	number, _ := strconv.ParseFloat(fmt.Sprintf("%ve%d", digits, -scale), 64)
	return appendNumber(line, number)
}

// timeSpeller is for counts of a unit since 1970.
func timeSpeller(unit time.Duration, layout string) speller {
	return func(line []byte, value parquet.Value) []byte {
		count := integerOf(value)
		if unit >= time.Second {
			return time.Unix(count*int64(unit/time.Second), 0).UTC().AppendFormat(line, layout)
		}
		perSecond := int64(time.Second / unit)
		return time.Unix(count/perSecond, count%perSecond*int64(unit)).UTC().AppendFormat(line, layout)
	}
}
