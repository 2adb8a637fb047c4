package geometry

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/hyptool/hyptool/report/internal/fit"
)

// Model names what is fitted, and what is found.
type Model string

// The models. A Star is never the answer, and None is never fitted.
const (
	Star       Model = "star"
	Tree       Model = "tree"
	Hyperbolic Model = "hyperbolic"
	Flat       Model = "flat"
	Spherical  Model = "spherical"
	None       Model = "none"
	// noisyFlat is only a rival that a tree must beat.
	noisyFlat Model = "noisy flat"
)

// Fit is how well a model does on the samples.
type Fit struct {
	Model Model
	// Dim is the number of dimensions of a space, and 0 for a star or a tree.
	Dim int
	// Error is the mean of fit.Fit.Error, with its 95% interval from Low to High.
	Error, Low, High float64
	// Curvature is the median over the samples, in the data's units.
	Curvature float64
}

var shapes = map[Model]fit.Shape{Hyperbolic: fit.Hyperbolic, Flat: fit.Flat, Spherical: fit.Spherical, noisyFlat: fit.NoisyFlat}

func (f Fit) space() fit.Space { return fit.Space{Shape: shapes[f.Model], Dim: f.Dim} }

// manyDimensions is that of most hyperbolic embeddings, or more.
const manyDimensions = 10

var (
	fewDimensionalSpaces = []Fit{
		{Model: Hyperbolic, Dim: 2}, {Model: Flat, Dim: 2}, {Model: Spherical, Dim: 2},
		{Model: Hyperbolic, Dim: 3}, {Model: Flat, Dim: 3}, {Model: Spherical, Dim: 3},
	}
	manyDimensionalSpaces = []Fit{{Model: Hyperbolic, Dim: manyDimensions}, {Model: Flat, Dim: manyDimensions}}
	rivalSpaces           = []Fit{{Model: noisyFlat, Dim: 2}, {Model: noisyFlat, Dim: 1}, {Model: Flat, Dim: 1}}
)

func (s *study) fitSpaces(ctx context.Context) {
	if s.IsWhole {
		s.fitted = s.fitted[:1]
	}
	s.spaceFits = s.fitEach(ctx, fewDimensionalSpaces, s.fitted)
	s.rivals = s.fitEach(ctx, rivalSpaces, s.fitted)

	// With many dimensions, hyperbolic space halves a tree's error even on noise. So it is
	// kept only where it is all but exact, and no space of fewer dimensions is.
	const share = 0.05
	first := s.fitEach(ctx, manyDimensionalSpaces, s.fitted[:1])
	if len(first) < len(manyDimensionalSpaces) {
		return
	}
	hyperbolic, others := first[0].Error, min(first[1].Error, s.trials[0].treeError)
	for _, space := range s.spaceFits {
		others = min(others, space.Error)
	}
	if others > exact && hyperbolic < share*others {
		s.spaceFits = append(s.spaceFits, s.fitEach(ctx, manyDimensionalSpaces, s.fitted)...)
	}
}

// fitEach leaves out a space with a free number for every other pair, which fits nearly
// anything. Its results mean nothing if ctx ends.
func (s *study) fitEach(ctx context.Context, spaces []Fit, samples []sample) []Fit {
	fits := slices.DeleteFunc(slices.Clone(spaces), func(f Fit) bool {
		return s.Points <= f.Dim+1 || 2*f.space().Parameters(s.Points) > len(samples[0].Values)
	})
	s.team.For(len(fits), func(i int) {
		errors, curvatures := make([]float64, len(samples)), make([]float64, len(samples))
		s.team.For(len(samples), func(k int) {
			if ctx.Err() == nil {
				result := fits[i].space().Fit(samples[k].Pairs)
				errors[k] = result.Error
				curvatures[k] = result.Curvature / samples[k].unit / samples[k].unit
			}
		})
		fits[i] = summarise(fits[i], errors)
		fits[i].Curvature = median(curvatures)
	})
	return fits
}

// summarise gives the mean of a model's errors, with Student's interval.
func summarise(model Fit, errors []float64) Fit {
	// Below this lies the rounding of newSample.
	const zero = 1e-6
	model.Error = stat.Mean(errors, nil)
	if model.Error < zero {
		return Fit{Model: model.Model, Dim: model.Dim}
	}
	reach := 0.0
	if n := float64(len(errors)); slices.Min(errors) < slices.Max(errors) {
		reach = distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975) * stat.StdDev(errors, nil) / math.Sqrt(n)
	}
	model.Low, model.High = max(model.Error-reach, 0), model.Error+reach
	return model
}
