// Package climb guesses quadruples of large value by local search: it keeps three
// corners and chooses the fourth anew. A good guess saves the exhaustive search
// its dearest round, but proves nothing.
package climb

import (
	"context"
	"math/rand/v2"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/graph/sweep"
)

// patience is the number of moves without gain after which a climb ends.
const patience = 12

// Matrix climbs from random starts in a square table of distances, and returns
// the best quadruple of its rows. It stops early on reaching ceiling.
func Matrix[T simd.Cell](ctx context.Context, table *sweep.Table[T], starts, ceiling int) search.Candidate {
	// A fixed seed: the witness is the same on every run.
	rng := rand.New(rand.NewPCG(1, uint64(table.Rows)))
	var best search.Candidate
	for ; starts > 0 && best.Value < ceiling && ctx.Err() == nil; starts-- {
		if summit := ascend(table, rng); summit.Value > best.Value {
			best = summit
		}
	}
	return best
}

func ascend[T simd.Cell](table *sweep.Table[T], rng *rand.Rand) search.Candidate {
	n := table.Rows
	a, b, c, d, value := rng.IntN(n), rng.IntN(n), rng.IntN(n), rng.IntN(n), -1
	for idle := 0; idle < patience; idle++ {
		a, b, c, d = d, a, b, c
		triangle := table.Triangle(a, b, c, b, c)
		if better, gap := triangle.BestFourth(value + 1); better >= 0 {
			d, value, idle = better, gap, 0
		} else if equal := triangle.Fourth(rng.IntN(n), value); equal >= 0 {
			// Distances are small integers, so most of the landscape is plateau.
			d = equal
		}
	}
	return search.Candidate{Value: value, Quad: search.Quad{int32(a), int32(b), int32(c), int32(d)}}
}
