package graphfile

import (
	"path"
	"slices"

	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// readTUIndicator looks beside NAME_A.txt for the graph of each node. Line i of that file is node i,
// and both nodes and graphs count from 1 (Morris and others, "TUDataset", 2020).
func (r *edgeListReader) readTUIndicator() error {
	name, isTU := stream.TUIndicator(r.Name)
	if !isTU {
		return nil
	}
	graphOf, err := r.readSibling(path.Base(name))
	if err != nil || len(graphOf) == 0 {
		return err
	}
	if slices.Min(graphOf) < 1 || slices.Max(graphOf) > len(graphOf) {
		return problem.At(0, "%.200q does not number the graphs from 1 on: %s", name, problem.FetchAgain)
	}
	r.isMirrored = true
	r.Options.Header = "no"
	if slices.Max(graphOf) == 1 {
		r.declared = numbering{first: 1, counts: [2]int{len(graphOf)}}
		return nil
	}
	nodes := make([][]int, slices.Max(graphOf))
	for i, graph := range graphOf {
		nodes[graph-1] = append(nodes[graph-1], i+1)
	}
	graphOfEnd := func(end []byte) int {
		if node, ok := table.WholeNumber(end); ok && node >= 1 && node <= len(graphOf) {
			return graphOf[node-1]
		}
		return 0
	}
	return r.startGroups(&groups{
		count: len(nodes),
		name:  positionName,
		nodes: func(group int) []int { return nodes[group] },
		of: func(row table.Row, from, to []byte) (int, error) {
			graph := graphOfEnd(from)
			if graph == 0 || graph != graphOfEnd(to) {
				return 0, problem.At(row.Number, "%.200q does not put the nodes %.40q and %.40q in one graph: "+
					"check that both files are whole, and of one data set", name, from, to)
			}
			return graph - 1, nil
		},
	})
}

// startOGBGroups takes the counts of each graph's nodes and edges. The edges come graph by graph,
// and each graph numbers its nodes from 0.
func (r *edgeListReader) startOGBGroups(nodes, edges []int) error {
	promised, declared := 0, 0
	for graph := range edges {
		// The bound keeps the sums from overflowing.
		promised += min(edges[graph], 1<<40)
		declared += min(nodes[graph], 1<<40)
	}
	seen, graph, left := 0, -1, 0
	r.Options.Header = "no"
	return r.startGroups(&groups{
		count: len(nodes),
		name:  positionName,
		nodes: func(group int) []int {
			numbers := make([]int, nodes[group])
			for i := range numbers {
				numbers[i] = i
			}
			return numbers
		},
		of: func(row table.Row, from, to []byte) (int, error) {
			if seen == promised {
				return 0, problem.At(row.Number, "num-edge-list promises %d edges, and there are more: "+
					"check that both files are of one data set", promised)
			}
			for left == 0 {
				graph++
				left = edges[graph]
			}
			seen++
			left--
			for _, end := range [2][]byte{from, to} {
				if node, ok := table.WholeNumber(end); !ok || node >= nodes[graph] {
					return 0, problem.At(row.Number, "%.40q is none of the %d nodes that num-node-list gives graph %d: "+
						"check that the files are of one data set", end, nodes[graph], graph+1)
				}
			}
			return graph, nil
		},
		finish: func() error {
			if seen < promised {
				return problem.At(0, "num-edge-list promises %d edges, and there are only %d: %s",
					promised, seen, problem.FetchAgain)
			}
			if declared > stream.MaxImplied+2*seen {
				return problem.At(0, "num-node-list declares more nodes without edges than the limit of %d: %s",
					stream.MaxImplied, problem.FetchAgain)
			}
			return nil
		},
	})
}
