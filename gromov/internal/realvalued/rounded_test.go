package realvalued

import (
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

func TestALongEdgeDoesNotMakeCyclesATree(t *testing.T) {
	const n, copies, far = 40, 10, 9999999
	for name, c := range map[string]struct {
		distance func(steps float64) float64
		isTree   bool
	}{
		"a rounded path": {func(steps float64) float64 { return float64(float32(steps / 3)) }, true},
		"a cycle":        {func(steps float64) float64 { return min(steps, n-steps) }, false},
	} {
		// Point 0 of each copy is far from that of every other.
		d := mat.NewSymDense(n*copies, nil)
		for i := range n * copies {
			for j := range i {
				d.SetSym(i, j, c.distance(float64(i%n))+far+c.distance(float64(j%n)))
				if i/n == j/n {
					d.SetSym(i, j, c.distance(float64(i-j)))
				}
			}
		}
		space, err := metric.NewDistances(d)
		if err != nil {
			t.Fatal(err)
		}
		table := space.Table(t.Context(), parallel.NewTeam(1), metric.Sample(1, n*copies, 0))
		if isTreeAtEveryScale(table) != c.isTree {
			t.Errorf("%s: a tree is %v", name, !c.isTree)
		}
	}
}
