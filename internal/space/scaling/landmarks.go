package scaling

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/space/metric"
)

// Landmarks is a space as seen from a few of its points.
type Landmarks struct {
	Points []int32
	// Rows has each one's distances to all points. They must be finite, and not all 0.
	Rows [][]float64
}

// means returns, for each point, the mean of f over its distances to the landmarks; and the mean of the
// landmarks' own means.
func (l Landmarks) means(f func(distance float64) float64) (means []float64, amongLandmarks float64) {
	count := float64(len(l.Points))
	means = make([]float64, len(l.Rows[0]))
	for _, row := range l.Rows {
		for i, distance := range row {
			means[i] += f(distance) / count
		}
	}
	for _, point := range l.Points {
		amongLandmarks += means[point] / count
	}
	return means, amongLandmarks
}

// Flat returns Euclidean coordinates about the landmarks' centroid.
func (l Landmarks) Flat(dim int) [][]float64 {
	means, grandMean := l.means(square)
	return Factor(len(means), dim, l.Points, func(i, k int) float64 {
		return (means[i] + means[l.Points[k]] - grandMean - square(l.Rows[k][i])) / 2
	})
}

// Hyperbolic returns tangent vectors at the landmarks' centroid, in the space of curvature −1, for distances
// times the scale. The means of cosh d give the distances from the centroid, and the law of cosines then the
// angles there (after Keller-Ressel and Nargang, "Hydra", 2020).
func (l Landmarks) Hyperbolic(dim int, scale float64) [][]float64 {
	cosh := func(distance float64) float64 { return math.Cosh(scale * distance) }
	coshes, grandMean := l.means(cosh)
	sinhs := make([]float64, len(coshes))
	for i, mean := range coshes {
		// A point at the very centre would have no direction.
		coshes[i] = max(mean/math.Sqrt(grandMean), 1+1e-12)
		sinhs[i] = math.Sqrt(square(coshes[i]) - 1)
	}
	vectors := Factor(len(coshes), dim, l.Points, func(i, k int) float64 {
		j := l.Points[k]
		cosine := (coshes[i]*coshes[j] - cosh(l.Rows[k][i])) / (sinhs[i] * sinhs[j])
		return min(max(cosine, -1), 1)
	})
	for i, direction := range vectors {
		floats.Scale(math.Asinh(sinhs[i])/max(floats.Norm(direction, 2), metric.Tiniest), direction)
	}
	return vectors
}

// BestScale returns the scale at which Hyperbolic errs least.
func (l Landmarks) BestScale(dim int) float64 {
	const (
		// These are lengths for the longest distance. The first is all but flat, and beyond the second
		// float64 no longer tells near points apart.
		leastSpan, mostSpan = 0.125, 32
		rungs               = 12
		// Each step of the golden section gains a factor of 1.6, so the scale gets six digits.
		steps  = 28
		golden = 0.6180339887498949
	)
	few := l.thinned()
	longest := 0.0
	for _, row := range l.Rows {
		longest = max(longest, slices.Max(row))
	}
	errorAt := func(logScale float64) float64 { return few.hyperbolicError(dim, math.Exp(logScale)) }
	ladder := floats.Span(make([]float64, rungs), math.Log(leastSpan/longest), math.Log(mostSpan/longest))
	errors := make([]float64, rungs)
	for rung, logScale := range ladder {
		errors[rung] = errorAt(logScale)
	}
	best := floats.MinIdx(errors)
	// The least error lies between the ends, which may be in either order, and inner is the best so far.
	near, far := ladder[max(best-1, 0)], ladder[min(best+1, rungs-1)]
	inner := far - golden*(far-near)
	least := errorAt(inner)
	for range steps {
		probe := near + golden*(far-near)
		probed := errorAt(probe)
		if probed < least {
			near = inner
			inner, least = probe, probed
		} else {
			near, far = probe, near
		}
	}
	return math.Exp(inner)
}

// thinned keeps the landmarks, and enough other points to judge a scale by.
func (l Landmarks) thinned() Landmarks {
	const others = 200
	kept := slices.Concat(l.Points, metric.Sample(1, len(l.Rows[0]), others))
	few := Landmarks{Points: adjacency.Identity(len(l.Points)), Rows: make([][]float64, len(l.Rows))}
	for k, row := range l.Rows {
		for _, point := range kept {
			few.Rows[k] = append(few.Rows[k], row[point])
		}
	}
	return few
}

// hyperbolicError is the mean squared relative error of the distances from the landmarks.
func (l Landmarks) hyperbolicError(dim int, scale float64) float64 {
	directions := l.Hyperbolic(dim, scale)
	radii, sinhs := make([]float64, len(directions)), make([]float64, len(directions))
	for i, vector := range directions {
		radii[i] = max(floats.Norm(vector, 2), metric.Tiniest)
		sinhs[i] = math.Sinh(radii[i])
		floats.Scale(1/radii[i], vector)
	}
	var errors []float64
	for k, j := range l.Points {
		for i, distance := range l.Rows[k] {
			if distance == 0 {
				continue
			}
			// This is the law of cosines as sinh²(d/2), in which nothing cancels.
			halfChord := floats.Distance(directions[i], directions[j], 2) / 2
			z := square(math.Sinh((radii[i]-radii[j])/2)) + sinhs[i]*sinhs[j]*square(halfChord)
			errors = append(errors, square(2*math.Asinh(math.Sqrt(z))/(scale*distance)-1))
		}
	}
	return stat.Mean(errors, nil)
}

func square(x float64) float64 { return x * x }
