// Package search holds what the δ solvers share: the problem, its bounds and the
// thresholds.
//
// # Notation
//
// A quadruple has diagonals ab and cd, and sides ac, ad, bc and bd. Its value is
//
//	h = ab + cd − max(ac + bd, ad + bc),
//
// for the best of the three ways to choose the diagonals. The largest value is
// 2δ. Solvers work with these integers, and ask whether any h reaches a target t.
//
// # Lemmas
//
// In any metric, a quadruple with h ≥ t > 0 has these properties, and their
// mirror images. Each follows from the two inequalities in h ≥ t.
//
//   - Sides: ac ≥ t/2. In ab + cd − ad − bc ≥ t, use ab ≤ ac + bc and cd ≤ ac + ad.
//   - Balance: |ac − bc| ≤ ab − t. In ab + cd − ac − bd ≥ t, use cd ≤ bc + bd.
//     So both diagonals are at least t.
//   - Excess: with f(c) = ac + bc − ab, f(c) + f(d) ≤ 2(cd − t). Add the two.
//
// The sides and excess lemmas are from Borassi, Coudert, Crescenzi and Marino,
// "On computing the hyperbolicity of real-world graphs" (ESA 2015).
//
// # The first quadruple
//
// Several rules drop a quadruple because another is as good. They agree on one that none
// of them drops. The first quadruple has the largest value; among those, the least
// ac + bd + ad + bc − 2(ab + cd); then the longest diagonals; and then the smallest vertex
// numbers, compared from the largest down.
package search

// Quad is four vertices.
type Quad [4]int32

// Candidate is a quadruple and its value. The zero value is no quadruple.
type Candidate struct {
	Value int
	Quad  Quad
}

// Bounds is what is known about one block. Only the goroutine that runs the
// solver may use it.
type Bounds struct {
	// Best is the largest value in the block's component so far. Its quadruple is
	// set only if it was found in this block.
	Best Candidate
	// Upper is proven: no value in the block exceeds both it and Best.
	Upper int
	// Values up to max(Best, Elsewhere) + Slack need not be found.
	Elsewhere, Slack int
	// Even says that every value is even, as in a bipartite graph.
	Even bool
	// Changed, if set, is called when Best or Upper has moved.
	Changed func()
}

// Target returns the least value that is still worth finding.
func (b *Bounds) Target() int {
	t := max(b.Best.Value, b.Elsewhere) + b.Slack + 1
	if b.Even {
		t += t & 1
	}
	return t
}

// Settled reports whether the search is over.
func (b *Bounds) Settled() bool { return b.Target() > b.Upper }

// Offer records c if it beats the best so far.
func (b *Bounds) Offer(c Candidate) {
	if c.Value > b.Best.Value {
		b.Best = c
		b.notify()
	}
}

// Cap records a proof that no value exceeds both upper and Best.
func (b *Bounds) Cap(upper int) {
	upper = min(upper, b.Upper)
	if b.Even {
		upper &^= 1
	}
	if upper < b.Upper {
		b.Upper = upper
		b.notify()
	}
}

func (b *Bounds) notify() {
	if b.Changed != nil {
		b.Changed()
	}
}
