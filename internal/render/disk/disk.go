// Package disk draws the hyperbolic plane in a disk: a graph, as SVG or PNG, or points by their classes, as SVG.
package disk

import (
	"cmp"
	"image/color"
	"math"
	"math/cmplx"
	"slices"
	"strconv"

	"github.com/hyptool/hyptool/internal/render/display"
)

// View says how distances from the middle are drawn.
type View int

// The views. All keep the directions from the middle.
const (
	// Poincare is the Poincaré disk, which has the distance r at tanh(r/2).
	Poincare View = iota
	// Native draws hyperbolic distances from the middle to scale, with the farthest point on the rim.
	Native
	// Flat is Native for the Euclidean plane.
	Flat
)

// Scene is a graph to draw.
type Scene struct {
	View View
	// Points has for each node its direction from the middle, times its distance.
	Points []complex128
	Edges  [][2]int32
	// Distance is asked for the ends of edges, which may be too far out for Points to tell it.
	Distance func(a, b int32) float64
	// Degrees give the nodes their sizes.
	Degrees []int
	Colours Colours
	// Ranking lists the nodes, the most important first.
	// Up to MostLabels of them get their Name written, where there is room.
	Ranking    []int32
	Name       func(node int32) string
	MostLabels int
}

// The layout, in the units of the SVG. The sides have room for the labels of points on the rim.
// A Picture is then cut to what it shows.
const (
	width, height = 1100, 860
	radius        = 400
	middle        = complex(width/2, height/2)
)

// Picture is a scene laid out, with y pointing down. Its parts are in the order in which they are painted.
type Picture struct {
	frame                  box
	lines                  []line
	lineWidth, lineOpacity float64
	rings                  []ring
	dots                   []dot
	swatches               []swatch
	labels                 []label
}

type box struct{ left, top, right, bottom float64 }

func (b box) grown(by float64) box {
	return box{left: b.left - by, top: b.top - by, right: b.right + by, bottom: b.bottom + by}
}

func (b box) meets(other box) bool {
	return b.left < other.right && other.left < b.right && b.top < other.bottom && other.top < b.bottom
}

func (b box) union(other box) box {
	return box{
		left: min(b.left, other.left), top: min(b.top, other.top),
		right: max(b.right, other.right), bottom: max(b.bottom, other.bottom),
	}
}

// ring is a circle about the middle. Dashes tell it from the edges.
type ring struct {
	radius   float64
	isDashed bool
}

// dashLength is also that of the gaps.
const dashLength = 3

type dot struct {
	at     complex128
	radius float64
	ink    ink
	// title shows under the mouse.
	title string
	// isNamed says that it has a label.
	isNamed bool
}

func (d dot) box() box {
	return box{left: real(d.at), top: imag(d.at), right: real(d.at), bottom: imag(d.at)}.grown(d.radius)
}

// outline is the line around a dot. A dark one shows which dots the labels mean. A white one sets a dot
// off from those beneath, but would swamp a small one.
func (d dot) outline() (thickness float64, colour color.NRGBA) {
	switch {
	case d.isNamed:
		return 1, textInk
	case d.radius < 2.5:
		return 0, paper
	}
	return 0.7, paper
}

// onPaper takes a point of the unit disk.
func onPaper(z complex128) complex128 { return middle + radius*cmplx.Conj(z) }

// place is onPaper, rounded to what can be seen.
func place(z complex128) complex128 {
	at := onPaper(z)
	return complex(math.Round(10*real(at))/10, math.Round(10*imag(at))/10)
}

// scaled multiplies by a real number.
func scaled(z complex128, by float64) complex128 { return complex(real(z)*by, imag(z)*by) }

// directionOf returns 0 for 0.
func directionOf(z complex128) complex128 {
	length := cmp.Or(cmplx.Abs(z), 1)
	return complex(real(z)/length, imag(z)/length)
}

// layout is a picture in the making.
type layout struct {
	Scene
	*Picture
	// reach is the distance of the farthest point from the middle, or 1 if all are there.
	reach float64
	// inDisk has the points as the view shows them, in the unit disk.
	inDisk []complex128
}

// Draw lays out a scene.
func Draw(s Scene) *Picture {
	l := layout{Scene: s, Picture: new(Picture)}
	l.project()
	inks := s.Colours.inks(l.inDisk)
	sizes := newSizes(s.Degrees)
	nodes := make([]dot, len(s.Points))
	for node, z := range l.inDisk {
		nodes[node] = dot{at: place(z), radius: sizes.of(s.Degrees[node]), ink: inks[node], title: s.Name(int32(node))}
	}
	l.addLines(inks)
	l.addRings(nodes)
	named := l.addLabels(nodes)
	// Hubs lie on top, and grey beneath colour. Above all are the named dots, of which none may hide another.
	l.dots = slices.DeleteFunc(nodes, func(d dot) bool { return d.isNamed })
	slices.SortStableFunc(l.dots, func(a, b dot) int {
		return cmp.Or(cmp.Compare(a.radius, b.radius), cmp.Compare(a.ink.layer, b.ink.layer))
	})
	slices.SortStableFunc(named, func(a, b dot) int { return cmp.Compare(b.radius, a.radius) })
	l.dots = append(l.dots, named...)

	l.frame = dot{at: middle, radius: radius + sizes.least}.box()
	for _, d := range l.dots {
		l.frame = l.frame.union(d.box())
	}
	for _, text := range l.labels {
		l.frame = l.frame.union(text.box)
	}
	// Where each node has its name, the picture speaks for itself.
	l.addLegend(sizes, len(named) == len(s.Points))
	const margin = 8
	l.frame = box{
		left: math.Floor(l.frame.left), top: math.Floor(l.frame.top),
		right: math.Ceil(l.frame.right), bottom: math.Ceil(l.frame.bottom),
	}.grown(margin)
	return l.Picture
}

func (l *layout) project() {
	for _, z := range l.Points {
		l.reach = max(l.reach, cmplx.Abs(z))
	}
	l.reach = cmp.Or(l.reach, 1)
	l.inDisk = make([]complex128, len(l.Points))
	for node, z := range l.Points {
		shown := cmplx.Abs(z) / l.reach
		if l.View == Poincare {
			shown = math.Tanh(cmplx.Abs(z) / 2)
		}
		l.inDisk[node] = scaled(directionOf(z), shown)
	}
}

// addRings gives the Poincaré disk its rim, and the native view a scale: rings at round distances.
func (l *layout) addRings(nodes []dot) {
	if l.View == Poincare {
		l.rings = []ring{{radius: radius}}
	}
	if l.View != Native {
		return
	}
	const mostRings, bearings = 6, 24
	step := display.RoundStep(l.reach / mostRings)
	var ticks []label
	for r := step; r <= l.reach; r += step {
		l.rings = append(l.rings, ring{radius: radius * r / l.reach, isDashed: true})
		ticks = append(ticks, newLabel("r = "+strconv.FormatFloat(r, 'g', 6, 64), faintInk))
	}
	// Their labels stand in a row from the middle, at the bearing where they hide least.
	leastHidden := math.Inf(1)
	for bearing := range bearings {
		hidden := 0.0
		for i, tick := range ticks {
			at := middle + cmplx.Rect(l.rings[i].radius, 2*math.Pi*(float64(bearing)/bearings-0.25))
			ticks[i] = tick.movedTo(real(at)-tick.width()/2, imag(at)-lineHeight/2)
			hidden += ticks[i].hides(nodes)
		}
		if hidden < leastHidden {
			leastHidden = hidden
			l.labels = slices.Clone(ticks)
		}
	}
}

// sizes makes the radius of a dot rise with the root of its degree.
type sizes struct {
	least, most   float64
	largestDegree int
}

func newSizes(degrees []int) sizes {
	// The more dots there are, the smaller. The figures were chosen by eye, on 30 to 300,000 nodes.
	nodes := float64(len(degrees))
	s := sizes{least: min(max(22/math.Cbrt(nodes), 0.5), 5), largestDegree: max(slices.Max(degrees), 1)}
	// A node of the mean degree has less than twice the least radius, so that a dense graph is no blot.
	sum := 0.0
	for _, degree := range degrees {
		sum += float64(degree)
	}
	slope := s.least / math.Sqrt(max(sum/nodes, 1))
	s.most = min(s.least+slope*(math.Sqrt(float64(s.largestDegree))-1), 8+1.6*s.least)
	return s
}

func (s sizes) of(degree int) float64 {
	size := s.least
	if degree > 1 {
		size += (s.most - s.least) * (math.Sqrt(float64(degree)) - 1) / (math.Sqrt(float64(s.largestDegree)) - 1)
	}
	return math.Round(10*size) / 10
}

// Places returns the number of places at which there is a dot.
func (p *Picture) Places() int {
	places := map[complex128]bool{}
	for _, d := range p.dots {
		places[d.at] = true
	}
	return len(places)
}
