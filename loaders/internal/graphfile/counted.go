package graphfile

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"

	"github.com/hyptool/hyptool/loaders/internal/arrays"
	"github.com/hyptool/hyptool/loaders/internal/problem"
)

// countedGraphs is an edge index with the counts of each graph's nodes and edges, as in the binary files
// of the Open Graph Benchmark. Nothing about it is guessed, so programs such as our Python package send it.
// The edges come graph by graph, and each graph numbers its nodes from 0.
type countedGraphs struct {
	nodeCounts, edgeCounts []int64
	// from, to, weights and names are those of all graphs. The last two may be nil.
	from, to []int64
	weights  []float64
	names    []string
}

func readCountedGraphs(c *collector, a *arrays.File) error {
	if c.Options.Bipartite {
		return problem.At(0, "the edges number both their ends alike: drop Options.Bipartite")
	}
	all, err := loadCountedGraphs(c, a)
	if err != nil {
		return err
	}
	for graph := range all.nodeCounts {
		if err := cmp.Or(c.startGraph(0), c.Meter.Ctx.Err()); err != nil {
			return err
		}
		c.held = max(c.held, a.Held)
		c.mayLackEdges = true
		c.hasWeights = a.Has(arrays.EdgeWeights)
		err := all.cutFirst(int(all.nodeCounts[graph]), int(all.edgeCounts[graph])).addTo(c)
		if _, isContent := errors.AsType[*problem.Error](err); isContent && c.wantsAll {
			c.failure = c.inTermsOfStrengths(err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func loadCountedGraphs(c *collector, a *arrays.File) (*countedGraphs, error) {
	nodeCounts, errNodes := arrays.LoadNamed[int64](a, arrays.NodeCounts)
	edgeCounts, errEdges := arrays.LoadNamed[int64](a, arrays.EdgeCounts)
	index, errIndex := a.Open(arrays.EdgeIndex)
	if err := cmp.Or(errNodes, errEdges, errIndex); err != nil {
		return nil, err
	}
	if index.Kind == 'f' || index.Len > 0 && (len(index.Shape) != 2 || index.Shape[0] != 2) {
		return nil, problem.At(0, "the array %q must be two rows of integers, with an edge in each column", arrays.EdgeIndex)
	}
	ends, err := arrays.Load[int64](a, index)
	if err != nil {
		return nil, err
	}
	edges := len(ends) / 2
	if index.IsFortran {
		pairs := slices.Clone(ends)
		for edge := range edges {
			ends[edge] = pairs[2*edge]
			ends[edges+edge] = pairs[2*edge+1]
		}
	}
	nodes := sumOfCounts(nodeCounts)
	if len(nodeCounts) == 0 || len(nodeCounts) != len(edgeCounts) || nodes < 0 || sumOfCounts(edgeCounts) != edges {
		return nil, problem.At(0, "the arrays %q and %q must have a count for each graph, with %s in all",
			arrays.NodeCounts, arrays.EdgeCounts, problem.Count(edges, "edge"))
	}
	all := &countedGraphs{nodeCounts: nodeCounts, edgeCounts: edgeCounts, from: ends[:edges], to: ends[edges:]}
	all.names, err = a.NodeNames(nodes)
	if err != nil || !c.Options.Weighted {
		return all, err
	}
	name := cmp.Or(c.Options.WeightColumn, arrays.EdgeWeights)
	if a.Has(name) {
		all.weights, err = arrays.LoadNamed[float64](a, name)
	}
	if err == nil && len(all.weights) != edges {
		err = problem.At(0, "no array %.60q has a weight for each edge: "+
			"name another with Options.WeightColumn, or drop Options.Weighted", name)
	}
	return all, err
}

// sumOfCounts returns -1 if one of them cannot be a count.
func sumOfCounts(counts []int64) (sum int) {
	for _, count := range counts {
		if count < 0 || count > math.MaxInt32 {
			return -1
		}
		sum += int(count)
	}
	return sum
}

// countedGraph is one of countedGraphs.
type countedGraph struct {
	nodes    int
	from, to []int64
	weights  []float64
	names    []string
}

// cutFirst takes the first graph off.
func (all *countedGraphs) cutFirst(nodes, edges int) countedGraph {
	return countedGraph{
		nodes:   nodes,
		from:    cut(&all.from, edges),
		to:      cut(&all.to, edges),
		weights: cut(&all.weights, edges),
		names:   cut(&all.names, nodes),
	}
}

// cut takes so many items off the start of a list, unless that is nil.
func cut[T any](list *[]T, count int) (first []T) {
	if *list != nil {
		first, *list = (*list)[:count], (*list)[count:]
	}
	return first
}

func (g countedGraph) addTo(c *collector) error {
	if c.isSkipping {
		return nil
	}
	if err := g.addNodes(c); err != nil {
		return err
	}
	var names [2][]byte
	for edge := range g.from {
		for end, node := range [2]int64{g.from[edge], g.to[edge]} {
			switch {
			case node < 0 || node >= int64(g.nodes):
				return problem.At(0, "edge %d has the end %d, and there are %s: number them from 0",
					edge, node, problem.Count(g.nodes, "node"))
			case g.names != nil:
				names[end] = append(names[end][:0], g.names[node]...)
			default:
				names[end] = strconv.AppendInt(names[end][:0], node, 10)
			}
		}
		weight := 1.0
		if g.weights != nil {
			weight = g.weights[edge]
		}
		if err := c.add(0, names[0], names[1], weight); err != nil {
			return err
		}
	}
	return nil
}

func (g countedGraph) addNodes(c *collector) error {
	if g.nodes == 0 {
		return problem.At(0, "the graph has no nodes")
	}
	if g.names == nil {
		return c.declare(numbering{counts: [2]int{g.nodes}})
	}
	for position, name := range g.names {
		id, err := c.node(0, []byte(name))
		if err != nil {
			return err
		}
		if id != int64(position) {
			return problem.At(0, "two nodes are named %.60q: give each its own name", name)
		}
	}
	return nil
}
