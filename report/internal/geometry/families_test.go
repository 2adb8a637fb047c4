package geometry

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/generators"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/space/graphmetric"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// maker builds data whose geometry is known.
type maker struct{ *rand.Rand }

func newMaker(seed, stream int) maker {
	return maker{rand.New(rand.NewPCG(uint64(seed), uint64(stream)))}
}

func pick[T any](m maker, choices ...T) T { return choices[m.IntN(len(choices))] }

func (m maker) uniformLength(int32, int32) float64 { return 0.5 + 1.5*m.Float64() }

func (m maker) exponentialLength(int32, int32) float64 { return m.ExpFloat64() }

func (m maker) studentsT(freedom float64) func() float64 {
	return distuv.StudentsT{Sigma: 1, Nu: freedom, Src: m}.Rand
}

func (m maker) logNormal(sigma float64) func() float64 {
	return distuv.LogNormal{Sigma: sigma, Src: m}.Rand
}

func (m maker) sparse(share float64, draw func() float64) func() float64 {
	return func() float64 {
		if m.Float64() < share {
			return draw()
		}
		return 0
	}
}

func one() float64 { return 1 }

func hops(g adjacency.Graph) metric.Space {
	return graphmetric.Network{Graph: g}.LargestComponent().Space(1 << 30)
}

func weighted(g adjacency.Graph, length func(u, v int32) float64) metric.Space {
	lengths := map[[2]int32]float64{}
	n := graphmetric.Network{Graph: g}
	for u := range int32(g.Vertices()) {
		for _, v := range g.Neighbors(u) {
			if u < v {
				lengths[[2]int32{u, v}] = length(u, v)
			}
			n.Lengths = append(n.Lengths, lengths[[2]int32{min(u, v), max(u, v)}])
		}
	}
	return n.LargestComponent().Space(0)
}

func bare(g *csr.Graph, err error) adjacency.Graph {
	offsets, targets := must(g, err).Adjacency()
	return adjacency.Graph{Offsets: offsets, Targets: targets}
}

func (m maker) options() generators.Options { return generators.Options{Seed: m.Uint64()} }

// uniformTree has long branches, so that more edges make long cycles.
func (m maker) uniformTree(n, extra int) adjacency.Graph {
	return bare(generators.RandomTree(context.Background(), n, extra, m.options()))
}

func (m maker) recursiveTree(n, extra int) adjacency.Graph {
	var edges graphtest.Edges
	for v := 1; v < n; v++ {
		edges.Add(v, m.IntN(v))
	}
	return edges.Sprinkle(m.Rand, n, extra).Graph()
}

func (m maker) balancedTree(n, branching, extra int) adjacency.Graph {
	var edges graphtest.Edges
	for v := 1; v < n; v++ {
		edges.Add(v, (v-1)/branching)
	}
	return edges.Sprinkle(m.Rand, n, extra).Graph()
}

func (m maker) hyperbolicGraph(n int, degree, exponent float64) adjacency.Graph {
	return bare(generators.HyperbolicRandom(context.Background(), n, degree, exponent, m.options()))
}

func (m maker) gnm(n int, degree float64) adjacency.Graph {
	return bare(generators.Gnm(context.Background(), n, int(degree*float64(n)/2), m.options()))
}

// lattice has the given sides, and wraps round along so many of the first.
func lattice(wrapped int, sides ...int) adjacency.Graph {
	n := 1
	for _, side := range sides {
		n *= side
	}
	var edges graphtest.Edges
	for v := range n {
		stride := 1
		for axis, side := range sides {
			if at := v / stride % side; at < side-1 {
				edges.Add(v, v+stride)
			} else if axis < wrapped {
				edges.Add(v, v-at*stride)
			}
			stride *= side
		}
	}
	return edges.Graph()
}

func gap(points *mat.Dense) func(u, v int32) float64 {
	return func(u, v int32) float64 {
		return floats.Distance(points.RawRowView(int(u)), points.RawRowView(int(v)), 2)
	}
}

func geometric(points *mat.Dense, radius float64) adjacency.Graph {
	var edges graphtest.Edges
	for u := range points.RawMatrix().Rows {
		for v := range u {
			if gap(points)(int32(u), int32(v)) < radius {
				edges.Add(u, v)
			}
		}
	}
	return edges.Graph()
}

func fill(n, dim int, draw func() float64) *mat.Dense {
	x := mat.NewDense(n, dim, nil)
	return changed(x, func(int, int, float64) float64 { return draw() })
}

func changed(x *mat.Dense, change func(row, column int, value float64) float64) *mat.Dense {
	x.Apply(change, x)
	return x
}

func (m maker) withNoise(x *mat.Dense, size float64) *mat.Dense {
	return changed(x, func(_, _ int, value float64) float64 { return value + size*m.NormFloat64() })
}

// box has uniform points in a box with the given sides.
func (m maker) box(n int, sides ...float64) *mat.Dense {
	return changed(fill(n, len(sides), m.Float64), func(_, axis int, value float64) float64 { return value * sides[axis] })
}

// lifted lays points into more dimensions, along random directions of unit length.
func (m maker) lifted(x *mat.Dense, dim int) *mat.Dense {
	var product mat.Dense
	product.Mul(x, fill(x.RawMatrix().Cols, dim, m.NormFloat64))
	product.Scale(1/math.Sqrt(float64(dim)), &product)
	return &product
}

// withLengths gives each row a new length.
func withLengths(x *mat.Dense, length func() float64) *mat.Dense {
	for i := range x.RawMatrix().Rows {
		floats.Scale(length()/floats.Norm(x.RawRowView(i), 2), x.RawRowView(i))
	}
	return x
}

// hierarchy has the leaves of a tree in which each child is a random step from its parent.
func (m maker) hierarchy(branching, depth, dim int, shrink float64) *mat.Dense {
	level := mat.NewDense(1, dim, nil)
	for d := range depth {
		parents := level
		level = mat.NewDense(branching*parents.RawMatrix().Rows, dim, nil)
		changed(level, func(i, k int, _ float64) float64 { return parents.At(i/branching, k) })
		m.withNoise(level, math.Pow(shrink, float64(d)))
	}
	return level
}

// descent has every node of a random tree, each a random step from its parent.
func (m maker) descent(n, dim int) *mat.Dense {
	x := fill(n, dim, m.NormFloat64)
	for v := 1; v < n; v++ {
		floats.Add(x.RawRowView(v), x.RawRowView(m.IntN(v)))
	}
	return x
}

// ball has points of the Poincaré ball, most of them nearly so far from its centre.
func (m maker) ball(n, dim int, radius float64) metric.Space {
	x := withLengths(fill(n, dim, m.NormFloat64), func() float64 { return math.Tanh(radius * math.Cbrt(m.Float64()) / 2) })
	return must(metric.NewPoints(x, metric.Poincare))
}

func euclidean(x *mat.Dense) metric.Space { return must(metric.NewPoints(x, metric.Euclidean)) }

func angular(x *mat.Dense) metric.Space { return must(metric.NewPoints(x, metric.Angular)) }

func matrix(n int, distance func(i, j int) float64) metric.Space {
	d := mat.NewSymDense(n, nil)
	for i := range n {
		for j := range i {
			d.SetSym(i, j, distance(i, j))
		}
	}
	return must(metric.NewDistances(d))
}

// minkowski has the distances of the Lp norm.
func minkowski(x *mat.Dense, p float64) metric.Space {
	return matrix(x.RawMatrix().Rows, func(i, j int) float64 { return floats.Distance(x.RawRowView(i), x.RawRowView(j), p) })
}

// distancesOf gives a space as its matrix, with each distance changed.
func distancesOf(space metric.Space, change func(float64) float64) metric.Space {
	table := space.Table(context.Background(), team, adjacency.Identity(space.Len()))
	return matrix(table.N, func(i, j int) float64 { return change(table.Row(i)[j]) })
}

func unchanged(distance float64) float64 { return distance }

// factors has correlated columns: some shared factors, and noise of each column's own.
func (m maker) factors(n, dim, count int, strength float64, draw func() float64) *mat.Dense {
	x := m.lifted(fill(n, count, draw), dim)
	x.Scale(strength*math.Sqrt(float64(dim)/float64(count)), x)
	return m.withNoise(x, 1)
}

// fading shrinks each column by a power of its number.
func fading(x *mat.Dense, power float64) *mat.Dense {
	return changed(x, func(_, k int, value float64) float64 { return value * math.Pow(float64(k+1), -power) })
}

func repeated(x *mat.Dense, times int) *mat.Dense {
	n, dim := x.Dims()
	return changed(mat.NewDense(n*times, dim, nil), func(i, k int, _ float64) float64 { return x.At(i%n, k) })
}
