package refine

import (
	"context"
	"math"
	"slices"

	"github.com/hyptool/hyptool/internal/space/metric"
)

// fitLengths lowers the loss by moving all nodes up or down at once. It needs the leaves in order.
//
// The unknowns are the nodes' depths, since the distance of two leaves is then a sum of three: their
// own, less twice that of the node where they meet. With the root in the centre, these depend so little
// on one another that each can take a share of its own best step, with momentum. The nearest depths
// that leave no branch negative follow by isotonic regression.
func (f *fitter) fitLengths(ctx context.Context, steps int) {
	// A pair is moved by three unknowns, so a share above ⅔ would swing ever wider without momentum.
	const share, momentum = 0.6, 0.8
	previous := slices.Clone(f.depths)
	wishes := make([]float64, len(f.nodes))
	weights := make([]float64, len(f.nodes))
	lastValue := math.Inf(1)
	for range steps {
		value := f.measure(ctx)
		if ctx.Err() != nil {
			return
		}
		// Powers grow too quickly to forgive an overshoot.
		if f.objective == Max && value > lastValue {
			copy(previous, f.depths)
		}
		lastValue = value
		for v, s := range f.meeting {
			step, weight := f.loss.bestShift(s), f.loss.curvature(s)
			if !f.isLeaf(int32(v)) {
				step /= -2
				weight *= 4
			}
			wishes[v] = f.depths[v] + share*step + momentum*(f.depths[v]-previous[v])
			weights[v] = weight
		}
		copy(previous, f.depths)
		f.isotonic(f.depths, wishes, weights)
		f.followDepths()
	}
	f.survey()
	f.measure(ctx)
}

func (b *binary) followDepths() {
	for v := range b.nodes {
		if n := &b.nodes[v]; n.parent != none {
			n.length = b.depths[v] - b.depths[n.parent]
		}
	}
}

// snap tries to round the lengths. Where distances count edges, the best ones are often halves or
// quarters, which a smooth loss only comes near, and the tiny branches that remain mean nothing.
func (f *fitter) snap(ctx context.Context) {
	height := slices.Max(f.depths)
	unit := math.MaxFloat64
	for _, distance := range f.data.Row(0) {
		if distance > metric.Rounding*height {
			unit = min(unit, distance)
		}
	}
	// The root can lie anywhere on its branch, so it moves to one end.
	left, right := &f.nodes[f.nodes[f.root].children[0]], &f.nodes[f.nodes[f.root].children[1]]
	left.length += right.length
	right.length = 0
	f.survey()
	depths := slices.Clone(f.depths)
	for _, grid := range []float64{unit / 4, unit / 2} {
		for v, depth := range depths {
			f.depths[v] = math.Round(depth/grid) * grid
		}
		f.followDepths()
		f.measure(ctx)
	}
}

// measure goes over all pairs, and keeps the tree if it is the best so far. It fills in f.meeting, and
// returns the loss. The pairs that meet at a node are a block of the table.
func (f *fitter) measure(ctx context.Context) float64 {
	columns := f.searchers[0].columns
	columns.Clear()
	copy(columns.Reach, f.depths)
	clear(f.meeting)
	var all sums
	var absolute, largest float64
	for _, v := range f.inner {
		if ctx.Err() != nil {
			return 0
		}
		few, many := f.nodes[f.nodes[v].children[0]], f.nodes[f.nodes[v].children[1]]
		if few.to-few.from > many.to-many.from {
			few, many = many, few
		}
		for leaf := few.from; leaf < few.to; leaf++ {
			row := f.row(leaf, f.depths[leaf]-2*f.depths[v])
			totals := f.loss.add(columns, &row, int(many.from), int(many.to))
			s := sums{a: totals.A, b: totals.B, c: totals.C}
			f.meeting[leaf] = f.meeting[leaf].plus(s)
			f.meeting[v] = f.meeting[v].plus(s)
			absolute += totals.Error
			largest = max(largest, totals.Error)
		}
		all = all.plus(f.meeting[v])
	}
	for leaf := range f.leaves {
		f.meeting[leaf] = f.meeting[leaf].plus(sums{a: columns.A[leaf], b: columns.B[leaf], c: columns.C[leaf]})
	}

	switch f.objective {
	case Mean:
		f.err = absolute / f.pairMass
	case RMS:
		f.err = math.Sqrt(all.c / all.a)
	case Max:
		f.err = largest
	}
	if f.err <= f.best.Error {
		f.best = Fit{Tree: f.relabelled(f.points), Error: f.err}
	}
	return f.loss.value(all)
}
