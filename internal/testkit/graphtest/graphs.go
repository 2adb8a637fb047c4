package graphtest

import (
	"iter"
	"math/rand/v2"
	"os"
	"strconv"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// Edges is an edge list on vertices numbered from 0.
type Edges [][2]int32

// Add appends an edge.
func (e *Edges) Add(u, v int) { *e = append(*e, [2]int32{int32(u), int32(v)}) }

// Graph returns the graph, with no vertex past the last that has an edge.
func (e Edges) Graph() adjacency.Graph {
	n := int32(0)
	for _, edge := range e {
		n = max(n, edge[0]+1, edge[1]+1)
	}
	return e.On(int(n))
}

// On returns the graph with n vertices.
func (e Edges) On(n int) adjacency.Graph { return adjacency.FromEdges(parallel.NewTeam(1), n, e) }

// Without returns g less the marked vertices, in the same order, and each vertex's number in g.
func Without(g adjacency.Graph, removed []bool) (rest adjacency.Graph, labels []int32) {
	renumbered := make([]int, len(removed))
	for v, gone := range removed {
		if !gone {
			renumbered[v] = len(labels)
			labels = append(labels, int32(v))
		}
	}
	var edges Edges
	for _, edge := range g.EdgeList() {
		if !removed[edge[0]] && !removed[edge[1]] {
			edges.Add(renumbered[edge[0]], renumbered[edge[1]])
		}
	}
	return edges.On(len(labels)), labels
}

// Cycle returns the cycle of n vertices.
func Cycle(n int) (e Edges) {
	for v := range n {
		e.Add(v, (v+1)%n)
	}
	return e
}

// Grid returns the grid with the given numbers of vertices along its sides.
func Grid(width, height int) (e Edges) {
	for v := range width * height {
		if v%width > 0 {
			e.Add(v-1, v)
		}
		if v >= width {
			e.Add(v-width, v)
		}
	}
	return e
}

// Attached grows a graph in which each new vertex joins the ends of some random
// edges, so that it has a core of hubs.
func Attached(rng *rand.Rand, n, links int) Edges {
	e := Edges{{0, 1}}
	for v := 2; v < n; v++ {
		known := len(e)
		for range 1 + rng.IntN(links) {
			e.Add(v, int(e[rng.IntN(known)][rng.IntN(2)]))
		}
	}
	return e
}

// Sprinkle adds random edges among the first n vertices.
func (e Edges) Sprinkle(rng *rand.Rand, n, count int) Edges {
	for range count {
		e.Add(rng.IntN(n), rng.IntN(n))
	}
	return e
}

// copied grows a small graph by vertices that copy all or part of another's
// neighbours, which makes the twins and dominators that the reductions look for.
func copied(rng *rand.Rand, n int) Edges {
	start := max(3, rng.IntN(n*2/3+1))
	e := Cycle(start).Sprinkle(rng, start, rng.IntN(start))
	if rng.IntN(3) == 0 {
		e = Attached(rng, start, 1)
	}
	for v := start; v < n; v++ {
		model, partial := rng.IntN(v), rng.IntN(2) == 0
		g := e.Graph()
		for i, w := range g.Neighbors(int32(model)) {
			if i == 0 || !partial || rng.IntN(2) == 0 {
				e.Add(v, int(w))
			}
		}
		if rng.IntN(2) == 0 {
			e.Add(v, model)
		}
	}
	return e
}

// eared grows a graph by paths between old vertices, or back to the same one.
func eared(rng *rand.Rand, n int, loops bool) Edges {
	e, longest := Edges{{0, 1}}, 1+rng.IntN(n/2)
	for v := 2; v < n; {
		from, to := rng.IntN(v), rng.IntN(v)
		if loops && rng.IntN(4) > 0 {
			to = from
		}
		for end := min(n, v+1+rng.IntN(longest)); v < end; from, v = v, v+1 {
			e.Add(from, v)
		}
		e.Add(from, to)
	}
	return e
}

// banded joins vertices that are near in number, into a long, thin graph.
func banded(rng *rand.Rand, n int) (e Edges) {
	reach := 2 + rng.IntN(5)
	for v := 1; v < n; v++ {
		for range 1 + rng.IntN(3) {
			e.Add(v, max(0, v-1-rng.IntN(reach)))
		}
	}
	return e
}

// Random returns a connected graph of about n ≥ 4 vertices, numbered at random,
// from one of several families.
func Random(rng *rand.Rand, n int) adjacency.Graph {
	var e Edges
	switch rng.IntN(10) {
	case 0:
		e = Cycle(n).Sprinkle(rng, n, rng.IntN(4))
	case 1:
		width := 2 + rng.IntN(5)
		e = Grid(width, max(2, n/width)).Sprinkle(rng, n/width*width+1, rng.IntN(3))
	case 2:
		e = Attached(rng, n, 2+rng.IntN(3))
	case 3:
		e = Attached(rng, n, 1).Sprinkle(rng, n, rng.IntN(n))
	case 4:
		e = Cycle(n).Sprinkle(rng, n, rng.IntN(n*min(n, 40)/2))
	case 5, 6:
		e = copied(rng, n)
	case 7, 8:
		e = eared(rng, n, rng.IntN(2) == 0)
	default:
		e = banded(rng, n)
	}
	g := e.Graph()
	if last := g.Vertices() - 1; g.Degree(int32(last)) == 0 {
		e.Add(0, last)
	}
	numbers := rng.Perm(g.Vertices())
	for i, edge := range e {
		e[i] = [2]int32{int32(numbers[edge[0]]), int32(numbers[edge[1]])}
	}
	return e.Graph()
}

// Wide returns a connected graph of about n vertices with a large diameter: a mesh, strip
// or tube with holes and diagonals, or a ring with long chords.
func Wide(rng *rand.Rand, n int) adjacency.Graph {
	if rng.IntN(5) == 0 {
		return Cycle(n).Sprinkle(rng, n, 1+rng.IntN(30)).Graph()
	}
	width, holes, diagonals, isTube := 4+rng.IntN(24), rng.Float64()*0.6, rng.Float64()*0.3*float64(rng.IntN(2)), rng.IntN(4) == 0
	var e Edges
	for v := 1; v < n; v++ {
		// Each vertex keeps an edge to an earlier one.
		back := []int{v - 1, v - width}
		switch {
		case v < width:
			back = back[:1]
		case v%width == 0 && !isTube:
			back = back[1:]
		case rng.Float64() < holes:
			back = back[rng.IntN(2):][:1]
		case v > width && rng.Float64() < diagonals:
			back = append(back, v-width-1)
		}
		for _, w := range back {
			e.Add(v, w)
		}
	}
	return e.Graph()
}

// Glued returns a connected graph of about n vertices with small separators: random graphs of up to
// most vertices, each joined by a few edges to an earlier one, and sometimes the last to the first.
func Glued(rng *rand.Rand, n, most int) adjacency.Graph {
	var e Edges
	starts := []int{0}
	anyOf := func(piece int) int { return starts[piece] + rng.IntN(starts[piece+1]-starts[piece]) }
	join := func(piece, other int) {
		for range 1 + rng.IntN(3) {
			e.Add(anyOf(piece), anyOf(other))
		}
	}
	for piece := 0; starts[piece] < n; piece++ {
		g := Random(rng, 4+rng.IntN(most-3))
		for _, edge := range g.EdgeList() {
			e.Add(starts[piece]+int(edge[0]), starts[piece]+int(edge[1]))
		}
		starts = append(starts, starts[piece]+g.Vertices())
		if piece > 0 {
			join(piece, max(0, piece-1-rng.IntN(2)))
		}
	}
	if rng.IntN(3) == 0 {
		join(0, len(starts)-2)
	}
	return e.Graph()
}

// Case is one seeded trial.
type Case struct {
	Seed  int
	Rand  *rand.Rand
	Graph adjacency.Graph
}

// Cases yields count trials on connected graphs of 4 to about most vertices.
// HYPTOOL_SOAK multiplies the count, for a longer hunt.
func Cases(count, most int) iter.Seq[Case] {
	if factor, err := strconv.Atoi(os.Getenv("HYPTOOL_SOAK")); err == nil {
		count *= max(factor, 1)
	}
	return func(yield func(Case) bool) {
		for seed := range count {
			rng := rand.New(rand.NewPCG(uint64(seed), uint64(most)))
			if !yield(Case{seed, rng, Random(rng, 4+rng.IntN(most-3))}) {
				return
			}
		}
	}
}
