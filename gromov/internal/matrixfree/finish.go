package matrixfree

import (
	"context"
	"slices"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/graph/sweep"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

const triplesInPiece = 64

// rowCache holds the rows of distances of a bounded number of vertices.
type rowCache[T simd.Cell] struct {
	capacity int
	slot     []int32 // each vertex's position in vertices, or −1
	vertices []int32
	rows     [][]T // of a prefix of vertices
	// The rows lie in tables, one a sweep. Those of emptied rows are used again.
	tables, spare []*sweep.Table[T]
}

func newRowCache[T simd.Cell](n, capacity int) rowCache[T] {
	return rowCache[T]{capacity: capacity, slot: slices.Repeat([]int32{-1}, n)}
}

func (r *rowCache[T]) row(v int32) []T { return r.rows[r.slot[v]] }

// reserve makes room for the corners of as many leading triples as fit, and at
// least one, and returns how many.
func (r *rowCache[T]) reserve(triples []triple) int {
	if len(r.vertices) > r.capacity/2 && r.capacity < len(r.slot) {
		for _, v := range r.vertices {
			r.slot[v] = -1
		}
		r.vertices, r.rows, r.tables, r.spare = nil, nil, nil, r.tables
	}
	for i, t := range triples {
		if i > 0 && len(r.vertices)+3 > r.capacity && r.capacity < len(r.slot) {
			return i
		}
		for _, v := range [...]int32{t.a, t.b, t.c} {
			if r.slot[v] < 0 {
				r.slot[v] = int32(len(r.vertices))
				r.vertices = append(r.vertices, v)
			}
		}
	}
	return len(triples)
}

// load computes the rows that were reserved. If ctx ends, the cache is unusable.
func (r *rowCache[T]) load(ctx context.Context, pool *sweep.Pool) bool {
	missing, firstTable := r.vertices[len(r.rows):], len(r.tables)
	for batch := range slices.Chunk(missing, pool.Batch) {
		table := r.takeTable(len(batch))
		r.tables = append(r.tables, table)
		for i := range batch {
			r.rows = append(r.rows, table.Row(i))
		}
	}
	return pool.All(ctx, missing, func(sw *sweep.Sweeper, first int, batch []int32) {
		r.tables[firstTable+first/pool.Batch].SetRows(0, len(batch), sw)
	})
}

// takeTable gives up spare tables until it finds one of the right size.
func (r *rowCache[T]) takeTable(rows int) *sweep.Table[T] {
	for len(r.spare) > 0 {
		table := r.spare[0]
		r.spare[0], r.spare = nil, r.spare[1:]
		if table.Rows == rows {
			return table
		}
	}
	table := new(sweep.Table[T])
	table.Resize(rows, len(r.slot))
	return table
}

// finish improves on best with each triple's best fourth corner, until a value is enough.
func (s *solver[T]) finish(ctx context.Context, triples []triple, best search.Candidate, enough int) search.Candidate {
	goOn := func() bool { return best.Value < enough && ctx.Err() == nil }
	for len(triples) > 0 && goOn() {
		ready := triples[:s.rows.reserve(triples)]
		triples = triples[len(ready):]
		if !s.rows.load(ctx, s.pool) {
			break
		}
		pieces, known := slices.Collect(slices.Chunk(ready, triplesInPiece)), best.Value
		parallel.Ordered(s.Team, len(pieces), 16*s.Team.Size(), func(i int) search.Candidate {
			return s.rows.best(ctx, pieces[i], known, enough)
		}, func(_ int, found search.Candidate) bool {
			if found.Value > best.Value {
				best = found
			}
			return goOn()
		})
	}
	return best
}

// best returns the best quadruple on the triples, if its value is above known. It stops
// at the first that is enough, so that it does not matter where the triples were cut.
func (r *rowCache[T]) best(ctx context.Context, triples []triple, known, enough int) (best search.Candidate) {
	for _, t := range triples {
		if known >= enough || ctx.Err() != nil {
			break
		}
		a, b := r.row(t.a), r.row(t.b)
		triangle := simd.Triangle[T]{A: a, B: b, C: r.row(t.c), AB: a[t.b], AC: a[t.c], BC: b[t.c]}
		if d, value := triangle.BestFourth(known + 1); d >= 0 {
			best, known = search.Candidate{Value: value, Quad: search.Quad{t.a, t.b, t.c, int32(d)}}, value
		}
	}
	return best
}
