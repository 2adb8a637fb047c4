package ancestry

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/hyptool/hyptool/internal/system/parallel"
)

// adam is Kingma and Ba's optimiser for many vectors, with one second moment for each.
type adam struct {
	size          int
	first, second []float64
}

const firstDecay, secondDecay = 0.8, 0.95

func newAdam(vectors, size int) adam {
	return adam{size: size, first: make([]float64, vectors*size), second: make([]float64, vectors)}
}

// descend takes a vector's gradient, and adds its step to x.
func (a *adam) descend(x []float64, vector int32, gradient []float64, rate float64) {
	first := a.first[int(vector)*a.size:][:a.size]
	var squares float64
	for i := range first {
		first[i] += (1 - firstDecay) * (gradient[i] - first[i])
		squares += gradient[i] * gradient[i]
	}
	a.second[vector] += (1 - secondDecay) * (squares - a.second[vector])
	if a.second[vector] > 0 {
		rate /= math.Sqrt(a.second[vector])
		for i := range first {
			x[i] -= rate * first[i]
		}
	}
}

// step moves every node by itself and with each subtree that holds it, and changes its width.
func (r *refiner) step(team *parallel.Team, epoch int) {
	count, inner := int32(len(r.Parent)), int32(r.Inner)
	for _, sums := range r.partial {
		floats.Add(r.gradients[:len(sums)], sums)
	}
	// The first piece's sums are free now, for the gradients of subtrees, and the second's for their shifts.
	ofSubtree, shifts := r.partial[0], r.partial[1]
	copy(ofSubtree, r.gradients)
	for node := count - 1; node > 0; node-- {
		from := r.gradients
		if node < inner {
			from = ofSubtree
		}
		floats.Add(r.row(ofSubtree, r.Parent[node]), r.row(from, node))
	}
	steps := float64(epoch + 1)
	// The rate falls in a line to 0, and has Adam's correction for moments that start at 0.
	remaining := 1 - float64(epoch)/float64(r.Epochs)
	decay := remaining * math.Sqrt(1-math.Pow(secondDecay, steps)) / (1 - math.Pow(firstDecay, steps))
	// Steps are in widths. Those of Riemannian descent would be in heights, which are far too short.
	stride := func(node int32) float64 {
		squared := r.Place(r.Parent[node])[r.Axes]
		if node < inner {
			squared = min(squared, r.Place(node)[r.Axes])
		}
		if r.Radii != nil {
			// Within a radius, the nodes of a long chain lie far closer than their widths. Longer steps would shuffle them.
			offset := r.Offset(node)
			squared = min(squared, offset*offset)
		}
		return r.Rate * decay * math.Sqrt(squared)
	}
	clear(r.row(shifts, 0))
	for node := int32(1); node < inner; node++ {
		copy(r.row(shifts, node), r.row(shifts, r.Parent[node]))
		r.whole.descend(r.row(shifts, node), node, r.row(ofSubtree, node), stride(node))
	}
	team.Ranges(int(count), 4096, func(from, to int) {
		for node := int32(from); node < int32(to); node++ {
			x := r.Place(node)[:r.Axes]
			// A leaf has no subtree, and moves with its parent's.
			carrier := node
			if node >= inner {
				carrier = r.Parent[node]
			}
			floats.Add(x, r.row(shifts, carrier)[:r.Axes])
			r.own.descend(x, node, r.row(r.gradients, node), stride(node))
		}
	})
	for node := range inner {
		if node == 0 && r.Radii != nil {
			continue
		}
		var change [1]float64
		r.heights.descend(change[:], node, r.row(r.gradients, node)[r.Axes:], r.HeightRate*decay)
		// The limits matter only after very many epochs.
		squared := &r.Place(node)[r.Axes]
		*squared = min(max(*squared*math.Exp(change[0]), 1e-28), 1e4)
		if r.Radii != nil {
			*squared = r.Bounded(node, *squared)
		}
	}
}
