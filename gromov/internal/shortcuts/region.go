package shortcuts

import (
	"context"
	"slices"
	"unsafe"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/system/hugepage"
)

// Region is the part of a network that shortest paths among some vertices use: those
// vertices, the core, and all that their arcs lead to.
type Region[L simd.Length] struct {
	// row numbers the region's vertices, each after all that its arcs lead to. It is −1
	// for the others.
	row  []int32
	rows int

	rising, falling simd.Pulls[L]
	core            [2]simd.Pulls[L]
}

// Around returns the region for the given vertices. Arcs longer than diameter, which no
// shortest path uses, are left out.
func (n *Network[L]) Around(vertices []int32, diameter int) *Region[L] {
	r := &Region[L]{row: slices.Repeat([]int32{-1}, len(n.arcs))}
	members := slices.Clone(n.core)
	for i, v := range members {
		r.row[v] = int32(i)
	}
	// Depth first, so that rows which share arcs lie close in memory.
	var visit func(v int32)
	visit = func(v int32) {
		if r.row[v] < 0 {
			for _, arc := range n.arcs[v] {
				visit(arc.Vertex)
			}
			r.row[v], members = int32(len(members)), append(members, v)
		}
	}
	for _, v := range vertices {
		visit(v)
	}
	r.rows = len(members)

	rows, inCore := adjacency.Identity(r.rows), len(n.core)
	pullsOf := func(rows []int32) (p simd.Pulls[L]) {
		for _, row := range rows {
			before := len(p.Arcs)
			for _, arc := range n.arcs[members[row]] {
				if int(arc.Length) <= diameter {
					p.Arcs = append(p.Arcs, simd.Arc[L]{Vertex: r.row[arc.Vertex], Length: arc.Length})
				}
			}
			p.Rows = append(p.Rows, simd.Pair{Vertex: row, Length: int32(len(p.Arcs) - before)})
		}
		return p
	}
	r.falling, r.core[0] = pullsOf(rows[inCore:]), pullsOf(rows[:inCore])
	slices.Reverse(rows[:inCore])
	r.rising, r.core[1] = reversed(r.falling, r.rows), pullsOf(rows[:inCore])
	return r
}

// reversed turns the arcs round, and lists the rows that have any from the last.
func reversed[L simd.Length](p simd.Pulls[L], rows int) (back simd.Pulls[L]) {
	next, total := make([]int32, rows), int32(0)
	for _, arc := range p.Arcs {
		next[arc.Vertex]++
	}
	for row, count := range slices.Backward(next) {
		if count > 0 {
			back.Rows = append(back.Rows, simd.Pair{Vertex: int32(row), Length: count})
		}
		next[row], total = total, total+count
	}
	back.Arcs = make([]simd.Arc[L], total)
	arcs := p.Arcs
	for _, row := range p.Rows {
		for _, arc := range arcs[:row.Length] {
			back.Arcs[next[arc.Vertex]] = simd.Arc[L]{Vertex: row.Vertex, Length: arc.Length}
			next[arc.Vertex]++
		}
		arcs = arcs[row.Length:]
	}
	return back
}

// Searches is simd.Strip searches of a region, one in each lane.
type Searches[T simd.Cell] struct {
	region *Region[int32]
	cells  []T
}

// SearchBytes returns the memory that Searches of the region take.
func SearchBytes[T simd.Cell](r *Region[int32]) int64 {
	return int64(r.rows) * simd.Strip * int64(unsafe.Sizeof(T(0)))
}

// NewSearches returns searches that are yet to be Reset.
func NewSearches[T simd.Cell](r *Region[int32]) *Searches[T] {
	return &Searches[T]{r, hugepage.Make[T](r.rows * simd.Strip)}
}

// Reset makes every distance simd.Infinite.
func (s *Searches[T]) Reset() {
	first := s.cells[:simd.Strip]
	for i := range first {
		first[i] = simd.Infinite[T]()
	}
	for from := simd.Strip; from < len(s.cells); from += simd.Strip {
		copy(s.cells[from:], first)
	}
}

// At returns the distances at a vertex of the region. A lane's sources are the vertices
// at which it is set before Run, and they start from those distances.
func (s *Searches[T]) At(v int32) []T {
	return s.cells[int(s.region.row[v])*simd.Strip:][:simd.Strip]
}

// Run finds each lane's distances from its sources, unless ctx ends.
func (s *Searches[T]) Run(ctx context.Context) {
	s.region.settle(ctx, func(p *simd.Pulls[int32]) bool { return simd.Relax(s.cells, p) })
}

// From resets the searches, and runs one from each source.
func (s *Searches[T]) From(ctx context.Context, sources []int32) {
	s.Reset()
	for lane, source := range sources {
		s.At(source)[lane] = 0
	}
	s.Run(ctx)
}

// settle makes the passes of a search. relax reports whether one has changed anything.
func (r *Region[L]) settle(ctx context.Context, relax func(*simd.Pulls[L]) bool) {
	relax(&r.rising)
	for pass := 0; relax(&r.core[pass%2]); pass++ {
		if ctx.Err() != nil {
			return
		}
	}
	relax(&r.falling)
}
