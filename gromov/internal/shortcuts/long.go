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
	var unreached simd.LongRow
	for lane := range unreached {
		unreached[lane] = simd.LongInfinite
	}
	for i := range s.rows {
		s.rows[i] = unreached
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
