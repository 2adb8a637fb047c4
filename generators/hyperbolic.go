package generators

import (
	"cmp"
	"context"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/render/spreadsheet"
)

// HyperbolicRandom returns a hyperbolic random graph at temperature 0 (Krioukov et al.,
// "Hyperbolic geometry of complex networks", 2010).
//
// Nodes are independent points in a disc of radius R and curvature −1. Their angles are
// uniform, and their radii have a density ∝ sinh(αr), with α = (exponent − 1)/2. Those at
// most R apart are joined, and R is such that the expected average degree is degree, at
// this number of nodes. Degrees follow a power law of the given exponent, which is above
// 2 and at most 20. Below 3, one graph's average can be far from the expected one.
//
// Nodes are numbered by rising angle, and may be isolated. Another processor may give
// another graph.
func HyperbolicRandom(ctx context.Context, nodes int, degree, exponent float64, options Options) (*csr.Graph, error) {
	m, err := HyperbolicRandomMap(ctx, nodes, degree, exponent, 0, options)
	if err != nil {
		return nil, err
	}
	return m.Graph, nil
}

// HyperbolicMap is a hyperbolic random graph with the points that it was made from.
type HyperbolicMap struct {
	Graph *csr.Graph
	// Points has a row for each node: its distance from the centre, and its angle from 0 up to 2π.
	Points *mat.Dense
	// Radius is that of the disc, R.
	Radius float64
}

// WritePoints writes a line "name r theta" for each node.
func (m *HyperbolicMap) WritePoints(w io.Writer) error {
	return spreadsheet.WriteLines(w, m.Points.RawMatrix().Data, 2, strconv.Itoa)
}

// WritePointsCSV writes the same as a table, with the headings id, r and theta.
func (m *HyperbolicMap) WritePointsCSV(w io.Writer) error {
	headings := []string{"id", "r", "theta"}
	return spreadsheet.WriteTable(w, headings, m.Graph.NodeCount(), func(node int) ([]string, []float64) {
		return []string{strconv.Itoa(node)}, m.Points.RawRowView(node)
	})
}

// HyperbolicRandomMap is HyperbolicRandom at a temperature T of 0 or more and below 1, and returns the
// points too. Above 0, each pair is joined independently, with the probability 1/(1 + exp((d − R)/2T)) at
// the distance d. The warmer, the fewer triangles. R still gives the expected average degree asked for.
func HyperbolicRandomMap(ctx context.Context, nodes int, degree, exponent, temperature float64, options Options,
) (*HyperbolicMap, error) {
	if err := atLeast("nodes", nodes, 2); err != nil {
		return nil, err
	}
	others := float64(nodes - 1)
	switch {
	case !(0 < degree && degree <= others/2):
		return nil, fault.Unusablef("degree is %v: for %d nodes, give more than 0 and at most %v", degree, nodes, others/2)
	case !(2 < exponent && exponent <= largestExponent):
		return nil, fault.Unusablef("exponent is %v: give more than 2 and at most %d", exponent, largestExponent)
	case !(0 <= temperature && temperature < 1):
		return nil, fault.Unusablef("temperature is %v: give 0 or more, and less than 1", temperature)
	}
	const bytesPerPoint = 64
	d, err := options.begin(ctx, size{float64(nodes), float64(nodes) * degree / 2, bytesPerPoint * float64(nodes)})
	if err != nil {
		return nil, err
	}
	rng := options.random("hrg")
	var space disc
	var points []point
	if temperature == 0 {
		space = discFor(degree/others, exponent)
		points = space.scatter(rng, nodes)
		d.joinNear(space, points)
	} else {
		warm := warmDiscFor(degree/others, exponent, temperature)
		space = warm.disc
		points = space.scatter(rng, nodes)
		d.joinByChance(warm, points, rng)
	}
	m := &HyperbolicMap{Points: mat.NewDense(nodes, 2, nil), Radius: space.radius}
	for _, p := range points {
		m.Points.SetRow(p.node, []float64{p.radius, p.angle})
	}
	m.Graph, err = d.graph()
	if err != nil {
		return nil, err
	}
	return m, nil
}

type point struct {
	angle, radius float64
	node          int
}

// scatter returns random points by rising angle.
func (d disc) scatter(rng *rand.Rand, count int) []point {
	angles, points := make([]float64, count), make([]point, count)
	for i := range angles {
		angles[i] = 2 * math.Pi * rng.Float64()
	}
	slices.Sort(angles)
	for i, angle := range angles {
		points[i] = point{angle, d.radiusAt(rng.Float64()), i}
	}
	return points
}

// bandWidth trades the number of bands against the points tried in vain in each.
const bandWidth = 0.5

// inBands cuts the disc into concentric bands, in each of which the points keep their order.
func (d disc) inBands(points []point) [][]point {
	bands := make([][]point, int(d.radius/bandWidth)+1)
	for _, p := range points {
		bands[d.bandOf(p)] = append(bands[d.bandOf(p)], p)
	}
	return bands
}

func (d disc) bandOf(p point) int { return int(min(p.radius, d.radius) / bandWidth) }

// isInside orders the points by radius, so that each pair has one inner point.
func (p point) isInside(q point) bool {
	return p.radius < q.radius || p.radius == q.radius && p.node < q.node
}

// joinNear goes band by band. A point's neighbours in a band lie within
// the widest angle at the band's inner rim, and most points there are neighbours (von Looz
// et al., "Generating massive complex networks with hyperbolic geometry faster in
// practice", 2016). Each pair is found from its inner point.
func (d *draft) joinNear(space disc, points []point) {
	bands := space.inBands(points)
	for _, p := range points {
		for b := space.bandOf(p); b < len(bands) && d.isAlive(); b++ {
			// The margin is for rounding.
			const margin = 1e-14
			reach := widestAngle(space.radius, p.radius, max(p.radius, float64(b)*bandWidth))*(1+margin) + margin
			for _, arc := range arcsAround(bands[b], p.angle, reach) {
				for _, q := range arc {
					turn := math.Abs(p.angle - q.angle)
					if p.isInside(q) && min(turn, 2*math.Pi-turn) <= widestAngle(space.radius, p.radius, q.radius) {
						d.join(p.node, q.node)
					}
				}
			}
		}
	}
}

// arcsAround returns the points of a band within reach of an angle: in two pieces, if
// they lie on both sides of angle 0.
func arcsAround(band []point, angle, reach float64) [2][]point {
	position := func(angle float64) int {
		at, _ := slices.BinarySearchFunc(band, angle, func(p point, angle float64) int { return cmp.Compare(p.angle, angle) })
		return at
	}
	switch from, to := angle-reach, angle+reach; {
	case reach >= math.Pi:
		return [2][]point{band}
	case from < 0:
		return [2][]point{band[:position(to)], band[position(from+2*math.Pi):]}
	case to > 2*math.Pi:
		return [2][]point{band[:position(to-2*math.Pi)], band[position(from):]}
	default:
		return [2][]point{band[position(from):position(to)]}
	}
}
