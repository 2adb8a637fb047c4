package graphfile

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

func IsJSON(_ stream.Source, t stream.Text) bool {
	start := bytes.TrimSpace(t.Head)
	if len(start) == 0 || start[0] != '{' && start[0] != '[' {
		return false
	}
	inside := bytes.TrimSpace(start[1:])
	return len(inside) == 0 || start[0] == '{' && (inside[0] == '"' || inside[0] == '}') ||
		start[0] == '[' && bytes.ContainsAny(inside[:1], "{[]")
}

// nodeLinkReader reads the JSON of networkx and D3. It uses jsontext because
// encoding/json turns every malformed character into the same one, which would merge
// names, and takes nine times as long to stream.
type nodeLinkReader struct {
	*collector
	decoder *jsontext.Decoder
	input   pythonJSON
	guard   stream.TokenGuard
	nodes   []jsonNode
	// ends has each name that links use, by its ID, and the line of its first use.
	ends        []table.Line
	name, plain []byte
}

type jsonNode struct {
	line      int
	id, label string
	isText    bool
}

func readNodeLink(c *collector, t stream.Text) error {
	r := &nodeLinkReader{collector: c}
	r.guard = stream.TokenGuard{R: t, Line: r.line}
	r.input.r = &r.guard
	r.decoder = jsontext.NewDecoder(&r.input, jsontext.AllowDuplicateNames(true))
	for r.decoder.PeekKind() != 0 {
		if err := r.readGraph(); err != nil {
			return r.explain(err)
		}
	}
	if _, err := r.decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return r.explain(err)
	}
	c.isSkipping = false
	return r.addNodes()
}

const notNodeLink = `this JSON is no graph of "nodes" and "links" or "edges": save it with networkx's node_link_data`

func (r *nodeLinkReader) readGraph() error {
	if r.graphs > 0 && r.wantsAll {
		// The graph before this one still lacks its nodes.
		if err := r.blameGraph(r.addNodes()); err != nil {
			return err
		}
		r.nodes = nil
		r.ends = nil
	}
	if err := r.startGraph(r.line()); err != nil {
		return err
	}
	if r.decoder.PeekKind() == '[' {
		return r.readElements()
	}
	hasLinks := false
	err := r.object(func(key string) error {
		switch {
		case key == "nodes" && !r.isSkipping:
			return r.array(r.readNode)
		case key == "links" || key == "edges":
			hasLinks = true
			return r.array(r.readLink)
		case key == "elements" && r.nodes == nil && !hasLinks:
			hasLinks = true
			return r.readElements()
		case key == "directed":
			r.isDirected = r.isDirected || r.decoder.PeekKind() == 't' && !r.isSkipping
		}
		return r.skipValue()
	})
	if err == nil && !hasLinks {
		return problem.At(0, notNodeLink)
	}
	return err
}

func (r *nodeLinkReader) readNode() (err error) {
	node := jsonNode{line: r.line()}
	if r.decoder.PeekKind() != '{' {
		node.isText = r.decoder.PeekKind() == '"'
		value, err := r.value()
		node.id = string(value)
		return cmp.Or(err, r.keepNode(node))
	}
	var label, name string
	err = r.object(func(key string) error {
		if !lists.IsAmong(key, "id", "label", "name") {
			return r.skipValue()
		}
		isText := r.decoder.PeekKind() == '"'
		value, err := r.value()
		switch key {
		case "id":
			node.id = string(value)
			node.isText = isText
		case "label":
			label = string(value)
		default:
			name = string(value)
		}
		return err
	})
	node.label = cmp.Or(name, label)
	return cmp.Or(err, r.keepNode(node))
}

func (r *nodeLinkReader) keepNode(node jsonNode) error {
	r.nodes = append(r.nodes, node)
	// The node is held twice: addNodes makes an index of them.
	return cmp.Or(r.hold(len(node.id)), r.hold(len(node.label)))
}

func (r *nodeLinkReader) readLink() error {
	ends := &r.endNames
	ends[0], ends[1] = ends[0][:0], ends[1][:0]
	var (
		found  attributes
		number int
	)
	err := r.object(func(key string) error {
		number = cmp.Or(number, r.line())
		value, err := r.value()
		switch key {
		case "source", "from":
			ends[0] = append(ends[0][:0], value...)
		case "target", "to":
			ends[1] = append(ends[1][:0], value...)
		default:
			found = r.with(found, key, stream.View(value))
		}
		return err
	})
	if err != nil {
		return err
	}
	return r.addLink(number, found)
}

// addLink adds the edge between endNames.
func (r *nodeLinkReader) addLink(number int, found attributes) error {
	if r.isSkipping {
		return nil
	}
	ends := r.endNames
	for _, name := range ends {
		if len(name) == 0 {
			return problem.At(r.line(), lacksEnd)
		}
		if id, err := r.node(number, name); err != nil {
			return err
		} else if id == int64(len(r.ends)) {
			r.ends = append(r.ends, table.Line{Number: number, Text: bytes.Clone(name)})
			if err := r.hold(len(name)); err != nil {
				return err
			}
		}
	}
	return r.attributedEdge(number, ends[0], ends[1], found)
}

// addNodes comes last, since only then is it known how the links name their nodes: by
// id, by name, or, as in old D3 and networkx, by position.
func (r *nodeLinkReader) addNodes() error {
	if len(r.nodes) == 0 {
		return nil
	}
	ways := [...]func(i int) (key, label string){
		func(i int) (_, _ string) { return r.nodes[i].id, "" },
		func(i int) (_, _ string) { return r.nodes[i].label, "" },
		func(i int) (_, _ string) { return strconv.Itoa(i), cmp.Or(r.nodes[i].label, r.nodes[i].id) },
	}
	if r.format == cytoscapeFormat {
		// Cytoscape's ids are serial numbers that its users never see.
		ways[0] = func(i int) (_, _ string) { return r.nodes[i].id, r.nodes[i].label }
	}
	var stray table.Line
	for _, way := range ways {
		index := make(map[string]int, len(r.nodes))
		for i := range r.nodes {
			key, _ := way(i)
			index[key] = i
		}
		_, hasNameless := index[""]
		missing := slices.IndexFunc(r.ends, func(end table.Line) bool {
			_, found := index[stream.View(end.Text)]
			return !found
		})
		if missing >= 0 && stray.Text == nil {
			stray = r.ends[missing]
		}
		if missing >= 0 || hasNameless {
			continue
		}
		for i, node := range r.nodes {
			key, label := way(i)
			if twin := r.nodes[index[key]]; twin.isText != node.isText || twin.id != node.id {
				return problem.At(twin.line, "two different nodes are both written %.60q: give each its own id", key)
			}
			r.hidesLabels = r.hidesLabels || !lists.IsAmong(node.label, "", key, label)
			if err := r.labelledNode(node.line, []byte(key), label); err != nil {
				return err
			}
		}
		return nil
	}
	if stray.Text == nil {
		return problem.At(0, "a node has no id: give it one")
	}
	return problem.At(stray.Number, "a link names %.60q, which is none of the nodes: add it to them", stray.Text)
}

func (r *nodeLinkReader) line() int { return r.input.lineAt(r.decoder.InputOffset()) }

func (r *nodeLinkReader) token() (jsontext.Token, error) {
	// The decoder keeps a key for each level, so what lies deep counts as one value.
	const deepest = 6
	if r.decoder.StackDepth() <= deepest {
		r.guard.Gathered = 0
	}
	// This lets go of the line ends passed.
	r.line()
	return r.decoder.ReadToken()
}

// each calls read until the object or array that comes next ends.
func (r *nodeLinkReader) each(opening, closing jsontext.Kind, read func() error) error {
	token, err := r.token()
	if err == nil && token.Kind() != opening {
		return problem.At(r.line(), notNodeLink)
	}
	for err == nil && r.decoder.PeekKind() != closing {
		err = read()
	}
	if err == nil {
		_, err = r.token()
	}
	return err
}

func (r *nodeLinkReader) array(read func() error) error { return r.each('[', ']', read) }

// object passes on each key, which is valid until its value has been read and used.
func (r *nodeLinkReader) object(read func(key string) error) error {
	return r.each('{', '}', func() error {
		key, err := r.value()
		if err != nil {
			return err
		}
		r.name = append(r.name[:0], key...)
		return read(stream.View(r.name))
	})
}

// value returns a string's text, nothing for null, and other values as JSON: networkx
// writes a tuple as an array. It is valid until the next call.
func (r *nodeLinkReader) value() ([]byte, error) {
	r.guard.Gathered = 0
	value, err := r.decoder.ReadValue()
	switch {
	case err != nil || value.Kind() == 'n':
		return nil, err
	case value.Kind() == '"':
		r.plain, err = jsontext.AppendUnquote(r.plain[:0], value)
		return r.plain, err
	case value.Kind() == '[' || value.Kind() == '{':
		value = value.Clone()
		err = value.Compact()
	}
	return value, err
}

func (r *nodeLinkReader) skipValue() error {
	for depth := r.decoder.StackDepth(); ; {
		if _, err := r.token(); err != nil || r.decoder.StackDepth() == depth {
			return err
		}
	}
}

func (r *nodeLinkReader) explain(err error) error {
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	input, isInput := errors.AsType[*problem.Error](err)
	switch {
	case isInput:
		return input
	case !isSyntax:
		return problem.Damaged(err)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return problem.CutShort(r.input.lineAt(syntax.ByteOffset), "its last closing bracket")
	case r.decoder.StackDepth() >= stream.MaxNesting:
		return stream.TooDeep(r.input.lineAt(syntax.ByteOffset))
	}
	return problem.At(r.input.lineAt(syntax.ByteOffset), "the JSON is not well formed (%.100v): "+
		"mend the line, or save the file again in UTF-8", syntax.Err)
}
