package graphfile

import (
	"cmp"

	"github.com/hyptool/hyptool/loaders/internal/table"
)

// readGEXF streams, where gonum's types for GEXF hold the whole document and take
// only the namespace of version 1.2.
func (r *xmlReader) readGEXF() error {
	// Gephi leaves out a weight of 1.
	r.isOneByDefault = r.Options.WeightColumn == "" || table.Simplify(r.Options.WeightColumn) == "weight"
	return r.children(func(graph element) error {
		if graph.Name.Local != "graph" {
			return nil
		}
		if err := r.startGraph(graph.line); err != nil {
			return err
		}
		r.isDirected = r.isDirected || graph.attribute("defaultedgetype") == "directed" && !r.isSkipping
		return r.children(r.readGEXFPart)
	})
}

// readGEXFPart also reads the nodes inside nodes, as part of the graph outside.
func (r *xmlReader) readGEXFPart(part element) error {
	switch part.Name.Local {
	case "attributes":
		if part.attribute("class") != "edge" {
			return nil
		}
		return r.children(func(field element) error {
			return r.readField(field, cmp.Or(field.attribute("title"), field.attribute("id")), true)
		})
	case "nodes", "edges":
		return r.children(r.readGEXFPart)
	case "node":
		if err := r.listedNode(part.line, part.attribute("id"), part.attribute("label")); err != nil {
			return err
		}
		return r.children(r.readGEXFPart)
	case "edge":
		return r.readGEXFEdge(part)
	}
	return nil
}

func (r *xmlReader) readGEXFEdge(edge element) error {
	found := r.defaults
	if weight := edge.attribute("weight"); weight != "" {
		found = r.with(found, "weight", weight)
	}
	err := r.children(func(values element) error {
		if values.Name.Local != "attvalues" {
			return nil
		}
		return r.children(func(value element) error {
			// Version 1.0 said id where later ones say for.
			field := cmp.Or(value.attribute("for"), value.attribute("id"))
			found = r.with(found, cmp.Or(r.fields[field], field), value.attribute("value"))
			return nil
		})
	})
	if err != nil {
		return err
	}
	return r.addEdge(edge, found)
}
