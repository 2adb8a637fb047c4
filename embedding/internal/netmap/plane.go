package netmap

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

const (
	// gapPrior holds a gap to the even one, in units of the pull of a leaf's edge. A weaker one routes
	// better, but bends the angles of a hyperbolic random graph.
	gapPrior = 0.1
	// These are like those of the radius.
	gapRate       = 0.8
	angleRate     = 0.3
	angleMomentum = 0.5
	// mostTurn, in radians, is for points near the middle, whose angles are held only weakly.
	mostTurn = 0.5
	// leastGap lets two points at one angle part again.
	leastGap = 1e-12

	// Bands are rings of this width, within which the nearest nodes are about those of the nearest angles.
	bandWidth = 2
	bandCount = mostRadius/bandWidth + 2
)

// plane is the space of two dimensions. Far from the origin a point cannot turn much without its neighbours,
// which is what stalls gradient descent. So besides moving each point, a step widens or narrows each gap between
// two angles, by the terms that span it, and that turns whole groups.
type plane struct {
	radial
	graph    adjacency.Graph
	parts    components
	rng      *rand.Rand
	bearings []bearing
	speeds   []float64
	// byAngle lists the nodes by rising angle, and gaps the angle from each of those to the next.
	byAngle []int32
	gaps    []float64
	// torques are the derivatives by each angle of the terms that pull, and of those that push.
	torques [][2]float64
	// bands list their nodes by angle.
	bands [bandCount][]int32
	// shunnedBy has, for each node, the last one that could not take it as a rival.
	shunnedBy []int32
}

// bearing is an angle from 0 to 2π.
type bearing struct{ angle, cos, sin float64 }

func bearingOf(angle float64) bearing {
	angle -= 2 * math.Pi * math.Floor(angle/(2*math.Pi))
	sin, cos := math.Sincos(angle)
	return bearing{angle: angle, cos: cos, sin: sin}
}

func (a *bearing) chordSquared(b *bearing) float64 {
	x, y := a.cos-b.cos, a.sin-b.sin
	return x*x + y*y
}

// newPlane spreads the nodes evenly, in the order of their numbers.
func newPlane(g adjacency.Graph, rng *rand.Rand) *plane {
	n := g.Vertices()
	p := &plane{
		radial:    newRadial(radiiByDegree(g)),
		graph:     g,
		parts:     componentsOf(g),
		rng:       rng,
		bearings:  make([]bearing, n),
		speeds:    make([]float64, n),
		byAngle:   adjacency.Identity(n),
		gaps:      make([]float64, n),
		torques:   make([][2]float64, n),
		shunnedBy: make([]int32, n),
	}
	for node := range p.bearings {
		p.bearings[node] = bearingOf(2 * math.Pi * float64(node) / float64(n))
	}
	return p
}

func (p *plane) direction(node int32) []float64 {
	return []float64{p.bearings[node].cos, p.bearings[node].sin}
}

func (p *plane) measure(terms []term) {
	for i := range terms {
		t := &terms[i]
		t.farness = float32(farness(&p.shells[t.u], &p.shells[t.v], p.bearings[t.u].chordSquared(&p.bearings[t.v])))
	}
}

func (p *plane) nearest(nodes []int32, target int32) (nearest int32, least float64) {
	least = math.Inf(1)
	shell, bearing := p.shells[target], p.bearings[target]
	for _, node := range nodes {
		far := farness(&p.shells[node], &shell, p.bearings[node].chordSquared(&bearing))
		if far < least {
			nearest, least = node, far
		}
	}
	return nearest, least
}

// appendRivals pairs each node with the non-neighbours next to it in its own band, and in each band further in.
// The bands are those of von Looz, Özdayi, Laue and Meyerhenke ("Generating massive complex networks with
// hyperbolic geometry faster in practice", 2016).
func (p *plane) appendRivals(rivals []term) []term {
	// The bands shift each time, so that no node gains by lying at the edge of one.
	shift := p.rng.Float64()
	bandOf := func(node int32) int { return int(p.radii[node]/bandWidth + shift) }
	for band := range p.bands {
		p.bands[band] = p.bands[band][:0]
	}
	for _, node := range p.byAngle {
		p.bands[bandOf(node)] = append(p.bands[bandOf(node)], node)
		p.shunnedBy[node] = node
	}
	// take goes round a band in a direction, 1 or −1, and returns how many members it saw, up to most.
	take := func(node int32, band []int32, at, direction, wanted, most int) (seen int) {
		for taken := 0; taken < wanted && seen < most; seen++ {
			if at < 0 || at == len(band) {
				at -= direction * len(band)
			}
			if p.shunnedBy[band[at]] != node {
				rivals = append(rivals, term{u: node, v: band[at]})
				taken++
			}
			at += direction
		}
		return seen
	}
	// passed counts the nodes of each band whose angles are behind.
	var passed [bandCount]int
	for _, node := range p.byAngle {
		for _, neighbor := range p.graph.Neighbors(node) {
			p.shunnedBy[neighbor] = node
		}
		own := bandOf(node)
		for band, members := range p.bands[:own] {
			// Two on each side for the next band, and one for the sparser ones. More gained no precision.
			wanted := 1
			if band == own-1 {
				wanted = 2
			}
			seen := take(node, members, passed[band], 1, wanted, len(members))
			take(node, members, passed[band]-1, -1, wanted, len(members)-seen)
		}
		// In its own band, the nodes behind it take this one.
		passed[own]++
		take(node, p.bands[own], passed[own], 1, 2, len(p.bands[own])/2)
	}
	return rivals
}

func (p *plane) step(lists [][]term, pace float64) {
	p.resizeGaps(p.sumTorques(lists), pace)
	p.moveRadii(lists, pace)
	// The angle 0 lies in the middle of the last gap.
	before := p.gaps[len(p.gaps)-1]
	angle := before / 2
	for label := range len(p.parts.firsts) - 1 {
		first, end := p.parts.firsts[label], p.parts.firsts[label+1]
		// One of several components keeps to its sector, which takes in a third of the gap on each side.
		least, most := math.Inf(-1), math.Inf(1)
		if int(end-first) < len(p.gaps) {
			least = angle - before/3
			most = angle + floats.Sum(p.gaps[first:end-1]) + p.gaps[end-1]/3
		}
		for i := first; i < end; i++ {
			node := p.byAngle[i]
			torque := p.torques[node][pulling] + p.torques[node][pushing]
			p.speeds[node] = angleMomentum*p.speeds[node] - torque*p.loads[node].yield()
			turn := clamp(pace*angleRate*p.speeds[node], -mostTurn, mostTurn)
			p.bearings[node] = bearingOf(clamp(angle+turn, least, most))
			angle += p.gaps[i]
		}
		before = p.gaps[end-1]
		slices.SortFunc(p.byAngle[first:end], func(u, v int32) int {
			return cmp.Compare(p.bearings[u].angle, p.bearings[v].angle)
		})
	}
}

// The two kinds of term go by the sign bit of their strength.
const pulling, pushing = 0, 1

// sumTorques returns the tension of each kind of term at the angle 0.
func (p *plane) sumTorques(lists [][]term) (tension [2]float64) {
	clear(p.torques)
	for _, terms := range lists {
		for i := range terms {
			t := &terms[i]
			a, b := &p.bearings[t.u], &p.bearings[t.v]
			torque := t.stiffness(&p.shells[t.u], &p.shells[t.v]) * (a.sin*b.cos - a.cos*b.sin)
			kind := math.Float32bits(t.strength) >> 31
			p.torques[t.u][kind] += torque
			p.torques[t.v][kind] -= torque
			if math.Abs(a.angle-b.angle) > math.Pi {
				tension[kind] += math.Abs(torque)
			}
		}
	}
	return tension
}

// resizeGaps scales each gap by the balance of the pairs that span it.
func (p *plane) resizeGaps(tension [2]float64, pace float64) {
	n := len(p.byAngle)
	even := 2 * math.Pi / float64(n)
	for i, node := range p.byAngle {
		// A pair has opposite torques at its two ends, so a running sum has just the pairs that span a gap.
		tension[pulling] -= p.torques[node][pulling]
		tension[pushing] += p.torques[node][pushing]
		next := p.bearings[p.byAngle[0]].angle + 2*math.Pi
		if i+1 < n {
			next = p.bearings[p.byAngle[i+1]].angle
		}
		gap := max(next-p.bearings[node].angle, leastGap)
		narrowing := max(tension[pulling], 0)*gap + gapPrior*gap/even
		widening := max(tension[pushing], 0)*gap + gapPrior
		p.gaps[i] = gap * (1 + pace*gapRate*(widening-narrowing)/(widening+narrowing))
	}
	floats.Scale(2*math.Pi/floats.Sum(p.gaps), p.gaps)
}
