package shape

import "slices"

// Ruler measures distances in a connected tree. It is safe for concurrent use.
type Ruler struct {
	// places has each point's position in top-down order, by which the other fields go.
	places  []int32
	parents []int32
	lengths []float64
}

// NewRuler takes linear time.
func NewRuler(t Tree) *Ruler {
	order := t.TopDown()
	places := make([]int32, len(order))
	r := &Ruler{places: places[:t.Points], parents: make([]int32, len(order)), lengths: make([]float64, len(order))}
	for place, node := range order {
		places[node] = int32(place)
		if place > 0 {
			r.parents[place] = places[t.Parents[node]]
			r.lengths[place] = t.Lengths[node]
		}
	}
	return r
}

// Nodes returns the size of the scratch space that Row needs.
func (r *Ruler) Nodes() int { return len(r.parents) }

// Row fills dst with the distances from a point to the first len(dst) points. It only adds
// lengths, so that short distances far from the root keep their digits.
func (r *Ruler) Row(dst []float64, source int32, scratch []float64) {
	place := r.places[source]
	scratch[place] = 0
	ends := []int32{int32(len(r.parents)), place}
	for ; place > 0; place = r.parents[place] {
		scratch[r.parents[place]] = scratch[place] + r.lengths[place]
		ends = append(ends, r.parents[place])
	}
	// The nodes between two of the source's ancestors are reached through their parents.
	for i, end := range slices.Backward(ends[:len(ends)-1]) {
		for place := ends[i+1] + 1; place < end; place++ {
			scratch[place] = scratch[r.parents[place]] + r.lengths[place]
		}
	}
	for point, place := range r.places[:len(dst)] {
		dst[point] = scratch[place]
	}
}
