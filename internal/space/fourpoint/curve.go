package fourpoint

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// Scale describes the sets of four whose longest distance lies in one band.
type Scale struct {
	// Size is the mean of that distance, and Share the part of all sets that these are.
	Size, Share float64
	// Mean is their mean value, with its 95% interval from Low to High.
	Mean, Low, High float64
}

const (
	// bands are of equal width, so each hop has its own up to a diameter of so many.
	bands = 24
	// drawsInBand gives most means to about 1%.
	drawsInBand = 100_000
	// curveCountUpTo is the most points whose sets are all counted: fewer than would be drawn.
	curveCountUpTo = 80
	// curvePoints is the size of the sample that stands for a space too large for a table.
	curvePoints = 2048
	// groups is the number of parts that the jackknife leaves out in turn.
	groups = 32
)

// Curve returns the mean value against the size of a set, by rising size (Narayan and
// Saniee, "Large-scale curvature of networks", 2011). Within a band all sets count
// alike. Bands with too few sets for an interval are left out. It is nil if ctx ends.
func Curve(ctx context.Context, team *parallel.Team, space metric.Space, effort Effort, rng *rand.Rand) []Scale {
	points := space.Len()
	if _, cost := space.Cost(points); points > effort.TableUpTo || cost > effort.Work {
		points = Affordable(space, min(curvePoints, effort.TableUpTo), effort.Work/4)
	}
	table := space.Table(ctx, team, metric.Draw(rng, space.Len(), points))
	if table == nil {
		return nil
	}
	c := newCurve(table, points < space.Len())
	switch {
	case c.longest == 0:
		return nil
	case points <= curveCountUpTo && !c.isOfSample:
		c.count()
	default:
		c.draw(ctx, team, rng)
	}
	if ctx.Err() != nil {
		return nil
	}
	return c.scales()
}

type curve struct {
	table *metric.Table
	// isOfSample says that the table is of random points, which adds an error of its own.
	isOfSample, isCounted bool
	// shortest and longest are the least and the largest distance above 0.
	shortest, longest float64
	tallies           [bands]tally
}

// tally has weighted sums over the sets of a band.
type tally struct {
	weight, size, value float64
	// groupWeights and groupValues are the sums over the sets that each group has a part in.
	groupWeights, groupValues [groups]float64
}

func newCurve(table *metric.Table, isOfSample bool) *curve {
	c := &curve{table: table, isOfSample: isOfSample, shortest: math.Inf(1)}
	for i := range table.N {
		for _, distance := range table.Row(i)[:i] {
			if distance > c.longest {
				c.longest = distance
			}
			if distance > 0 && distance < c.shortest {
				c.shortest = distance
			}
		}
	}
	return c
}

func (c *curve) band(distance float64) int {
	// The margins keep rounding from splitting distances that are equal.
	place := (distance - c.shortest + metric.Rounding*c.longest) / (c.longest - c.shortest + 1e-6*c.longest)
	return max(int(bands*place), 0)
}

// measure returns a set's six distances, the first being that of w and x, and its value.
func (c *curve) measure(w, x, y, z int) (distances [6]float64, fourPoint float64) {
	fromW, fromX := c.table.Row(w), c.table.Row(x)
	d := [6]float64{fromW[x], c.table.Row(y)[z], fromW[y], fromX[z], fromW[z], fromX[y]}
	return d, value(d[0]+d[1], d[2]+d[3], d[4]+d[5])
}

func (t *tally) add(weight, size, value float64) {
	t.weight += weight
	t.size += weight * size
	t.value += weight * value
}

func (c *curve) count() {
	c.isCounted = true
	for w := range c.table.N {
		for x := range w {
			for y := range x {
				for z := range y {
					distances, value := c.measure(w, x, y, z)
					size := floats.Max(distances[:])
					c.tallies[c.band(size)].add(1, size, value)
				}
			}
		}
	}
}

// ball has the points of a table by their band of distance from a centre, which is left out.
type ball struct {
	points []int32
	// ends[b] is the number of points in band b and those before it.
	ends [bands]int
}

func (c *curve) ballAround(centre int) *ball {
	var shells [bands][]int32
	for point, distance := range c.table.Row(centre) {
		if point != centre {
			band := c.band(distance)
			shells[band] = append(shells[band], int32(point))
		}
	}
	b := &ball{points: make([]int32, 0, c.table.N)}
	for band, shell := range shells {
		b.points = append(b.points, shell...)
		b.ends[band] = len(b.points)
	}
	return b
}

// shellStart is the position of a band's first point.
func (b *ball) shellStart(band int) int {
	if band == 0 {
		return 0
	}
	return b.ends[band-1]
}

// choices counts the ways to take one point in a band, and two others that are no farther out.
func (b *ball) choices(band int) float64 {
	within := float64(b.ends[band])
	return float64(b.ends[band]-b.shellStart(band)) * (within - 1) * (within - 2) / 2
}

// draw reaches the small and the largest sets, which are rare, by drawing from balls: a
// centre, a point in the band, and two more that are no farther out. Centres are chosen by
// their number of such choices, and a set counts if the first two points are its farthest
// apart. So every set of the band is equally likely.
func (c *curve) draw(ctx context.Context, team *parallel.Team, rng *rand.Rand) {
	balls := make([]*ball, c.table.N)
	if !c.table.EachRow(ctx, team, func(centre int, _ []float64) { balls[centre] = c.ballAround(centre) }) {
		return
	}
	var sources [bands]*rand.Rand
	for band := range sources {
		sources[band] = fork(rng)
	}
	team.For(bands, func(band int) {
		total := 0.0
		for _, b := range balls {
			total += b.choices(band)
		}
		if total == 0 || ctx.Err() != nil {
			return
		}
		// Systematic sampling: the draws are evenly spaced along the centres' choices.
		spacing := total / drawsInBand
		reached, next := 0.0, sources[band].Float64()*spacing
		for centre, b := range balls {
			for reached += b.choices(band); next < reached; next += spacing {
				c.drawSet(band, centre, b, spacing, sources[band])
			}
		}
	})
}

// drawSet makes one draw, which stands for so many choices.
func (c *curve) drawSet(band, centre int, b *ball, choices float64, rng *rand.Rand) {
	start, end := b.shellStart(band), b.ends[band]
	x, y, z := start+rng.IntN(end-start), rng.IntN(end), rng.IntN(end)
	for y == x || z == x || y == z {
		y, z = rng.IntN(end), rng.IntN(end)
	}
	members := [4]int{centre, int(b.points[x]), int(b.points[y]), int(b.points[z])}
	distances, value := c.measure(members[0], members[1], members[2], members[3])
	size, margin, longestPairs := distances[0], metric.Rounding*c.longest, 0.0
	for _, distance := range distances {
		if distance > size+margin {
			return
		}
		if distance >= size-margin {
			longestPairs++
		}
	}
	// A set can be drawn from either end of each of its longest pairs.
	weight, t := choices/(2*longestPairs), &c.tallies[band]
	t.add(weight, size, value)

	// Sets that share a point of a sample are correlated, so there the groups are of points.
	var isPart [groups]bool
	if c.isOfSample {
		for _, member := range members {
			isPart[member%groups] = true
		}
	} else {
		isPart[rng.IntN(groups)] = true
	}
	for group, is := range isPart {
		if is {
			t.groupWeights[group] += weight
			t.groupValues[group] += weight * value
		}
	}
}

func (c *curve) scales() (scales []Scale) {
	total := 0.0
	for _, t := range c.tallies {
		total += t.weight
	}
	for _, t := range c.tallies {
		if t.weight == 0 || !c.isCounted && !t.isWellSpread() {
			continue
		}
		mean, reach := t.value/t.weight, 0.0
		if !c.isCounted {
			reach = t.jackknifeReach()
		}
		scales = append(scales, Scale{Size: t.size / t.weight, Share: t.weight / total, Mean: mean, Low: max(mean-reach, 0), High: mean + reach})
	}
	return scales
}

// isWellSpread is false if a few points or draws make up the band, which the jackknife
// cannot judge. Among many points, each group has a part in an eighth of the sets.
func (t *tally) isWellSpread() bool { return floats.Max(t.groupWeights[:]) < 0.4*t.weight }

// jackknifeReach returns half the width of the mean's 95% interval.
func (t *tally) jackknifeReach() float64 {
	var without [groups]float64
	for group := range without {
		without[group] = (t.value - t.groupValues[group]) / (t.weight - t.groupWeights[group])
	}
	standardError := stat.StdDev(without[:], nil) * (groups - 1) / math.Sqrt(groups)
	return distuv.StudentsT{Sigma: 1, Nu: groups - 1}.Quantile(0.975) * standardError
}
