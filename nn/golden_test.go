package nn

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

// numbers is a number, or lists of them, flattened.
type numbers struct {
	values  []float64
	columns int
}

func (n *numbers) UnmarshalJSON(text []byte) error {
	var rows [][]float64
	if json.Unmarshal(text, &rows) == nil {
		n.values, n.columns = slices.Concat(rows...), len(rows[0])
		return nil
	}
	if text[0] != '[' {
		text = []byte("[" + string(text) + "]")
	}
	err := json.Unmarshal(text, &n.values)
	n.columns = len(n.values)
	return err
}

func (n numbers) rows() int { return len(n.values) / n.columns }

type goldenCase struct {
	Op               string
	C                float64
	Inputs, Grads    map[string]numbers
	After            map[string]numbers
	Output, Upstream numbers
	Constants        struct{ Edges [][2]int }
}

func goldenCases(t *testing.T, op string) []goldenCase {
	t.Helper()
	var file struct{ Cases []goldenCase }
	text, err := os.ReadFile("../testdata/golden/poincare.json")
	if err == nil {
		err = json.Unmarshal(text, &file)
	}
	cases := slices.DeleteFunc(file.Cases, func(c goldenCase) bool { return c.Op != op })
	if err != nil || len(cases) == 0 {
		t.Fatalf("no cases of %s: %v", op, err)
	}
	return cases
}

// tangent returns log₀ of the points.
func (c goldenCase) tangent(points numbers) (u []float64) {
	for x := range slices.Chunk(points.values, points.columns) {
		square := 0.0
		for _, coordinate := range x {
			square += c.C * coordinate * coordinate
		}
		for _, coordinate := range x {
			u = append(u, coordinate*math.Atanh(math.Sqrt(square))/max(math.Sqrt(square), 1e-300))
		}
	}
	return u
}

// check runs the case with the parameters that names gives for its inputs, and compares their gradients too.
func (c goldenCase) check(r *rig[float64], names map[string]string, tolerance float64) {
	r.t.Helper()
	r.parameter(learnedBall.LearnedAs)[0] = math.Log(c.C)
	copy(r.values(r.upstream), c.Upstream.values)
	for input, name := range names {
		copy(r.parameter(name), c.Inputs[input].values)
	}
	r.run()
	expectClose(r.t, c.Op, r.values(r.output), c.Output.values, tolerance)
	for input, name := range names {
		expectClose(r.t, c.Op+": gradient of "+input, r.values(r.gradients[name]), c.Grads[input].values, tolerance)
	}
}

func (c goldenCase) checkCurvatureGradient(r *rig[float64], tolerance float64) {
	r.t.Helper()
	expectClose(
		r.t,
		c.Op+": gradient of c",
		[]float64{r.values(r.gradients[learnedBall.LearnedAs])[0] / c.C},
		c.Grads["c"].values,
		tolerance,
	)
}

func TestHypGCNConvMatchesGoldenValues(t *testing.T) {
	// A neighbourhood's weights are float32 on every device.
	const tolerance = 1e-6
	for _, c := range slices.Concat(goldenCases(t, "hyp_gcn_conv"), goldenCases(t, "hyp_gcn_conv_rowsum_bias")) {
		u, names := c.Inputs["u"], map[string]string{"u": "u", "w": "conv.weight", "alpha": "conv.alpha"}
		_, isBiased := c.Inputs["b"]
		if isBiased {
			names["b"] = "conv.message_bias"
		}
		_, hops, err := Neighborhoods(
			t.Context(),
			graphOf(t, u.rows(), c.Constants.Edges),
			adjacency.Identity(u.rows()),
			1,
		)
		if err != nil {
			t.Fatal(err)
		}
		layer := HypGCNConv{
			Name:         "conv",
			Out:          c.Output.columns,
			Ball:         learnedBall,
			ScaleByTotal: isBiased,
			MessageBias:  isBiased,
		}
		r := newRig[float64](
			t,
			1,
			false,
			func(p *Pass) Tensor { return layer.Apply(input(p, "u", u.rows(), u.columns), hops[0]) },
		)
		c.check(r, names, tolerance)
		c.checkCurvatureGradient(r, tolerance)
	}
}

func TestHypMLRMatchesGoldenValues(t *testing.T) {
	for _, c := range goldenCases(t, "hyp_mlr") {
		x, layer := c.Inputs["x"], HypMLR{Name: "head", Classes: c.Output.columns, Ball: learnedBall}
		r := newRig[float64](
			t,
			1,
			false,
			func(p *Pass) Tensor { return layer.Apply(input(p, "u", x.rows(), x.columns)) },
		)
		copy(r.parameter("u"), c.tangent(x))
		c.check(r, map[string]string{"q": "head.points", "a": "head.normals"}, 1e-8)
	}
}

func TestHypSquaredDistanceMatchesGoldenValues(t *testing.T) {
	for _, c := range goldenCases(t, "dist") {
		x := c.Inputs["x"]
		r := newRig[float64](t, 1, false, func(p *Pass) Tensor {
			return HypSquaredDistance(
				input(p, "u", x.rows(), x.columns),
				input(p, "v", x.rows(), x.columns),
				learnedBall,
			)
		})
		copy(r.parameter("u"), c.tangent(x))
		copy(r.parameter("v"), c.tangent(c.Inputs["y"]))
		for i, distance := range c.Output.values {
			c.Output.values[i] = distance * distance
		}
		c.check(r, nil, 1e-8)
	}
}

func TestMobiusBiasMatchesGoldenValues(t *testing.T) {
	for _, c := range goldenCases(t, "mobius_add") {
		width := c.Output.columns
		r := newRig[float64](
			t,
			1,
			false,
			func(p *Pass) Tensor { return MobiusBias{"y", learnedBall}.Apply(input(p, "u", 1, width)) },
		)
		u, v, sums := c.tangent(c.Inputs["x"]), c.tangent(c.Inputs["y"]), c.tangent(c.Output)
		for at := 0; at < len(sums); at += width {
			copy(r.parameter("u"), u[at:])
			copy(r.parameter("y.bias"), v[at:])
			c.Output.values = sums[at : at+width]
			c.check(r, nil, 1e-8)
		}
	}
}
