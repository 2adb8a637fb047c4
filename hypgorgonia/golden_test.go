package hypgorgonia_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"testing"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/hyptool/hyptool/hypgorgonia"
)

func (a *array) UnmarshalJSON(text []byte) error {
	var rows [][]float64
	switch {
	case json.Unmarshal(text, &rows) == nil:
		*a = array{shape: []int{len(rows), len(rows[0])}, values: slices.Concat(rows...)}
	case json.Unmarshal(text, &a.values) == nil:
		a.shape = []int{len(a.values)}
	default:
		*a = scalar(0)
		return json.Unmarshal(text, &a.values[0])
	}
	return nil
}

type goldenCase struct {
	Op               string
	C                float64
	Inputs, Grads    arrays
	Output, Upstream array
	Constants        struct{ Edges [][2]int32 }
}

// function returns nil for an operation that the package does not have.
func (c goldenCase) function(t *testing.T) function {
	names := map[string]string{
		"mobius_add": "Add", "scalar_mul": "Scale", "dist": "Distance", "hyp_mlr": "HypMLR",
		"exp0": "Exp0", "log0": "Log0", "exp": "Exp", "log": "Log",
	}
	switch c.Op {
	case "matvec":
		return func(b hypgorgonia.Ball, in nodes) (*gorgonia.Node, error) {
			return b.Mul(in["x"], must(gorgonia.Transpose(in["m"])))
		}
	case "weighted_midpoint":
		return func(b hypgorgonia.Ball, in nodes) (*gorgonia.Node, error) { return b.Midpoint(in["x"], in["w"]) }
	case "hyp_gcn_conv", "hyp_gcn_conv_rowsum_bias":
		return func(b hypgorgonia.Ball, in nodes) (*gorgonia.Node, error) {
			layer := hypgorgonia.HypGCNConv{
				Ball: b, Weight: in["w"], Alpha: in["alpha"], MessageBias: in["b"], ScaleByTotal: in["b"] != nil,
			}
			adjacency := adjacencyOf(t, in["u"].Shape()[0], c.Constants.Edges)
			return b.Log0(must(layer.Apply(must(b.Exp0(in["u"])), adjacency)))
		}
	}
	return operations(t)[names[c.Op]].function
}

func TestValuesAndGradientsAreThoseOfGeoopt(t *testing.T) {
	// The golden values' own guards move them by up to 1e-9.
	const tolerance = 1e-8
	text, err := os.ReadFile("../testdata/golden/poincare.json")
	if err != nil {
		t.Fatal(err)
	}
	var file struct{ Cases []goldenCase }
	if err := json.Unmarshal(text, &file); err != nil {
		t.Fatal(err)
	}
	tested := 0
	for _, c := range file.Cases {
		if c.function(t) == nil {
			continue
		}
		tested++
		t.Run(fmt.Sprint(c.Op, " at ", c.C), func(t *testing.T) {
			c.Inputs["c"] = scalar(c.C)
			tr := trial{function: c.function(t), inputs: c.Inputs, upstream: c.Upstream.values}
			got := tr.run(t, tensor.Float64, tape)
			expectClose(t, "result", got.output.values, c.Output.values, tolerance)
			for name, want := range c.Grads {
				expectClose(t, "gradient of "+name, got.gradients[name], want.values, tolerance)
			}

			delete(c.Inputs, "c")
			tr.function = func(_ hypgorgonia.Ball, in nodes) (*gorgonia.Node, error) {
				return c.function(t)(hypgorgonia.Ball{Curvature: c.C}, in)
			}
			got = tr.run(t, tensor.Float64, tape)
			expectClose(t, "result with a fixed curvature", got.output.values, c.Output.values, tolerance)
		})
	}
	if tested != 12*3 {
		t.Errorf("tested %d cases, want 12 operations at 3 curvatures", tested)
	}
}
