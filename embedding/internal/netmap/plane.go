package netmap

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

const (
	// At the origin a point would lose its angle. Up to MostRadius, coordinates in float64 hold a distance
	// in the Poincaré disk to some four decimals.
	leastRadius = 0.05
	MostRadius  = 27

	// radiusPrior holds a radius to its start, and gapPrior a gap to the even one, in units of the pull of a
	// leaf's edge. Weaker ones route better. Stronger ones predict links better in graphs without hubs, and
	// keep the angles of a hyperbolic random graph.
	radiusPrior = 0.1
	gapPrior    = 0.1

	// A step goes these shares of the way to where the forces would balance. All points move at once, so
	// that the whole way would overshoot.
	pointRate = 0.3
	gapRate   = 0.8
	momentum  = 0.5
	// mostTurn, in radians, is for points near the middle, whose angles are held only weakly.
	mostTurn = 0.5
	// leastGap lets two points at one angle part again.
	leastGap = 1e-12
)

// plane has the points, and the forces on them.
type plane struct {
	graph          adjacency.Graph
	rng            *rand.Rand
	points, speeds []Point
	startRadii     []float64
	// byAngle lists the nodes by rising angle, and gaps the angle from each of those to the next.
	byAngle    []int32
	gaps       []float64
	sites      []site
	pull, push field
}

// newPlane spreads the nodes evenly, in the order of their numbers.
func newPlane(g adjacency.Graph, rng *rand.Rand) *plane {
	n := g.Vertices()
	sites := make([]site, n)
	p := &plane{
		graph:      g,
		rng:        rng,
		points:     make([]Point, n),
		speeds:     make([]Point, n),
		startRadii: radiiByDegree(g),
		byAngle:    adjacency.Identity(n),
		gaps:       make([]float64, n),
		sites:      sites,
		pull:       field{sites: sites, forces: make([]force, n)},
		push:       field{sites: sites, forces: make([]force, n)},
	}
	for node, radius := range p.startRadii {
		p.points[node] = Point{Radius: radius, Angle: 2 * math.Pi * float64(node) / float64(n)}
	}
	return p
}

// radiiByDegree follows r = R − 2 log(degree), as far as degrees differ by more than chance.
func radiiByDegree(g adjacency.Graph) []float64 {
	const (
		// Even in a road network, a junction is a little more central than a dead end.
		leastTrust = 0.3
		// Being there at all takes a node one edge, which says less about it than the others do.
		discount = 0.3
		// The start leaves room to move outwards.
		mostRim = MostRadius - 2
	)
	n := float64(g.Vertices())
	mean := float64(len(g.Targets)) / n
	var variance float64
	radii := make([]float64, g.Vertices())
	for node := range radii {
		degree := float64(g.Degree(int32(node)))
		variance += (degree - mean) * (degree - mean) / n
		radii[node] = 2 * math.Log((max(degree, 1)-discount)/(1-discount))
	}
	// Chance alone gives the degrees a variance equal to their mean.
	trust := max(math.Sqrt(max(1-mean/variance, 0)), leastTrust)
	// The denser a graph is, the more hubs it has, which need room to lie in different directions.
	innermost := min(1+2*math.Log(max(mean, 1)), mostRim/2)
	depth := slices.Max(radii)
	trust = min(trust, (mostRim-innermost)/depth)
	// The second bound makes the rim long enough for all nodes.
	rim := max(innermost+trust*depth, math.Log(n)+1)
	for node := range radii {
		radii[node] = rim - trust*radii[node]
	}
	return radii
}

// prepare begins an epoch.
func (p *plane) prepare() {
	for node, point := range p.points {
		p.sites[node] = siteOf(point)
	}
	p.pull.clear()
	p.push.clear()
}

func (p *plane) farness(u, v int32) float64 { return farness(&p.sites[u], &p.sites[v]) }

// step moves all points by the forces, at a pace from 0 to 1.
func (p *plane) step(pace float64) {
	total := p.resizeGaps(pace)
	var angle float64
	for i, node := range p.byAngle {
		point, speed := &p.points[node], &p.speeds[node]
		pull, push := &p.pull.forces[node], &p.push.forces[node]

		outwards := push.radial - pull.radial - radiusPrior*(point.Radius-p.startRadii[node])
		speed.Radius = momentum*speed.Radius + outwards/(pull.strength+push.strength+radiusPrior)
		point.Radius = min(max(point.Radius+pace*pointRate*speed.Radius, leastRadius), MostRadius)

		speed.Angle *= momentum
		if stiffness := pull.stiffness + push.stiffness; stiffness > 0 {
			speed.Angle += (push.angular - pull.angular) / stiffness
		}
		turned := angle + min(max(pace*pointRate*speed.Angle, -mostTurn), mostTurn)
		point.Angle = turned - 2*math.Pi*math.Floor(turned/(2*math.Pi))
		angle += 2 * math.Pi * p.gaps[i] / total
	}
	slices.SortFunc(p.byAngle, func(u, v int32) int { return cmp.Compare(p.points[u].Angle, p.points[v].Angle) })
}

// resizeGaps scales each gap by the balance of the pairs that span it, and returns the sum of the gaps.
func (p *plane) resizeGaps(pace float64) (total float64) {
	n := len(p.byAngle)
	even := 2 * math.Pi / float64(n)
	// A pair has opposite forces at its two ends, so a running sum has just the pairs that span a gap.
	pull, push := p.pull.acrossZero, p.push.acrossZero
	for i, node := range p.byAngle {
		pull -= p.pull.forces[node].angular
		push -= p.push.forces[node].angular
		next := p.points[p.byAngle[0]].Angle + 2*math.Pi
		if i+1 < n {
			next = p.points[p.byAngle[i+1]].Angle
		}
		gap := max(next-p.points[node].Angle, leastGap)
		narrowing := max(pull, 0)*gap + gapPrior*gap/even
		widening := max(push, 0)*gap + gapPrior
		p.gaps[i] = gap * (1 + pace*gapRate*(widening-narrowing)/(widening+narrowing))
		total += p.gaps[i]
	}
	return total
}
