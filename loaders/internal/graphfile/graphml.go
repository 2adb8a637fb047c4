package graphfile

import (
	"cmp"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
)

func (r *xmlReader) readGraphML() error {
	return r.children(func(child element) error {
		switch child.Name.Local {
		case "key":
			name := cmp.Or(child.attribute("attr.name"), child.attribute("id"))
			return r.readField(child, name, lists.IsAmong(child.attribute("for"), "edge", "all", ""))
		case "graph":
			if err := r.startGraph(child.line); err != nil {
				return err
			}
			return r.readGraphMLGraph(child)
		}
		return nil
	})
}

// readGraphMLGraph also reads the graphs inside nodes, as part of the one outside.
func (r *xmlReader) readGraphMLGraph(graph element) error {
	r.isDirected = r.isDirected || graph.attribute("edgedefault") == "directed" && !r.isSkipping
	return r.children(func(item element) error {
		var label, name string
		found := r.defaults
		switch item.Name.Local {
		case "node":
			// The node comes before those inside it.
			if err := r.listedNode(item.line, item.attribute("id"), ""); err != nil {
				return err
			}
			err := r.readData(func(key, value string) {
				if strings.EqualFold(key, "label") {
					label = strings.Clone(value)
				} else if strings.EqualFold(key, "name") {
					name = strings.Clone(value)
				}
			})
			label = cmp.Or(label, name)
			if err != nil || label == "" {
				return err
			}
			return r.labelledNode(item.line, []byte(item.attribute("id")), label)
		case "edge":
			if err := r.readData(func(key, value string) { found = r.with(found, key, value) }); err != nil {
				return err
			}
			return r.addEdge(item, found)
		case "hyperedge":
			return problem.At(item.line, "a hyperedge joins any number of nodes: "+
				"replace it by edges, or by a node of its own")
		}
		return nil
	})
}

// readData passes on the data of a node or an edge by their keys' names.
func (r *xmlReader) readData(take func(key, value string)) error {
	return r.children(func(child element) error {
		switch child.Name.Local {
		case "graph":
			return r.readGraphMLGraph(child)
		case "data":
			key := child.attribute("key")
			value, err := r.textContent()
			take(cmp.Or(r.fields[key], key), value)
			return err
		}
		return nil
	})
}
