package fit

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/internal/testkit/graphtest"
	"github.com/hyptool/hyptool/internal/testkit/metrictest"
)

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 5)) }

func pairsOf(d *mat.Dense) Pairs { return PairsOf(d.RawMatrix().Rows, d.At) }

func TestStarsOfEachFormAreExact(t *testing.T) {
	rng, radii := seeded(1), make([]float64, 30)
	for i := range radii {
		radii[i] = 1 + rng.ExpFloat64()
	}
	for name, form := range map[string]func(a, b float64) float64{
		"sum": func(a, b float64) float64 { return a + b }, "hypotenuse": math.Hypot, "maximum": math.Max,
	} {
		d := PairsOf(len(radii), func(i, j int) float64 { return form(radii[i], radii[j]) })
		if got := Star(d).Error; got > 1e-12 {
			t.Errorf("%s: the error is %v", name, got)
		}
	}
}

func TestTreesAreRecovered(t *testing.T) {
	for seed := range 50 {
		rng := seeded(seed)
		var edges graphtest.Edges
		for v := range 3 + rng.IntN(40) {
			edges.Add(v+1, rng.IntN(v+1))
		}
		d := pairsOf(metrictest.Paths(metrictest.WithLengths(rng, edges.Graph())))
		if got := Tree(d).Error; got > 1e-12 {
			t.Fatalf("seed %d: the error is %v", seed, got)
		}
	}
}

func TestBranchesAreTheLeastSquares(t *testing.T) {
	contracted := 0
	for seed := range 100 {
		rng := seeded(seed)
		d := PairsOf(4+rng.IntN(20), func(int, int) float64 { return 1 + rng.Float64() })
		tree := joinedTree(d)
		tree.sumAcrossBranches(d)
		tree.fitBranches()
		for ; tree.contractNegativeBranches(); contracted++ {
			tree.fitBranches()
		}
		// A pair's distance is the sum of the branches that part it.
		var branches []int
		for _, n := range tree.nodes {
			branches = append(branches, n.children...)
		}
		parts := mat.NewDense(len(d.Values), len(branches), nil)
		for k, branch := range branches {
			below := tree.nodes[branch].below
			parts.SetCol(k, PairsOf(d.N, func(i, j int) float64 {
				if slices.Contains(below, i) != slices.Contains(below, j) {
					return 1
				}
				return 0
			}).Values)
		}
		var lengths, want mat.VecDense
		if err := lengths.SolveVec(parts, mat.NewVecDense(len(d.Values), d.Values)); err != nil {
			t.Fatal(err)
		}
		want.MulVec(parts, &lengths)
		if got := Tree(d).Distances.Values; !floats.EqualApprox(got, want.RawVector().Data, 1e-9) {
			t.Fatalf("seed %d: %v, want %v", seed, got, want.RawVector().Data)
		}
	}
	if contracted == 0 {
		t.Error("no case had a negative branch")
	}
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	rng := seeded(1)
	d := PairsOf(9, func(int, int) float64 { return 0.5 + rng.Float64() })
	for _, shape := range []Shape{Flat, Hyperbolic, Spherical, NoisyFlat} {
		st := newStress(Space{Shape: shape, Dim: 3}, d)
		x, got := st.newVector(), st.newVector()
		for i := range x {
			x[i] = 0.3 * rng.NormFloat64()
		}
		st.setScale(x, 1.5)
		st.evaluate(x, got)
		want := fd.Gradient(nil, func(x []float64) float64 { return st.evaluate(x, nil) }, x, &fd.Settings{Formula: fd.Central})
		if !floats.EqualApprox(got, want, 1e-6) {
			t.Errorf("shape %d: %v, want %v", shape, got, want)
		}
	}
}

func TestSpacesAndTheirCurvaturesAreRecovered(t *testing.T) {
	const unit = 50
	for _, dim := range []int{2, 3} {
		normal := func(dim int) *mat.Dense { return metrictest.Gaussian(seeded(dim), 80, dim, 1, 0) }
		flat := pairsOf(metrictest.Distances(normal(dim), "euclidean"))
		for shape, c := range map[Shape]struct {
			distances Pairs
			curvature float64
		}{
			Flat:       {flat, 0},
			NoisyFlat:  {flat.Map(func(d float64) float64 { return math.Hypot(d, 1) }), 0},
			Hyperbolic: {pairsOf(metrictest.Distances(metrictest.InBall(normal(dim)), "poincare")), -1},
			Spherical:  {pairsOf(metrictest.Distances(normal(dim+1), "angular")), 1},
		} {
			got := Space{Shape: shape, Dim: dim}.Fit(c.distances.Map(func(d float64) float64 { return unit * d }))
			if got.Error > 1e-3 || math.Abs(got.Curvature*unit*unit-c.curvature) > 0.01 {
				t.Errorf("shape %d in %d dimensions: error %v, curvature %v", shape, dim, got.Error, got.Curvature*unit*unit)
			}
		}
	}
}
