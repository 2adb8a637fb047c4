package stream

import (
	"bytes"
	"slices"
	"strings"
	"unsafe"
)

// View lends bytes to a function that copies what it keeps.
func View(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

func IsBlank(c byte) bool { return c == ' ' || c == '\t' }

func SkipBlanks(text []byte) []byte {
	for len(text) > 0 && IsBlank(text[0]) {
		text = text[1:]
	}
	return text
}

// AppendWords splits at blanks, with no regard to quotes. It stops past MaxFields.
func AppendWords(words [][]byte, line []byte) [][]byte {
	for line = SkipBlanks(line); len(line) > 0 && len(words) <= MaxFields; line = SkipBlanks(line) {
		end := WordEnd(line, 0)
		words = append(words, line[:end])
		line = line[end:]
	}
	return words
}

// WordEnd returns the position of the first blank from end on, or the length of the line.
func WordEnd(line []byte, end int) int {
	for end < len(line) && !IsBlank(line[end]) {
		end++
	}
	return end
}

// IsErrorCell reports whether text starts with one of a spreadsheet's error values.
func IsErrorCell(text []byte) bool {
	return slices.ContainsFunc([]string{"#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"},
		func(value string) bool { return strings.HasPrefix(View(text), value) })
}

// IsComment takes text that is not empty. A spreadsheet's #N/A is no comment.
func IsComment(text []byte) bool { return text[0] == '#' && !IsErrorCell(text) || text[0] == '%' }

// IsFence recognises the lines around text copied from Markdown.
func IsFence(text []byte) bool { return bytes.HasPrefix(text, []byte("```")) }
