package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/nn/internal/compute"
	"github.com/hyptool/hyptool/nn/internal/device/cpu"
	"github.com/hyptool/hyptool/nn/internal/formula"
	"github.com/hyptool/hyptool/nn/internal/vector"
)

var learnedBall = Ball{LearnedAs: "log c"}

// input makes a layer's input a parameter, so that it gets a gradient.
func input(p *Pass, name string, rows, columns int) Tensor {
	return Tensor{pass: p, value: p.parameter(name, rows, columns, weight, nil)}
}

// rig runs a pass in T, with the gradient of the sum of its output times upstream.
type rig[T vector.Float] struct {
	t         *testing.T
	model     *Model
	function  *Function
	output    compute.Value
	upstream  compute.Value
	gradients map[string]compute.Value
}

var rowDots = formula.New("row dots", func(b *builder) []expr { return []expr{b.Vector().Dot(b.Vector())} })

func newRig[T vector.Float](t *testing.T, threads int, training bool, describe func(p *Pass) Tensor) *rig[T] {
	t.Helper()
	r := &rig[T]{
		t:         t,
		model:     newModel(cpu.New[T](threads, 1<<30), Options{Seed: 1}),
		gradients: map[string]compute.Value{},
	}
	t.Cleanup(r.model.Close)
	var err error
	r.function, err = r.model.compile(training, func(p *Pass) []compute.Value {
		p.dropoutKey = p.graph.NewInts([]int32{1, 2})
		r.output = describe(p).dense()
		r.upstream = p.graph.Constant(r.output.Shape, make([]float32, r.output.Size()))
		outputs, leaves := []compute.Value{r.output}, []compute.Value{}
		for _, parameter := range p.parameters {
			leaves = append(leaves, parameter.value)
		}
		for i, gradient := range compute.Gradients(compute.Sum(rowDots, r.output, r.upstream)[0], leaves) {
			if parameter := p.parameters[i]; parameter.role != untrained {
				compute.Require(gradient.Exists(), "%s has no gradient", parameter.name)
				r.gradients[parameter.name], outputs = gradient, append(outputs, gradient)
			}
		}
		return outputs
	})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *rig[T]) values(v compute.Value) []T { return cpu.Values[T](v.Buffer()) }

func (r *rig[T]) parameter(name string) []T { return cpu.Values[T](r.model.variables[name].buffer) }

// randomize gives the same values, of about the given size, in either precision.
func (r *rig[T]) randomize(size float64) {
	rng := rand.New(rand.NewPCG(3, 4))
	fill := func(values []T, size float64) {
		for i := range values {
			values[i] = T(float32(size * rng.NormFloat64()))
		}
	}
	for _, name := range r.model.parameterNames() {
		if _, isTrained := r.gradients[name]; isTrained {
			fill(r.parameter(name), size)
		}
	}
	fill(r.values(r.upstream), 1)
}

// run returns the sum whose gradients it leaves in r.gradients.
func (r *rig[T]) run() (sum float64) {
	r.t.Helper()
	if _, err := r.function.Run(); err != nil {
		r.t.Fatal(err)
	}
	for i, y := range r.values(r.output) {
		sum += float64(y) * float64(r.values(r.upstream)[i])
	}
	return sum
}

// expectClose allows an error of the tolerance times the largest wanted value, or times 1.
func expectClose[A, B vector.Float](t *testing.T, what string, got []A, want []B, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: got %d values, want %d", what, len(got), len(want))
	}
	size := 1.0
	for _, w := range want {
		size = max(size, math.Abs(float64(w)))
	}
	for i := range want {
		if !(math.Abs(float64(got[i])-float64(want[i])) <= tolerance*size) {
			t.Fatalf("%s[%d] = %v, want %v", what, i, got[i], want[i])
		}
	}
}

// checkBackward holds the float64 gradients against central differences, and the float32
// kernels against those. The parameters are random, of about the given size.
func checkBackward(t *testing.T, size float64, describe func(p *Pass) Tensor) {
	t.Helper()
	exact, quick := newRig[float64](t, 1, true, describe), newRig[float32](t, 1, true, describe)
	exact.randomize(size)
	quick.randomize(size)
	exact.run()
	quick.run()
	expectClose(t, "float32 output", quick.values(quick.output), exact.values(exact.output), 1e-4)
	for name, gradient := range exact.gradients {
		exact.run()
		want, values := slices.Clone(exact.values(gradient)), exact.parameter(name)
		expectClose(t, "float32 gradient of "+name, quick.values(quick.gradients[name]), want, 5e-4)
		differences := make([]float64, len(values))
		for i, x := range values {
			const h = 1e-6
			values[i] = x + h
			above := exact.run()
			values[i] = x - h
			differences[i], values[i] = (above-exact.run())/(2*h), x
		}
		expectClose(t, "gradient of "+name, want, differences, 1e-6)
	}
}

func graphOf(t testing.TB, nodes int, edges [][2]int) *csr.Graph {
	t.Helper()
	var b csr.Builder
	for v := range nodes {
		if _, err := b.AddNode(strconv.Itoa(v)); err != nil {
			t.Fatal(err)
		}
	}
	for _, edge := range edges {
		if err := b.AddEdge(strconv.Itoa(edge[0]), strconv.Itoa(edge[1])); err != nil {
			t.Fatal(err)
		}
	}
	return b.Graph()
}

func randomGraph(t testing.TB, nodes, edges int) *csr.Graph {
	rng, list := rand.New(rand.NewPCG(5, 6)), make([][2]int, edges)
	for i := range list {
		list[i] = [2]int{rng.IntN(nodes), rng.IntN(nodes)}
	}
	return graphOf(t, nodes, list)
}
