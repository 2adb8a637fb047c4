package netmap

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/hyptool/hyptool/generators"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
)

func place(t *testing.T, g adjacency.Graph, dim int, settings Settings) *mat.Dense {
	t.Helper()
	vectors, err := Place(t.Context(), g, dim, settings)
	if err != nil {
		t.Fatal(err)
	}
	return vectors
}

func radiusOf(vectors *mat.Dense, node int32) float64 {
	return floats.Norm(vectors.RawRowView(int(node)), 2)
}

func angleOf(vectors *mat.Dense, node int32) float64 {
	return math.Atan2(vectors.At(int(node), 1), vectors.At(int(node), 0))
}

func TestRecoversAHyperbolicRandomGraph(t *testing.T) {
	for _, temperature := range []float64{0, 0.4} {
		truth, err := generators.HyperbolicRandomMap(t.Context(), 600, 12, 2.6, temperature, generators.Options{Seed: 3})
		if err != nil {
			t.Fatal(err)
		}
		var g adjacency.Graph
		g.Offsets, g.Targets = truth.Graph.Adjacency()
		// The generator numbers nodes by angle, which must not help.
		nodes := slices.Clone(new(adjacency.BFS).Run(g, make([]uint32, g.Vertices()), hubOf(g)))
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(nodes), func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
		vectors := place(t, g.Induced(nodes), 2, Settings{Seed: 1})

		// A map may be turned or mirrored. If it is no more than that, one of these sums has the length 1.
		var turned, mirrored complex128
		var radii, trueRadii []float64
		for i, node := range nodes {
			angle, trueAngle := angleOf(vectors, int32(i)), truth.Points.At(int(node), 1)
			turned += cmplx.Rect(1/float64(len(nodes)), angle-trueAngle)
			mirrored += cmplx.Rect(1/float64(len(nodes)), angle+trueAngle)
			radii = append(radii, radiusOf(vectors, int32(i)))
			trueRadii = append(trueRadii, truth.Points.At(int(node), 0))
		}
		angles := max(cmplx.Abs(turned), cmplx.Abs(mirrored))
		if correlation := stat.Correlation(radii, trueRadii, nil); angles < 0.95 || correlation < 0.85 {
			t.Errorf("temperature %v: angles agree by %.3f, and radii by %.3f", temperature, angles, correlation)
		}
	}
}

func hubOf(g adjacency.Graph) int32 {
	return slices.MaxFunc(adjacency.Identity(g.Vertices()), func(a, b int32) int { return g.Degree(a) - g.Degree(b) })
}

func clique(nodes int) (edges graphtest.Edges) {
	for a := range nodes {
		for b := range a {
			edges.Add(a, b)
		}
	}
	return edges
}

func star(leaves int) (edges graphtest.Edges) {
	for leaf := range leaves {
		edges.Add(0, leaf+1)
	}
	return edges
}

func TestOddGraphsGetDistinctPointsWithinReach(t *testing.T) {
	graphs := map[string]adjacency.Graph{
		"edge":     clique(2).Graph(),
		"triangle": clique(3).Graph(),
		"clique":   clique(20).Graph(),
		"star":     star(60).Graph(),
		"path":     graphtest.Grid(1, 50).Graph(),
		"grid":     graphtest.Grid(7, 7).Graph(),
		"dust":     clique(2).On(30),
		"matching": graphtest.Edges{{0, 1}, {2, 3}, {4, 5}}.Graph(),
	}
	for name, g := range graphs {
		for _, dim := range []int{2, 3, 8} {
			for _, epochs := range []int{1, 30} {
				vectors := place(t, g, dim, Settings{Epochs: epochs})
				for u := range int32(g.Vertices()) {
					if radius := radiusOf(vectors, u); !(radius > 0 && radius < mostRadius+1e-9) {
						t.Fatalf("%s in dimension %d: a radius is %v", name, dim, radius)
					}
					for v := range int(u) {
						if floats.Equal(vectors.RawRowView(int(u)), vectors.RawRowView(v)) {
							t.Fatalf("%s in dimension %d: %d and %d lie at one point", name, dim, u, v)
						}
					}
				}
			}
		}
	}
}

func TestAHugeHubLeavesTheRimWithinReach(t *testing.T) {
	radii, _ := radiiByDegree(star(200_000).Graph())
	if radii[0] < 1 || radii[0] > 3 || radii[1] > mostRadius-1 {
		t.Errorf("the hub starts at %v, and a leaf at %v", radii[0], radii[1])
	}
}

func TestComponentsKeepToTheirSectors(t *testing.T) {
	for seed := range uint64(5) {
		rng := rand.New(rand.NewPCG(seed, 0))
		var edges graphtest.Edges
		nodes := 0
		for _, size := range []int{120, 80, 30, 10, 5} {
			for _, edge := range graphtest.Attached(rng, size, 2) {
				edges.Add(nodes+int(edge[0]), nodes+int(edge[1]))
			}
			// The node after each component has no edges.
			nodes += size + 1
		}
		g := edges.On(nodes)
		vectors := place(t, g, 2, Settings{Seed: seed})
		order := adjacency.Identity(nodes)
		slices.SortFunc(order, func(a, b int32) int { return cmp.Compare(angleOf(vectors, a), angleOf(vectors, b)) })
		labels, count := g.Components()
		borders := 0
		for i, node := range order {
			if labels[node] != labels[order[(i+1)%nodes]] {
				borders++
			}
		}
		if borders != count {
			t.Errorf("seed %d: %d components have %d borders", seed, count, borders)
		}
	}
}

func TestStopsAtEachStageWithAMap(t *testing.T) {
	g := graphtest.Grid(6, 6).Graph()
	// There are 2 rounds, 8 epochs in the plane and 8 above it.
	const planned = 18
	for last := 1; last <= planned; last++ {
		ctx, stop := context.WithCancel(t.Context())
		reports := 0
		vectors, err := Place(ctx, g, 4, Settings{Epochs: 8, Progress: func(done, total int, _ float64) {
			reports++
			if done != reports || total != planned {
				t.Errorf("report %d is %d of %d", reports, done, total)
			}
			if done == last {
				stop()
			}
		}})
		stop()
		if reports != last || errors.Is(err, context.Canceled) != (last < planned) || !(radiusOf(vectors, 0) > 0) {
			t.Errorf("stopped after %d: %d reports, error %v, first point %v", last, reports, err, vectors.RawRowView(0))
		}
	}
}

// scatteredPlane has random points.
func scatteredPlane(g adjacency.Graph, rng *rand.Rand) *plane {
	p := newPlane(g, rng)
	for node := range p.bearings {
		p.setRadius(node, 0.5+4*rng.Float64())
		p.bearings[node] = bearingOf(2 * math.Pi * rng.Float64())
	}
	slices.SortFunc(p.byAngle, func(u, v int32) int { return cmp.Compare(p.bearings[u].angle, p.bearings[v].angle) })
	return p
}

func TestForcesAreTheDerivativesOfTheTerms(t *testing.T) {
	const nodes = 6
	rng := rand.New(rand.NewPCG(1, 1))
	p := scatteredPlane(clique(nodes).Graph(), rng)
	var terms []term
	for _, edge := range p.graph.EdgeList() {
		terms = append(terms, term{u: edge[0], v: edge[1], strength: float32(rng.NormFloat64())})
	}
	radii, angles := slices.Clone(p.radii), make([]float64, nodes)
	for node := range angles {
		angles[node] = p.bearings[node].angle
	}
	slope := func(x *float64) (derivative float64) {
		const h = 1e-6
		for _, sign := range []float64{1, -1} {
			*x += sign * h
			for _, t := range terms {
				a, b := radii[t.u], radii[t.v]
				cosh := math.Cosh(a)*math.Cosh(b) - math.Sinh(a)*math.Sinh(b)*math.Cos(angles[t.u]-angles[t.v])
				derivative += sign * float64(t.strength) * math.Log(2*cosh-2+leastFarness) / (2 * h)
			}
			*x -= sign * h
		}
		return derivative
	}
	p.measure(terms)
	p.sumTorques([][]term{terms})
	p.moveRadii([][]term{terms}, 1)
	for node := range nodes {
		got := []float64{p.loads[node].inwards, p.torques[node][pulling] + p.torques[node][pushing]}
		want := []float64{slope(&radii[node]), slope(&angles[node])}
		if !floats.EqualApprox(got, want, 1e-5) {
			t.Errorf("node %d: %v, want %v", node, got, want)
		}
	}
}

func TestRivalsAreNoEdgesAndHoldMostNearestNodes(t *testing.T) {
	const nodes = 300
	rng := rand.New(rand.NewPCG(1, 1))
	g := graphtest.Attached(rng, nodes, 3).Graph()
	flat := newPlane(g, rng)
	for _, s := range []space{flat, lift(t.Context(), flat, 5)} {
		var rivals []term
		for range 10 {
			rivals = s.appendRivals(nil)
		}
		isRival := map[[2]int32]bool{}
		for _, r := range rivals {
			if r.u == r.v || g.Adjacent(r.u, r.v) {
				t.Fatalf("%T: %d and %d are rivals", s, r.u, r.v)
			}
			isRival[[2]int32{r.u, r.v}] = true
			isRival[[2]int32{r.v, r.u}] = true
		}
		found := 0
		for u := range int32(nodes) {
			others := slices.DeleteFunc(adjacency.Identity(nodes), func(v int32) bool { return v == u || g.Adjacent(u, v) })
			nearest, _ := s.nearest(others, u)
			if isRival[[2]int32{u, nearest}] {
				found++
			}
		}
		if found < 0.9*nodes {
			t.Errorf("%T: %d of %d nodes have their nearest as a rival", s, found, nodes)
		}
	}
}

func TestTheTreeLeadsToEveryTarget(t *testing.T) {
	for c := range graphtest.Cases(20, 40) {
		r := newRouting(scatteredPlane(c.Graph, c.Rand), c.Graph, c.Rand)
		r.growTree()
		nodes := int32(c.Graph.Vertices())
		for target := range nodes {
			node := c.Rand.Int32N(nodes)
			for hops := int32(0); node != target; hops++ {
				next := r.alongTree(node, target)
				if hops == nodes || !c.Graph.Adjacent(node, next) {
					t.Fatalf("seed %d: hop %d towards %d is from %d to %d", c.Seed, hops, target, node, next)
				}
				node = next
			}
		}
	}
}
