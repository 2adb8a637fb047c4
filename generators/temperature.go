package generators

import (
	"math"
	"math/rand/v2"
)

// warmDisc joins two points by chance: the Fermi–Dirac function of their distance, which is ½ at the
// radius of the disc.
type warmDisc struct {
	disc
	temperature float64
}

// warmDiscFor is discFor at a temperature between 0 and 1.
func warmDiscFor(chance, exponent, temperature float64) warmDisc {
	withRadius := func(radius float64) warmDisc {
		return warmDisc{disc: disc{radius: radius, alpha: (exponent - 1) / 2}, temperature: temperature}
	}
	// Each try is a triple integral. So bisection stops early, where the logarithm of the chance is all but
	// linear in the radius. In a disc that has shrunk to a point, the chance is ½.
	const linearWithin = 0.125
	low, high := 0.0, float64(largestRadius)
	atLow, atHigh := 0.5, 0.0
	for high-low > linearWithin {
		middle := (low + high) / 2
		atMiddle := withRadius(middle).chanceJoined()
		if atMiddle > chance {
			low, atLow = middle, atMiddle
		} else {
			high, atHigh = middle, atMiddle
		}
	}
	if atHigh == 0 || atLow <= chance {
		return withRadius(high)
	}
	return withRadius(low + (high-low)*math.Log(atLow/chance)/math.Log(atLow/atHigh))
}

// chanceJoined returns the chance that two random points are joined. That is the chance that they are
// within R + 2T·x of each other, for an x drawn from the logistic distribution.
func (d warmDisc) chanceJoined() float64 {
	forRadii, forX := newQuadrature(40), newQuadrature(24)
	scale := 2 * d.temperature
	logistic := func(x float64) float64 { return 1 / (2 + 2*math.Cosh(x)) }
	within := func(x float64) float64 { return d.chanceWithin(d.radius+scale*x, forRadii) }
	// Distances run from 0 to 2R. The integrand falls as exp(−|x|) below 0, and as exp(−(1 − T)x)
	// above, and is left out once it has fallen by exp(−negligible).
	const negligible = 12
	widest := d.radius / scale
	below := forX.integrate(-min(widest, negligible), 0, logistic, within)
	above := forX.integrate(0, min(widest, negligible/(1-d.temperature)), logistic, within)
	beyondAll := 1 / (1 + math.Exp(widest))
	return below + above + beyondAll
}

// radii holds what the distance of two points takes from their radii r and s:
// sinh²(d/2) = sinh²((r − s)/2) + sinh r · sinh s · sin²(θ/2).
type radii struct{ radial, across float64 }

// radiiOf takes exp(r/2) and exp(s/2), which spares three calls of Sinh.
func radiiOf(rootR, rootS float64) radii {
	sinhOfLog := func(x float64) float64 { return (x - 1/x) / 2 }
	radial := sinhOfLog(rootR / rootS)
	return radii{radial: radial * radial, across: sinhOfLog(rootR*rootR) * sinhOfLog(rootS*rootS)}
}

// chanceAt takes sin(θ/2) for the angle θ between two points.
func (d warmDisc) chanceAt(r radii, sine float64) float64 {
	z := r.radial + r.across*sine*sine
	distance := math.Log(1 + 2*(z+math.Sqrt(z*(1+z))))
	return 1 / (1 + math.Exp((distance-d.radius)/(2*d.temperature)))
}

// joinByChance decides each pair from its inner point, which walks through every band from its own
// outwards, half a turn each way.
func (d *draft) joinByChance(space warmDisc, points []point, rng *rand.Rand) {
	bands := space.inBands(points)
	// passed counts the points of each band that come before p.
	passed := make([]int, len(bands))
	for _, p := range points {
		w := walker{space: space, from: p, root: math.Exp(p.radius / 2), rng: rng}
		own := space.bandOf(p)
		for b := own; b < len(bands) && d.isAlive(); b++ {
			if len(bands[b]) == 0 {
				continue
			}
			w.nearest = radiiOf(w.root, max(w.root, math.Exp(float64(b)*bandWidth/2)))
			w.walk(d, bands[b], passed[b], 1)
			w.walk(d, bands[b], passed[b]-1, -1)
		}
		passed[own]++
	}
}

// walker looks for the outer neighbours of one point.
type walker struct {
	space warmDisc
	from  point
	// root is exp(r/2) for that point.
	root float64
	// nearest is for the least radius that an outer point of the band can have.
	nearest radii
	rng     *rand.Rand
}

// walk goes from band[start] in the direction ±1. No point ahead has a better chance than one at the present
// angle on the band's inner rim. So it skips as many points as would fail in a row at that chance, and joins
// the next with its own chance over that one (Miller and Hagberg, "Efficient generation of networks with given
// expected degrees", 2011). The bound falls so fast with the angle that few points are tried in vain.
func (w *walker) walk(d *draft, band []point, start, direction int) {
	// at returns the point so many steps on, and the angle turned to reach it.
	at := func(steps int) (q point, turn float64) {
		i := start + direction*steps
		if i < 0 || i >= len(band) {
			i -= direction * len(band)
			turn = 2 * math.Pi
		}
		return band[i], turn + float64(direction)*(band[i].angle-w.from.angle)
	}
	_, turn := at(0)
	sine := math.Sin(turn / 2)
	for steps := 0; turn < math.Pi; steps++ {
		bound := w.space.chanceAt(w.nearest, sine)
		failures := math.Log(1-w.rng.Float64()) / math.Log1p(-bound)
		if !(failures < float64(len(band)-steps)) {
			return
		}
		steps += int(failures)
		var q point
		q, turn = at(steps)
		sine = math.Sin(turn / 2)
		if turn < math.Pi && w.from.isInside(q) {
			chance := w.space.chanceAt(radiiOf(w.root, math.Exp(q.radius/2)), sine)
			if w.rng.Float64()*bound < chance {
				d.join(w.from.node, q.node)
			}
		}
	}
}
