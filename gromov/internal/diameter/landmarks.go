package diameter

import (
	"context"
	"slices"
)

// landmarks closes pairs of vertices instead of single ones. Around a ring every vertex is about
// as eccentric as any, so a search closes only its own source. But no span exceeds its detour
// through a landmark, and a few landmarks lie on a shortest path of nearly every long pair.
//
// The open vertices are the leaves of a binary tree. Each node knows how deep its leaves reach
// below each landmark, so that one sum closes all pairs between two nodes.
type landmarks struct {
	*Search
	// leaves is sorted so that every node has a range of it.
	leaves []int32
	// deepest has a row for each landmark, and in it a cell for each node.
	deepest [][]int32
	most    int
	// recent is the landmark that closed the last pair of nodes. It often suits the next.
	recent int
	// visits counts the pairs of nodes that may still be looked at.
	visits int
}

// node is the leaves from first up to end. Nodes are numbered in preorder.
type node struct{ number, first, end int }

func (n node) size() int { return n.end - n.first }

func (n node) halves() (left, right node) {
	half := n.size() / 2
	left = node{number: n.number + 1, first: n.first, end: n.first + half}
	right = node{number: n.number + 2*half, first: n.first + half, end: n.end}
	return left, right
}

// closeByLandmarks makes the bounds meet, unless that takes more landmarks than most or than fit
// in memory, or ctx ends.
func (s *Search) closeByLandmarks(ctx context.Context, most int, memory int64) {
	const (
		// The first landmarks serve as the coordinates by which the leaves are sorted.
		coordinates = 5
		// A ring of width w takes about 10w visits for each vertex.
		visitsPerVertex = 256
		cellBytes       = 4
	)
	n := s.graph.Vertices()
	l := &landmarks{
		Search: s,
		leaves: slices.Clone(s.open),
		most:   min(most, int(memory/(2*cellBytes*int64(n)))-coordinates),
		visits: visitsPerVertex * n,
	}
	if l.most < coordinates {
		return
	}
	root := node{end: len(l.leaves)}
	rows := l.spreadOut(ctx, coordinates)
	l.sortLeaves(ctx, root, rows)
	for _, row := range rows {
		l.add(row)
	}
	if l.closes(ctx, root, root) {
		s.Upper = s.Lower
	}
}

// spreadOut returns the distances from some open vertices, each the farthest from those before.
func (l *landmarks) spreadOut(ctx context.Context, count int) (rows [][]uint32) {
	nearest := slices.Clone(l.fromCenter)
	for len(rows) < count && ctx.Err() == nil {
		farthest := slices.MaxFunc(l.leaves, func(u, v int32) int { return int(nearest[u]) - int(nearest[v]) })
		l.bfs.Run(l.graph, l.distance, farthest)
		rows = append(rows, slices.Clone(l.distance))
		for v, d := range l.distance {
			nearest[v] = min(nearest[v], d)
		}
	}
	return rows
}

// sortLeaves halves each node by the coordinate that varies most in it.
func (l *landmarks) sortLeaves(ctx context.Context, n node, coordinates [][]uint32) {
	if n.size() <= 2 || ctx.Err() != nil {
		return
	}
	leaves := l.leaves[n.first:n.end]
	widest, width := coordinates[0], uint32(0)
	for _, row := range coordinates {
		low, high := row[leaves[0]], row[leaves[0]]
		for _, v := range leaves {
			low, high = min(low, row[v]), max(high, row[v])
		}
		if high-low > width {
			widest, width = row, high-low
		}
	}
	slices.SortFunc(leaves, func(u, v int32) int { return int(widest[u]) - int(widest[v]) })
	left, right := n.halves()
	l.sortLeaves(ctx, left, coordinates)
	l.sortLeaves(ctx, right, coordinates)
}

// add makes a landmark of the vertex from which the distances are.
func (l *landmarks) add(distance []uint32) {
	row := make([]int32, 2*len(l.leaves))
	var fill func(n node) int32
	fill = func(n node) int32 {
		if n.size() == 1 {
			v := l.leaves[n.first]
			row[n.number] = int32(distance[v]) + l.weight[v]
		} else {
			left, right := n.halves()
			row[n.number] = max(fill(left), fill(right))
		}
		return row[n.number]
	}
	fill(node{end: len(l.leaves)})
	l.recent = len(l.deepest)
	l.deepest = append(l.deepest, row)
}

// closes reports whether it has shown that no span between two nodes exceeds Lower, which it may raise.
func (l *landmarks) closes(ctx context.Context, a, b node) bool {
	const visitsPerLook = 1024
	l.visits--
	if l.visits < 0 || l.visits%visitsPerLook == 0 && ctx.Err() != nil {
		return false
	}
	if a.size() < b.size() {
		a, b = b, a
	}
	switch {
	case l.hasShortDetour(a, b):
		return true
	case a.size() == 1:
		return a == b || l.closesPair(ctx, l.leaves[a.first], l.leaves[b.first])
	}
	left, right := a.halves()
	if a == b {
		return l.closes(ctx, left, right) && l.closes(ctx, left, left) && l.closes(ctx, right, right)
	}
	return l.closes(ctx, left, b) && l.closes(ctx, right, b)
}

func (l *landmarks) hasShortDetour(a, b node) bool {
	isShort := func(row []int32) bool { return int(row[a.number])+int(row[b.number]) <= l.Lower }
	if len(l.deepest) > 0 && isShort(l.deepest[l.recent]) {
		return true
	}
	i := slices.IndexFunc(l.deepest, isShort)
	if i >= 0 {
		l.recent = i
	}
	return i >= 0
}

// closesPair measures the spans of x, and puts a landmark halfway to y.
func (l *landmarks) closesPair(ctx context.Context, x, y int32) bool {
	if len(l.deepest) >= l.most || ctx.Err() != nil {
		return false
	}
	l.next = x
	l.step()
	middle := y
	for range l.distance[y] / 2 {
		neighbors := l.graph.Neighbors(middle)
		middle = neighbors[slices.IndexFunc(neighbors, func(w int32) bool { return l.distance[w] < l.distance[middle] })]
	}
	l.bfs.Run(l.graph, l.distance, middle)
	l.add(l.distance)
	return true
}
