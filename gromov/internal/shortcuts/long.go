package shortcuts

import (
	"context"

	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/system/hugepage"
)

// LongSearches is Searches for a graph with lengths. It has simd.LongStrip lanes.
type LongSearches struct {
	region *Region[int64]
	rows   []simd.LongRow
}

// LongSearchBytes returns the memory that LongSearches of the region take.
func LongSearchBytes(r *Region[int64]) int64 { return int64(r.rows) * simd.LongStrip * 8 }

// NewLongSearches returns searches that are yet to be Reset.
func NewLongSearches(r *Region[int64]) *LongSearches {
	return &LongSearches{r, hugepage.Make[simd.LongRow](r.rows)}
}

// Reset makes every distance simd.LongInfinite.
func (s *LongSearches) Reset() {
	for lane := range s.rows[0] {
		s.rows[0][lane] = simd.LongInfinite
	}
	// Long copies are the quickest, as long as their source stays in the cache.
	const mostRows = 64
	for done := 1; done < len(s.rows); {
		done += copy(s.rows[done:], s.rows[:min(done, mostRows)])
	}
}

// At is that of Searches.
func (s *LongSearches) At(v int32) *simd.LongRow { return &s.rows[s.region.row[v]] }

// Run is that of Searches.
func (s *LongSearches) Run(ctx context.Context) {
	s.region.settle(ctx, func(p *simd.Pulls[int64]) bool { return simd.RelaxLong(s.rows, p) })
}

// From resets the searches, and runs one from each source.
func (s *LongSearches) From(ctx context.Context, sources []int32) {
	s.Reset()
	for lane, source := range sources {
		s.At(source)[lane] = 0
	}
	s.Run(ctx)
}

// Row is one search by itself, in a region around all vertices. It fills dst with their
// distances from source, unless ctx ends.
func (r *Region[L]) Row(ctx context.Context, dst []uint64, source int32) {
	cells := make([]uint64, r.rows)
	for i := range cells {
		cells[i] = simd.LongInfinite
	}
	cells[r.row[source]] = 0
	r.settle(ctx, func(p *simd.Pulls[L]) (changed bool) {
		arcs := p.Arcs
		for _, row := range p.Rows {
			least := cells[row.Vertex]
			for _, arc := range arcs[:row.Length] {
				least = min(least, cells[arc.Vertex]+uint64(arc.Length))
			}
			changed = changed || least != cells[row.Vertex]
			cells[row.Vertex] = least
			arcs = arcs[row.Length:]
		}
		return changed
	})
	for v, row := range r.row {
		dst[v] = cells[row]
	}
}

// RoundedDown returns a region with its lengths in whole units of 2^shift. Its distances
// are never above the true ones.
func RoundedDown(r *Region[int64], shift int) *Region[int32] {
	round := func(p simd.Pulls[int64]) simd.Pulls[int32] {
		arcs := make([]simd.Pair, len(p.Arcs))
		for i, arc := range p.Arcs {
			arcs[i] = simd.Pair{Vertex: arc.Vertex, Length: int32(arc.Length >> shift)}
		}
		return simd.Pulls[int32]{Rows: p.Rows, Arcs: arcs}
	}
	return &Region[int32]{
		row:     r.row,
		rows:    r.rows,
		rising:  round(r.rising),
		falling: round(r.falling),
		core:    [2]simd.Pulls[int32]{round(r.core[0]), round(r.core[1])},
	}
}

// CopyRoundedUp writes the first lanes at some vertices, in whole units of 2^shift, to the
// lanes of dst from first on. That searches the RoundedDown region of s.
func (s *LongSearches) CopyRoundedUp(dst *Searches[uint16], vertices []int32, first, lanes, shift int) {
	shift &= 63
	almostUnit := uint64(1)<<shift - 1
	for _, v := range vertices {
		row := s.region.row[v]
		cells := dst.cells[int(row)*simd.Strip+first:][:lanes]
		for lane, distance := range s.rows[row][:lanes] {
			cells[lane] = uint16((distance + almostUnit) >> shift)
		}
	}
}
