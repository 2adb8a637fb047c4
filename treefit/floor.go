package treefit

import (
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/treefit/internal/shape"
)

// The exact δ can take O(n⁴) time. Up to these sizes that is seldom more than a second: 1.4 s for 600
// points that are nearly a tree, which is the hardest kind, and 5.7 s for 1000.
const (
	mostForExactHops  = 6000
	mostForExactReals = 600
)

// addDelta gives an outcome a lower bound on δ, from bounded work. It keeps three of four points and
// chooses the fourth anew, until none can be bettered, from several random starts.
func (f *fitting) addDelta(ctx context.Context, found *outcome, space rows, tree shape.Tree) {
	const (
		climbingWork = 1e9
		// A climb takes about eight rows, and beyond a few hundred climbs the bound hardly rises.
		fewestMoves, mostMoves = 16, 2048
	)
	n := space.Len()
	if f.OnlyTree || n < 4 {
		return
	}
	f.Stage("bounding δ")
	rng := rand.New(rand.NewPCG(f.Seed, 4))
	var (
		corners, witness []int32
		fromCorners      = [][]float64{make([]float64, n), make([]float64, n), make([]float64, n)}
		summit, best     float64
		idle             int
	)
	moves := min(max(int(climbingWork/rowWork(space)), fewestMoves), mostMoves, 2*n)
	for move := 0; move < moves && ctx.Err() == nil; move++ {
		if corners == nil || idle == len(corners) {
			corners, summit, idle = metric.Draw(rng, n, 3), 0, 0
			for i, corner := range corners {
				space.Row(fromCorners[i], corner)
			}
		}
		fourth, gap := bestFourth(corners, fromCorners)
		idle++
		if gap > summit {
			summit, idle = gap, 0
		}
		if gap > best {
			best, witness = gap, append(slices.Clone(corners), fourth)
		}
		replaced := move % len(corners)
		corners[replaced] = fourth
		space.Row(fromCorners[replaced], fourth)
	}
	// A smaller gap may be mere rounding.
	if best <= metric.Rounding*found.errors.longest {
		return
	}
	found.delta = best / 2
	if found.errors.isSampled {
		// One of the witness's pairs has an error of δ/2 or more, which a sample may have missed.
		ofWitness := f.compareRows(context.WithoutCancel(ctx), space, tree, witness)
		found.errors.largest = max(found.errors.largest, ofWitness.largest)
	}
}

// bestFourth returns the point that gives three others the widest gap between their two largest sums.
func bestFourth(corners []int32, rows [][]float64) (fourth int32, gap float64) {
	t := simd.RealTriangle{
		A: rows[0], B: rows[1], C: rows[2],
		AB: rows[0][corners[1]], AC: rows[0][corners[2]], BC: rows[1][corners[2]],
	}
	gap = -1
	for point := t.Fourth(0, gap); point >= 0; point = t.Fourth(point+1, gap) {
		if !slices.Contains(corners, int32(point)) {
			fourth, gap = int32(point), t.Gap(point)
		}
	}
	return fourth, gap
}

// settleDeltaOfGraph takes the size of the largest core.
func (f *fitting) settleDeltaOfGraph(ctx context.Context, r *Result, g graph.Undirected, hasLengths bool, size int) {
	most := mostForExactHops
	if hasLengths {
		most = mostForExactReals
	}
	f.settleDelta(ctx, r, size <= most, func(options gromov.Options) (gromov.Result, error) {
		return gromov.Delta(ctx, g, options)
	})
}

func (f *fitting) settleDeltaOfSpace(ctx context.Context, r *Result, space metric.Space) {
	n := space.Len()
	f.settleDelta(ctx, r, n <= mostForExactReals, func(options gromov.Options) (gromov.Result, error) {
		distances := mat.NewDense(n, n, nil)
		for point := range n {
			space.Row(distances.RawRowView(point), int32(point))
		}
		return gromov.DeltaOfDistances(ctx, distances, options)
	})
}

type deltaSearch func(gromov.Options) (gromov.Result, error)

// settleDelta replaces the bound by the exact δ where that is cheap. If the search fails, as it does
// on distances that are no metric, the bound stays.
func (f *fitting) settleDelta(ctx context.Context, r *Result, isSmall bool, search deltaSearch) {
	switch {
	case f.OnlyTree || ctx.Err() != nil:
	case r.MaxError == 0 && !r.Sampled:
		r.DeltaIsExact = true
	case isSmall:
		f.Stage("searching for δ")
		exact, err := search(gromov.Options{Threads: f.Threads, Memory: f.Memory, Weighted: f.Weighted})
		if err != nil || !exact.Exact {
			return
		}
		r.Delta, r.DeltaIsExact = exact.Delta, true
		// The sample may have missed the pair that δ proves to be there.
		if r.Sampled {
			r.MaxError = max(r.MaxError, r.Delta/2)
		}
	}
}
