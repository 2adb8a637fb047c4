package family

import (
	"fmt"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// Delannoy's numbers count the points with whole coordinates whose sizes sum to at most 3, the origin among them.
func TestLatticeFillsOneShellAfterAnother(t *testing.T) {
	for axes, within := range map[int]int{1: 7, 2: 25, 3: 63, 4: 129} {
		points := newLattice(axes, within)
		seen := map[string]bool{}
		for _, point := range points[:within-1] {
			if sum := floats.Norm(point, 1); 1 <= sum && sum <= 3 {
				seen[fmt.Sprint(point)] = true
			}
		}
		if len(seen) != within-1 || floats.Norm(points[within-1], 1) != 4 || points.extent(within-1) != 3 {
			t.Errorf("with %d axes it is %v", axes, points)
		}
	}
}
