package family

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/hyptool/hyptool/embedding/internal/ancestry"
)

// start gives the hubs their first places, by their deepest parents alone.
func (l *layout) start(seed uint64) {
	l.Places = make([]float64, l.Inner*(l.Axes+1))
	l.Place(0)[l.Axes] = 1
	l.underRoot = make([]float64, l.Axes)
	if l.Axes == 1 {
		l.startOnArcs()
	} else {
		l.startInBalls(rand.New(rand.NewPCG(seed, 0)))
	}
}

// setWidth sets the height at which a hub outranks the root within that distance of its position.
func (l *layout) setWidth(hub int32, width float64) {
	// A hub that lies much higher than it is far from its parent would be the nearest to its parent's leaves.
	const mostHeightPerOffset = 0.3
	x := l.Place(hub)[:l.Axes]
	height := min(width*width/(1+floats.Dot(x, x)), mostHeightPerOffset*l.Offset(hub))
	l.Place(hub)[l.Axes] = l.Bounded(hub, height)
}

// arc is the part of the circle at infinity that a hub's subtree takes. Its unit is two radians, so that the
// position on the boundary is the tangent.
type arc struct {
	// sides are its extents on either side of the hub.
	sides [2]float64
	// middle is measured from the parent.
	middle float64
}

func (a arc) length() float64 { return a.sides[0] + a.sides[1] }

func (a arc) reach() float64 { return max(a.sides[0], a.sides[1]) }

// startOnArcs nests the arcs of the hubs, with as much padding as there is room for.
func (l *layout) startOnArcs() {
	const (
		// The root's arc leaves out the fifth of the circle whose positions are too far out on the boundary.
		rootLength = 2.5
		// Padding keeps strangers apart. That is worth squeezing all arcs by up to this factor.
		mostSqueeze = 3
		paddings    = 8
		// A hub starts with this share of its arc's reach as its width.
		widthShare = 0.5
	)
	arcs := make([]arc, l.Inner)
	for step := paddings; step >= 0; step-- {
		l.nestArcs(arcs, float64(step)/paddings)
		if arcs[0].length() <= mostSqueeze*rootLength {
			break
		}
	}
	scale := rootLength / arcs[0].length()
	angles := make([]float64, l.Inner)
	angles[0] = scale * (arcs[0].sides[1] - arcs[0].sides[0]) / 2
	l.underRoot[0] = math.Tan(angles[0])
	for hub := int32(1); int(hub) < l.Inner; hub++ {
		a := arcs[hub]
		angles[hub] = angles[l.Parent[hub]] + scale*(a.middle-(a.sides[0]-a.sides[1])/2)
		x := math.Tan(angles[hub])
		l.Place(hub)[0] = x
		l.setWidth(hub, widthShare*scale*a.reach()*(1+x*x))
	}
}

// nestArcs puts each hub between two rows of its children, the shortest arcs nearest to it. With a padding of 0
// the arcs touch. With 1, each hub is in the middle of its arc and clear of its children, which can double the
// length at every level.
func (l *layout) nestArcs(arcs []arc, padding float64) {
	// At full padding, a hub is clear of its children by this share of their arcs.
	const clearance = 0.1
	var rows [2][]int32
	for hub, children := range slices.Backward(l.children) {
		slices.SortFunc(children, func(a, b int32) int {
			return cmp.Or(cmp.Compare(arcs[b].length(), arcs[a].length()), cmp.Compare(a, b))
		})
		rows = [2][]int32{rows[0][:0], rows[1][:0]}
		var lengths [2]float64
		for _, child := range children {
			side := 0
			if lengths[1] < lengths[0] {
				side = 1
			}
			rows[side] = append(rows[side], child)
			lengths[side] += arcs[child].length()
		}
		a := &arcs[hub]
		for side, direction := range [2]float64{1, -1} {
			a.sides[side] = math.Exp(-l.Radii[hub]/2) + padding*clearance*(lengths[0]+lengths[1])
			for _, child := range slices.Backward(rows[side]) {
				arcs[child].middle = direction * (a.sides[side] + arcs[child].length()/2)
				a.sides[side] += arcs[child].length()
			}
		}
		if hub == 0 {
			// The root is at the origin, which is in the middle of any arc.
			break
		}
		reach := a.reach()
		for side := range a.sides {
			a.sides[side] += padding * (reach - a.sides[side])
		}
	}
}

// startInBalls gives each hub less than its share of its parent's volume, in a random direction.
func (l *layout) startInBalls(rng *rand.Rand) {
	// Widths shrink by e^mostShrink a level beyond the share, and a hub starts so many of its parent's widths away.
	const mostShrink, away = 0.9, 0.6
	// sizes counts the hubs of each subtree, and levels those on its longest chain.
	sizes := slices.Repeat([]float64{1}, l.Inner)
	levels := slices.Repeat([]float64{1}, l.Inner)
	for hub := l.Inner - 1; hub > 0; hub-- {
		parent := l.Parent[hub]
		sizes[parent] += sizes[hub]
		levels[parent] = max(levels[parent], levels[hub]+1)
	}
	widths := make([]float64, l.Inner)
	widths[0] = 1
	for hub := int32(1); int(hub) < l.Inner; hub++ {
		parent := l.Parent[hub]
		// The levels below share what is left of the radius, so that any depth fits.
		left := max(l.Radii[hub]/2+math.Log(widths[parent]), 0.01)
		ratio := math.Exp(-min(mostShrink, left/levels[hub])) * math.Pow(sizes[hub]/sizes[parent], 1/float64(l.Axes))
		widths[hub] = ratio * widths[parent]
		x := l.Place(hub)[:l.Axes]
		// Offsets in random directions add up by their squares.
		ancestry.RandomOffset(x, away*widths[parent]*math.Sqrt(1-ratio*ratio), rng)
		floats.Add(x, l.Place(parent)[:l.Axes])
		if len(l.children[hub]) == 0 {
			// It need only be wide enough for its leaves.
			widths[hub] = 0
		}
		l.setWidth(hub, widths[hub])
	}
}
