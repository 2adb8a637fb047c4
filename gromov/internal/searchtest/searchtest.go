// Package searchtest holds a solver to brute force.
package searchtest

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/graph/sweep"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
)

// LowTuning returns thresholds so low that a small graph needs many sweeps, groups
// of pairs and reloads of rows.
func LowTuning(rng *rand.Rand) search.Tuning {
	pick := func(values ...int) int { return values[rng.IntN(len(values))] }
	tuning := search.DefaultTuning()
	tuning.Batch = pick(1, 3, 7, 16, tuning.Batch)
	tuning.TinyVertices = pick(0, 0, 8)
	tuning.DenseVertices = pick(0, 0, 0, 1000)
	tuning.PairsPerVertex = pick(0, 1, 1000, 1000)
	tuning.TriplesPerVertex = pick(0, 1000, 1000)
	tuning.TriplesPerRow, tuning.SweepsPerCircle = pick(0, 1000), pick(1, 32)
	tuning.SweepsForDetours, tuning.SweepsForCentres = pick(0, 0, 1000), pick(0, 0, 1000)
	tuning.MaxPairs = pick(1, 20, tuning.MaxPairs)
	tuning.MaxTriples = pick(1, 30, tuning.MaxTriples)
	tuning.MaxRows = pick(3, 10, tuning.MaxRows)
	tuning.CellsPerMate = pick(1, 8, tuning.CellsPerMate)
	tuning.SmallDiameter = pick(0, 1000)
	tuning.ByteDiameter = pick(0, tuning.ByteDiameter)
	tuning.ShortDiameter = pick(0, tuning.ShortDiameter)
	tuning.WideSpread = pick(0, 1000)
	tuning.EliminationSteps = int64(pick(0, 3, 1000))
	tuning.LevelGain, tuning.LeastDropped = float64(pick(0, 0, 0, 4)), float64(pick(0, 0, 1))/2
	tuning.PairsPerBall, tuning.RowsInPart = pick(0, 1, 30), pick(1, 5, 64)
	tuning.MostBalls = pick(4, 12, tuning.MostBalls)
	tuning.SparseShare = float64(pick(0, 1, 1))
	tuning.CutVertices, tuning.PartVertices = pick(0, 2, 4, 8), pick(2, 6, 12)
	tuning.CutGain = float64(pick(-10, -10, 0))
	tuning.Landmarks = pick(0, 6, tuning.Landmarks)
	tuning.NoGuessing = rng.IntN(4) > 0
	tuning.PatchesFrom, tuning.PatchVertices = pick(0, 0, tuning.PatchesFrom), pick(1, 5)
	return tuning
}

// SplitSweeps makes even a small sweep split its work, until the test ends.
func SplitSweeps(t *testing.T) {
	grain := sweep.Grain
	sweep.Grain = 5
	t.Cleanup(func() { sweep.Grain = grain })
}

// Problem returns the case as a problem of which little is known.
func Problem(c graphtest.Case, diameter int) *search.Problem {
	tuning := LowTuning(c.Rand)
	upper := diameter + c.Rand.IntN(4)
	return &search.Problem{
		Graph: c.Graph, Bounds: search.Bounds{Upper: upper}, Diameter: search.Range{Upper: upper},
		Team: parallel.NewTeam(1 + c.Rand.IntN(3)), Memory: 1 << 30, Tuning: &tuning,
	}
}

// countdown is a context that ends after being asked a number of times.
type countdown struct {
	context.Context
	left atomic.Int64
}

// EndAfter returns a context whose Err turns to context.Canceled after the given
// number of calls, so that tests can stop a search at any point, repeatably.
func EndAfter(calls int) context.Context {
	c := &countdown{Context: context.Background()}
	c.left.Store(int64(calls))
	return c
}

func (c *countdown) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

// Check runs a solver on seeded graphs: from nothing, from one short of the answer,
// from the answer, with a gap, and stopped at a random point.
func Check(t *testing.T, count, most int, solve func(context.Context, *search.Problem)) {
	t.Helper()
	SplitSweeps(t)
	for c := range graphtest.Cases(count, most) {
		m := graphtest.Distances(c.Graph)
		want, diameter := m.Best(), m.Diameter()
		for mode, known := range []int{0, max(want-1, 0), want, 0, 0} {
			p, ctx := Problem(c, diameter), t.Context()
			p.Best.Value = known
			switch mode {
			case 3:
				p.Slack = 1 + c.Rand.IntN(2)
			case 4:
				ctx = EndAfter(c.Rand.IntN(1 << c.Rand.IntN(11)))
			}
			p.Changed = func() {
				if p.Best.Value > want || max(p.Upper, p.Best.Value) < want {
					t.Fatalf("seed %d, mode %d, %+v: bounds %d to %d exclude %d", c.Seed, mode, *p.Tuning, p.Best.Value, p.Upper, want)
				}
			}
			solve(ctx, p)
			switch {
			case mode != 4 && !p.Settled():
				t.Fatalf("seed %d, mode %d: ended with bounds %d to %d", c.Seed, mode, p.Best.Value, p.Upper)
			case p.Best.Value > known && graphtest.Value(c.Graph, p.Best.Quad) != p.Best.Value:
				t.Fatalf("seed %d, mode %d: %v is no witness", c.Seed, mode, p.Best)
			case p.Diameter.Lower > diameter || p.Diameter.Upper < diameter:
				t.Fatalf("seed %d, mode %d: diameter %v excludes %d", c.Seed, mode, p.Diameter, diameter)
			}
		}
	}
}

// First returns the first quadruple, as package search defines it. There is none if δ is 0.
func First(m graphtest.Matrix) (first search.Candidate) {
	var firstKey []int
	for q, value := range m.Reaching(max(1, m.Best())) {
		a, b, c, d := q[0], q[1], q[2], q[3]
		diagonals, sides := m[a][b]+m[c][d], m[a][c]+m[b][d]+m[a][d]+m[b][c]
		key := []int{sides - 2*diagonals, -diagonals}
		for _, v := range slices.Backward(slices.Sorted(slices.Values(q[:]))) {
			key = append(key, int(v))
		}
		if firstKey == nil || slices.Compare(key, firstKey) < 0 {
			first, firstKey = search.Candidate{Value: value, Quad: q}, key
		}
	}
	return first
}

// CheckParts runs a solver on parts that hold the first quadruple, and some other corners.
func CheckParts(t *testing.T, count, most int, solve func(context.Context, *search.Problem)) {
	t.Helper()
	for c := range graphtest.Cases(count, most) {
		m := graphtest.Distances(c.Graph)
		first, share := First(m), c.Rand.Float64()
		if first.Value == 0 {
			continue
		}
		var corners []int32
		for v := range int32(len(m)) {
			if slices.Contains(first.Quad[:], v) || c.Rand.Float64() < share {
				corners = append(corners, v)
			}
		}
		whole := Problem(c, m.Diameter())
		whole.Best.Value = c.Rand.IntN(first.Value)
		part := whole.Part(corners)
		solve(t.Context(), part)
		if !part.Settled() || whole.Best.Value != first.Value || graphtest.Value(c.Graph, whole.Best.Quad) != first.Value {
			t.Fatalf("seed %d, %+v: found %v, want %v", c.Seed, *part.Tuning, whole.Best, first)
		}
	}
}
