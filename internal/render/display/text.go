package display

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Text quotes a user's text if a terminal would act on it or hide some of it.
func Text(text string) string {
	isHidden := func(r rune) bool { return !strconv.IsPrint(r) }
	if !utf8.ValidString(text) || strings.ContainsFunc(text, isHidden) {
		return strconv.Quote(text)
	}
	return text
}

// Word is Text for a name that stands in a list, with spaces between the names.
func Word(name string) string {
	if strings.ContainsAny(name, ` "`) {
		return strconv.Quote(name)
	}
	return Text(name)
}
