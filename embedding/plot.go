package embedding

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/learning/pointset"
	"github.com/hyptool/hyptool/internal/render/disk"
	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/loaders"
	"github.com/hyptool/hyptool/manifold"
)

// PlotOptions say how to draw. The zero value works.
type PlotOptions struct {
	// PNG asks for that format in place of SVG.
	PNG bool
	// View is "native", which draws distances from the middle to scale, or "disk", the Poincaré disk.
	// By default it is the disk, unless that would crowd the nodes on its rim or in its middle.
	View string
	// Center names the node to put in the middle, in place of the origin.
	Center string
	// Labels is the most names to write: 60 by default, and none if negative. Names never overlap.
	Labels int
	// Color colours the nodes by a class or a value of each, as loaders.ReadNodeColumn gives them.
	// By default they are coloured by community, or in a hierarchy by its main branches.
	Color *loaders.NodeColumn
}

const (
	viewNative = "native"
	viewDisk   = "disk"
)

// Validate reports options that no embedding could satisfy.
func (o PlotOptions) Validate() error {
	if !slices.Contains([]string{"", viewNative, viewDisk}, o.View) {
		return fault.Unusablef("PlotOptions.View is %q: use native or disk", o.View)
	}
	return nil
}

// checkPlot returns the node in the middle, or −1.
func (e *Embedding) checkPlot(options PlotOptions) (centre int32, err error) {
	if err := options.Validate(); err != nil {
		return 0, err
	}
	shape := e.points.Shape()
	switch {
	case shape.Dim != 2:
		return 0, fault.Unusablef("a picture has 2 dimensions, and the embedding has %d: "+
			"make one with Options.Dim=2", shape.Dim)
	case shape.Space == pointset.Euclidean && options.View == viewDisk:
		return 0, fault.Unusablef("the embedding is Euclidean, and has no Poincaré disk: leave out PlotOptions.View")
	case options.Center == "":
		return -1, nil
	}
	node, err := e.Node(options.Center)
	return int32(node), err
}

// Plot draws an embedding of dimension 2, with its edges as geodesics and its nodes sized by degree.
// The notices say what the picture cannot show.
func (e *Embedding) Plot(w io.Writer, options PlotOptions) (notices []string, err error) {
	centre, err := e.checkPlot(options)
	if err != nil {
		return nil, err
	}
	g := adjacencyOf(e.graph)
	scene := disk.Scene{
		Distance:   e.points.Distance,
		Degrees:    make([]int, g.Vertices()),
		Name:       func(node int32) string { return e.graph.Name(int64(node)) },
		MostLabels: cmp.Or(options.Labels, 60),
	}
	for node := range scene.Degrees {
		scene.Degrees[node] = g.Degree(int32(node))
	}
	weights := scene.Degrees
	if e.hierarchy != nil {
		weights = e.branchSizes()
	}
	scene.Colours, notices, err = e.colours(options.Color, weights)
	if err != nil {
		return nil, err
	}
	scene.Ranking = ranking(scene, g, centre, weights)
	scene.Edges = e.edgesToDraw(weights)
	if len(scene.Edges) < e.graph.EdgeCount() {
		notices = append(notices, fmt.Sprintf("drew %s of the %s edges: more would make the picture larger, and no clearer",
			display.Count(len(scene.Edges)), display.Count(e.graph.EdgeCount())))
	}
	if e.points.Shape().Space == pointset.Euclidean {
		scene.View = disk.Flat
		scene.Points = flatPoints(e.points.(*pointset.Floats), centre)
	} else {
		scene.Points = seenFrom(e.points, centre)
		scene.View = chooseView(options.View, scene.Points)
	}

	picture := disk.Draw(scene)
	hidden := len(scene.Points) - picture.Places()
	if 2*hidden > len(scene.Points) {
		notices = append(notices, fmt.Sprintf("%s of the %s nodes lie behind others: %s",
			display.Count(hidden), display.Count(len(scene.Points)), e.adviseOnHidden(scene.View, centre)))
	}
	if !options.PNG {
		return notices, picture.WriteSVG(w)
	}
	if picture.LacksGlyphs() {
		notices = append(notices, "the font lacks some letters of the names: an SVG would show them")
	}
	return notices, picture.WritePNG(w)
}

func (e *Embedding) adviseOnHidden(view disk.View, centre int32) string {
	switch {
	case view == disk.Poincare:
		return "the disk shrinks what is far from its middle, and PlotOptions.View=native does not"
	case centre >= 0:
		return "from a node far out, most others lie in one direction"
	case e.method == methodNested || e.method == methodSarkar:
		return "PlotOptions.Center looks from another node, and the default Options.Method shows more at once"
	}
	return "PlotOptions.Center looks from another node"
}

// chooseView takes the disk by itself only if at most a quarter of the nodes would be in its outer twentieth,
// and some in its outer half. Flat data is fitted at so small a scale that it would be a blot in the middle.
func chooseView(asked string, points []complex128) disk.View {
	rim := 2 * math.Atanh(0.95)
	halfway := 2 * math.Atanh(0.5)
	onRim := 0
	reach := 0.0
	for _, z := range points {
		if cmplx.Abs(z) > rim {
			onRim++
		}
		reach = max(reach, cmplx.Abs(z))
	}
	isCrowded := 4*onRim > len(points) || reach < halfway
	if asked == viewNative || asked == "" && isCrowded {
		return disk.Native
	}
	return disk.Poincare
}

// seenFrom gives each point's direction from the centre times its distance, which are exact at any depth.
func seenFrom(c pointset.Set, centre int32) []complex128 {
	points := pointset.InHTiles(c, parallel.NewTeam(0))[0]
	eye := manifold.NewHPoint(0, nil, []float64{0, 1})
	seen := make([]complex128, len(points))
	if centre >= 0 {
		eye = &points[centre]
	}
	var away, unused [2]float64
	for node := range points {
		distance := eye.Gradient(away[:], unused[:], &points[node])
		seen[node] = complex(-distance*away[0], -distance*away[1])
	}
	return seen
}

// flatPoints moves the centre, or else the mean, to 0.
func flatPoints(c *pointset.Floats, centre int32) []complex128 {
	points := make([]complex128, c.Shape().Points)
	var middle complex128
	for node := range points {
		x := c.Point(int32(node))
		points[node] = complex(x[0], x[1])
		middle += points[node] / complex(float64(len(points)), 0)
	}
	if centre >= 0 {
		middle = points[centre]
	}
	for node := range points {
		points[node] -= middle
	}
	return points
}

// mostDrawnEdges take about 5 MB of an SVG, and are so faint that only their density shows.
const mostDrawnEdges = 50_000

// edgesToDraw keeps a fair sample of too many edges, or in a hierarchy those to the largest branches.
func (e *Embedding) edgesToDraw(weights []int) [][2]int32 {
	edges := e.edges()
	if len(edges) <= mostDrawnEdges {
		return edges
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(edges), func(i, j int) { edges[i], edges[j] = edges[j], edges[i] })
	if e.hierarchy != nil {
		slices.SortStableFunc(edges, func(a, b [2]int32) int { return cmp.Compare(weights[b[0]], weights[a[0]]) })
	}
	return edges[:mostDrawnEdges]
}

// ranking puts first the centre and the nodes within two edges of it, then the leaders of the groups,
// and then the others by weight.
func ranking(scene disk.Scene, g adjacency.Graph, centre int32, weights []int) []int32 {
	order := adjacency.Identity(len(weights))
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(weights[b], weights[a]) })
	const near, leading, other = 2, 3, 4
	tiers := slices.Repeat([]uint32{other}, len(weights))
	// The leaders do not go before the very weightiest nodes, and leave half of the labels to the next.
	const weightiest = 5
	first := slices.Concat(order[:min(len(order), weightiest)], leaders(order, scene.Colours.Groups))
	for _, node := range first[:min(len(first), max(scene.MostLabels/2, 0))] {
		tiers[node] = leading
	}
	if centre >= 0 {
		hops := make([]uint32, len(weights))
		new(adjacency.BFS).Run(g, hops, centre)
		for node := range tiers {
			if hops[node] <= near {
				tiers[node] = hops[node]
			}
		}
	}
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(tiers[a], tiers[b]) })
	return order
}

// leaders returns the first node in the order of each group that has a fiftieth of the nodes.
func leaders(order, groups []int32) []int32 {
	if groups == nil {
		return nil
	}
	const leastShare = 50
	members := map[int32]int{}
	for _, group := range groups {
		members[group]++
	}
	var found []int32
	for _, node := range order {
		group := groups[node]
		if group >= 0 && leastShare*members[group] >= len(order) {
			found = append(found, node)
			delete(members, group)
		}
	}
	return found
}
