package sarkar

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/hyptool/hyptool/embedding/internal/hierarchy"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

func TestGoldenDistances(t *testing.T) {
	var golden struct {
		Sarkar struct {
			Parent    []int32
			Tau       float64
			Distances [][3]json.Number
		}
	}
	text, err := os.ReadFile("../../../testdata/golden/tiling.json")
	if err != nil || json.Unmarshal(text, &golden) != nil || len(golden.Sarkar.Distances) == 0 {
		t.Fatal(err)
	}
	lengths := slices.Repeat([]float64{golden.Sarkar.Tau}, len(golden.Sarkar.Parent))
	points, err := Build(t.Context(), parallel.NewTeam(2), hierarchy.NewTree(golden.Sarkar.Parent), lengths, len(golden.Sarkar.Parent))
	if err != nil {
		t.Fatal(err)
	}
	for _, pair := range golden.Sarkar.Distances {
		a, _ := pair[0].Int64()
		b, _ := pair[1].Int64()
		want, _ := pair[2].Float64()
		if got := points.Distance(int32(a), int32(b)); !(math.Abs(got-want) < 1e-11) {
			t.Errorf("%d and %d are %v apart, not %v", a, b, want, got)
		}
	}
}
