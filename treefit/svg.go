package treefit

import (
	"fmt"
	"io"

	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/internal/render/plot"
	"github.com/hyptool/hyptool/treefit/internal/shape"
)

// WriteSVG draws the tree with its branches to scale, and a dot for each of the data's nodes. Up to 80
// of them get a row each. More are drawn in a circle, with as many names as fit around it.
func (r *Result) WriteSVG(w io.Writer) error {
	t := r.Tree
	names := t.names()
	figure := plot.Phylogram{Title: "The nearest tree", Caption: r.caption()}
	places := make([]int, len(t.Parents))
	for place, node := range (shape.Tree{Parents: t.Parents}).TopDown() {
		places[node] = place
		drawn := plot.TreeNode{Parent: -1, Length: t.Lengths[node], Name: names[node], IsNamed: int(node) < t.DataNodes}
		if parent := t.Parents[node]; parent != shape.None {
			drawn.Parent = places[parent]
		}
		figure.Nodes = append(figure.Nodes, drawn)
	}
	text, err := figure.SVG()
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, string(text))
	return err
}

func (r *Result) caption() string {
	const digits = 3
	caption := fmt.Sprintf("Distance from the root. Nodes: %s. Mean error: %s. Largest error: %s.",
		display.Count(r.Nodes), display.Round(r.MeanError, digits), display.Round(r.MaxError, digits))
	// In a circle, several trees can look like one.
	if r.Components > 1 {
		caption += fmt.Sprintf(" Trees: %s.", display.Count(r.Components))
	}
	if r.Sampled {
		caption += " The errors are those of a sample."
	}
	if r.IsPartial {
		caption += " The fit was cut short."
	}
	return caption
}
