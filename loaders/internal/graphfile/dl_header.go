package graphfile

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// dlHeader is what a file in UCINET's data language says above "data:". Pairs are for rows and columns.
type dlHeader struct {
	counts     [2]int
	labels     [2][]string
	isEmbedded [2]bool
	// layout is the value of "format", in full.
	layout        string
	matrices      int
	lacksDiagonal bool
	// listing has the sides whose labels are being listed, if isListing. Those of matrices have none.
	listing   []int
	isListing bool
}

var dlLayouts = map[string]string{
	"fm": "fullmatrix", "full": "fullmatrix", "uh": "upperhalf", "lh": "lowerhalf",
	"el1": "edgelist1", "edgelist": "edgelist1", "el2": "edgelist2",
	"nl1": "nodelist1", "nodelist": "nodelist1", "nl2": "nodelist2",
}

var dlCommands = []string{
	"dl", "n", "nr", "nc", "nm", "format", "diagonal", "labels", "row", "col", "column", "matrix", "level", "data",
}

// splitDL splits at blanks, commas and equals signs, outside double quotes.
func splitDL(text string) (words []string) {
	const separators = " \t,="
	for len(words) <= stream.MaxFields {
		text = strings.TrimLeft(text, separators)
		if text == "" {
			break
		}
		var word string
		if text[0] == '"' {
			word, text, _ = strings.Cut(text[1:], `"`)
		} else if end := strings.IndexAny(text, separators); end >= 0 {
			word, text = text[:end], text[end:]
		} else {
			word, text = text, ""
		}
		words = append(words, word)
	}
	return words
}

func dlKeyword(word string) string {
	keyword, _, _ := strings.Cut(strings.ToLower(word), ":")
	return keyword
}

// isDL wants a command after the word DL, which could also be the first node of an edge list.
func isDL(_ stream.Source, t stream.Text) bool {
	if !stream.HasPrefixFold(t.FirstLine(), "dl") {
		return false
	}
	var words []string
	for line := range t.DataLines {
		words = append(words, splitDL(string(line))...)
		if len(words) > 2 {
			return dlKeyword(words[0]) == "dl" && slices.Contains(dlCommands, dlKeyword(words[1])) &&
				bytes.ContainsAny(t.Head, "=:")
		}
	}
	return false
}

// take reads a line of the header. If that ends there, it returns the data that follow on the line.
func (h *dlHeader) take(line int, text string) (data []string, isEnded bool, err error) {
	words := splitDL(text)
	// A label may be a command's word, but then lacks its punctuation.
	isMarked := strings.ContainsAny(text, ":=") || strings.Contains(strings.ToLower(text), "embedded")
	if len(words) > 0 && isMarked && text[0] != '"' && slices.Contains(dlCommands, dlKeyword(words[0])) {
		h.isListing = false
	}
	sides := []int{0, 1}
	for len(words) > 0 && !h.isListing {
		keyword := dlKeyword(words[0])
		if _, attached, _ := strings.Cut(words[0], ":"); attached != "" {
			words[0] = attached
		} else {
			words = words[1:]
		}
		value := ""
		if len(words) > 0 {
			value = dlKeyword(words[0])
		}
		switch keyword {
		case "dl", "", "embedded", "present", "absent":
		case "data":
			return slices.DeleteFunc(words, isColon), true, nil
		case "row":
			sides = []int{0}
		case "col", "column":
			sides = []int{1}
		case "matrix", "level":
			sides = nil
		case "labels":
			h.startLabels(sides, value == "embedded")
			sides = []int{0, 1}
		case "diagonal":
			h.lacksDiagonal = value == "absent"
		default:
			if err := h.set(line, keyword, value); err != nil {
				return nil, false, err
			}
			words = words[1:]
		}
	}
	for _, side := range h.listing {
		h.labels[side] = append(h.labels[side], slices.DeleteFunc(slices.Clone(words), isColon)...)
	}
	return nil, false, nil
}

func isColon(word string) bool { return word == ":" }

func (h *dlHeader) startLabels(sides []int, isEmbedded bool) {
	h.listing = sides
	h.isListing = !isEmbedded
	for _, side := range sides {
		h.isEmbedded[side] = h.isEmbedded[side] || isEmbedded
	}
}

func (h *dlHeader) set(line int, keyword, value string) error {
	if keyword == "format" && value != "" {
		h.layout = cmp.Or(dlLayouts[value], value)
		return nil
	}
	count, isCount := table.WholeNumber([]byte(value))
	switch {
	case !lists.IsAmong(keyword, "n", "nr", "nc", "nm", "format"):
		return problem.At(line, `%.40q is no command of a DL file that is read here: `+
			`mend the line, or put "data:" above it`, keyword)
	case !isCount || count > adjacency.MaxEdges:
		return problem.At(line, "%s needs a value, and a count is at most %d: mend the line", keyword, adjacency.MaxEdges)
	case keyword == "n":
		h.counts = [2]int{count, count}
	case keyword == "nr":
		h.counts[0] = count
	case keyword == "nc":
		h.counts[1] = count
	default:
		h.matrices = count
	}
	return nil
}

// isTwoMode reports whether rows and columns are two kinds of node.
func (h *dlHeader) isTwoMode() bool {
	rows, columns := slices.Sorted(slices.Values(h.labels[0])), slices.Sorted(slices.Values(h.labels[1]))
	return strings.HasSuffix(h.layout, "2") || h.counts[0] != h.counts[1] ||
		len(rows) > 0 && len(columns) > 0 && !slices.Equal(rows, columns)
}
