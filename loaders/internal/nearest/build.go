package nearest

import (
	"fmt"
	"math"
	"slices"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/space/graphmetric"
	"github.com/hyptool/hyptool/loaders/internal/problem"
)

// OfCorrelation is the distance of two series that are scaled to mean 0 and norm 1
// (Mantegna, "Hierarchical structure in financial markets", 1999).
func OfCorrelation(r float64) float64 { return math.Sqrt(2 * (1 - r)) }

// Build returns the graph of n nodes with the chosen edges, and says what it is.
func (c *Chooser) Build(n int, name func(id int64) string, edges []Edge, notices *problem.Notices) (*csr.Graph, error) {
	if c.options.Length != "" {
		edges = slices.DeleteFunc(edges, func(e Edge) bool { return e.Value == 0 })
	}
	pairs := make([][2]int32, len(edges))
	for i, e := range edges {
		pairs[i] = [2]int32{e.From, e.To}
	}
	if c.options.ChoosesEdges() {
		c.tell(n, pairs, notices)
	}
	if !c.options.HasLengths() {
		g, err := csr.Numbered(n, pairs)
		if err != nil {
			return nil, problem.At(0, "%v", err)
		}
		return g.Renamed(name)
	}
	lengths, err := c.lengthsOf(edges, name)
	if err != nil {
		return nil, err
	}
	return graphmetric.WithLengths(n, name, pairs, lengths)
}

// lengthsOf reports the first line whose value gives no length.
func (c *Chooser) lengthsOf(edges []Edge, name func(id int64) string) ([]float64, error) {
	lengths := make([]float64, len(edges))
	var (
		bad   Edge
		cause string
	)
	for i, e := range edges {
		length, why := c.lengthOf(e.Value)
		if why != "" && (cause == "" || e.Line < bad.Line) {
			bad = e
			cause = why
		}
		lengths[i] = length
	}
	if cause != "" {
		return nil, problem.At(bad.Line, "the edge between %.60q and %.60q has %s %v, %s",
			name(int64(bad.From)), name(int64(bad.To)), c.kind, bad.Value, cause)
	}
	return lengths, nil
}

// lengthOf returns a length, or else why there is none.
func (c *Chooser) lengthOf(value float64) (length float64, why string) {
	formula := c.options.Length
	switch {
	case formula == "" && c.kind == Correlation:
		return OfCorrelation(value), ""
	case value < 0:
		return 0, "and a negative one gives no length: mend it, or leave such edges out with Options.Threshold=0"
	case math.IsInf(value, 1):
		return 0, "and must have a finite one: mend it"
	case formula == "":
		return value, ""
	case formula == "inverse" && math.IsInf(1/value, 1):
		return 0, "whose inverse is too large a number: scale them up"
	case formula == "inverse":
		return 1 / value, ""
	case value > 1:
		return 0, fmt.Sprintf("and above 1, Options.Length=%s gives a negative length: "+
			"divide by the largest, or give Options.Length=inverse", formula)
	case formula == "neglog":
		return -math.Log(value), ""
	}
	return 1 - value, ""
}

func (c *Chooser) tell(n int, pairs [][2]int32, notices *problem.Notices) {
	nearest, side := "strongest", "more"
	if c.kind == Distance {
		nearest, side = "nearest", "less"
	}
	rule := "the pairs"
	if c.options.KNN > 0 {
		rule = fmt.Sprintf("each node to its %d %s", c.options.KNN, nearest)
	}
	if c.options.Threshold != nil {
		rule += fmt.Sprintf(" at %s %v or %s", c.kind, *c.options.Threshold, side)
	}
	notices.Notice("joined %s, which gives %s among %s, in %s", rule,
		problem.Count(len(pairs), "edge"), problem.Count(n, "node"), problem.Count(components(n, pairs), "component"))
	if ties := int(c.ties.Load()); ties > 0 {
		notices.Notice("broke the tie for the last neighbour of %s in favour of the node that comes first",
			problem.Count(ties, "node"))
	}
	if c.kind == Strength && c.options.Weighted && c.options.Length == "" {
		notices.Notice("took the strengths as lengths, so the strongest edges are the longest: " +
			"Options.Length makes them the shortest")
	}
}

// components counts by union and find, with path halving.
func components(n int, pairs [][2]int32) int {
	parent := make([]int32, n)
	for v := range parent {
		parent[v] = int32(v)
	}
	root := func(v int32) int32 {
		for parent[v] != v {
			parent[v] = parent[parent[v]]
			v = parent[v]
		}
		return v
	}
	for _, pair := range pairs {
		u, v := root(pair[0]), root(pair[1])
		if u != v {
			parent[max(u, v)] = min(u, v)
			n--
		}
	}
	return n
}
