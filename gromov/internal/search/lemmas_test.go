package search

import (
	"testing"

	"github.com/hyptool/hyptool/internal/testkit/graphtest"
)

func TestLemmasHoldOnEveryQuadruple(t *testing.T) {
	for c := range graphtest.Cases(300, 24) {
		m := graphtest.Distances(c.Graph)
		for q, h := range m.Reaching(1) {
			for _, q := range []Quad{q, {q[2], q[3], q[0], q[1]}, {q[1], q[0], q[3], q[2]}, {q[3], q[2], q[1], q[0]}} {
				a, b := m[q[0]], m[q[1]]
				ab, cd, ac, bc := a[q[1]], m[q[2]][q[3]], a[q[2]], b[q[2]]
				for name, holds := range [...]bool{
					2*min(ac, bc) >= h,
					max(ac-bc, bc-ac) <= ab-h,
					(ac+bc-ab)+(a[q[3]]+b[q[3]]-ab) <= 2*(cd-h),
				} {
					if !holds {
						t.Fatalf("seed %d: %s fails on %v", c.Seed, []string{"sides", "balance", "excess"}[name], q)
					}
				}
			}
		}
	}
}
