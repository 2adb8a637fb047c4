package geometry

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/hyptool/hyptool/report/internal/fit"
)

// likeness measures how like a tree some distances are. Both figures are 0 for a tree,
// and neither changes with how remote single points are.
type likeness struct {
	// treeOverStar is the tree's error over the star's.
	treeOverStar float64
	// thickness is the mean gap between the two largest of a quadruple's three sums, which
	// is twice its four-point value, over the mean gap between the largest and the
	// smallest. It is ½ if the three differ by symmetric noise. Holland et al. plot this
	// ratio for single quadruples ("δ plots", 2002).
	thickness float64
}

// trial is a sample beside one copy of matched noise.
type trial struct {
	starError, treeError float64
	data, noise          likeness
	exactNearby          float64
}

func newTrial(d fit.Pairs, rng *rand.Rand) trial {
	noise := matchedNoise(d, rng)
	t := trial{starError: fit.Star(d).Error, treeError: fit.Tree(d).Error, exactNearby: exactNearby(d, rng)}
	t.data = likeness{treeOverStar: ratio(t.treeError, t.starError), thickness: thickness(d, rng)}
	t.noise = likeness{treeOverStar: ratio(fit.Tree(noise).Error, fit.Star(noise).Error), thickness: thickness(noise, rng)}
	return t
}

// ratio is that of two errors, and 1 if both are mere rounding.
func ratio(a, b float64) float64 {
	if b < exact {
		return 1
	}
	return a / b
}

func thickness(d fit.Pairs, rng *rand.Rand) float64 {
	// So many leave an error of about 0.002, well below what one sample differs from the next.
	const quadruples = 30_000
	var gaps, ranges float64
	for range quadruples {
		four := drawFour(rng, d.N)
		gap, spread := gapsOf(d, four)
		gaps += gap
		ranges += spread
	}
	if ranges < exact*quadruples {
		return 0.5 // a star, whose three sums are equal
	}
	return gaps / ranges
}

// exactNearby returns the share of quadruples of near points that fit a tree exactly.
func exactNearby(d fit.Pairs, rng *rand.Rand) float64 {
	// So many points hold a whole cell of any lattice.
	const neighbourhood, drawsInEach = 16, 16
	points, found := make([]int, d.N), 0
	for centre := range d.N {
		for i := range points {
			points[i] = i
		}
		slices.SortStableFunc(points, func(a, b int) int { return cmp.Compare(d.At(centre, a), d.At(centre, b)) })
		for range drawsInEach {
			four := drawFour(rng, min(neighbourhood, d.N))
			for i, rank := range four {
				four[i] = points[rank]
			}
			if gap, _ := gapsOf(d, four); gap < exact {
				found++
			}
		}
	}
	return float64(found) / float64(d.N*drawsInEach)
}

// drawFour returns distinct numbers below n.
func drawFour(rng *rand.Rand, n int) [4]int {
	for {
		w, x, y, z := rng.IntN(n), rng.IntN(n), rng.IntN(n), rng.IntN(n)
		if w != x && w != y && w != z && x != y && x != z && y != z {
			return [4]int{w, x, y, z}
		}
	}
}

// gapsOf returns how far the largest of a quadruple's three sums is above the next, and above the smallest.
func gapsOf(d fit.Pairs, four [4]int) (toNext, toSmallest float64) {
	w, x, y, z := four[0], four[1], four[2], four[3]
	a, b, c := d.At(w, x)+d.At(y, z), d.At(w, y)+d.At(x, z), d.At(w, z)+d.At(x, y)
	largest, smallest := max(a, b, c), min(a, b, c)
	next := a + b + c - largest - smallest
	return largest - next, largest - smallest
}

// Comparison sets a figure of the samples against that of their matched noise.
type Comparison struct {
	Statistic string
	Copies    int
	// Observed is the mean over the samples. Mean and SD are over the copies.
	Observed, Mean, SD float64
	// Ratio is Observed over Mean, with a 99% interval from Low to High. That allows for
	// the draw of the samples and copies, and for the data being one draw itself.
	Ratio, Low, High float64
	// drawError is the part of Ratio's standard error that more copies would remove.
	drawError float64
}

// The statistics.
const (
	TreeOverStar = "tree error over star error"
	Thickness    = "thickness of quadruples"
)

// compare takes the number of samples without a common point that the data holds.
func compare(statistic string, trials []trial, independent float64) Comparison {
	var observed, copies, differences []float64
	for _, t := range trials {
		data, noise := t.data.treeOverStar, t.noise.treeOverStar
		if statistic == Thickness {
			data, noise = t.data.thickness, t.noise.thickness
		}
		observed = append(observed, data)
		copies = append(copies, noise)
		differences = append(differences, noise-data)
	}
	c := Comparison{Statistic: statistic, Copies: len(trials), Observed: stat.Mean(observed, nil)}
	c.Mean, c.SD = stat.MeanStdDev(copies, nil)
	c.Ratio = ratio(c.Observed, c.Mean)

	// With one sample, this is Student's prediction interval for one more copy.
	n := float64(len(trials))
	spread := max(stat.StdDev(differences, nil), exact) / max(c.Mean, exact)
	standardError := spread * math.Sqrt(1/n+1/independent)
	reach := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.995) * standardError
	c.Low, c.High = max(c.Ratio-reach, 0), c.Ratio+reach
	c.drawError = spread / math.Sqrt(n)
	return c
}
