package table

import (
	"bytes"
)

// This file knows the Python that networkx leaves in an edge list.

func isDictionary(text []byte) bool {
	return text[0] == '{' && len(text) > 1 && (text[1] == '}' || text[1] == '\'') &&
		bytes.HasSuffix(bytes.TrimRight(text, " \t"), []byte("}"))
}

// tupleEnd returns the position of the bracket that closes the first, or 0.
func tupleEnd(text []byte) int {
	const longestTuple = 256
	depth := 0
	for i, c := range text[:min(len(text), longestTuple)] {
		switch c {
		case '(':
			depth++
		case ')':
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return 0
}

// EachItem calls a function with the keys and values of a Python dictionary.
func EachItem(dictionary []byte, take func(key, value []byte)) {
	var (
		key          []byte
		quote        byte
		depth, start int
	)
	for i := 0; i < len(dictionary); i++ {
		switch c := dictionary[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '\'' || c == '"':
			quote = c
		case c == '{' || c == '[' || c == '(':
			depth++
			if depth == 1 {
				start = i + 1
			}
		case depth == 1 && c == ':':
			key = bare(dictionary[start:i])
			start = i + 1
		case depth == 1 && (c == ',' || c == '}') && key != nil:
			take(key, bare(dictionary[start:i]))
			key = nil
			start = i + 1
		case c == '}' || c == ']' || c == ')':
			depth--
		}
	}
}

// bare strips a Python value of its quotes, or of NumPy's np.float64(…).
func bare(value []byte) []byte {
	value = bytes.TrimSpace(value)
	if _, inner, found := bytes.Cut(value, []byte("(")); found && bytes.HasPrefix(value, []byte("np.")) {
		value = bytes.TrimSuffix(inner, []byte(")"))
	}
	return bytes.Trim(value, `'"`)
}
