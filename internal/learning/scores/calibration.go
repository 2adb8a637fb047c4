package scores

import "math"

// Calibration turns a logit x into the probability sigmoid(Slope·x + Intercept) (Platt, 1999).
type Calibration struct {
	Slope     float64 `json:"slope"`
	Intercept float64 `json:"intercept"`
}

// Probability applies the calibration. Nil takes the logit as it is.
func (c *Calibration) Probability(logit float32) float64 {
	x := float64(logit)
	if c != nil {
		x = c.Slope*x + c.Intercept
	}
	return 1 / (1 + math.Exp(-x))
}

// Calibrate fits the logits of some positive and some negative items by maximum likelihood. Its
// targets are Platt's, a little short of 1 and 0, so the slope is finite even if a threshold parts
// the two. The slope stays above 0, so that probabilities rank as the logits do.
func Calibrate(positives, negatives []float32) Calibration {
	fit := plattFit{logits: [2][]float32{negatives, positives}}
	fit.targets[0] = 1 / float64(len(negatives)+2)
	fit.targets[1] = 1 - 1/float64(len(positives)+2)
	size := 0.0
	fit.each(func(x, _ float64) { size = max(size, math.Abs(x)) })
	// At this slope all probabilities are within 0.001 of each other, and float32 still ranks them.
	leastSlope := 1e-3 / max(size, 1e-30)

	// The start gives every item the share of the positives.
	mass, targets := 0.0, 0.0
	fit.each(func(_, target float64) { mass, targets = mass+1, targets+target })
	flat := Calibration{Slope: leastSlope, Intercept: math.Log(targets / (mass - targets))}

	// The loss is convex, so Newton's method with halved steps finds its minimum.
	const mostSteps, shortestStep = 100, 1e-9
	best, least := flat, fit.loss(flat)
	for range mostSteps {
		step, from := fit.newtonStep(best), best
		for length := 1.0; best == from && length > shortestStep; length /= 2 {
			tried := Calibration{Slope: from.Slope + length*step.Slope, Intercept: from.Intercept + length*step.Intercept}
			if loss := fit.loss(tried); loss < least {
				best, least = tried, loss
			}
		}
		if best == from {
			break
		}
	}
	if best.Slope < leastSlope {
		return flat
	}
	return best
}

// plattFit has the negative items, and then the positive ones.
type plattFit struct {
	logits  [2][]float32
	targets [2]float64
}

func (f plattFit) each(visit func(logit, target float64)) {
	for class, logits := range f.logits {
		for _, x := range logits {
			visit(float64(x), f.targets[class])
		}
	}
}

func (f plattFit) loss(c Calibration) (sum float64) {
	f.each(func(x, target float64) {
		z := c.Slope*x + c.Intercept
		sum += max(z, 0) - z*target + math.Log1p(math.Exp(-math.Abs(z)))
	})
	return sum
}

// newtonStep is NaN if all logits are equal, and no such step lowers the loss.
func (f plattFit) newtonStep(c Calibration) Calibration {
	var bySlope, byIntercept, weights, moment, squares float64
	f.each(func(x, target float64) {
		p := c.Probability(float32(x))
		bySlope += (p - target) * x
		byIntercept += p - target
		weight := p * (1 - p)
		weights += weight
		moment += weight * x
		squares += weight * x * x
	})
	determinant := squares*weights - moment*moment
	return Calibration{
		Slope:     (moment*byIntercept - weights*bySlope) / determinant,
		Intercept: (moment*bySlope - squares*byIntercept) / determinant,
	}
}
