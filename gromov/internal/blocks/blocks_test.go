package blocks

import (
	"reflect"
	"slices"
	"testing"

	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
)

func TestBlocksPartitionTheEdgesAndKeepDelta(t *testing.T) {
	for c := range graphtest.Cases(400, 30) {
		whole, d := graphtest.Distances(c.Graph), Split(Subgraph{Graph: c.Graph}, parallel.NewTeam(2))
		if want := (Component{int32(c.Graph.Vertices()), int32(c.Graph.Edges()), 0, d.Len()}); !slices.Equal(d.Components, []Component{want}) {
			t.Fatalf("seed %d: components %v", c.Seed, d.Components)
		}
		best, edges := 0, 0
		for i := range d.Len() {
			block := d.Subgraph(i)
			inside := graphtest.Distances(block.Graph)
			for u, row := range inside {
				for v, distance := range row {
					if distance != whole[block.Labels[u]][block.Labels[v]] {
						t.Fatalf("seed %d: block %d changes a distance", c.Seed, i)
					}
				}
				if !slices.IsSorted(block.Neighbors(int32(u))) || u > 0 && block.Degree(int32(u)) > block.Degree(int32(u-1)) {
					t.Fatalf("seed %d: block %d is out of order", c.Seed, i)
				}
				removed := make([]bool, len(inside))
				removed[u] = true
				if rest, _ := graphtest.Without(block.Graph, removed); slices.Contains(graphtest.Row(rest, 0), -1) {
					t.Fatalf("seed %d: block %d has a cut vertex", c.Seed, i)
				}
			}
			value := inside.Best()
			if value > Ceiling(block.Graph) || value > DiameterCeiling(inside.Diameter()) {
				t.Fatalf("seed %d: block %d has value %d, above a ceiling", c.Seed, i, value)
			}
			best, edges = max(best, value), edges+block.Edges()
		}
		if best != whole.Best() || edges != c.Graph.Edges() {
			t.Fatalf("seed %d: blocks have value %d and %d edges", c.Seed, best, edges)
		}
	}
}

func TestCeilingIsTightOnCycles(t *testing.T) {
	for n := 3; n < 30; n++ {
		g := graphtest.Cycle(n).Graph()
		if got, want := Ceiling(g), graphtest.Distances(g).Best(); got != want {
			t.Errorf("cycle of %d: ceiling %d, value %d", n, got, want)
		}
	}
}

func TestSplitWithoutIsSplitOfWhatIsLeft(t *testing.T) {
	team := parallel.NewTeam(1)
	for c := range graphtest.Cases(300, 30) {
		removed := make([]bool, c.Graph.Vertices())
		for v := range removed {
			removed[v] = (v+c.Graph.Edges())%4 == 0
		}
		rest, labels := graphtest.Without(c.Graph, removed)
		got := SplitWithout(Subgraph{Graph: c.Graph}, removed, team)
		want := Split(Subgraph{Graph: rest, Labels: labels}, team)
		if got.Len() != want.Len() {
			t.Fatalf("seed %d: %d blocks, want %d", c.Seed, got.Len(), want.Len())
		}
		for i := range want.Len() {
			if !reflect.DeepEqual(got.Subgraph(i), want.Subgraph(i)) {
				t.Fatalf("seed %d: block %d differs", c.Seed, i)
			}
		}
	}
}
