package divide

import (
	"slices"

	"github.com/hyptool/hyptool/gromov/internal/cuts"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// torso is what is left of the block after some cuts, with each of their separators made a clique.
// No cut of the torso parts a clique, so it is a cut of the block as well: all that was cut off
// lies on the side of its clique.
type torso struct {
	graph adjacency.Graph
	// labels holds each vertex's number in the block, in rising order. All are corners.
	labels []int32
	limbs  []limb
}

// limb is a side that was cut off.
type limb struct {
	// clique is in the numbering of the torso.
	clique []int32
	// corners stand for the limb's classes, in the numbering of the block.
	corners []int32
}

// side is that of the clique. One that lies within the separator could have either.
func (l limb) side(sides []cuts.Side) cuts.Side {
	if slices.ContainsFunc(l.clique, func(v int32) bool { return sides[v] == cuts.Left }) {
		return cuts.Left
	}
	return cuts.Right
}

func (t torso) corners() []int32 {
	corners := slices.Clone(t.labels)
	for _, l := range t.limbs {
		corners = append(corners, l.corners...)
	}
	return corners
}

// cornersBySide counts the separator among the left side too.
func (t torso) cornersBySide(sides []cuts.Side) (separator []int32, members [2][]int32) {
	for v, side := range sides {
		if side == cuts.Separator {
			separator = append(separator, t.labels[v])
			side = cuts.Left
		}
		members[side] = append(members[side], t.labels[v])
	}
	for _, l := range t.limbs {
		side := l.side(sides)
		members[side] = append(members[side], l.corners...)
	}
	return separator, members
}

// keep returns the torso of one side and the separator. The other side becomes a limb with the given corners.
func (t torso) keep(sides []cuts.Side, kept cuts.Side, corners []int32) (smaller torso) {
	var clique []int32
	number := slices.Repeat([]int32{-1}, len(sides))
	for v, side := range sides {
		if side == kept || side == cuts.Separator {
			number[v] = int32(len(smaller.labels))
			smaller.labels = append(smaller.labels, t.labels[v])
		}
		if side == cuts.Separator {
			clique = append(clique, number[v])
		}
	}

	var edges [][2]int32
	for v, own := range number {
		for _, w := range t.graph.Neighbors(int32(v)) {
			if own >= 0 && own < number[w] {
				edges = append(edges, [2]int32{own, number[w]})
			}
		}
	}
	for i, v := range clique {
		for _, w := range clique[:i] {
			edges = append(edges, [2]int32{w, v})
		}
	}
	smaller.graph = adjacency.FromEdges(parallel.NewTeam(1), len(smaller.labels), edges)

	for _, l := range t.limbs {
		if l.side(sides) == kept {
			renumbered := make([]int32, len(l.clique))
			for i, v := range l.clique {
				renumbered[i] = number[v]
			}
			smaller.limbs = append(smaller.limbs, limb{clique: renumbered, corners: l.corners})
		}
	}
	corners = slices.DeleteFunc(corners, func(v int32) bool {
		_, isKept := slices.BinarySearch(smaller.labels, v)
		return isKept
	})
	smaller.limbs = append(smaller.limbs, limb{clique: clique, corners: corners})
	return smaller
}
