package refine

import "slices"

// pool is a connected set of nodes that share a depth. It goes by its top node.
type pool struct {
	depth, weight float64
	// hanging is a heap of the pools that hang on this one, the shallowest first.
	hanging int32
	// left and right are its links in such a heap.
	left, right int32
	isMerged    bool
}

// isotonic sets depths to those nearest to the wishes, by weighted squares, in which no node lies
// above its parent. From the leaves up, a node swallows the pools that wish to lie above it
// (Pardalos and Xue, "Algorithms for a class of isotonic regression problems", 1999).
func (b *binary) isotonic(depths, wishes, weights []float64) {
	pools := make([]pool, len(b.nodes))
	for v := range pools {
		pools[v] = pool{depth: wishes[v], weight: weights[v], hanging: none, left: none, right: none}
	}
	for _, v := range slices.Backward(b.inner) {
		p := &pools[v]
		p.hanging = meld(pools, b.nodes[v].children[0], b.nodes[v].children[1])
		for p.hanging != none && pools[p.hanging].depth < p.depth {
			next := &pools[p.hanging]
			next.isMerged = true
			p.weight += next.weight
			p.depth += (next.depth - p.depth) * (next.weight / p.weight)
			p.hanging = meld(pools, meld(pools, next.left, next.right), next.hanging)
		}
	}
	depths[b.root] = pools[b.root].depth
	for _, v := range b.inner {
		for _, child := range b.nodes[v].children {
			depths[child] = depths[v]
			if !pools[child].isMerged {
				depths[child] = max(pools[child].depth, depths[v])
			}
		}
	}
}

// meld unites two skew heaps.
func meld(pools []pool, a, b int32) int32 {
	if a == none || b == none {
		return max(a, b)
	}
	if pools[b].depth < pools[a].depth {
		a, b = b, a
	}
	pools[a].left, pools[a].right = meld(pools, pools[a].right, b), pools[a].left
	return a
}
