// Package metrictest gives tests seeded metric spaces, and answers by brute force that
// share no code with the solvers.
package metrictest

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

// Gaussian returns n points around so many centres, which are spread as widely.
func Gaussian(rng *rand.Rand, n, dimensions, centres int, spread float64) *mat.Dense {
	noise := func(rows int, sd float64) *mat.Dense {
		m := mat.NewDense(rows, dimensions, nil)
		m.Apply(func(int, int, float64) float64 { return sd * rng.NormFloat64() }, m)
		return m
	}
	points, middles := noise(n, 1), noise(centres, spread)
	for i := range n {
		floats.Add(points.RawRowView(i), middles.RawRowView(rng.IntN(centres)))
	}
	return points
}

// InBall moves each point into the Poincaré ball, as far from its centre as it was.
func InBall(points *mat.Dense) *mat.Dense {
	moved := mat.DenseCopyOf(points)
	for i := range moved.RawMatrix().Rows {
		norm := floats.Norm(moved.RawRowView(i), 2)
		floats.Scale(math.Tanh(norm/2)/norm, moved.RawRowView(i))
	}
	return moved
}

// Formulas are the textbook distances, by the names of the metrics.
var Formulas = map[string]func(x, y []float64) float64{
	"euclidean": func(x, y []float64) float64 { return floats.Distance(x, y, 2) },
	"angular": func(x, y []float64) float64 {
		return math.Acos(max(-1, min(1, floats.Dot(x, y)/floats.Norm(x, 2)/floats.Norm(y, 2))))
	},
	"poincare": func(x, y []float64) float64 {
		return math.Acosh(1 + 2*math.Pow(floats.Distance(x, y, 2), 2)/((1-floats.Dot(x, x))*(1-floats.Dot(y, y))))
	},
}

// Distances returns the matrix of the points.
func Distances(points *mat.Dense, formula string) *mat.Dense {
	n, _ := points.Dims()
	d := mat.NewDense(n, n, nil)
	d.Apply(func(i, j int, _ float64) float64 {
		if i == j {
			return 0
		}
		return Formulas[formula](points.RawRowView(min(i, j)), points.RawRowView(max(i, j)))
	}, d)
	return d
}

// WithLengths gives g's edges random lengths of one of several kinds: in general
// position, tied, tied but for rounding, of very different sizes, or with a few or many of 0.
func WithLengths(rng *rand.Rand, g adjacency.Graph) *csr.Graph {
	length := []func() float64{
		func() float64 { return 0.01 + rng.Float64() },
		func() float64 { return float64(1 + rng.IntN(3)) },
		func() float64 { return 0.1 * float64(1+rng.IntN(3)) },
		func() float64 { return float64(1 + rng.IntN(20_000)) },
		func() float64 { return math.Exp(12 * rng.NormFloat64()) },
		func() float64 { return 1 + 1e-6*rng.Float64() },
		func() float64 { return 0.3 },
		func() float64 { return max(rng.Float64()-0.1, 0) },
		func() float64 { return float64(rng.IntN(2)) },
	}[rng.IntN(9)]
	var b csr.Builder
	for v := range g.Vertices() {
		_, _ = b.AddNode(strconv.Itoa(v))
	}
	for v := range g.Vertices() {
		for _, w := range g.Neighbors(int32(v)) {
			if int(w) < v {
				_ = b.AddEdgeWithLength(strconv.Itoa(v), strconv.Itoa(int(w)), length())
			}
		}
	}
	return b.Graph()
}

// Paths returns a graph's distances by Floyd and Warshall, +Inf between components.
func Paths(g *csr.Graph) *mat.Dense {
	n := g.NodeCount()
	d := mat.NewDense(n, n, nil)
	d.Apply(func(i, j int, _ float64) float64 {
		length, _ := g.Weight(int64(i), int64(j))
		return length
	}, d)
	for via := range n {
		for i := range n {
			for j, rest := range d.RawRowView(via) {
				d.Set(i, j, min(d.At(i, j), d.At(i, via)+rest))
			}
		}
	}
	return d
}

// Value returns the four-point value of four points.
func Value[T int | int64](d *mat.Dense, quad [4]T) float64 {
	at := func(i, j int) float64 { return d.At(int(quad[i]), int(quad[j])) }
	sums := [...]float64{at(0, 1) + at(2, 3), at(0, 2) + at(1, 3), at(0, 3) + at(1, 2)}
	slices.Sort(sums[:])
	return (sums[2] - sums[1]) / 2
}

// Values yields each set of four points at finite distances, in falling order of their
// numbers, with its four-point value.
func Values(d *mat.Dense) iter.Seq2[[4]int, float64] {
	return func(yield func([4]int, float64) bool) {
		for a := range d.RawMatrix().Rows {
			for b := range a {
				for c := range b {
					for e := range c {
						quad := [4]int{a, b, c, e}
						if !math.IsInf(d.At(a, b)+d.At(a, c)+d.At(a, e), 1) && !yield(quad, Value(d, quad)) {
							return
						}
					}
				}
			}
		}
	}
}

// Delta returns δ in O(n⁴) time.
func Delta(d *mat.Dense) (delta float64) {
	for _, value := range Values(d) {
		delta = max(delta, value)
	}
	return delta
}
