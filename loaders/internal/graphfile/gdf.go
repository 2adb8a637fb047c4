package graphfile

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// GDF, the format of GUESS and Gephi, is two tables with commas. Their headings start with these marks.
const gdfNodes, gdfEdges = "nodedef>", "edgedef>"

func isGDF(_ stream.Source, t stream.Text) bool {
	first := t.FirstLine()
	return stream.HasPrefixFold(first, gdfNodes) || stream.HasPrefixFold(first, gdfEdges)
}

// isRemark is for formats without comments of their own, in which #tag is a name.
func isRemark(text []byte) bool { return text[0] == '#' && stream.WordEnd(text, 0) == 1 }

// gdfColumn is from a heading such as "weight DOUBLE default 1".
type gdfColumn struct{ name, fallback string }

type gdfReader struct {
	*collector
	isEdges bool
	columns []gdfColumn
	// These are the columns of an edge's ends, or of a node's name and label.
	first, second int
	fields        []string
}

func readGDF(c *collector, t stream.Text) error {
	r := &gdfReader{collector: c}
	c.isOneByDefault = true
	return stream.EachFilledLine(t, func(line int, text []byte) error {
		isEdgeHeading := stream.HasPrefixFold(text, gdfEdges)
		switch {
		case isEdgeHeading || stream.HasPrefixFold(text, gdfNodes):
			r.isEdges = isEdgeHeading
			r.takeHeadings(string(text[len(gdfNodes):]))
			return nil
		case isRemark(text) || r.columns == nil && stream.IsComment(text):
			return nil
		case r.columns == nil:
			return problem.At(line, "a GDF file starts with %q: mend the line, or give another Options.Format", gdfNodes)
		case bytes.Count(text, []byte(",")) >= stream.MaxFields:
			return problem.At(line, "%v", stream.ErrFields)
		}
		r.fields = splitGDF(r.fields[:0], string(text))
		if r.isEdges {
			return r.takeEdge(line)
		}
		return c.listedNode(line, r.cell(r.first), r.cell(r.second))
	})
}

func (r *gdfReader) takeHeadings(text string) {
	r.columns = nil
	for _, heading := range splitGDF(nil, text) {
		words := strings.Fields(strings.ToLower(heading))
		var column gdfColumn
		if len(words) > 0 {
			column.name = strings.Trim(words[0], `'"`)
		}
		if at := slices.Index(words, "default"); at > 0 && at+1 < len(words) {
			column.fallback = strings.Trim(words[at+1], `'"`)
		}
		r.columns = append(r.columns, column)
	}
	find := func(name string) int {
		return slices.IndexFunc(r.columns, func(column gdfColumn) bool { return column.name == name })
	}
	if !r.isEdges {
		r.first, r.second = max(find("name"), 0), find("label")
		return
	}
	r.first, r.second = find("node1"), find("node2")
	if r.first < 0 || r.second < 0 {
		r.first, r.second = 0, 1
	}
}

func (r *gdfReader) cell(column int) string {
	if column < 0 || column >= len(r.fields) {
		return ""
	}
	return r.fields[column]
}

func (r *gdfReader) takeEdge(line int) error {
	from, to := r.cell(r.first), r.cell(r.second)
	if from == "" || to == "" {
		return problem.At(line, lacksEnd)
	}
	if len(r.fields) > len(r.columns) && strings.Join(r.fields[len(r.columns):], "") != "" {
		return problem.At(line, "the edge has %d values for %s: quote those that hold a comma",
			len(r.fields), problem.Count(len(r.columns), "heading"))
	}
	var found attributes
	for i, column := range r.columns {
		value := cmp.Or(r.cell(i), column.fallback)
		switch {
		case i == r.first || i == r.second || value == "":
		case column.name == "directed":
			r.isDirected = r.isDirected || strings.EqualFold(value, "true")
		default:
			found = r.with(found, column.name, value)
		}
	}
	return r.attributedEdge(line, []byte(from), []byte(to), found)
}

// splitGDF knows both kinds of quote. Writers escape none, so a quote closes only before a comma or the end.
func splitGDF(fields []string, text string) []string {
	for more := true; more && len(fields) < stream.MaxFields; {
		var field string
		text = strings.TrimLeft(text, " \t")
		if end := closingQuote(text); end > 0 {
			field = text[1:end]
			_, text, more = strings.Cut(text[end:], ",")
		} else {
			field, text, more = strings.Cut(text, ",")
			field = strings.TrimRight(field, " \t")
		}
		fields = append(fields, field)
	}
	return fields
}

// closingQuote returns its position, the text's length if it is missing, or 0 if the text does not start with a quote.
func closingQuote(text string) int {
	if text == "" || text[0] != '\'' && text[0] != '"' {
		return 0
	}
	for end := 1; end < len(text); end++ {
		if text[end] != text[0] {
			continue
		}
		if rest := strings.TrimLeft(text[end+1:], " \t"); rest == "" || rest[0] == ',' {
			return end
		}
	}
	return len(text)
}
