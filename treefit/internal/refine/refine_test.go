package refine

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/treefit/internal/shape"
)

// randomFitter has a tree and distances that have nothing to do with each other.
func randomFitter(t *testing.T, rng *rand.Rand, objective Objective) *fitter {
	n := 3 + rng.IntN(7)
	p := Problem{Table: metric.NewTable(n), Members: adjacency.Identity(n), Objective: objective, Threads: 1}
	for i := range n {
		p.Mass = append(p.Mass, float64(1+rng.IntN(3)))
		for j := range i {
			distance := 1 + 2*rng.Float64()
			p.Table.Row(i)[j], p.Table.Row(j)[i] = distance, distance
		}
	}
	tree := shape.New(n)
	for open := adjacency.Identity(n); len(open) > 1; {
		rng.Shuffle(len(open), func(i, j int) { open[i], open[j] = open[j], open[i] })
		parent := tree.Add()
		for _, child := range open[:2] {
			tree.Hang(child, parent, max(rng.Float64()-0.2, 0))
		}
		open = append(open[2:], parent)
	}
	f := newFitter(p, tree)
	t.Cleanup(f.crew.Close)
	f.arrange(t.Context(), p)
	f.loss = loss{floor: 100}
	if objective == Max {
		f.loss = loss{sharpness: 2}
	}
	return f
}

// lossOf sums pair by pair.
func lossOf(f *fitter, b *binary) (sum float64) {
	ruler := shape.NewRuler(b.relabelled(adjacency.Identity(b.leaves)))
	row, scratch := make([]float64, b.leaves), make([]float64, ruler.Nodes())
	for i := range b.leaves {
		ruler.Row(row, int32(i), scratch)
		for j := range i {
			e := row[j] - f.data.Row(i)[j]
			if f.loss.isSquares() {
				sum += f.mass[i] * f.mass[j] * e * e
			} else {
				sum += math.Cosh(f.loss.sharpness * e)
			}
		}
	}
	return sum
}

func TestNoGraftBeatsTheOneFound(t *testing.T) {
	for seed := range uint64(40) {
		rng := rand.New(rand.NewPCG(seed, 0))
		f := randomFitter(t, rng, []Objective{RMS, Max}[seed%2])
		top := int32(rng.IntN(len(f.nodes)))
		if top == f.root || f.nodes[top].parent == f.root {
			continue
		}
		after := func(to Graft) float64 {
			b := &binary{leaves: f.leaves, root: f.root, nodes: slices.Clone(f.nodes)}
			b.regraft(top, to)
			return lossOf(f, b)
		}
		found := after(f.propose([]int32{top})[0].to)
		for v, n := range f.nodes {
			isInside := f.nodes[top].from <= n.from && n.to <= f.nodes[top].to
			for try := 0; try < 150 && !isInside && n.parent != none; try++ {
				within := min(max(1.4*rng.Float64()-0.2, 0), 1)
				other := Graft{Below: int32(v), Rise: within * n.length, Stem: max(2*rng.Float64()-0.3, 0)}
				if after(other) < found*(1-1e-6) {
					t.Fatalf("seed %d: %+v loses %v, and the search's graft %v", seed, other, after(other), found)
				}
			}
		}
	}
}

// The loss is convex in the lengths, so those are the best if no single one can be bettered.
func TestLengthsReachTheirOptimum(t *testing.T) {
	for seed := range uint64(40) {
		f := randomFitter(t, rand.New(rand.NewPCG(seed, 1)), RMS)
		f.fitLengths(t.Context(), 400)
		reached := lossOf(f, f.binary)
		if want := math.Sqrt(reached / f.pairMass); !floats.EqualApprox([]float64{f.err}, []float64{want}, 1e-9) {
			t.Fatalf("seed %d: the error is %v, want %v", seed, f.err, want)
		}
		for v, n := range f.nodes {
			for _, change := range []float64{-1e-3, 1e-3} {
				f.nodes[v].length = max(n.length+change, 0)
				if other := lossOf(f, f.binary); n.length < 0 || other < reached-1e-9 {
					t.Fatalf("seed %d: changing the length %v by %v takes the loss from %v to %v", seed, n.length, change, reached, other)
				}
			}
			f.nodes[v].length = n.length
		}
	}
}
