// Package disk draws in the Poincaré disk: a graph, as SVG or PNG, or points by their classes, as SVG.
package disk

import (
	"math"
	"math/cmplx"
)

// Scene is a graph to draw. Points are complex numbers in the closed unit disk.
type Scene struct {
	Points []complex128
	Edges  [][2]int32
	// Ranking lists the nodes, the most important first.
	// Up to MostLabels of them get their Name, where there is room.
	Ranking    []int32
	Name       func(node int32) string
	MostLabels int
	// Marked is a node to stand out, or −1.
	Marked int32
	// IsFlat leaves out the rim, and makes the edges straight.
	IsFlat bool
}

// The layout, in the units of the SVG. The sides have room for the labels of points on the rim.
const (
	width, height = 1100, 860
	radius        = 400
	middle        = complex(width/2, height/2)
	edgeWidth     = 0.8
)

// Picture is a scene laid out, with y pointing down.
type Picture struct {
	hasRim bool
	arcs   []arc
	dots   []dot
	labels []label
}

// arc leaves from in the direction of its chord turned by bend, and arrives turned as far the other way.
type arc struct {
	from, to complex128
	bend     float64
}

type dot struct {
	at     complex128
	radius float64
}

// place rounds to what can be seen, so that marks which coincide are drawn once.
func place(z complex128) complex128 {
	return middle + complex(math.Round(4*radius*real(z))/4, -math.Round(4*radius*imag(z))/4)
}

// Draw lays out a scene.
func Draw(s Scene) *Picture {
	p := &Picture{hasRim: !s.IsFlat}
	p.addArcs(s)
	shown := p.addDots(s)
	p.addLabels(s, shown)
	return p
}

func (p *Picture) addArcs(s Scene) {
	isDrawn := map[[2]complex128]bool{}
	for _, edge := range s.Edges {
		z, w := s.Points[edge[0]], s.Points[edge[1]]
		a := arc{from: place(z), to: place(w)}
		ends := [2]complex128{a.from, a.to}
		if a.from == a.to || isDrawn[ends] {
			continue
		}
		isDrawn[ends] = true
		// The geodesic leaves z along (w − z)/(1 − z̄w). Turning y down turns the angle round.
		if !s.IsFlat {
			a.bend = cmplx.Phase(1 - cmplx.Conj(z)*w)
		}
		p.arcs = append(p.arcs, a)
	}
}

// addDots returns the node of each dot: the most important of those in its place.
func (p *Picture) addDots(s Scene) (shown []int32) {
	// The more dots there are, the smaller, so that together they cover about the same area.
	const leastSize, mostSize, markedSize = 1.5, 4, 5
	sizeInMiddle := min(max(60/math.Sqrt(float64(len(s.Points))), leastSize), mostSize)
	isDrawn := map[complex128]bool{}
	for _, node := range s.Ranking {
		z := s.Points[node]
		d := dot{at: place(z), radius: sizeInMiddle}
		if isDrawn[d.at] {
			continue
		}
		isDrawn[d.at] = true
		switch {
		case node == s.Marked:
			d.radius = markedSize
		case !s.IsFlat:
			// Dots shrink to half on the crowded rim.
			d.radius *= 1 - 0.5*real(z*cmplx.Conj(z))
		}
		p.dots = append(p.dots, d)
		shown = append(shown, node)
	}
	return shown
}

// Dots returns the number of places at which there is a node.
func (p *Picture) Dots() int { return len(p.dots) }

// isStraight reports whether the arc stays within a tenth of a unit of its chord.
func (a arc) isStraight() bool { return cmplx.Abs(a.to-a.from)*math.Abs(a.bend) < 0.4 }

// at returns the point at the share t of the way.
func (a arc) at(t float64) complex128 {
	if a.isStraight() {
		return a.from + complex(t, 0)*(a.to-a.from)
	}
	return a.from + (a.to-a.from)*cmplx.Rect(math.Sin(t*a.bend)/math.Sin(a.bend), (1-t)*a.bend)
}
