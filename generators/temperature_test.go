package generators

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/hyptool/hyptool/csr"
)

func warmGraph(ctx context.Context, nodes int, temperature float64, o Options) (*csr.Graph, error) {
	m, err := HyperbolicRandomMap(ctx, nodes, min(8, float64(nodes)/4), 2.5, temperature, o)
	if err != nil {
		return nil, err
	}
	return m.Graph, nil
}

func pointOf(m *HyperbolicMap, node int) point {
	return point{radius: m.Points.At(node, 0), angle: m.Points.At(node, 1)}
}

func fermiDirac(p, q point, radius, temperature float64) float64 {
	return 1 / (1 + math.Exp((poincareDistance(p, q)-radius)/(2*temperature)))
}

// tally sums up independent trials of different chances.
type tally struct{ successes, mean, variance float64 }

// The pairs are sorted by their chances, and by the angle from the inner point to the outer.
func TestPairsAreJoinedWithTheChanceOfTheDefinition(t *testing.T) {
	skipIfShort(t)
	for i, c := range []struct {
		nodes                         int
		degree, exponent, temperature float64
	}{
		{nodes: 60, degree: 29, exponent: 3, temperature: 0.5},
		{nodes: 900, degree: 30, exponent: 2.1, temperature: 0.1},
		{nodes: 900, degree: 20, exponent: 2.7, temperature: 0.6},
		{nodes: 900, degree: 20, exponent: 8, temperature: 0.99},
	} {
		m, err := HyperbolicRandomMap(t.Context(), c.nodes, c.degree, c.exponent, c.temperature, seed(i))
		if err != nil {
			t.Fatal(err)
		}
		const chances, angles = 8, 8
		var tallies [1 + chances + angles]tally
		for u := range c.nodes {
			for v := range c.nodes {
				p, q := pointOf(m, u), pointOf(m, v)
				if p.radius >= q.radius {
					continue
				}
				chance := fermiDirac(p, q, m.Radius, c.temperature)
				byChance := int(min(-math.Log(chance), chances-1))
				byAngle := int(angles * math.Mod(1+(q.angle-p.angle)/(2*math.Pi), 1))
				for _, bin := range []int{0, 1 + byChance, 1 + chances + byAngle} {
					tallies[bin].mean += chance
					tallies[bin].variance += chance * (1 - chance)
					if m.Graph.HasEdgeBetween(int64(u), int64(v)) {
						tallies[bin].successes++
					}
				}
			}
		}
		for bin, got := range tallies {
			// One more is allowed for bins that expect next to none.
			if math.Abs(got.successes-got.mean) > 4*math.Sqrt(got.variance)+1 {
				t.Errorf("%+v, bin %d: %+v", c, bin, got)
			}
		}
	}
}

func TestAWarmDiscGivesTheChanceAskedFor(t *testing.T) {
	skipIfShort(t)
	const pairs = 100_000
	for _, c := range []struct{ chance, exponent, temperature float64 }{
		{chance: 0.5, exponent: 3, temperature: 0.9},
		{chance: 0.1, exponent: 20, temperature: 0.3},
		{chance: 0.01, exponent: 2.01, temperature: 0.99},
	} {
		space := warmDiscFor(c.chance, c.exponent, c.temperature)
		rng := seed(1).random("")
		draw := func() point {
			cosh := 1 + rng.Float64()*(math.Cosh(space.alpha*space.radius)-1)
			return point{angle: 2 * math.Pi * rng.Float64(), radius: math.Acosh(cosh) / space.alpha}
		}
		joined := 0
		for range pairs {
			if rng.Float64() < fermiDirac(draw(), draw(), space.radius, c.temperature) {
				joined++
			}
		}
		wantBinomial(t, "pairs that are joined", joined, pairs, c.chance)
	}
}

// The limit is that at temperature 0, times πT / sin πT (Krioukov et al., 2010).
func TestALargeWarmDiscMeetsTheClosedForm(t *testing.T) {
	skipIfShort(t)
	const chance = 1e-10
	for exponent, temperature := range map[float64]float64{2.6: 0.01, 3: 0.6, 20: 0.4} {
		space := warmDiscFor(chance, exponent, temperature)
		xi := space.alpha / (space.alpha - 0.5)
		limit := 2 * xi * xi * temperature / math.Sin(math.Pi*temperature) * math.Exp(-space.radius/2)
		if math.Abs(limit/chance-1) > 1e-3 {
			t.Errorf("exponent %v at %v: the closed form gives %v", exponent, temperature, limit)
		}
	}
}

func TestTheColdestTemperaturesJoinWithinTheRadius(t *testing.T) {
	const nodes = 300
	for _, temperature := range []float64{0, 1e-9, math.SmallestNonzeroFloat64} {
		m, err := HyperbolicRandomMap(t.Context(), nodes, 10, 2.5, temperature, seed(3))
		if err != nil {
			t.Fatal(err)
		}
		var want [][2]int
		for u := range nodes {
			for v := u + 1; v < nodes; v++ {
				if poincareDistance(pointOf(m, u), pointOf(m, v)) <= m.Radius {
					want = append(want, [2]int{u, v})
				}
			}
		}
		cold := discFor(10.0/(nodes-1), 2.5).radius
		if !slices.Equal(edgesOf(m.Graph), want) || math.Abs(m.Radius-cold) > 1e-3 {
			t.Errorf("at %v: %d edges, want %d; R is %v, want %v", temperature, m.Graph.EdgeCount(), len(want), m.Radius, cold)
		}
	}
}
