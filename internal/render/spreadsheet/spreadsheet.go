// Package spreadsheet keeps users' text from being run as a formula when a CSV file is opened.
package spreadsheet

import "strings"

// IsFormula reports whether a spreadsheet would run a cell. Negative whole numbers are safe.
func IsFormula(cell string) bool {
	if cell == "" || !strings.ContainsAny(cell[:1], "=+-@\t\r") {
		return false
	}
	isNegativeNumber := cell[0] == '-' && len(cell) > 1 && strings.Trim(cell[1:], "0123456789") == ""
	return !isNegativeNumber
}

// Guard puts an apostrophe before a formula. A formula that has apostrophes already gets one
// more, so that Unguard can tell the two apart. A lone dash, which names stdin, stays as it is.
func Guard(text string) string {
	if text != "-" && IsFormula(strings.TrimLeft(text, "'")) {
		return "'" + text
	}
	return text
}

// Unguard is the inverse of Guard.
func Unguard(cell string) string {
	if IsFormula(strings.TrimLeft(cell, "'")) {
		return strings.TrimPrefix(cell, "'")
	}
	return cell
}
