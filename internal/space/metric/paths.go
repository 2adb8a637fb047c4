package metric

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// Paths is a connected graph whose distances add up lengths. Those of 0 put two vertices in one place.
type Paths struct {
	adjacency.Graph
	// Lengths is parallel to Targets.
	Lengths []float64
	queues  sync.Pool
}

// CheckLengths returns a *Flaw, naming nodes by id, unless every length is 0 or
// positive, and sums of them stay finite.
func CheckLengths(g adjacency.Graph, lengths []float64, id func(v int32) int64) error {
	for v := range int32(g.Vertices()) {
		for i, w := range g.Neighbors(v) {
			length := lengths[int(g.Offsets[v])+i]
			if isValid := length == 0 || Tiniest <= length && length <= hugest; !isValid {
				return flaw(fmt.Sprintf("the edge between {0} and {1} has length %v, and must have 0 or one from %g to %g",
					length, Tiniest, hugest), int(id(v)), int(id(w)))
			}
		}
	}
	return nil
}

// Len returns the number of vertices.
func (p *Paths) Len() int { return p.Vertices() }

// LengthsAt is parallel to Neighbors.
func (p *Paths) LengthsAt(v int32) []float64 { return p.Lengths[p.Offsets[v]:p.Offsets[v+1]] }

// Cost is that of Space.
func (p *Paths) Cost(members int) (row, table float64) {
	row = 150*float64(p.Len()) + 10*float64(len(p.Targets))
	return row, row * float64(members)
}

// Row is that of Space, by Dijkstra's algorithm.
func (p *Paths) Row(dst []float64, source int32) {
	q, _ := p.queues.Get().(*Queue)
	if q == nil {
		q = new(Queue)
	}
	defer p.queues.Put(q)
	for v := range p.Len() {
		dst[v] = math.Inf(1)
	}
	dst[source] = 0
	for q.Start(source); !q.IsEmpty(); {
		v, key := q.Pop()
		distance := math.Float64frombits(key)
		if distance > dst[v] {
			continue
		}
		lengths := p.LengthsAt(v)
		for i, w := range p.Neighbors(v) {
			if through := distance + lengths[i]; through < dst[w] {
				dst[w] = through
				q.Push(w, math.Float64bits(through))
			}
		}
	}
}

// Table is that of Space.
func (p *Paths) Table(ctx context.Context, team *parallel.Team, members []int32) *Table {
	if len(members) < p.Len() || !slices.IsSorted(members) {
		return tableFromRows(ctx, team, p, members)
	}
	if p.IsDense() {
		return p.closure(ctx, team)
	}
	// The row of a vertex follows from those of its neighbours, far more cheaply than
	// by a search. So an independent set, low degrees first, needs none.
	derived := make([]bool, p.Len())
	degrees := make([]int32, p.Len())
	for v := range degrees {
		degrees[v] = int32(p.Degree(int32(v)))
	}
	for _, v := range slices.Backward(adjacency.SortByKey(degrees)) {
		derived[v] = degrees[v] > 0 && !slices.ContainsFunc(p.Neighbors(v), func(w int32) bool { return derived[w] })
	}
	t := NewTable(p.Len())
	t.EachRow(ctx, team, func(v int, row []float64) {
		if !derived[v] {
			p.Row(row, int32(v))
		}
	})
	t.EachRow(ctx, team, func(v int, row []float64) {
		if derived[v] {
			p.derive(t, int32(v), row[:v])
		}
	})
	return t.mirrored(ctx, team)
}

func (p *Paths) derive(t *Table, v int32, row []float64) {
	for i, w := range p.Neighbors(v) {
		length := p.LengthsAt(v)[i]
		for x, distance := range t.Row(int(w))[:len(row)] {
			if through := length + distance; i == 0 || through < row[x] {
				row[x] = through
			}
		}
	}
}
