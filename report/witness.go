package report

import (
	"cmp"
	"context"
	"slices"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/space/graphmetric"
	"github.com/hyptool/hyptool/internal/space/metric"
)

// witnessPairs lists the corners of each of Report.WitnessPairs, with A as 0 and D as 3.
var witnessPairs = [6][2]int{{0, 2}, {1, 3}, {0, 1}, {2, 3}, {0, 3}, {1, 2}}

// measureWitness finds the witness's distances in a space, where position finds its points.
func (a *analysis) measureWitness(ctx context.Context, space metric.Space, position func(id int64) (int32, bool)) {
	witness := a.report.Measurement.Witness
	if len(witness) != 4 {
		return
	}
	var members []int32
	for _, id := range witness {
		point, _ := position(id)
		members = append(members, point)
	}
	table := space.Table(ctx, a.team, members)
	if table == nil {
		return
	}
	// The pairing of the first point with a partner leaves the two others together.
	sumWith := func(partner int) float64 { return table.Row(0)[partner] + table.Row(partner%3 + 1)[(partner+1)%3+1] }
	partners := []int{1, 2, 3}
	slices.SortStableFunc(partners, func(a, b int) int { return cmp.Compare(sumWith(b), sumWith(a)) })
	corners := [4]int{0, partners[1], partners[0], partners[2]}
	for _, pair := range witnessPairs {
		from, to := corners[pair[0]], corners[pair[1]]
		a.report.WitnessPairs = append(a.report.WitnessPairs, WitnessPair{From: witness[from], To: witness[to], Distance: table.Row(from)[to]})
	}
}

// traceWitness adds a shortest path to each of the witness's pairs.
func (a *analysis) traceWitness(g graphmetric.Network, space metric.Space) {
	pairs := a.report.WitnessPairs
	a.team.For(len(pairs), func(i int) {
		from, _ := g.Vertex(pairs[i].From)
		to, _ := g.Vertex(pairs[i].To)
		distances := make([]float64, g.Vertices())
		space.Row(distances, to)
		for _, v := range shortestPath(g, distances, from, to) {
			pairs[i].Path = append(pairs[i].Path, g.ID(v))
			pairs[i].left = append(pairs[i].left, distances[v])
		}
	})
}

// shortestPath takes each vertex's distance to the end. It searches the edges that bring
// the end nearer by their whole length. Just following them could go round in circles,
// where a length is too short to change a sum.
func shortestPath(g graphmetric.Network, distances []float64, start, end int32) []int32 {
	before := adjacency.Identity(g.Vertices())
	queue := []int32{start}
	for head := 0; head < len(queue) && before[end] == end; head++ {
		v := queue[head]
		for _, w := range g.Neighbors(v) {
			length := 1.0
			if g.Lengths != nil {
				length = g.Length(v, w)
			}
			if isNew := w != start && before[w] == w; isNew && distances[w]+length <= distances[v] {
				before[w] = v
				queue = append(queue, w)
			}
		}
	}
	path := []int32{end}
	for v := end; before[v] != v; v = before[v] {
		path = append(path, before[v])
	}
	slices.Reverse(path)
	return path
}
