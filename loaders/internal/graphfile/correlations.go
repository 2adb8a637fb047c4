package graphfile

import (
	"math"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/loaders/internal/problem"
)

// CorrelationRounding is how far from its true value a correlation of three decimals, or a
// float16, may be.
const CorrelationRounding = 0.0011

// Entries is what a matrix shows of whether it holds correlations.
type Entries struct {
	// ones counts those on the diagonal.
	ones                                   int
	IsOutOfRange, hasFraction, hasNegative bool
	hasDiagonal, hasOffDiagonal            bool
}

// Observe takes one entry.
func (e *Entries) Observe(value float64, isDiagonal bool) {
	e.hasDiagonal = e.hasDiagonal || isDiagonal && value != 0
	e.hasOffDiagonal = e.hasOffDiagonal || !isDiagonal
	e.hasNegative = e.hasNegative || !isDiagonal && value < -CorrelationRounding
	switch size := math.Abs(value); {
	case size > 1+CorrelationRounding:
		e.IsOutOfRange = true
	case isDiagonal && value >= 1-CorrelationRounding:
		e.ones++
	case !isDiagonal:
		e.hasFraction = e.hasFraction || size > 0 && size < 1
	}
}

// Sign says what marks a matrix of n rows as one of correlations, or is "".
func (e *Entries) Sign(n int) string {
	switch {
	case e.IsOutOfRange || !e.hasFraction:
		return ""
	case e.ones == n:
		return "the entries lie between -1 and 1, with 1 on the diagonal, as correlations do"
	case e.hasNegative:
		return "the entries lie between -1 and 1, and some are negative, as correlations are"
	}
	return ""
}

// doubtCorrelations stops an adjacency matrix that would be nearly a clique only because few
// correlations are exactly 0, and one whose strengths could as well be distances.
func (c *collector) doubtCorrelations(g *csr.Graph) error {
	e, n := c.entries, g.NodeCount()
	if c.asked.As != "" || c.asked.Length != "" || c.isBipartite || n < 3 {
		return nil
	}
	isComplete := g.EdgeCount() == n*(n-1)/2
	if c.areStrengths && isComplete && e.hasOffDiagonal && !e.hasDiagonal && !e.hasNegative {
		return problem.At(0, "the matrix has a number for every pair and 0 on its diagonal, so less could mean nearer "+
			"or weaker: give Options.As=distances, Options.As=correlations, or Options.As=graph for strengths")
	}
	if c.areStrengths || e.IsOutOfRange || !e.hasFraction {
		return nil
	}
	const remedy = "give Options.As=correlations, with Options.Threshold or Options.KNN to make a graph of them; " +
		"or Options.As=graph if every entry that is not 0 is an edge"
	density := float64(g.EdgeCount()) / (float64(n) * float64(n-1) / 2)
	// A matrix that was thresholded keeps well under half of its entries. Rounding to two digits
	// makes under a tenth of them 0.
	if sign := e.Sign(n); sign != "" && density > 0.5 {
		return problem.At(0, "%s: %s", sign, remedy)
	}
	if density >= 0.9 && n > 3 && !c.Options.Weighted && c.Options.Format == "" {
		return problem.At(0, "the matrix joins nearly every pair, by numbers of at most 1: "+
			"give Options.As=distances, Options.Weighted or Options.Length; or %s", remedy)
	}
	return nil
}
