package coarse

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/system/hugepage"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

const rowsInPiece = 64

// pairSet is a bit matrix. Its rows are whole masks.
type pairSet struct {
	rows, columns, stride int
	words                 []uint64
}

func pairSetBytes(rows, columns int) int64 {
	return int64(rows) * int64(parallel.Chunks(columns, simd.Lanes)) * simd.Lanes / 8
}

func newPairSet(rows, columns int) *pairSet {
	stride := parallel.Chunks(columns, simd.Lanes) * len(simd.Mask{})
	return &pairSet{rows, columns, stride, hugepage.Make[uint64](rows * stride)}
}

// allPairs returns the square matrix with every bit set.
func allPairs(n int) *pairSet {
	s := newPairSet(n, n)
	for column := range n {
		s.add(0, column)
	}
	for row := range n {
		copy(s.row(row), s.row(0))
	}
	return s
}

func (s *pairSet) row(i int) []uint64 { return s.words[i*s.stride:][:s.stride] }

func (s *pairSet) add(row, column int) { s.words[row*s.stride+column>>6] |= 1 << (column & 63) }

func (s *pairSet) has(row, column int) bool {
	return s.words[row*s.stride+column>>6]>>(column&63)&1 == 1
}

// strip returns the words of a row for simd.Strip columns, from first on.
func (s *pairSet) strip(row, first int) []uint64 { return s.row(row)[first/64:][:simd.Strip/64] }

// at yields the row and column of some set bits, given their rising positions among all.
func (s *pairSet) at(positions []int) iter.Seq2[int, int] {
	return func(yield func(row, column int) bool) {
		passed := 0
		for i, word := range s.words {
			for len(positions) > 0 && positions[0] < passed+bits.OnesCount64(word) {
				rest := word
				for range positions[0] - passed {
					rest &= rest - 1
				}
				positions = positions[1:]
				if !yield(i/s.stride, i%s.stride*64+bits.TrailingZeros64(rest)) {
					return
				}
			}
			passed += bits.OnesCount64(word)
		}
	}
}

// size returns the number of pairs in a symmetric matrix.
func (s *pairSet) size() int { return simd.Count(s.words) / 2 }

func (s *pairSet) transposed(team *parallel.Team) *pairSet {
	t := newPairSet(s.columns, s.rows)
	team.Ranges(s.columns, simd.Lanes, func(firstColumn, endColumn int) {
		for firstRow := 0; firstRow < s.rows; firstRow += 64 {
			var tile [64]simd.Mask
			for i := range min(64, s.rows-firstRow) {
				tile[i] = simd.Mask(s.row(firstRow + i)[firstColumn/64:])
			}
			simd.Transpose(&tile)
			for i := range endColumn - firstColumn {
				t.row(firstColumn + i)[firstRow/64] = tile[i%64][i/64]
			}
		}
	})
	return t
}

// keepMutual clears each bit of a square matrix whose mirror image is clear.
func (s *pairSet) keepMutual(team *parallel.Team) {
	for i, word := range s.transposed(team).words {
		s.words[i] &= word
	}
}

func removeWords(dst, src []uint64) {
	for i, word := range src[:len(dst)] {
		dst[i] &^= word
	}
}

func addWords(dst, src []uint64) {
	for i, word := range src[:len(dst)] {
		dst[i] |= word
	}
}

// unions returns a row for each list: the union of the rows that it names.
func (s *pairSet) unions(team *parallel.Team, lists [][]int32) *pairSet {
	u := newPairSet(len(lists), s.columns)
	team.Ranges(len(lists), rowsInPiece, func(from, to int) {
		for i := from; i < to; i++ {
			for _, row := range lists[i] {
				addWords(u.row(i), s.row(int(row)))
			}
		}
	})
	return u
}

// regrouped returns the symmetric matrix for lists of rows of a symmetric one: two lists
// make a pair if any two of their rows do.
func (s *pairSet) regrouped(team *parallel.Team, lists [][]int32) *pairSet {
	return s.unions(team, lists).transposed(team).unions(team, lists)
}

// byGroups is regrouped for runs of simd.GroupCells rows.
func (s *pairSet) byGroups(team *parallel.Team) *pairSet {
	return s.regrouped(team, slices.Collect(slices.Chunk(adjacency.Identity(s.rows), simd.GroupCells)))
}
