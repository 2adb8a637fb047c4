package gemm

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/hyptool/hyptool/internal/system/parallel"
)

// operands are the arguments of a convolution and of its gradients.
type operands[T Float] struct {
	Convolution
	in, filter, dOut []T
}

func randomOperands[T Float](s Convolution, draw func() float64) operands[T] {
	pixels := s.Images * s.Height * s.Width
	return operands[T]{s, filled[T](pixels*s.In, draw), filled[T](s.filterSize(), draw), filled[T](pixels*s.Out, draw)}
}

type pass[T Float] struct {
	name string
	size int
	plan func(v *Convolver[T], result []T) func()
}

func (o operands[T]) passes() []pass[T] {
	s := o.Convolution
	return []pass[T]{
		{"forward", len(o.dOut), func(v *Convolver[T], out []T) func() { return v.Forward(s, out, o.in, o.filter) }},
		{
			"input",
			len(o.in),
			func(v *Convolver[T], dIn []T) func() { return v.InputGradient(s, dIn, o.dOut, o.filter) },
		},
		{"filter", len(o.filter), func(v *Convolver[T], d []T) func() { return v.FilterGradient(s, d, o.in, o.dOut) }},
	}
}

// byDefinition returns the results of the passes.
func (o operands[T]) byDefinition() [][]float64 {
	out, dIn, dFilter := make([]float64, len(o.dOut)), make([]float64, len(o.in)), make([]float64, len(o.filter))
	for pixel := range o.Images * o.Height * o.Width {
		for tap := range 9 {
			dy, dx := tap/3-1, tap%3-1
			if y, x := pixel/o.Width%o.Height+dy, pixel%o.Width+dx; y < 0 || y >= o.Height || x < 0 || x >= o.Width {
				continue
			}
			for i := range o.In {
				for j := range o.Out {
					from, weight, to := (pixel+dy*o.Width+dx)*o.In+i, (tap*o.In+i)*o.Out+j, pixel*o.Out+j
					out[to] += float64(o.in[from]) * float64(o.filter[weight])
					dIn[from] += float64(o.dOut[to]) * float64(o.filter[weight])
					dFilter[weight] += float64(o.in[from]) * float64(o.dOut[to])
				}
			}
		}
	}
	return [][]float64{out, dIn, dFilter}
}

func relativeError[T Float](got []T, want []float64) float64 {
	var errors, squares float64
	for i, x := range want {
		errors += (float64(got[i]) - x) * (float64(got[i]) - x)
		squares += x * x
	}
	return math.Sqrt(errors / squares)
}

var (
	directShapes = []Convolution{
		{
			1,
			1,
			1,
			5,
			3,
		}, {11, 2, 2, 17, 9}, {3, 1, 7, 2, 70}, {2, 5, 1, 3, 2}, {3, 32, 32, 3, 2}, {19, 7, 9, 4, 5}, {2, 2, 3, 70, 8},
	}
	winogradShapes = []Convolution{{3, 4, 4, 32, 33}, {1, 5, 9, 70, 32}, {2, 3, 3, 32, 67}, {1, 2, 3, 128, 130}}
)

func checkConvolutions[T Float](t *testing.T, shapes []Convolution, draw func() float64, tolerance float64) {
	v := NewConvolver[T](newCrew(t, 2))
	for _, s := range shapes {
		o := randomOperands[T](s, draw)
		want := o.byDefinition()
		for i, p := range o.passes() {
			got, checkGuard := guarded[T](t, p.size)
			p.plan(v, got)()
			checkGuard()
			if e := relativeError(got, want[i]); !(e <= tolerance) {
				t.Errorf("%+v, %s, %T: relative error %g", s, p.name, got, e)
			}
		}
	}
}

func TestConvolutions(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	checkConvolutions[float32](t, directShapes, smallIntegers(rng), 0)
	checkConvolutions[float32](t, winogradShapes, rng.NormFloat64, 2e-6)
	checkConvolutions[float64](t, winogradShapes, rng.NormFloat64, 1e-14)
}

func TestWinogradWithManyTiles(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	checkConvolutions[float32](
		t,
		[]Convolution{{taskRows + 5, 3, 3, 32, 32}},
		rand.New(rand.NewPCG(7, 8)).NormFloat64,
		2e-6,
	)
}

func TestConvolutionsAreSteady(t *testing.T) {
	for _, s := range []Convolution{{40, 8, 8, 3, 5}, {9, 4, 4, 32, 32}} {
		for _, p := range randomOperands[float32](s, rand.New(rand.NewPCG(9, 10)).NormFloat64).passes() {
			checkSteady(t, p.size, func(crew *parallel.Crew, result []float32) func() {
				return p.plan(NewConvolver[float32](crew), result)
			})
		}
	}
}

// BenchmarkConvolution times the layers of VGG11, and counts the operations of the definition.
func BenchmarkConvolution(b *testing.B) {
	for _, divisor := range []int{1, 4, 8, 32} {
		in := 3
		for _, layer := range [][2]int{{32, 64}, {16, 128}, {8, 256}, {8, 256}, {4, 512}, {4, 512}, {2, 512}} {
			s := Convolution{128, layer[0], layer[0], in, layer[1] / divisor}
			in = s.Out
			for _, p := range randomOperands[float32](s, rand.Float64).passes() {
				b.Run(fmt.Sprintf("divisor=%d/%v/%s", divisor, s, p.name), func(b *testing.B) {
					run := p.plan(NewConvolver[float32](newCrew(b, 0)), make([]float32, p.size))
					benchmark(b, s.Images*s.Height*s.Width*s.filterSize(), run)
				})
			}
		}
	}
}
