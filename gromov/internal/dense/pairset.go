package dense

import (
	"context"
	"iter"
	"math/bits"

	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/system/hugepage"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// pairSet is a square bit matrix in bands of columns, a band for each sweep. A
// band holds a mask for each row.
type pairSet struct {
	n, width, bands int
	masks           []simd.Mask
}

func pairSetBytes(n int) int64 {
	return int64(n) * int64(parallel.Chunks(n, simd.Lanes)) * simd.Lanes / 8
}

func newPairSet(n, width int) *pairSet {
	bands := parallel.Chunks(n, width)
	return &pairSet{n, width, bands, hugepage.Make[simd.Mask](bands * n)}
}

// band returns the band that starts at the given column.
func (s *pairSet) band(column int) []simd.Mask { return s.masks[column/s.width*s.n:][:s.n] }

// partners yields the columns set in a row, below end.
func (s *pairSet) partners(row, end int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for band, first := 0, 0; first < end; band, first = band+1, first+s.width {
			for i, word := range &s.masks[band*s.n+row] {
				for ; word != 0; word &= word - 1 {
					if column := first + i<<6 + bits.TrailingZeros64(word); column >= end || !yield(column) {
						return
					}
				}
			}
		}
	}
}

// square returns the part of a band that lies in the rows of another.
func (s *pairSet) square(rowBand, columnBand int) []simd.Mask {
	return s.band(columnBand * s.width)[rowBand*s.width : min(s.n, (rowBand+1)*s.width)]
}

// keepMutual clears each bit whose mirror image is clear, unless ctx ends.
func (s *pairSet) keepMutual(ctx context.Context, team *parallel.Team) {
	team.For(s.bands, func(i int) {
		for j := i; j < s.bands && ctx.Err() == nil; j++ {
			andTransposed(s.square(i, j), s.square(j, i))
			andTransposed(s.square(j, i), s.square(i, j))
		}
	})
}

func andTransposed(dst, src []simd.Mask) {
	for first := 0; first < len(src); first += 64 {
		var tile [64]simd.Mask
		copy(tile[:], src[first:])
		simd.Transpose(&tile)
		for row := range dst {
			dst[row][first/64] &= tile[row%64][row/64]
		}
	}
}
