package main

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hyptool/hyptool/internal/render/numerals"
)

// number is NaN if an early stop left it unsettled.
type number float64

// full has every digit, and is empty if the number is unsettled.
func (n number) full() string {
	if math.IsNaN(float64(n)) {
		return ""
	}
	return strconv.FormatFloat(float64(n), 'f', -1, 64)
}

func (n number) MarshalJSON() ([]byte, error) { return []byte(cmp.Or(n.full(), "null")), nil }

// tableDigits are the significant digits shown to people.
const tableDigits = 7

func (n number) String() string { return numerals.Round(float64(n), tableDigits) }

func interval(lower, upper number) string {
	return numerals.Range(float64(lower), float64(upper), tableDigits)
}

// printable quotes text that a terminal would act on or hide.
func printable(text string) string {
	if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return text
}

// printableWord is printable for text that stands in a list, apart by spaces.
func printableWord(text string) string {
	if strings.ContainsAny(text, ` "`) {
		return strconv.Quote(text)
	}
	return printable(text)
}
