package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/render/display"
)

// measurement is what delta prints of one file.
type measurement struct {
	File   string `json:"file"`
	Format string `json:"format"`
	gromov.Result
	Seconds float64 `json:"seconds"`

	isGraph bool
}

var deltaColumns = []string{
	"file", "format", "nodes", "edges", "components", "delta", "upper_bound", "exact",
	"witness_1", "witness_2", "witness_3", "witness_4",
	"largest_component_nodes", "largest_component_edges", "largest_component_delta",
	"largest_component_upper_bound", "largest_component_diameter", "largest_component_relative_delta",
	"size_weighted_delta", "seconds", "sampled_from", "error",
}

func (m measurement) show(sheet *printer.Sheet) {
	m.showFigures(sheet)
	sheet.Rowf("seconds", "%.3f", m.Seconds)
}

func (m measurement) showFigures(sheet *printer.Sheet) {
	certainty := "exact"
	if !m.Exact {
		certainty = "proven bounds"
	}
	sheet.Rowf("file", "%s (%s)", display.Text(m.File), m.Format)
	switch {
	case m.isGraph:
		sheet.Row("nodes", m.Nodes)
		sheet.Row("edges", m.Edges)
		sheet.Row("components", m.Components)
	case m.SampledFrom > 0:
		sheet.Rowf("points", "%d, sampled from %d", m.Nodes, m.SampledFrom)
		certainty += " for the sample"
	default:
		sheet.Row("points", m.Nodes)
	}
	sheet.Rowf("δ", "%s (%s)", printer.Bounds(m.Delta, m.UpperBound), certainty)
	sheet.Row("witness", cmp.Or(strings.Join(words(m.WitnessNames), " "), "none"))

	largest := m.Largest
	if !m.isGraph {
		sheet.Row("diameter", largest.Diameter)
		sheet.Row("relative δ", largest.RelativeDelta)
		return
	}
	sheet.Rowf("largest component", "%d nodes, %d edges", largest.Nodes, largest.Edges)
	sheet.Row("  δ", printer.Bounds(largest.Delta, largest.UpperBound))
	sheet.Row("  diameter", largest.Diameter)
	sheet.Row("  relative δ", largest.RelativeDelta)
	sheet.Row("size-weighted δ", m.SizeWeightedDelta)
}

// words makes names fit to stand in a list.
func words(names []string) (shown []string) {
	for _, name := range names {
		shown = append(shown, display.Word(name))
	}
	return shown
}

func deltaTable() lineTable {
	return lineTable{
		headings: []any{
			"nodes", "edges", "components", "δ", "largest δ", "diameter", "relative δ", "weighted δ", "seconds",
		},
		// These hold the headings, a sample of a million points, and a number of seven digits.
		widths: []int{15, 10, 10, 10, 10, 9, 10, 10},
	}
}

// cells are those of a line of deltaTable.
func (m measurement) cells() []any {
	return []any{
		m.nodesCell(), m.Edges, m.Components,
		printer.Bounds(m.Delta, m.UpperBound), printer.Bounds(m.Largest.Delta, m.Largest.UpperBound),
		m.Largest.Diameter, m.Largest.RelativeDelta, m.SizeWeightedDelta, fmt.Sprintf("%.3f", m.Seconds),
	}
}

func (m measurement) nodesCell() string {
	if m.SampledFrom > 0 {
		return fmt.Sprint(m.Nodes, " of ", m.SampledFrom)
	}
	return fmt.Sprint(m.Nodes)
}
