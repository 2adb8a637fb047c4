package sarkar

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// between climbs from both nodes.
func (f Forest) between(a, b int32) float64 {
	heights := map[int32]float64{}
	for height := 0.0; a >= 0; a = f.Parents[a] {
		heights[a] = height
		height += f.Lengths[a]
	}
	for height := 0.0; b >= 0; b = f.Parents[b] {
		if other, isShared := heights[b]; isShared {
			return height + other
		}
		height += f.Lengths[b]
	}
	return -1
}

func TestCoarseningChangesDistancesByUnderFourGrains(t *testing.T) {
	const nodes, dataNodes, grain = 60, 35, 0.5
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 0))
		f := Forest{Parents: slices.Repeat([]int32{-1}, nodes), Lengths: make([]float64, nodes), DataNodes: dataNodes}
		order := rng.Perm(nodes)
		for i := 2; i < nodes; i++ {
			f.Parents[order[i]] = int32(order[i-1-rng.IntN(min(i, 5))])
			f.Lengths[order[i]] = max(0, rng.Float64()-0.2)
		}
		coarse := f.Coarsen(grain, false)
		if slices.ContainsFunc(coarse.Lengths, func(length float64) bool { return 0 < length && length < grain }) {
			t.Errorf("seed %d leaves the lengths %v", seed, coarse.Lengths)
		}
		for a := range int32(dataNodes) {
			for b := range a {
				if got, want := coarse.between(a, b), f.between(a, b); got == 0 || (got < 0) != (want < 0) || math.Abs(got-want) >= 4*grain {
					t.Fatalf("seed %d: %d and %d were %v apart, and are %v", seed, a, b, want, got)
				}
			}
		}
	}
}
