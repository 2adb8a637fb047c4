package diameter

import (
	"testing"

	"github.com/hyptool/hyptool/internal/testkit/graphtest"
)

func TestLandmarksFindTheLongestSpan(t *testing.T) {
	done := 0
	for c := range graphtest.Cases(600, 80) {
		m, weight, want := graphtest.Distances(c.Graph), make([]int32, c.Graph.Vertices()), 0
		for x := range m {
			weight[x] = c.Rand.Int32N(int32(1 + c.Seed%4))
			for y := range x {
				want = max(want, int(weight[x]+weight[y])+m[x][y])
			}
		}
		s := NewSearch(c.Graph, weight, 0)
		s.Narrow(t.Context(), 1)
		if s.Done() {
			continue
		}
		s.closeByLandmarks(t.Context(), 5+c.Rand.IntN(20), 1<<20)
		if s.Lower > want || s.Upper < want {
			t.Fatalf("seed %d: %d to %d excludes %d", c.Seed, s.Lower, s.Upper, want)
		}
		if s.Done() {
			done++
		}
	}
	if done < 300 {
		t.Errorf("only %d searches ended", done)
	}
}

func TestAFewLandmarksCloseARing(t *testing.T) {
	const width, length = 3, 2001
	edges := graphtest.Grid(width, length)
	for v := range width {
		edges.Add(v, width*(length-1)+v)
	}
	s := NewSearch(edges.Graph(), nil, 0)
	s.Narrow(t.Context(), 1)
	s.closeByLandmarks(t.Context(), 40, 1<<30)
	if want := length/2 + width - 1; !s.Done() || s.Lower != want {
		t.Errorf("%d to %d, want %d", s.Lower, s.Upper, want)
	}
}
