package blocks

import (
	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

// Subgraph is part of the user's graph, renumbered.
type Subgraph struct {
	adjacency.Graph
	// Labels holds each vertex's number in the user's graph; nil means the same.
	Labels []int32
}

// Label returns the number of v in the user's graph.
func (s Subgraph) Label(v int32) int32 {
	if s.Labels == nil {
		return v
	}
	return s.Labels[v]
}

// keptFrom is the size from which a block is extracted only once, though both the
// δ search and the diameter ask for it.
const keptFrom = 1024

// Subgraph returns a block with its vertices numbered by falling degree, which
// makes the hubs come first and the sweeps' loop lengths predictable. Extracting
// all blocks takes linear time. It is safe for concurrent use.
func (d *Decomposition) Subgraph(block int32) Subgraph {
	d.mu.Lock()
	defer d.mu.Unlock()
	sub, ok := d.extracted[block]
	if ok {
		return sub
	}
	sub = d.extract(d.Members(block))
	if sub.Vertices() >= keptFrom {
		if d.extracted == nil {
			d.extracted = map[int32]Subgraph{}
		}
		d.extracted[block] = sub
	}
	return sub
}

func (d *Decomposition) extract(members []int32) Subgraph {
	g, position, n := d.graph, d.position, len(members)
	// Positions count from 1, so that 0 is outside the block.
	for i, v := range members {
		position[v] = int32(i + 1)
	}
	// The top may lie in very many blocks, so its neighbours are found from
	// their side.
	degrees, nextToTop := make([]int32, n), make([]bool, n)
	d.team.Ranges(n, 4096, func(from, to int) {
		for i := max(from, 1); i < to; i++ {
			degree := int32(0)
			for _, w := range g.Neighbors(members[i]) {
				degree += min(position[w], 1)
				if w == members[0] {
					nextToTop[i] = true
				}
			}
			degrees[i] = degree
		}
	})
	var topNeighbors []int32
	for i, v := range members {
		if nextToTop[i] {
			topNeighbors = append(topNeighbors, v)
		}
	}
	degrees[0] = int32(len(topNeighbors))

	order := adjacency.SortByKey(degrees)
	offsets, labels := make([]int32, n+1), make([]int32, n)
	for v, i := range order {
		offsets[v+1] = offsets[v] + degrees[i]
		labels[v] = g.Label(members[i])
		position[members[i]] = int32(v + 1)
	}
	rows := adjacency.Fill(d.team, offsets, n, func(f *adjacency.Filler, v int32) {
		neighbors := topNeighbors
		if i := order[v]; i > 0 {
			neighbors = g.Neighbors(members[i])
		}
		for _, w := range neighbors {
			if row := position[w] - 1; row >= 0 {
				f.Put(row, v)
			}
		}
	})
	for _, v := range members {
		position[v] = 0
	}
	return Subgraph{rows, labels}
}

// Without returns s less the marked vertices, in the same order.
func (s Subgraph) Without(removed []bool) Subgraph {
	renumbered, kept := make([]int32, s.Vertices()), int32(0)
	for v, gone := range removed {
		renumbered[v] = -1
		if !gone {
			renumbered[v] = kept
			kept++
		}
	}
	offsets, labels := make([]int32, 1, kept+1), make([]int32, 0, kept)
	targets, count := make([]int32, len(s.Targets)+1), int32(0)
	for v, gone := range removed {
		if gone {
			continue
		}
		for _, w := range s.Neighbors(int32(v)) {
			targets[count] = renumbered[w]
			count += min(renumbered[w]+1, 1)
		}
		offsets, labels = append(offsets, count), append(labels, s.Label(int32(v)))
	}
	return Subgraph{adjacency.Graph{Offsets: offsets, Targets: targets[:count]}, labels}
}
