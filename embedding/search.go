package embedding

import (
	"math"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/adjacency"
	"github.com/hyptool/hyptool/internal/metric"
)

// search finds distances in a graph, for one goroutine.
type search struct {
	paths metric.Paths
	bfs   adjacency.BFS
	hops  []uint32
	row   []float64
}

func newSearch(g *csr.Graph) *search {
	return &search{
		paths: metric.Paths{Graph: adjacencyOf(g), Lengths: g.Lengths()},
		hops:  make([]uint32, g.NodeCount()), row: make([]float64, g.NodeCount()),
	}
}

// from returns the distances from a node, valid until the next call. Other components are at infinity.
func (s *search) from(source int32) []float64 {
	if s.paths.Lengths != nil {
		s.paths.Row(s.row, source)
		return s.row
	}
	s.bfs.Run(s.paths.Graph, s.hops, source)
	for node, hops := range s.hops {
		if s.row[node] = float64(hops); hops == adjacency.Unreached {
			s.row[node] = math.Inf(1)
		}
	}
	return s.row
}
