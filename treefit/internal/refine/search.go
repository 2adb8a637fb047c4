package refine

import (
	"slices"

	"github.com/hyptool/hyptool/treefit/internal/kernel"
)

// Graft is a way to hang something on a tree: by a stem of that length, from the point that lies
// Rise above the node Below.
type Graft struct {
	Below      int32
	Rise, Stem float64
}

// searcher finds the best graft for a subtree or a new point, on any branch, in linear time.
//
// It starts from the present graft, and from the sums of the pairs that the subtree forms with each
// other leaf. To slide the graft along a branch shifts the distances to all leaves behind it by one
// amount, and to all those ahead by the opposite. So a walk over the tree can carry along the sums of
// the leaves behind, and a few formulas give the best point and stem on each branch. The walk turns
// back where the leaves behind lose more than the best graft so far loses in all.
type searcher struct {
	*binary
	loss    loss
	columns *kernel.Columns
	// below has the sums of the leaves below each node, for the present graft.
	below []sums
	// ancestors and above are scratch space.
	ancestors []int32
	above     []sums

	// moving is the subtree's top, or none.
	moving int32
	stem   float64
	best   Graft
	lowest float64
}

func newSearcher(b *binary, mass []float64) *searcher {
	return &searcher{binary: b, columns: kernel.NewColumns(mass), below: make([]sums, len(b.nodes))}
}

// search needs the columns' sums for the present graft. It returns the share of their loss that the
// best one saves.
func (s *searcher) search(present Graft, moving int32) (best Graft, saving float64) {
	s.sumBelow(moving)
	s.moving, s.stem, s.best = moving, present.Stem, present
	before := s.loss.value(s.below[s.root])
	s.lowest = before

	v := present.Below
	above := s.sumAbove(v)
	toTop := s.nodes[v].length - present.Rise
	s.try(v, above[0], s.below[v], -toTop, present.Rise)
	s.enterChildren(v, s.loss.shifted(above[0], present.Rise), present.Rise)

	travelled := toTop
	behind := s.loss.shifted(s.below[v], toTop)
	for _, beyond := range above[1:] {
		parent, sibling := s.nodes[v].parent, s.sibling(v)
		if parent != s.root {
			beyond = s.loss.shifted(beyond, -travelled)
		}
		if sibling != moving {
			s.enter(sibling, behind.plus(beyond), travelled)
			behind = behind.plus(s.loss.shifted(s.below[sibling], -travelled))
		}
		if parent == s.root || !s.canWin(s.loss.least(behind)) {
			break
		}
		length := s.nodes[parent].length
		if length > 0 {
			s.try(parent, beyond, behind, -length, 0)
		}
		behind = s.loss.shifted(behind, length)
		travelled += length
		v = parent
	}
	return s.best, 1 - s.lowest/before
}

// canWin is false for NaN.
func (s *searcher) canWin(value float64) bool { return value < s.lowest }

// sumBelow is much of a fit's time, so it goes field by field instead of copying structs.
func (s *searcher) sumBelow(moving int32) {
	below, nodes, inner := s.below, s.nodes, s.inner
	a, b, c := s.columns.A, s.columns.B, s.columns.C
	for leaf := range a {
		sum := &below[leaf]
		sum.a, sum.b, sum.c = a[leaf], b[leaf], c[leaf]
	}
	if moving != none {
		for _, leaf := range s.leavesBelow(moving) {
			below[leaf] = sums{}
		}
	}
	for i := len(inner) - 1; i >= 0; i-- {
		children := &nodes[inner[i]].children
		sum, left, right := &below[inner[i]], &below[children[0]], &below[children[1]]
		sum.a, sum.b, sum.c = left.a+right.a, left.b+right.b, left.c+right.c
	}
}

// sumAbove returns the sums of the leaves that are not below v, below its parent, and so on up
// to the root. To subtract from the total would lose the small ones.
func (s *searcher) sumAbove(v int32) []sums {
	s.ancestors = s.ancestors[:0]
	for ; v != s.root; v = s.nodes[v].parent {
		s.ancestors = append(s.ancestors, v)
	}
	s.above = append(s.above[:0], make([]sums, len(s.ancestors)+1)...)
	for i, v := range slices.Backward(s.ancestors) {
		s.above[i] = s.above[i+1].plus(s.below[s.sibling(v)])
	}
	return s.above
}

// enter walks down from the top of v's branch, which the graft has travelled so far to reach.
func (s *searcher) enter(v int32, behind sums, travelled float64) {
	lostBehind := s.loss.least(behind)
	if !s.canWin(lostBehind) {
		return
	}
	length := s.nodes[v].length
	if length > 0 && s.canWin(lostBehind+s.loss.least(s.below[v])) {
		s.try(v, behind, s.loss.shifted(s.below[v], -travelled), 0, length)
	}
	if !s.isLeaf(v) {
		s.enterChildren(v, s.loss.shifted(behind, length), travelled+length)
	}
}

func (s *searcher) enterChildren(v int32, behind sums, travelled float64) {
	if s.isLeaf(v) {
		return
	}
	left, right := s.nodes[v].children[0], s.nodes[v].children[1]
	s.enter(left, behind.plus(s.loss.shifted(s.below[right], -travelled)), travelled)
	s.enter(right, behind.plus(s.loss.shifted(s.below[left], -travelled)), travelled)
}

// try finds the best graft on v's branch. The sums are those of the leaves above and below it, for
// the present stem at some point of the branch, from which the graft may slide down by top … bottom.
func (s *searcher) try(v int32, above, below sums, top, bottom float64) {
	l := s.loss
	within := func(slide float64) float64 { return min(max(slide, top), bottom) }
	slide := within((l.bestShift(above) - l.bestShift(below)) / 2)
	growth := l.bestShift(l.shifted(above, slide).plus(l.shifted(below, -slide)))
	if growth < -s.stem {
		growth = -s.stem
		slide = within(l.bestShift(l.shifted(above, growth).plus(l.mirrored(l.shifted(below, growth)))))
	}
	value := l.value(l.shifted(above, growth+slide)) + l.value(l.shifted(below, growth-slide))
	if s.canWin(value) {
		s.lowest = value
		s.best = Graft{Below: v, Rise: bottom - slide, Stem: s.stem + growth}
	}
}
