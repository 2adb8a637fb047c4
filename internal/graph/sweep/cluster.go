package sweep

import (
	"context"
	"slices"
)

// Cluster reorders sources so that each batch is a compact patch of the graph,
// grown around the last source not yet taken, which stays last in it. A sweep visits
// a vertex once for each distinct distance to its sources, so this pays when the
// diameter is large. If ctx ends, the order stays.
func (p *Pool) Cluster(ctx context.Context, sources []int32) {
	const wideDiameter = 64
	if p.diameter < wideDiameter || len(sources) <= p.Batch {
		return
	}
	waiting, visited := make([]bool, p.graph.Vertices()), make([]int32, p.graph.Vertices())
	for _, v := range sources {
		waiting[v] = true
	}
	order, left := make([]int32, len(sources)), len(sources)
	var queue []int32
	for _, seed := range slices.Backward(sources) {
		if !waiting[seed] {
			continue
		}
		if ctx.Err() != nil {
			return
		}
		first, stamp := (left-1)/p.Batch*p.Batch, int32(left)
		queue, visited[seed] = append(queue[:0], seed), stamp
		for head := 0; left > first; head++ {
			v := queue[head]
			if waiting[v] {
				left--
				order[left], waiting[v] = v, false
			}
			for _, w := range p.graph.Neighbors(v) {
				if visited[w] != stamp {
					queue, visited[w] = append(queue, w), stamp
				}
			}
		}
	}
	copy(sources, order)
}
