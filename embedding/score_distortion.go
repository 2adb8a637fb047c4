package embedding

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// bestScale minimises Σ|r/scale − 1| = Σ r·|1/scale − 1/r|, so it is the median of r weighted by r.
func (s *scorer) bestScale(ctx context.Context) float64 {
	return cmp.Or(selfWeightedMedian(s.sampleRatios(ctx)), 1)
}

// selfWeightedMedian returns the least value such that those up to it make half of the sum. It is Hoare's
// selection, since a sort would take as long as scoring 3,000 nodes. It overwrites the values.
func selfWeightedMedian(values []float64) (pivot float64) {
	for wanted := floats.Sum(values) / 2; len(values) > 0; {
		pivot = values[len(values)/2]
		var below, equal float64
		for _, value := range values {
			if value < pivot {
				below += value
			} else if value == pivot {
				equal += value
			}
		}
		switch {
		case wanted <= below:
			values = slices.DeleteFunc(values, func(value float64) bool { return !(value < pivot) })
		case wanted <= below+equal:
			return pivot
		default:
			wanted -= below + equal
			values = slices.DeleteFunc(values, func(value float64) bool { return !(value > pivot) })
		}
	}
	return pivot
}

// sampleRatios returns r for about a million pairs: all of a graph of up to 1,000 nodes, and else every
// so many in the rows of some sources.
func (s *scorer) sampleRatios(ctx context.Context) []float64 {
	const pairs, leastSources, mostSources = 1_000_000, 100, 1000
	nodes := s.graph.NodeCount()
	sources := sampleOf(s.sources, min(mostSources, max(10*pairs/nodes, leastSources)), s.options.Seed)
	stride := (len(sources)*nodes + pairs - 1) / pairs
	lists := make([][]float64, len(sources))
	s.each(ctx, sources, func(w *worker, i int) {
		skip := i % stride
		var ratios []float64
		for node, length := range w.lengths {
			if !isPair(length) {
				continue
			}
			skip--
			// The first pair always counts, so that small components leave some.
			if skip < 0 || ratios == nil {
				ratios = append(ratios, w.row[node]/length)
				skip += stride
			}
		}
		lists[i] = ratios
	})
	return slices.Concat(lists...)
}

// isPair reports whether a distance in the data can be divided by: that of two connected nodes apart.
func isPair(length float64) bool { return length > 0 && length <= math.MaxFloat64 }

func (t *tally) addDistortion(embedded, lengths []float64, scale float64) {
	var sum float64
	var pairs int
	least, most := t.least, t.most
	for node, length := range lengths {
		if !isPair(length) {
			continue
		}
		ratio := embedded[node] / length
		sum += math.Abs(ratio - scale)
		pairs++
		if ratio < least || ratio > most {
			least, most = min(least, ratio), max(most, ratio)
		}
	}
	t.errors = sum / scale
	t.pairs = float64(pairs)
	t.least, t.most = least, most
}
