package graphfile

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// isXML leaves out the likes of "<http://a> <http://b>", which is an edge.
func isXML(_ stream.Source, t stream.Text) bool {
	start := bytes.TrimSpace(t.Head)
	return slices.ContainsFunc([]string{"<?xml", "<!", "<graphml", "<gexf"}, func(prefix string) bool {
		return stream.HasPrefixFold(start, prefix)
	})
}

// decodeCharset honours the encoding that a document declares.
func decodeCharset(label string, r io.Reader) (io.Reader, error) {
	if stream.HasPrefixFold([]byte(label), "utf") {
		// A byte-order mark has been acted on already.
		return r, nil
	}
	encoding, err := htmlindex.Get(label)
	if err != nil {
		return nil, problem.At(1, "the encoding %.40q is unknown: save the file in UTF-8", label)
	}
	return encoding.NewDecoder().Reader(r), nil
}

// xmlReader walks down a document. Namespaces are ignored, since their versions vary.
type xmlReader struct {
	*collector
	decoder *xml.Decoder
	guard   stream.TokenGuard
	// open has, for the document and each open element, the bytes of the tags down to it.
	open []int
	// content is the text so far that is directly inside the current element.
	content []byte
	// fields says what the keys of GraphML and the attributes of GEXF stand for.
	fields map[string]string
	// defaults has the values for edges that lack their own.
	defaults attributes
}

// element is a start tag, and the line on which it ends.
type element struct {
	xml.StartElement
	line int
}

const bytesPerAttribute = 64

func tagBytes(tag xml.StartElement) int {
	size := len(tag.Name.Local)
	for _, a := range tag.Attr {
		size += bytesPerAttribute + len(a.Name.Local) + len(a.Value)
	}
	return size
}

func (e element) attribute(name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func readXML(c *collector, t stream.Text) error {
	r := &xmlReader{collector: c, fields: map[string]string{}, open: []int{0}}
	r.guard = stream.TokenGuard{R: t, Line: r.line, BytesPerEquals: bytesPerAttribute}
	r.decoder = xml.NewDecoder(&r.guard)
	r.decoder.CharsetReader = decodeCharset
	return r.children(func(root element) error {
		c.format = strings.ToLower(root.Name.Local)
		switch c.format {
		case "graphml":
			return r.readGraphML()
		case "gexf":
			return r.readGEXF()
		case "html":
			return problem.At(0, stream.WebPage)
		}
		return problem.At(root.line, "this XML starts with <%.40s>, and is neither GraphML nor GEXF: "+
			"save the graph as one of those", root.Name.Local)
	})
}

func (r *xmlReader) line() int {
	line, _ := r.decoder.InputPos()
	return line
}

// children reads to the end of the current element. It passes each child to visit, and
// skips it unless visit has read it.
func (r *xmlReader) children(visit func(element) error) error {
	for depth := len(r.open); len(r.open) >= depth; {
		token, err := r.decoder.Token()
		if err != nil {
			return r.explain(err)
		}
		r.guard.Gathered = r.open[len(r.open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			r.open = append(r.open, r.guard.Gathered+tagBytes(token))
			if len(r.open) > stream.MaxNesting {
				return stream.TooDeep(r.line())
			}
			if len(r.open) == depth+1 && visit != nil {
				if err := visit(element{token, r.line()}); err != nil {
					return err
				}
			}
		case xml.EndElement:
			r.open = r.open[:len(r.open)-1]
		case xml.CharData:
			if len(r.open) == depth && visit == nil {
				r.content = append(r.content, token...)
				if len(r.content) > stream.MaxTokenBytes {
					return stream.TokenTooLong(r.line())
				}
			}
		}
	}
	return nil
}

// textContent reads to the end of the current element, and returns its own text,
// valid until the next call.
func (r *xmlReader) textContent() (string, error) {
	r.content = r.content[:0]
	err := r.children(nil)
	return stream.View(r.content), err
}

func (r *xmlReader) explain(err error) error {
	syntax, isSyntax := errors.AsType[*xml.SyntaxError](err)
	input, isInput := errors.AsType[*problem.Error](err)
	switch {
	case errors.Is(err, io.EOF):
		return nil
	case isInput:
		return input
	case isSyntax && strings.HasPrefix(syntax.Msg, "unexpected EOF"):
		return problem.CutShort(syntax.Line, "its last closing tag")
	case isSyntax:
		return problem.At(syntax.Line, "the XML is not well formed (%.100q): "+
			"mend the line, or save the file again in UTF-8", syntax.Msg)
	}
	return problem.Damaged(err)
}

func (r *xmlReader) addEdge(edge element, found attributes) error {
	from, to := edge.attribute("source"), edge.attribute("target")
	if from == "" || to == "" {
		return problem.At(edge.line, lacksEnd)
	}
	return r.attributedEdge(edge.line, []byte(from), []byte(to), found)
}

// readField reads what a key or an attribute stands for, and its default.
func (r *xmlReader) readField(field element, name string, isOfEdges bool) error {
	r.fields[field.attribute("id")] = name
	if err := r.hold(len(field.attribute("id")) + len(name)); err != nil {
		return err
	}
	return r.children(func(child element) error {
		if child.Name.Local != "default" || !isOfEdges {
			return nil
		}
		value, err := r.textContent()
		r.defaults = r.with(r.defaults, name, value)
		return err
	})
}
