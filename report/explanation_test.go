package report

import (
	"strings"
	"testing"

	"github.com/hyptool/hyptool/report/internal/geometry"
)

func TestEvidenceThatMayBeWantingIsNotCalledStrong(t *testing.T) {
	for rival, want := range map[geometry.Model]string{
		"":                  "That is strong evidence. Try",
		geometry.Hyperbolic: `That is strong evidence. Between "tree" and "hyperbolic" it is a close call`,
		geometry.None:       `That is moderate evidence. Between "tree" and "none" it is a close call`,
	} {
		f := &geometry.Finding{
			Geometry: geometry.Tree, Reason: geometry.FewCycles, Rival: rival,
			Evidence: geometry.Evidence{Thickness: geometry.Comparison{Ratio: 0.6}},
		}
		got := strings.Replace(explain(f, "nodes"), " Because of the cycles, a single tree is off by "+errorOf(f, geometry.Tree, 0)+".", "", 1)
		if !strings.Contains(got, want) {
			t.Errorf("with the rival %q: %s", rival, got)
		}
	}
}
