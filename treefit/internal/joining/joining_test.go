package joining

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

// Ties may fall either way, so the joins are replayed beside the textbook's search of all pairs.
func TestEachJoinIsABestOne(t *testing.T) {
	for seed := range uint64(60) {
		rng := rand.New(rand.NewPCG(seed, 0))
		n := 1 + rng.IntN(70)
		d := mat.NewSymDense(2*n, nil)
		for i := range n {
			for j := range i {
				distance := 1 + 3*rng.Float64()
				if seed%2 == 0 {
					distance = math.Floor(distance)
				}
				d.SetSym(i, j, distance)
			}
		}
		tree, err := Join(t.Context(), n, func(i int, row []float64) {
			for j := range row {
				row[j] = d.At(i, j)
			}
		})
		if err != nil || len(tree.Parents) != 2*n-1 {
			t.Fatalf("seed %d: %d nodes for %d points (%v)", seed, len(tree.Parents), n, err)
		}

		open := adjacency.Identity(n)
		for parent := n; len(open) > 2; parent++ {
			remoteness := make([]float64, 2*n)
			for _, i := range open {
				for _, j := range open {
					remoteness[i] += d.At(int(i), int(j)) / float64(len(open)-2)
				}
			}
			criterion := func(i, j int) float64 { return d.At(i, j) - remoteness[i] - remoteness[j] }
			least := math.Inf(1)
			for position, i := range open {
				for _, j := range open[:position] {
					least = min(least, criterion(int(i), int(j)))
				}
			}
			a := slices.Index(tree.Parents, int32(parent))
			b := a + 1 + slices.Index(tree.Parents[a+1:], int32(parent))
			wantLength := (d.At(a, b) + remoteness[a] - remoteness[b]) / 2
			if criterion(a, b) > least+1e-11 || math.Abs(tree.Lengths[a]-wantLength) > 1e-11 {
				t.Fatalf("seed %d, node %d: criterion %v and length %v, want %v and %v",
					seed, parent, criterion(a, b), tree.Lengths[a], least, wantLength)
			}
			open = slices.DeleteFunc(open, func(v int32) bool { return int(v) == a || int(v) == b })
			for _, other := range open {
				d.SetSym(parent, int(other), (d.At(a, int(other))+d.At(b, int(other))-d.At(a, b))/2)
			}
			open = append(open, int32(parent))
		}
	}
}
