// Package refine improves a tree's lengths and shape, and places further points on it.
//
// A round has two parts, each of O(n²) time. First each subtree may move to its best place anywhere in the
// tree, which includes all interchanges of neighbours. Then all lengths are fitted together. Both lower
// a smooth loss, which comes closer to the objective from round to round. Each tree on the way
// is measured by the objective itself, and the best is kept.
package refine

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/treefit/internal/shape"
)

// Problem is some points to fit.
type Problem struct {
	// Point i is row Members[i] of the table, and counts as Mass[i] points.
	Table   *metric.Table
	Members []int32
	Mass    []float64

	Objective Objective
	Seed      uint64
	Threads   int
}

// Fit is a binary tree with its error, by the objective.
type Fit struct {
	Tree  shape.Tree
	Error float64
}

// fitter is the state of Improve.
type fitter struct {
	*binary
	objective Objective
	loss      loss
	rng       *rand.Rand
	crew      *parallel.Crew
	searchers []*searcher

	// points has the problem's point at each leaf. data and mass go by the leaves.
	points []int32
	data   *metric.Table
	mass   []float64
	// pairMass sums the products of the masses over all pairs.
	totalMass, pairMass float64

	// meeting has for a leaf the sums of its pairs, and for an inner node of the pairs that meet there.
	meeting []sums
	// err is that of the tree as last measured.
	err  float64
	best Fit
}

// Improve starts from a binary tree with two or more points as its leaves, whose negative lengths it takes
// for 0. It returns none that is worse. If ctx ends, it returns the best so far.
func Improve(ctx context.Context, p Problem, start shape.Tree) Fit {
	f := newFitter(p, start)
	defer f.crew.Close()
	f.arrange(ctx, p)
	height := slices.Max(f.depths)
	if height == 0 {
		return Fit{Tree: f.best.Tree}
	}
	f.loss = p.Objective.loss(height, 0)
	f.measure(ctx)

	// Regrafting gains most in its first rounds. Small trees can afford those that add a percent.
	const mostSmall, steps = 1000, 6
	rounds, lastSteps := 5, 20
	if f.leaves <= mostSmall {
		rounds, lastSteps = 12, 60
	}
	last := rounds + 1
	for round := 0; round <= last && f.best.Error > metric.Rounding*height && ctx.Err() == nil; round++ {
		f.loss = p.Objective.loss(f.err, float64(round)/float64(last))
		switch round {
		case 0:
			f.fitLengths(ctx, steps)
		case last:
			f.fitLengths(ctx, lastSteps)
		default:
			f.regraftAll(ctx)
			f.arrange(ctx, p)
			f.fitLengths(ctx, steps)
		}
	}
	f.snap(ctx)
	return f.best
}

// loss returns the stand-in for errors of about that size, at a stage from 0, the smoothest, to 1.
func (o Objective) loss(err, stage float64) loss {
	between := func(first, last float64) float64 { return first * math.Pow(last/first, stage) }
	switch o {
	case Mean:
		// Subtrees move far more freely under plain squares. To start with those gave errors 3% lower.
		return loss{floor: err * between(10, 0.05)}
	case RMS:
		// No error of a billion points is so far above their root mean square.
		return loss{floor: err * 1e9}
	}
	// At the end, errors 2% below the largest count for little. More would pass kernel.MostExponent.
	return loss{sharpness: between(25, 200) / err}
}

func newFitter(p Problem, start shape.Tree) *fitter {
	f := &fitter{
		binary:    newBinary(start),
		objective: p.Objective,
		rng:       rand.New(rand.NewPCG(p.Seed, 1)),
		crew:      parallel.NewCrew(p.Threads),
		points:    adjacency.Identity(start.Points),
		data:      metric.NewTable(start.Points),
		mass:      slices.Clone(p.Mass),
		totalMass: floats.Sum(p.Mass),
		meeting:   make([]sums, len(start.Parents)),
	}
	f.pairMass = (f.totalMass*f.totalMass - floats.Dot(p.Mass, p.Mass)) / 2
	f.best = Fit{Tree: f.relabelled(f.points), Error: math.Inf(1)}
	for range f.crew.Size() {
		f.searchers = append(f.searchers, newSearcher(f.binary, f.mass))
	}
	return f
}

// arrange centres the root, and numbers the leaves from left to right.
func (f *fitter) arrange(ctx context.Context, p Problem) {
	f.centre(f.mass)
	nodes, points := slices.Clone(f.nodes), slices.Clone(f.points)
	for _, v := range f.inner {
		for i, child := range nodes[v].children {
			if f.isLeaf(child) {
				f.nodes[v].children[i] = nodes[child].from
			}
		}
	}
	members := make([]int32, f.leaves)
	for leaf, old := range f.order {
		f.nodes[leaf] = nodes[old]
		f.points[leaf] = points[old]
		f.mass[leaf] = p.Mass[points[old]]
		members[leaf] = p.Members[points[old]]
	}
	f.survey()
	f.crew.Run(f.leaves, func(leaf, _ int) {
		if ctx.Err() != nil {
			return
		}
		row, source := f.data.Row(leaf), p.Table.Row(int(members[leaf]))
		for j, member := range members {
			row[j] = source[member]
		}
	})
}
