package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hyptool/hyptool/nn/internal/compute"
	"github.com/hyptool/hyptool/nn/internal/vector"
)

func TestHypBatchNormMatchesGoldenValues(t *testing.T) {
	for _, c := range goldenCases(t, "hyp_batch_norm") {
		u, names := c.Inputs["u"], map[string]string{"u": "u", "gain": "norm.gain", "beta": "norm.bias"}
		describe := func(p *Pass) Tensor {
			return HypBatchNorm{Name: "norm", Ball: learnedBall}.Apply(input(p, "u", u.rows(), u.columns))
		}
		training, evaluation := newRig[float64](t, 1, true, describe), newRig[float64](t, 1, false, describe)
		c.check(training, names, 1e-8)
		c.checkCurvatureGradient(training, 1e-8)
		expectClose(t, "running mean", training.parameter("norm.running_mean"), c.After["running_mean"].values, 1e-8)
		expectClose(
			t,
			"running variance",
			training.parameter("norm.running_variance"),
			c.After["running_var"].values,
			1e-8,
		)
		for _, name := range training.model.parameterNames() {
			copy(evaluation.parameter(name), training.parameter(name))
		}
		evaluation.run()
		expectClose(t, "evaluation", evaluation.values(evaluation.output), c.After["eval_output"].values, 1e-8)
		expectClose(
			t,
			"running mean after evaluation",
			evaluation.parameter("norm.running_mean"),
			c.After["running_mean"].values,
			1e-8,
		)
	}
}

// clusteredBatchNorm normalises points that lie about 1 apart, at a radius.
func clusteredBatchNorm[T vector.Float](t *testing.T, radius float64) (output, gradient []T) {
	const rows, columns = 3000, 4
	r := newRig[T](
		t,
		2,
		true,
		func(p *Pass) Tensor { return HypBatchNorm{Name: "l"}.Apply(input(p, "x", rows, columns)) },
	)
	r.randomize(0.3)
	rng := rand.New(rand.NewPCG(1, 2))
	for row := range slices.Chunk(r.parameter("x"), columns) {
		along := radius + 0.2*rng.NormFloat64()
		for j := range row {
			row[j] = T(float32(along * (0.5 + 0.5*rng.NormFloat64()/math.Sinh(2*radius))))
		}
	}
	r.run()
	return r.values(r.output), r.values(r.gradients["x"])
}

// The hyperboloid's formulas, in float32, lose every digit of this at radius 5.
func TestHypBatchNormIsAccurateFarOut(t *testing.T) {
	for radius, tolerance := range map[float64]float64{3: 2e-4, 5: 1e-2} {
		output, gradient := clusteredBatchNorm[float32](t, radius)
		exactOutput, exactGradient := clusteredBatchNorm[float64](t, radius)
		expectClose(t, "output", output, exactOutput, tolerance)
		expectClose(t, "gradient", gradient, exactGradient, tolerance)
	}
}

func TestBatchNormByHand(t *testing.T) {
	describe := func(p *Pass) Tensor { return BatchNorm{"l"}.Apply(p.Constant(2, []float32{1, 10000, 5, 10002})) }
	r := newRig[float32](t, 1, true, describe)
	copy(r.parameter("l.gain"), []float32{2, 3})
	copy(r.parameter("l.bias"), []float32{10, 0})
	r.run()
	expectClose(t, "output", r.values(r.output), []float64{8, -3, 12, 3}, 1e-5)
	expectClose(t, "running mean", r.parameter("l.running_mean"), []float64{0.3, 1000.1}, 1e-6)
	expectClose(t, "running variance", r.parameter("l.running_variance"), []float64{0.9 + 0.8, 0.9 + 0.2}, 1e-6)

	copy(r.parameter("l.running_mean"), []float32{1, 10000})
	copy(r.parameter("l.running_variance"), []float32{16, 4})
	expectClose(t, "evaluation", evaluate(t, r.model, describe), []float64{10, 0, 12, 3}, 1e-5)
}

// The golden weights are 4, 2, 12 and 1 eighths, which no window has. So the definition
// is checked on them, and the layer against the definition.
func TestHypAveragePoolIsTheGyromidpoint(t *testing.T) {
	for _, c := range goldenCases(t, "weighted_midpoint") {
		x := c.Inputs["x"]
		expectClose(t, "definition", gyromidpoint(x, c.Inputs["w"].values, c.C).values, c.Output.values, 1e-8)
		r := newRig[float64](t, 1, false, func(p *Pass) Tensor {
			return HypAveragePool(input(p, "u", 4, x.columns), ImageSize{2, 2}, learnedBall)
		})
		copy(r.parameter("u"), c.tangent(x))
		c.Output.values = c.tangent(gyromidpoint(x, []float64{1, 1, 1, 1}, c.C))
		c.check(r, nil, 1e-8)
	}
}

// gyromidpoint is ½ ⊗ Σwλx / Σw(λ − 1).
func gyromidpoint(points numbers, weights []float64, c float64) numbers {
	square := func(x []float64) (sum float64) {
		for _, coordinate := range x {
			sum += c * coordinate * coordinate
		}
		return sum
	}
	mean, total := make([]float64, points.columns), 0.0
	for i, w := range weights {
		x := points.values[i*points.columns:][:points.columns]
		lambda := 2 / (1 - square(x))
		total += w * (lambda - 1)
		for j := range x {
			mean[j] += w * lambda * x[j]
		}
	}
	half := 1 / (total + math.Sqrt(total*total-square(mean)))
	for j := range mean {
		mean[j] *= half
	}
	return numbers{mean, points.columns}
}

// The centre tap alone makes a Möbius matrix product of each pixel.
func TestConvIsTheMobiusConvolution(t *testing.T) {
	for _, c := range goldenCases(t, "matvec") {
		x, m := c.Inputs["x"], c.Inputs["m"]
		r := newRig[float64](t, 1, false, func(p *Pass) Tensor {
			return Conv{"l", m.rows()}.Apply(input(p, "u", x.rows(), x.columns), ImageSize{1, x.rows()})
		})
		copy(r.parameter("u"), c.tangent(x))
		filter := r.parameter("l.weight")
		clear(filter)
		for i, w := range m.values {
			filter[(4*m.columns+i%m.columns)*m.rows()+i/m.columns] = w
		}
		r.run()
		expectClose(t, "output", r.values(r.output), c.tangent(c.Output), 1e-8)
	}
}

func TestOrthogonalInitialisation(t *testing.T) {
	for _, shape := range []compute.Shape{
		{Rows: 27, Columns: 64}, {Rows: 27, Columns: 27}, {Rows: 288, Columns: 37}, {Rows: 9, Columns: 1},
	} {
		values := make([]float32, shape.Size())
		orthogonal(rand.New(rand.NewPCG(1, 2)), shape, values)
		n, length, vectorStride, stride := shape.Columns, shape.Rows, 1, shape.Columns
		if shape.Rows < shape.Columns {
			n, length, vectorStride, stride = shape.Rows, shape.Columns, shape.Columns, 1
		}
		gram, identity := make([]float64, n*n), make([]float64, n*n)
		for i := range gram {
			identity[i/n*(n+1)] = 1
			for k := range length {
				gram[i] += float64(values[i/n*vectorStride+k*stride]) * float64(values[i%n*vectorStride+k*stride])
			}
		}
		expectClose(t, shape.String(), gram, identity, 1e-5)
	}
}

func TestImageSizesMustFit(t *testing.T) {
	for size, want := range map[ImageSize]string{
		{4, 2}: "not the pixels", {0, 3}: "not the pixels", {-2, -3}: "not the pixels", {1, 6}: "too small",
	} {
		_, err := testModel(
			t,
		).Compile(func(p *Pass) []Tensor { return []Tensor{MaxPool(p.Constant(1, make([]float32, 6)), size)} })
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", size, err, want)
		}
	}
}

// While the gradient stays the same, each step of Adam is as long as the learning rate.
func TestWarmupRaisesTheLearningRateEvenly(t *testing.T) {
	m := testModel(t)
	var path []float32
	_, err := m.Train(t.Context(), Training{
		Loss:      func(p *Pass) Tensor { return input(p, "x", 1, 1) },
		Optimizer: Adam{LearningRate: 4, Warmup: 4},
		Epochs:    5,
		AfterEpoch: func(Progress) error {
			x, err := m.Parameter("x")
			path = append(path, x...)
			return err
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	expectClose(t, "path", path, []float64{-1, -3, -6, -10, -14}, 1e-5)
}
