package refine

import (
	"context"
	"math"
	"slices"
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
		for v := range f.nodes {
			if n := &f.nodes[v]; n.parent != none {
				n.length = f.depths[v] - f.depths[n.parent]
			}
		}
	}
	f.survey()
	f.measure(ctx)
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
	if f.err < f.best.Error {
		f.best = Fit{Tree: f.relabelled(f.points), Error: f.err}
	}
	return f.loss.value(all)
}
