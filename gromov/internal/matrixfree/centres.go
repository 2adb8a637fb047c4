package matrixfree

import (
	"context"
	"sync/atomic"

	"github.com/hyptool/hyptool/internal/graph/simd"
)

// testCentres drops the held pairs that cannot be diagonals because of their stars' centres.
//
// A sweep applies reduce.Ends only to the end b of a pair ab, since it knows no distance from the
// neighbours of a. But the stars of those neighbours do: a pair wb that is longer than ab shows
// that ab is not far-apart, and so does a dominator's pair that is as long.
func (l *listing) testCentres(ctx context.Context) {
	kept := make([][]uint64, len(l.held))
	var taken atomic.Int64
	// Each thread needs a number for each vertex.
	const mostThreads = 8
	l.team.For(min(l.team.Size(), mostThreads), func(int) {
		length := make([]int32, len(l.rank))
		for i := taken.Add(1) - 1; i < int64(len(kept)) && ctx.Err() == nil; i = taken.Add(1) - 1 {
			kept[i] = l.unbeaten(l.held[i], length)
		}
	})
	// Only now may the stars change, since each was read for its neighbours.
	l.team.For(len(kept), func(i int) {
		pairs := l.held[i].pairs[:0]
		for position := range simd.Bits(kept[i]) {
			pairs = append(pairs, l.held[i].pairs[position])
		}
		l.held[i].pairs = pairs
	})
}

// unbeaten returns a bit for each pair of a star, set if it passes. length has a zero for each
// vertex, before and after.
func (l *listing) unbeaten(s star, length []int32) []uint64 {
	for _, p := range s.pairs {
		length[p.Vertex] = p.Length
	}
	for _, w := range l.graph.Neighbors(s.a) {
		l.beat(w, 0, length)
	}
	for _, w := range l.ends.Dominators(s.a) {
		l.beat(w, 1, length)
	}
	passed := make([]uint64, (len(s.pairs)+63)/64)
	for i, p := range s.pairs {
		passed[i/64] |= uint64(min(length[p.Vertex], 1)) << (i % 64)
		length[p.Vertex] = 0
	}
	return passed
}

// beat clears each length that is less than the same vertex's in the star of w, plus a bonus.
func (l *listing) beat(w, bonus int32, length []int32) {
	i := int(l.rank[w]) - l.heldFrom
	if i < 0 || i >= len(l.held) {
		return
	}
	for _, p := range l.held[i].pairs {
		// A branch would often be mispredicted.
		onesIfLess := (length[p.Vertex] - p.Length - bonus) >> 31
		length[p.Vertex] &^= onesIfLess
	}
}
