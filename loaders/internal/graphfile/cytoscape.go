package graphfile

import (
	"cmp"

	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

const cytoscapeFormat = "cyjs"

// readElements reads the "elements" of Cytoscape's JSON: lists of "nodes" and "edges", or one list of both.
func (r *nodeLinkReader) readElements() error {
	r.format = cytoscapeFormat
	readGroup := func(group string) error {
		return r.array(func() error { return r.readElement(group) })
	}
	if r.decoder.PeekKind() == '[' {
		return readGroup("")
	}
	return r.object(func(key string) error {
		switch key {
		case "nodes":
			return readGroup("nodes")
		case "edges":
			return readGroup("edges")
		}
		return r.skipValue()
	})
}

// readElement reads a node or an edge. If no group says which, an edge is known by its ends.
func (r *nodeLinkReader) readElement(group string) error {
	var (
		node  jsonNode
		found attributes
	)
	ends := &r.endNames
	ends[0], ends[1] = ends[0][:0], ends[1][:0]
	takeData := func(key string) error {
		value, err := r.value()
		switch key {
		case "source":
			ends[0] = append(ends[0][:0], value...)
		case "target":
			ends[1] = append(ends[1][:0], value...)
		case "id":
			node.id = string(value)
		case "name":
			node.label = string(value)
		case "label":
			node.label = cmp.Or(node.label, string(value))
		case "SUID":
		default:
			// Nodes have numbers too, such as their "value".
			if group != "nodes" {
				found = r.with(found, key, stream.View(value))
			}
		}
		return err
	}
	err := r.object(func(key string) error {
		if key != "data" {
			return r.skipValue()
		}
		node.line = r.line()
		return r.object(takeData)
	})
	switch {
	case err != nil || r.isSkipping:
		return err
	case node.line == 0:
		return problem.At(r.line(), notNodeLink)
	case group == "edges" || group == "" && len(ends[0]) > 0 && len(ends[1]) > 0:
		return r.addLink(node.line, found)
	}
	return r.keepNode(node)
}
