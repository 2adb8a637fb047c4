package manifold

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// numbers flattens nested lists.
type numbers []float64

func (n *numbers) UnmarshalJSON(text []byte) error {
	return json.Unmarshal([]byte("["+strings.NewReplacer("[", "", "]", "").Replace(string(text))+"]"), (*[]float64)(n))
}

func TestAgainstGeoopt(t *testing.T) {
	text, err := os.ReadFile("../testdata/golden/poincare.json")
	if err != nil {
		t.Fatal(err)
	}
	var golden struct {
		Cases []struct {
			Op     string
			C      float64
			Inputs map[string]numbers
			Output numbers
		}
	}
	if err := json.Unmarshal(text, &golden); err != nil {
		t.Fatal(err)
	}
	const points, dimension = 4, 3
	checked := 0
	for _, c := range golden.Cases {
		if strings.HasPrefix(c.Op, "hyp_") {
			continue
		}
		b, in, got := Poincare{c.C}, c.Inputs, []float64{}
		for i := range points {
			row := func(name string) []float64 { return in[name][i*dimension:][:dimension] }
			got = append(got, map[string]func() []float64{
				"mobius_add":        func() []float64 { return b.Add(nil, row("x"), row("y")) },
				"scalar_mul":        func() []float64 { return b.Scale(nil, in["r"][i], row("x")) },
				"matvec":            func() []float64 { return b.MulVec(nil, mat.NewDense(2, dimension, in["m"]), row("x")) },
				"dist":              func() []float64 { return []float64{b.Distance(row("x"), row("y"))} },
				"exp0":              func() []float64 { return b.Exp0(nil, row("v")) },
				"log0":              func() []float64 { return b.Log0(nil, row("x")) },
				"exp":               func() []float64 { return b.Exp(nil, row("x"), row("v")) },
				"log":               func() []float64 { return b.Log(nil, row("x"), row("y")) },
				"transport0":        func() []float64 { return b.Transport(nil, make([]float64, dimension), row("y"), row("v")) },
				"transport":         func() []float64 { return b.Transport(nil, row("x"), row("y"), row("v")) },
				"gyration":          func() []float64 { return b.Gyrate(nil, row("x"), row("y"), row("v")) },
				"weighted_midpoint": func() []float64 { return nil },
			}[c.Op]()...)
		}
		if c.Op == "weighted_midpoint" {
			got = b.Midpoint(nil, slices.Collect(slices.Chunk([]float64(in["x"]), dimension)), in["w"])
		}
		if checked++; !slices.EqualFunc(got, c.Output, func(got, want float64) bool { return math.Abs(got-want) <= 1e-8*max(1, math.Abs(want)) }) {
			t.Errorf("%s at c = %v: got %v, want %v", c.Op, c.C, got, c.Output)
		}
	}
	if checked != 12*3 {
		t.Errorf("checked %d cases", checked)
	}
}
