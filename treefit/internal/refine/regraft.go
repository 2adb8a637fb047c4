package refine

import (
	"context"
	"slices"

	"github.com/hyptool/hyptool/treefit/internal/kernel"
)

// move cuts off the subtree below a node, and hangs it elsewhere or by another stem.
type move struct {
	top    int32
	to     Graft
	saving float64
}

// regraftAll gives the subtrees, in random order, the chance to move to their best places.
func (f *fitter) regraftAll(ctx context.Context) {
	// A subtree costs a row for each leaf. To take the large ones only now and then keeps
	// a deep tree from taking cubic time.
	const usualLeaves = 16
	var tops []int32
	for _, v := range f.rng.Perm(len(f.nodes)) {
		if f.rng.IntN(len(f.leavesBelow(int32(v)))) < usualLeaves {
			tops = append(tops, int32(v))
		}
	}
	for len(tops) > 0 && ctx.Err() == nil {
		size := f.batchSize(tops)
		f.apply(f.propose(tops[:size]))
		tops = tops[size:]
	}
}

// batchSize says how many subtrees may move at once, each blind to the others' moves. That lets threads
// share the work, and is harmless while the pairs among them count for little.
func (f *fitter) batchSize(tops []int32) int {
	const mostSubtrees, mostShare = 16, 1.0 / 16
	// Any one pair can set the maximum.
	if f.objective == Max {
		return 1
	}
	mass := 0.0
	for i, top := range tops {
		for _, leaf := range f.leavesBelow(top) {
			mass += f.mass[leaf]
		}
		if i == mostSubtrees || mass > mostShare*f.totalMass {
			return max(i, 1)
		}
	}
	return len(tops)
}

func (f *fitter) propose(tops []int32) []move {
	moves := make([]move, len(tops))
	f.crew.Run(len(tops), func(i, member int) {
		top := tops[i]
		if top == f.root || f.nodes[top].parent == f.root {
			return
		}
		s := f.searchers[member]
		s.loss = f.loss
		sibling := f.sibling(top)
		present := Graft{Below: sibling, Rise: f.nodes[sibling].length, Stem: f.nodes[top].length}
		f.reachFrom(s.columns.Reach, present.Below, present.Rise)
		s.columns.Clear()
		for _, leaf := range f.leavesBelow(top) {
			row := f.row(leaf, f.depths[leaf]-f.depths[f.nodes[top].parent])
			f.loss.add(s.columns, &row, 0, f.leaves)
		}
		moves[i].top = top
		moves[i].to, moves[i].saving = s.search(present, top)
	})
	return moves
}

func (f *fitter) row(leaf int32, reach float64) kernel.Row {
	return kernel.Row{Data: f.data.Row(int(leaf)), Reach: reach, Mass: f.mass[leaf]}
}

// apply makes those moves that earlier ones have left possible.
func (f *fitter) apply(moves []move) {
	// A smaller saving may be rounding.
	const leastSaving = 1e-9
	var changed, moved []int32
	isChanged := func(v int32) bool { return slices.Contains(changed, v) }
	hasMoved := func(v int32) bool {
		return slices.ContainsFunc(moved, func(top int32) bool {
			return f.nodes[top].from <= f.nodes[v].from && f.nodes[v].to <= f.nodes[top].to
		})
	}
	for _, m := range moves {
		if !(m.saving > leastSaving) {
			continue
		}
		branches := []int32{m.top, f.nodes[m.top].parent, f.sibling(m.top), m.to.Below}
		// A subtree that hangs on one that has moved could come to hang on itself.
		if slices.ContainsFunc(branches, isChanged) || hasMoved(m.top) || hasMoved(m.to.Below) {
			continue
		}
		f.regraft(m.top, m.to)
		changed = append(changed, branches...)
		moved = append(moved, m.top)
	}
	if len(moved) > 0 {
		f.survey()
	}
}

// regraft takes the parent of top along, as the new joint.
func (b *binary) regraft(top int32, to Graft) {
	joint, sibling := b.nodes[top].parent, b.sibling(top)
	if to.Below == joint {
		to.Below = sibling
		to.Rise += b.nodes[sibling].length
	}
	b.nodes[sibling].length += b.nodes[joint].length
	b.replace(joint, sibling)

	b.replace(to.Below, joint)
	b.setChildren(joint, to.Below, top)
	b.nodes[joint].length = max(b.nodes[to.Below].length-to.Rise, 0)
	b.nodes[to.Below].length = to.Rise
	b.nodes[top].length = to.Stem
}
