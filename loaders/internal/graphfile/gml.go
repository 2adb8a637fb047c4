package graphfile

import (
	"cmp"
	"html"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// gmlReader reads a list of keys, each with a value or a list in brackets.
type gmlReader struct {
	*collector
	in *stream.Scanner
}

func nextGMLToken(s *stream.Scanner) int {
	s.Token = s.Token[:0]
	c := s.Peek()
	for ; stream.IsSpace(c) || c == '#' || c == '`'; c = s.Peek() {
		s.Skip()
		if !stream.IsSpace(c) {
			s.SkipLine()
		}
	}
	switch c {
	case stream.AtEnd:
		return c
	case '[', ']':
		s.Skip()
		return c
	case '"':
		line := s.Line
		for s.Skip(); !s.SkipIf('"'); s.Keep() {
			if s.Peek() == stream.AtEnd {
				s.Fail(problem.CutShort(line, "the end of the quoted text that starts here"))
				return stream.AtEnd
			}
		}
		return stream.QuotedToken
	}
	for ; c != stream.AtEnd && !stream.IsSpace(c) && c != '[' && c != ']'; c = s.Peek() {
		s.Keep()
	}
	return stream.WordToken
}

func isGML(_ stream.Source, t stream.Text) bool {
	s := stream.HeadScanner(t)
	// Creator, Version and the like may come first.
	for range table.MaxTitleRows {
		if nextGMLToken(s) != stream.WordToken {
			return false
		}
		isGraph := strings.EqualFold(stream.View(s.Token), "graph")
		if value := nextGMLToken(s); value != stream.WordToken && value != stream.QuotedToken {
			return isGraph && value == '['
		}
	}
	return false
}

func readGML(c *collector, t stream.Text) error {
	r := &gmlReader{collector: c, in: stream.NewScanner(t)}
	r.list(0, func(key string, value []byte) {
		if value == nil && key == "graph" {
			r.in.Fail(r.startGraph(r.in.Line))
			r.list(1, r.graphItem)
		} else if value == nil {
			r.skipList(1)
		}
	})
	return r.in.Failure()
}

// list passes on each key in lower case, with its value. A nil value is a list, which
// take must read.
func (r *gmlReader) list(depth int, take func(key string, value []byte)) {
	s := r.in
	if depth > stream.MaxNesting {
		s.Fail(stream.TooDeep(s.Line))
	}
	var key []byte
	for s.Failure() == nil {
		switch token := nextGMLToken(s); {
		case token == stream.AtEnd && depth > 0:
			s.Fail(problem.CutShort(s.Line, "its last closing bracket"))
		case token == stream.AtEnd || token == ']' && depth > 0:
			return
		case token != stream.WordToken:
			s.Fail(problem.At(s.Line, "a key is missing here: look for a stray quote or bracket"))
		}
		// Each level keeps its key, so a long one is cut.
		const longestKey = 256
		key = append(key[:0], s.Token[:min(len(s.Token), longestKey)]...)
		switch token := nextGMLToken(s); token {
		case '[':
			take(strings.ToLower(stream.View(key)), nil)
		case stream.WordToken, stream.QuotedToken:
			take(strings.ToLower(stream.View(key)), s.Token)
		case stream.AtEnd:
			s.Fail(problem.CutShort(s.Line, "the value of the last key"))
		default:
			s.Fail(problem.At(s.Line, "the key %.40q has no value: quote a text that has spaces", key))
		}
	}
}

func (r *gmlReader) skipList(depth int) {
	r.list(depth, func(_ string, value []byte) {
		if value == nil {
			r.skipList(depth + 1)
		}
	})
}

func (r *gmlReader) graphItem(key string, value []byte) {
	switch {
	case value != nil:
		r.isDirected = r.isDirected || key == "directed" && stream.View(value) == "1" && !r.isSkipping
	case key == "node":
		r.in.Fail(r.readNode())
	case key == "edge":
		r.in.Fail(r.readEdge())
	default:
		r.skipList(2)
	}
}

func (r *gmlReader) readNode() error {
	line := r.in.Line
	var id, label, name string
	r.list(2, func(key string, value []byte) {
		switch {
		case value == nil:
			r.skipList(3)
		case key == "id":
			id = string(value)
		case key == "label":
			label = string(value)
		case key == "name":
			name = string(value)
		}
	})
	return r.listedNode(line, cmp.Or(id, label), unescapeEntities(cmp.Or(label, name)))
}

func (r *gmlReader) readEdge() error {
	line := r.in.Line
	ends := &r.endNames
	ends[0], ends[1] = ends[0][:0], ends[1][:0]
	var found attributes
	r.list(2, func(key string, value []byte) {
		switch {
		case value == nil:
			r.skipList(3)
		case key == "source":
			ends[0] = append(ends[0][:0], value...)
		case key == "target":
			ends[1] = append(ends[1][:0], value...)
		default:
			found = r.with(found, key, stream.View(value))
		}
	})
	if len(ends[0]) == 0 || len(ends[1]) == 0 {
		return problem.At(line, lacksEnd)
	}
	return r.attributedEdge(line, ends[0], ends[1], found)
}

// unescapeEntities reads &quot; and &#233;, but leaves alone the likes of "R&D".
func unescapeEntities(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	parts := strings.Split(text, "&")
	for i, part := range parts[1:] {
		entity, rest, isClosed := strings.Cut(part, ";")
		// Browsers would also read "&copy" in "&copy=1;".
		if plain := html.UnescapeString("&" + entity + ";"); isClosed &&
			(plain == ";" || !strings.HasSuffix(plain, ";")) {
			parts[i+1] = plain + rest
		} else {
			parts[i+1] = "&" + part
		}
	}
	return strings.Join(parts, "")
}
