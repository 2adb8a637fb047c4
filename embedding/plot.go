package embedding

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"math/cmplx"
	"slices"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/learning/pointset"
	"github.com/hyptool/hyptool/internal/render/disk"
	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/manifold"
)

// PlotOptions say how to draw. The zero value works.
type PlotOptions struct {
	// PNG asks for that format in place of SVG.
	PNG bool
	// Center names the node to put in the middle, in place of the origin.
	Center string
	// Labels is the most names to write: 60 by default, and none if negative. Names never overlap.
	Labels int
}

// checkPlot returns the node in the middle, or −1.
func (e *Embedding) checkPlot(options PlotOptions) (centre int32, err error) {
	dim := e.points.Shape().Dim
	if dim != 2 {
		return 0, fault.Unusablef("a picture has 2 dimensions, and the embedding has %d: "+
			"make one with Options.Dim=2", dim)
	}
	if options.Center == "" {
		return -1, nil
	}
	node, err := e.Node(options.Center)
	return int32(node), err
}

// Plot draws an embedding of dimension 2 in the Poincaré disk, with its edges as geodesics; or in the
// plane, if it is Euclidean. The notices say what the picture cannot show.
func (e *Embedding) Plot(w io.Writer, options PlotOptions) (notices []string, err error) {
	centre, err := e.checkPlot(options)
	if err != nil {
		return nil, err
	}
	scene := disk.Scene{
		Edges:      e.edges(),
		Ranking:    e.ranking(centre),
		Name:       func(node int32) string { return e.graph.Name(int64(node)) },
		MostLabels: cmp.Or(options.Labels, 60),
		Marked:     centre,
		IsFlat:     e.points.Shape().Space == pointset.Euclidean,
	}
	if scene.IsFlat {
		scene.Points = flatView(e.points.(*pointset.Floats), centre)
	} else {
		scene.Points = diskView(e.points, centre)
	}
	picture := disk.Draw(scene)
	hidden := len(scene.Points) - picture.Dots()
	if 2*hidden > len(scene.Points) {
		remedy := "PlotOptions.Center looks from another node"
		if e.method != methodRSGD {
			remedy += ", and an embedding made with Options.Method=rsgd shows more at once"
		}
		notices = append(notices, fmt.Sprintf(
			"%s of the %s nodes lie behind others, since the disk shrinks what is far from its middle: %s",
			display.Count(hidden), display.Count(len(scene.Points)), remedy))
	}
	if !options.PNG {
		return notices, picture.WriteSVG(w)
	}
	if picture.LacksGlyphs() {
		notices = append(notices, "the font lacks some letters of the names: an SVG would show them")
	}
	return notices, picture.WritePNG(w)
}

// diskView takes each point's distance and direction from the centre, which are exact at any depth.
func diskView(c pointset.Set, centre int32) []complex128 {
	points := pointset.InHTiles(c, parallel.NewTeam(0))[0]
	eye := manifold.NewHPoint(0, nil, []float64{0, 1})
	view := make([]complex128, len(points))
	if centre >= 0 {
		eye = &points[centre]
	}
	var away, unused [2]float64
	for node := range points {
		distance := eye.Gradient(away[:], unused[:], &points[node])
		view[node] = complex(-math.Tanh(distance/2), 0) * complex(away[0], away[1])
	}
	return view
}

// flatView scales the plane so that the farthest point from the centre, or from the mean, is at 1.
func flatView(c *pointset.Floats, centre int32) []complex128 {
	view := make([]complex128, c.Shape().Points)
	var middle complex128
	for node := range view {
		x := c.Point(int32(node))
		view[node] = complex(x[0], x[1])
		middle += view[node] / complex(float64(len(view)), 0)
	}
	if centre >= 0 {
		middle = view[centre]
	}
	reach := math.SmallestNonzeroFloat64
	for _, z := range view {
		reach = max(reach, cmplx.Abs(z-middle))
	}
	for node, z := range view {
		view[node] = complex(real(z-middle)/reach, imag(z-middle)/reach)
	}
	return view
}

// ranking puts first the centre and the nodes within two edges of it, and otherwise those with the most
// descendants or neighbours.
func (e *Embedding) ranking(centre int32) []int32 {
	g := adjacencyOf(e.graph)
	weights := make([]int, g.Vertices())
	if e.hierarchy == nil {
		for node := range weights {
			weights[node] = g.Degree(int32(node))
		}
	} else {
		for _, node := range slices.Backward(e.hierarchy.Order) {
			parents := e.hierarchy.Parents[node]
			if len(parents) > 0 {
				weights[parents[0]] += weights[node] + 1
			}
		}
	}
	hops := make([]uint32, g.Vertices())
	if centre >= 0 {
		new(adjacency.BFS).Run(g, hops, centre)
	}
	order := adjacency.Identity(len(weights))
	slices.SortStableFunc(order, func(a, b int32) int {
		return cmp.Or(cmp.Compare(min(hops[a], 3), min(hops[b], 3)), cmp.Compare(weights[b], weights[a]))
	})
	return order
}
