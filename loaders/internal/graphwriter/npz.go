package graphwriter

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/arrays"
)

// writeNPZ writes the counted arrays that graphfile reads, and any further ones.
func (w *writer) writeNPZ() error {
	err := w.spellNames(func(name string) (string, string) {
		if strings.HasSuffix(name, "\x00") {
			return "", "NumPy pads text with NUL"
		}
		return name, ""
	})
	if err != nil {
		return err
	}
	offsets, neighbors := w.graph.Adjacency()
	var (
		sources, targets []int32
		lengths          []float64
	)
	isNumbered := true
	for from := range int32(w.graph.NodeCount()) {
		isNumbered = isNumbered && w.names[from] == strconv.Itoa(int(from))
		for at := offsets[from]; at < offsets[from+1]; at++ {
			if neighbors[at] < from {
				continue
			}
			sources = append(sources, from)
			targets = append(targets, neighbors[at])
			if w.hasLengths() {
				lengths = append(lengths, w.graph.Lengths()[at])
			}
		}
	}
	all := []arrays.Named{
		{Name: arrays.NodeCounts, Values: []int32{int32(w.graph.NodeCount())}},
		{Name: arrays.EdgeCounts, Values: []int32{int32(len(sources))}},
		{Name: arrays.EdgeIndex, Values: slices.Concat(sources, targets), Columns: len(sources)},
	}
	if w.hasLengths() {
		all = append(all, arrays.Named{Name: arrays.EdgeWeights, Values: lengths})
	}
	if !isNumbered {
		all = append(all, arrays.Named{Name: arrays.NodeNames, Values: w.names})
	}
	if err := w.ctx.Err(); err != nil {
		return err
	}
	return arrays.WriteNPZ(w, append(all, w.Arrays...))
}
