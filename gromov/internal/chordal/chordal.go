// Package chordal recognises graphs in which every cycle of four or more has a chord, such as
// k-trees and interval graphs. Their δ is at most 1 (Brinkmann, Koolen and Moulton, 2001).
//
// Proof: the cliques of such a graph form a tree, in which those of each vertex are connected.
// Take a clique for each of four corners. Some clique K lies between them so that no branch at K
// has more than two, and then two of the three sums have both their paths through K. Let T be the
// total of the corners' distances to K. Those two sums are at least T, and all three are at most T + 2.
package chordal

import (
	"context"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

// Ceiling bounds 2δ of a chordal graph.
const Ceiling = 2

// Is reports whether g is chordal, and false if ctx ends.
//
// It always visits a vertex with the most visited neighbours. The graph is chordal just if those
// form a clique each time, and it is enough to compare them with the latest of them (Tarjan and
// Yannakakis, 1984).
func Is(ctx context.Context, g adjacency.Graph) bool {
	n := g.Vertices()
	// turn counts from 1, and seen is each vertex's number of visited neighbours.
	turn, seen := make([]int32, n), make([]int32, n)
	// bySeen may also list a vertex under numbers that it had earlier.
	bySeen := [][]int32{adjacency.Identity(n)}
	for now := int32(1); int(now) <= n; {
		top := len(bySeen) - 1
		if len(bySeen[top]) == 0 {
			bySeen = bySeen[:top]
			continue
		}
		v := bySeen[top][len(bySeen[top])-1]
		bySeen[top] = bySeen[top][:len(bySeen[top])-1]
		if turn[v] > 0 {
			continue
		}
		if !closesClique(g, v, turn) || now%1024 == 0 && ctx.Err() != nil {
			return false
		}
		turn[v] = now
		now++
		for _, w := range g.Neighbors(v) {
			if turn[w] == 0 {
				seen[w]++
				if int(seen[w]) == len(bySeen) {
					bySeen = append(bySeen, nil)
				}
				bySeen[seen[w]] = append(bySeen[seen[w]], w)
			}
		}
	}
	return true
}

// closesClique reports whether the latest of v's visited neighbours is next to all the others.
func closesClique(g adjacency.Graph, v int32, turn []int32) bool {
	latest := v
	for _, w := range g.Neighbors(v) {
		if turn[w] > turn[latest] {
			latest = w
		}
	}
	for _, w := range g.Neighbors(v) {
		if turn[w] > 0 && w != latest && !g.Adjacent(w, latest) {
			return false
		}
	}
	return true
}
