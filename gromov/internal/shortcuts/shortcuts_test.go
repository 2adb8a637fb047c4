package shortcuts

import (
	"testing"

	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
)

func check[T simd.Cell](t *testing.T) {
	for c := range graphtest.Cases(150, 120) {
		if c.Seed%3 == 0 {
			c.Graph = graphtest.Wide(c.Rand, 300)
		}
		m, n := graphtest.Distances(c.Graph), c.Graph.Vertices()
		chosen := make([]int32, 1+c.Rand.IntN(20))
		for i := range chosen {
			chosen[i] = c.Rand.Int32N(int32(n))
		}
		// From no elimination, through a part, to all.
		steps := int64(c.Rand.IntN(1 << c.Rand.IntN(20)))
		s := NewSearches[T](New(t.Context(), c.Graph, steps, 1<<30).Around(chosen, m.Diameter()))
		s.Reset()
		var starts [simd.Strip]map[int32]int
		for lane := range starts {
			starts[lane] = map[int32]int{}
			for range lane % 4 {
				v, start := chosen[c.Rand.IntN(len(chosen))], c.Rand.IntN(6)
				starts[lane][v], s.At(v)[lane] = start, T(start)
			}
		}
		s.Run(t.Context())
		for _, v := range chosen {
			for lane, got := range s.At(v) {
				want := simd.Infinite[T]()
				for source, start := range starts[lane] {
					want = min(want, T(start+m[source][v]))
				}
				if got != want {
					t.Fatalf("seed %d: lane %d has %d at vertex %d, want %d", c.Seed, lane, got, v, want)
				}
			}
		}
	}
}

func TestAgainstPlainSearches(t *testing.T) {
	t.Run("16 bits", check[uint16])
	t.Run("32 bits", check[uint32])
}

func TestBytesCountsTheArcs(t *testing.T) {
	for c := range graphtest.Cases(50, 80) {
		network, arcs := New(t.Context(), c.Graph, int64(20*c.Seed), 1<<30), 0
		for _, own := range network.arcs {
			arcs += len(own)
		}
		if network.arcCount != arcs {
			t.Fatalf("seed %d: counted %d arcs of %d", c.Seed, network.arcCount, arcs)
		}
	}
}
