package fourpoint

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Interval returns confidence limits of the mean, given a bound on all values.
//
// It is Student's interval over the batches, corrected for their skew, which is strong
// when few sets hold a cycle (Hall, "On the removal of skewness by transformation",
// 1992; Willink, "A confidence interval and test for the mean of an asymmetric
// distribution", 2005).
func (s *Survey) Interval(confidence, bound float64) (low, high float64) {
	mean, batches := s.Total().Mean(), float64(len(s.batchMeans))
	bound = max(bound, s.Max)
	switch {
	case s.Counted():
		return mean, mean
	case batches < 3 && s.Max > 0:
		return 0, bound
	case slices.Min(s.batchMeans) == slices.Max(s.batchMeans):
		// The rule of three: at 95%, what n independent draws miss has a share below 3/n.
		unseen := min(1, -math.Log(1-confidence)/float64(s.independent))
		return mean * (1 - unseen), mean + (bound-mean)*unseen
	}
	// At this scale their powers neither overflow nor vanish.
	means := floats.ScaleTo(make([]float64, len(s.batchMeans)), 1/s.Max, s.batchMeans)
	standardError := s.Max * stat.StdDev(means, nil) / math.Sqrt(batches)
	t := distuv.StudentsT{Sigma: 1, Nu: batches - 1}.Quantile((1 + confidence) / 2)
	a := stat.Skew(means, nil) / (6 * math.Sqrt(batches))
	limit := func(quantile float64) float64 {
		if math.Abs(a) > 1e-9 {
			quantile = (math.Cbrt(1+6*a*(quantile-a)) - 1) / (2 * a)
		}
		return min(max(mean-quantile*standardError, 0), bound)
	}
	return limit(t), limit(-t)
}
