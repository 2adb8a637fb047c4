// Package divide solves a block by cutting it at small separators. It suits thin and
// tree-like graphs, and communities that few edges join.
//
// Every path between the two sides of a cut passes its separator S. So call two vertices of one
// side alike if their distances to S differ by a constant: their distances to all of the other
// side then differ by that constant, which cancels in h. A small separator leaves few classes.
//
// The first quadruple, as package search defines it, lies in one of three parts:
//
//   - With at most one corner on the right, it is among the left side and one vertex of each class
//     on the right: see classes.singles.
//   - The same holds with the sides exchanged.
//   - With two corners on each side, it is among one pair for each two classes: see divider.pairs.
//
// The first two parts are cut again. The third is often empty, since h is then at most twice the
// diameter of S. Cohen, Coudert, Ducoffe and Lancin treat the case in which S is a clique, in
// "Applying clique-decomposition for computing Gromov hyperbolicity" (2017).
package divide

import (
	"context"
	"slices"

	"github.com/hyptool/hyptool/gromov/internal/cuts"
	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/gromov/internal/shortcuts"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

// Tools is what a division needs from the other solvers.
type Tools struct {
	// Network is called only if there is a cut, and may be called again.
	Network func() *shortcuts.Network[int32]
	// Solve settles a search.Problem.Part, unless ctx ends or memory runs short.
	Solve func(ctx context.Context, part *search.Problem) error
}

// bytesPerVertex covers the flow, the classes and the copies of the graph, apart from their edges.
const bytesPerVertex = 128

type divider struct {
	*search.Problem
	tools Tools
	// memory is what is left for searches and for the solver of a part.
	memory int64
}

// Solve settles the problem if it has a cut that pays, unless ctx ends or memory runs short.
// Otherwise it leaves true bounds for another solver.
func Solve(ctx context.Context, p *search.Problem, tools Tools) {
	const copies = 4
	n := p.Graph.Vertices()
	d := &divider{Problem: p, tools: tools, memory: p.Memory - bytesPerVertex*int64(n) - copies*p.Graph.Bytes()}
	if d.memory <= 0 || p.Settled() {
		return
	}
	parts := d.divide(ctx, torso{graph: p.Graph, labels: adjacency.Identity(n)})
	if parts != nil && d.settleAll(ctx, parts) == nil && ctx.Err() == nil {
		p.Cap(p.Target() - 1)
	}
}

// division is a cut: its two smaller torsos, and the classes of its two sides.
type division struct {
	torsos [2]torso
	both   []*classes
}

// settleAll takes the part across the cut last, since its pairs are the fewer the higher the target is.
func (d *divider) settleAll(ctx context.Context, parts *division) error {
	for i, t := range parts.torsos {
		parts.torsos[i] = torso{} // for its memory
		if err := d.settle(ctx, t); err != nil {
			return err
		}
	}
	for _, role := range []role{asSide, asDiagonal} {
		if err := d.settleAcross(ctx, parts.both, role); err != nil {
			return err
		}
	}
	return nil
}

func (d *divider) settle(ctx context.Context, t torso) error {
	if d.Settled() || ctx.Err() != nil {
		return nil
	}
	if parts := d.divide(ctx, t); parts != nil {
		return d.settleAll(ctx, parts)
	}
	return d.solve(ctx, t.corners())
}

func (d *divider) solve(ctx context.Context, corners []int32) error {
	slices.Sort(corners)
	corners = slices.Compact(corners)
	if len(corners) < len(search.Quad{}) || d.Settled() || ctx.Err() != nil {
		return nil
	}
	part := d.Part(corners)
	part.Memory = d.memory
	fits := search.Step(ctx, part, func() []any { return []any{"part of a division", part.Memory} }, func() bool {
		return d.tools.Solve(ctx, part) == nil
	})
	if !fits {
		return fault.ErrMemoryLimit
	}
	return nil
}

// divide returns nil if it finds no cut that pays and fits in memory, or ctx ends.
func (d *divider) divide(ctx context.Context, t torso) *division {
	if len(t.labels) <= d.Tuning.PartVertices {
		return nil
	}
	sides := cuts.Find(ctx, t.graph, d.Tuning.CutVertices)
	if sides == nil {
		return nil
	}
	separator, members := t.cornersBySide(sides)
	both := d.classify(ctx, separator, members)
	if both == nil {
		return nil
	}
	if !d.pays(both) {
		return nil
	}
	parts := &division{both: both}
	d.Team.For(len(both), func(side int) {
		parts.torsos[side] = t.keep(sides, cuts.Side(side), both[1-side].singles())
	})
	return parts
}

// pays compares the pairs of corners before a cut and after. Around a ring no two vertices are alike.
func (d *divider) pays(both []*classes) bool {
	squared := func(corners int) float64 { return float64(corners) * float64(corners) }
	right, left := both[cuts.Right], both[cuts.Left]
	after := squared(left.size+right.count()) + squared(right.size+left.count()) + squared(left.count()+right.count())
	return after <= (1-d.Tuning.CutGain)*squared(left.size+right.size)
}

// settleAcross takes the quadruples with two corners on each side of a cut. Their role is the same on both.
func (d *divider) settleAcross(ctx context.Context, both []*classes, role role) error {
	var matches [2][][]match
	for side, c := range both {
		matches[side] = c.matches(ctx, role, int32(d.Target()))
		if d.Settled() || !slices.ContainsFunc(matches[side], func(m []match) bool { return len(m) > 0 }) {
			return nil
		}
	}
	var (
		ends [2][]int32
		fits [2]bool
	)
	d.Team.For(len(both), func(side int) { ends[side], fits[side] = d.pairs(ctx, both[side], role, matches[side]) })
	switch {
	case !fits[0] || !fits[1]:
		return fault.ErrMemoryLimit
	case len(ends[0]) == 0 || len(ends[1]) == 0:
		return nil
	}
	return d.solve(ctx, slices.Concat(ends[:]...))
}
