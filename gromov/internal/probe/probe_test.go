package probe

import (
	"testing"

	"github.com/hyptool/hyptool/gromov/internal/searchtest"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
)

func TestFirstBoundsHold(t *testing.T) {
	bipartite := 0
	for c := range graphtest.Cases(400, 50) {
		m := graphtest.Distances(c.Graph)
		p, want := searchtest.Problem(c, m.Diameter()), m.Best()
		p.Tuning.NoGuessing = false
		Run(t.Context(), p)
		if p.Upper < want || p.Best.Value > 0 && graphtest.Value(c.Graph, p.Best.Quad) != p.Best.Value {
			t.Fatalf("seed %d: %v up to %d; the value is %d", c.Seed, p.Best, p.Upper, want)
		}
		if p.Diameter.Lower > m.Diameter() || p.Diameter.Upper < m.Diameter() {
			t.Fatalf("seed %d: diameter %v excludes %d", c.Seed, p.Diameter, m.Diameter())
		}
		if !p.Even {
			continue
		}
		bipartite++
		for q, value := range m.Reaching(1) {
			if value%2 == 1 {
				t.Fatalf("seed %d: %v has the odd value %d", c.Seed, q, value)
			}
		}
	}
	if bipartite < 10 {
		t.Errorf("only %d graphs were found bipartite", bipartite)
	}
}
