package geometry

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
	"github.com/hyptool/hyptool/loaders"
)

var team = parallel.NewTeam(0)

// soak is the number of seeds to try.
func soak() int {
	seeds, _ := strconv.Atoi(cmp.Or(os.Getenv("HYPTOOL_SOAK"), "1"))
	return seeds
}

func find(t *testing.T, space metric.Space, seed int) *Finding {
	return Find(t.Context(), team, space, 0, newMaker(seed, 0).Rand)
}

func (f *Finding) String() string {
	text := fmt.Sprintf("%s by rule %d; tree %.3f to %.3f, thickness %.3f, nearby %.2f, %d copies;", f.Geometry, f.Reason, f.Tree.Ratio, f.Tree.High, f.Thickness.Ratio, f.ExactNearby, f.Tree.Copies)
	for _, fit := range slices.Concat(f.Fits, f.rivals) {
		text += fmt.Sprintf(" %.2s%d %.3f", fit.Model, fit.Dim, fit.Error)
	}
	return text
}

var (
	treeLike   = []Model{Tree, Hyperbolic}
	hyperbolic = []Model{Hyperbolic}
	flat       = []Model{Flat}
	spherical  = []Model{Spherical}
	none       = []Model{None}
)

type family struct {
	name string
	want []Model
	make func(m maker) metric.Space
}

var battery = []family{
	{"small tree and 2 edges", treeLike, func(m maker) metric.Space { return hops(m.recursiveTree(100, 2)) }},
	{"tree and 30 edges", treeLike, func(m maker) metric.Space { return hops(m.recursiveTree(1000, 30)) }},
	{"uniform tree and 5 edges", treeLike, func(m maker) metric.Space { return hops(m.uniformTree(1000, 5)) }},
	{"uniform tree and 15 edges", treeLike, func(m maker) metric.Space { return hops(m.uniformTree(2000, 15)) }},
	{"binary tree and 20 edges", treeLike, func(m maker) metric.Space { return hops(m.balancedTree(1023, 2, 20)) }},
	{"weighted tree and 20 edges", treeLike, func(m maker) metric.Space { return weighted(m.recursiveTree(800, 20), m.uniformLength) }},
	{"noisy distances of a tree", treeLike, func(m maker) metric.Space {
		return distancesOf(hops(m.recursiveTree(400, 0)), func(d float64) float64 { return d + 2 + 2*m.Float64() })
	}},
	{"hyperbolic graph, exponent 2.2", treeLike, func(m maker) metric.Space { return hops(m.hyperbolicGraph(3000, 8, 2.2)) }},
	{"small hyperbolic graph", treeLike, func(m maker) metric.Space { return hops(m.hyperbolicGraph(250, 8, 2.5)) }},
	{"small hierarchy", treeLike, func(m maker) metric.Space { return euclidean(m.withNoise(m.hierarchy(4, 3, 100, 0.8), 0.5)) }},
	{"hyperbolic graph, exponent 3", treeLike, func(m maker) metric.Space { return hops(m.hyperbolicGraph(2000, 10, 3)) }},
	{"weighted hyperbolic graph", treeLike, func(m maker) metric.Space { return weighted(m.hyperbolicGraph(1500, 8, 2.5), m.uniformLength) }},
	{"distances of a hyperbolic graph", treeLike, func(m maker) metric.Space { return distancesOf(hops(m.hyperbolicGraph(600, 10, 2.5)), unchanged) }},
	{"distances of part of a hyperbolic graph", treeLike, func(m maker) metric.Space {
		graph := hops(m.hyperbolicGraph(5000, 8, 2.3))
		return distancesOf(metric.Subset{Whole: graph, Members: metric.Draw(m.Rand, graph.Len(), 500)}, unchanged)
	}},
	{"noisy hierarchy in 768 dimensions", treeLike, func(m maker) metric.Space { return euclidean(m.withNoise(m.hierarchy(4, 5, 768, 0.8), 1)) }},
	{"hierarchy in 32 dimensions", treeLike, func(m maker) metric.Space { return euclidean(m.hierarchy(3, 6, 32, 0.8)) }},
	{"hierarchy by angles", treeLike, func(m maker) metric.Space { return angular(m.hierarchy(8, 3, 200, 1)) }},
	{"steps down a tree", treeLike, func(m maker) metric.Space { return euclidean(m.descent(700, 64)) }},
	{"hyperbolic plane", hyperbolic, func(m maker) metric.Space { return m.ball(500, 2, 6) }},
	{"hyperbolic space", hyperbolic, func(m maker) metric.Space { return m.ball(500, 3, 4) }},
	{"hyperbolic space of 5 dimensions", hyperbolic, func(m maker) metric.Space { return m.ball(500, 5, 8) }},

	{"grid", flat, func(maker) metric.Space { return hops(lattice(0, 30, 30)) }},
	{"ladder", flat, func(maker) metric.Space { return hops(lattice(0, 200, 2)) }},
	{"tube", flat, func(maker) metric.Space { return hops(lattice(1, 10, 60)) }},
	{"torus", flat, func(maker) metric.Space { return hops(lattice(2, 25, 25)) }},
	{"cubic lattice", flat, func(maker) metric.Space { return hops(lattice(0, 10, 10, 10)) }},
	{"grid with random lengths", flat, func(m maker) metric.Space { return weighted(lattice(0, 30, 30), m.exponentialLength) }},
	{"sparse geometric graph", flat, func(m maker) metric.Space { return hops(geometric(m.box(2000, 1, 1), 0.034)) }},
	{"strip with random lengths", flat, func(m maker) metric.Space { return weighted(lattice(0, 100, 8), m.exponentialLength) }},
	{"geometric strip", flat, func(m maker) metric.Space { return hops(geometric(m.box(1500, 15, 1), 0.2)) }},
	{"weighted geometric graph", flat, func(m maker) metric.Space {
		points := m.box(1000, 1, 1)
		return weighted(geometric(points, 0.06), gap(points))
	}},
	{"noisy plane in 300 dimensions", flat, func(m maker) metric.Space { return euclidean(m.withNoise(m.lifted(m.box(600, 1, 1), 300), 0.005)) }},
	{"clusters in a plane", flat, func(m maker) metric.Space { return euclidean(m.lifted(m.hierarchy(5, 4, 2, 0.2), 100)) }},
	{"distances in a heavy-tailed plane", flat, func(m maker) metric.Space { return minkowski(fill(400, 2, m.studentsT(2)), 2) }},

	{"sphere", spherical, func(m maker) metric.Space { return angular(fill(500, 3, m.NormFloat64)) }},
	{"sphere of 3 dimensions", spherical, func(m maker) metric.Space { return angular(fill(500, 4, m.NormFloat64)) }},
	{"graph on a sphere", spherical, func(m maker) metric.Space {
		return hops(geometric(withLengths(fill(1500, 3, m.NormFloat64), one), 0.17))
	}},
	{"cycle", spherical, func(maker) metric.Space { return hops(graphtest.Cycle(100).Graph()) }},

	{"G(n,m) of degree 3", none, func(m maker) metric.Space { return hops(m.gnm(500, 3)) }},
	{"G(n,m) of degree 8", none, func(m maker) metric.Space { return hops(m.gnm(3000, 8)) }},
	{"G(n,m) of diameter 2", none, func(m maker) metric.Space { return hops(m.gnm(1500, 110)) }},
	{"weighted G(n,m)", none, func(m maker) metric.Space { return weighted(m.gnm(800, 5), m.exponentialLength) }},
	{"random distances", none, func(m maker) metric.Space { return matrix(300, func(int, int) float64 { return 1 + m.Float64() }) }},
	{"Gaussian noise", none, func(m maker) metric.Space { return euclidean(fill(600, 400, m.NormFloat64)) }},
	{"one shared factor", none, func(m maker) metric.Space { return euclidean(m.factors(600, 100, 1, 1, m.NormFloat64)) }},
	{"two skewed factors", none, func(m maker) metric.Space { return euclidean(m.factors(600, 100, 2, 1, m.ExpFloat64)) }},
	{"sparse noise", none, func(m maker) metric.Space { return euclidean(fill(600, 200, m.sparse(0.02, one))) }},
	{"Hamming distances of sparse noise", none, func(m maker) metric.Space { return minkowski(fill(500, 200, m.sparse(0.03, one)), 1) }},
	{"Cauchy noise", none, func(m maker) metric.Space { return euclidean(fill(600, 50, m.studentsT(1))) }},
	{"L∞ distances of Cauchy noise", none, func(m maker) metric.Space { return minkowski(fill(300, 400, m.studentsT(1)), math.Inf(1)) }},
	{"distances of skewed noise", none, func(m maker) metric.Space { return minkowski(fill(400, 30, m.logNormal(1.5)), 2) }},
	{"noise with repeated points", none, func(m maker) metric.Space { return euclidean(repeated(fill(150, 300, m.NormFloat64), 3)) }},
}

func TestBattery(t *testing.T) {
	if testing.Short() {
		t.Skip("is not short")
	}
	for stream, f := range battery {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			for seed := range soak() {
				if got := find(t, f.make(newMaker(seed, stream)), seed); !slices.Contains(f.want, got.Geometry) {
					t.Errorf("seed %d: want %v, got %v", seed, f.want, got)
				}
			}
		})
	}
}

// noises draw their sizes and shapes at random.
var noises = []func(m maker, n, dim int) (string, metric.Space){
	func(m maker, n, _ int) (string, metric.Space) {
		degree := pick(m, 2.5, 3, 4, 6, 10, 15)
		return fmt.Sprint("G(n,m) of degree ", degree), hops(m.gnm(n, degree))
	},
	func(m maker, n, _ int) (string, metric.Space) {
		degree := pick(m, 3.0, 4, 8, 16)
		return fmt.Sprint("weighted G(n,m) of degree ", degree), weighted(m.gnm(n, degree), pick(m, m.uniformLength, m.exponentialLength))
	},
	func(m maker, n, dim int) (string, metric.Space) {
		return "Gaussian", pick(m, euclidean, angular)(fading(fill(n, dim, m.NormFloat64), pick(m, 0, 0.5, 1)))
	},
	func(m maker, n, dim int) (string, metric.Space) {
		count := pick(m, 1, 2, 5)
		return fmt.Sprint(count, " factors"), euclidean(m.factors(n, dim, count, pick(m, 0.5, 1, 3), pick(m, m.NormFloat64, m.ExpFloat64, m.studentsT(3))))
	},
	func(m maker, n, dim int) (string, metric.Space) {
		// With one or two entries a row, the L1 distances are those of a spider, which is a tree.
		dim = max(dim, 50)
		share := max(pick(m, 0.02, 0.05, 0.2), 3/float64(dim))
		return fmt.Sprint("sparse ", share), minkowski(fill(n, dim, m.sparse(share, pick(m, one, m.NormFloat64, m.ExpFloat64))), pick(m, 1.0, 2, 2))
	},
	func(m maker, n, dim int) (string, metric.Space) {
		return "heavy tails", minkowski(fill(n, dim, m.studentsT(pick(m, 1, 1.5, 2, 3))), pick(m, 1, 2, 2, math.Inf(1)))
	},
	func(m maker, n, dim int) (string, metric.Space) {
		return "skewed", pick(m, euclidean, angular)(fill(n, dim, pick(m, m.ExpFloat64, m.logNormal(1), m.logNormal(1.5))))
	},
	func(m maker, n, dim int) (string, metric.Space) {
		return "uneven norms", euclidean(withLengths(fill(n, dim, m.NormFloat64), m.logNormal(pick(m, 0.3, 1))))
	},
}

// TestFalseAlarms tries 200 sets of noise with HYPTOOL_SOAK=25.
func TestFalseAlarms(t *testing.T) {
	if testing.Short() {
		t.Skip("is not short")
	}
	var alarms atomic.Int64
	sets := soak() * len(noises)
	team.For(sets, func(seed int) {
		m := newMaker(seed, 4000)
		n, dim := pick(m, 30, 60, 120, 300, 600, 1500), pick(m, 5, 10, 30, 100, 400)
		name, space := noises[seed%len(noises)](m, n, dim)
		if got := find(t, space, seed); slices.Contains(treeLike, got.Geometry) {
			alarms.Add(1)
			t.Logf("set %d, %s, n = %d, %d dimensions: %v", seed, name, n, dim, got)
		}
	})
	t.Logf("%d of %d sets of noise are called tree-like", alarms.Load(), sets)
	if 100*int(alarms.Load()) > sets {
		t.Error("that is over 1%")
	}
}

// TestRealNetworks tries 20 seeds with HYPTOOL_SOAK=20.
func TestRealNetworks(t *testing.T) {
	if os.Getenv("HYPTOOL_DATA") == "" || testing.Short() {
		t.Skip("needs HYPTOOL_DATA, and is not short")
	}
	for name, want := range map[string][]Model{
		"as20000102": treeLike, "oregon2-010526": treeLike, "as-caida20071105": treeLike, "PGPgiantcompo": treeLike,
		"ca-CSphd": treeLike, "bio-diseasome": treeLike, "airport": treeLike, "road-minnesota": flat, "karate": none,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(os.Getenv("HYPTOOL_DATA"), "graphs", name+".edgelist.gz")
			space := hops(bare(must(loaders.ReadGraphFile(t.Context(), path, loaders.Options{})).Graph, nil))
			for seed := range soak() {
				if got := find(t, space, seed); !slices.Contains(want, got.Geometry) {
					t.Errorf("seed %d: want %v, got %v", seed, want, got)
				}
			}
		})
	}
}
