package divide

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// role is what two corners on one side of a cut are to their quadruple. Its value is the sign that
// their distance has in h.
type role int32

const (
	asSide     role = -1
	asDiagonal role = 1
)

// pair is two members, and all that its place in the order of quadruples depends on.
type pair struct {
	// merit is their distance less both depths, with the sign of the role.
	merit, depths   int32
	larger, smaller int32
}

var noPair = pair{merit: math.MinInt32}

func (p pair) isBefore(q pair) bool {
	if p.merit != q.merit {
		return p.merit > q.merit
	}
	return cmp.Or(p.depths-q.depths, q.larger-p.larger, q.smaller-p.smaller) > 0
}

// match is the best pair so far between one class and another.
type match struct {
	other int32
	// leastMerit is what a pair needs to reach the target.
	leastMerit int32
	best       pair
}

const matchBytes = 24

// pairs returns the ends of at most one pair for each of the matches, unless ctx ends.
//
// If the first quadruple reaches target, and has just two corners on this side, in this role, then it
// has one of those pairs. With other members of the same classes in their place, and the depths
// taken from all three sums, only their distance to each other changes. So the pair that isBefore
// all others gives the first quadruple. If that pair breaks a lemma, the two classes have none.
func (d *divider) pairs(ctx context.Context, c *classes, role role, matches [][]match) (ends []int32, fits bool) {
	if !d.measure(ctx, c, role, matches) {
		return nil, false
	}
	target := d.Target()
	for _, ofClass := range matches {
		for _, m := range ofClass {
			if m.best.merit < m.leastMerit {
				continue
			}
			// By the sides and the balance lemma.
			length := int(int32(role)*m.best.merit + m.best.depths)
			if length >= target || role == asSide && 2*length >= target {
				ends = append(ends, m.best.larger, m.best.smaller)
			}
		}
	}
	slices.Sort(ends)
	return slices.Compact(ends), true
}

// matches lists each two classes that may reach target in a role, under the one with fewer members.
// Below, s and s′ are vertices of the separator.
//
//   - For a side ac: ab − cb is at most the largest as − cs, and cd − ad the largest cs′ − as′.
//     Their sum bounds h.
//   - For a diagonal ab: let ac pass s, and bd pass s′. Then cd ≤ cs + ss′ + s′d, and so
//     h ≤ ab + ss′ − as − bs′. And ab is at most the least as + bs.
func (c *classes) matches(ctx context.Context, role role, target int32) [][]match {
	matches := make([][]match, len(c.all))
	for i := 0; i < len(c.all) && ctx.Err() == nil; i++ {
		x := c.all[i]
		beyond := c.beyond(x.profile)
		for j, y := range c.all[:i+1] {
			leastMerit := noPair.merit + 1
			if role == asSide {
				if largestGap(x.profile, y.profile)+largestGap(y.profile, x.profile) < target {
					continue
				}
			} else {
				leastMerit = target - largestGap(beyond, y.profile)
				if leastSum(x.profile, y.profile) < leastMerit {
					continue
				}
			}
			fewer, other := i, j
			if len(y.members) < len(x.members) {
				fewer, other = j, i
			}
			matches[fewer] = append(matches[fewer], match{other: int32(other), leastMerit: leastMerit, best: noPair})
		}
	}
	return matches
}

// beyond returns, for each s′, the largest ss′ − as, given the profile of a.
func (c *classes) beyond(profile []int32) []int32 {
	beyond := make([]int32, len(profile))
	for i, row := range c.between {
		beyond[i] = largestGap(row, profile)
	}
	return beyond
}

func largestGap(x, y []int32) int32 {
	largest := int32(math.MinInt32)
	for i, high := range x {
		largest = max(largest, high-y[i])
	}
	return largest
}

func leastSum(x, y []int32) int32 {
	least := int32(math.MaxInt32)
	for i, first := range x {
		least = min(least, first+y[i])
	}
	return least
}

// source is a member of a class that has matches.
type source struct {
	member
	class int
}

// measure finds the best pair of each match, by a search from each member of the classes that have any.
// It reports whether the searches fit in memory.
func (d *divider) measure(ctx context.Context, c *classes, role role, matches [][]match) bool {
	var (
		sources []source
		reached []int32
	)
	for i, class := range c.all {
		for _, m := range class.members {
			reached = append(reached, m.vertex)
			if len(matches[i]) > 0 {
				sources = append(sources, source{member: m, class: i})
			}
		}
	}
	from, _ := d.searchesAround(reached)
	if from == nil {
		return false
	}
	for batch := range slices.Chunk(sources, from.Lanes()) {
		vertices := make([]int32, len(batch))
		for lane, s := range batch {
			vertices[lane] = s.vertex
		}
		from.From(ctx, vertices)
		for other, runs := range runsOf(batch, matches) {
			for _, to := range c.all[other].members {
				if len(runs) == 0 || ctx.Err() != nil {
					break
				}
				distances := from.At(to.vertex)
				for _, r := range runs {
					r.offer(role, to, batch[r.first:r.end], distances[r.first:r.end])
				}
			}
		}
		if ctx.Err() != nil {
			break
		}
	}
	return true
}

// run is a match, and the lanes that hold the members of its own class.
type run struct {
	*match
	first, end int
}

// runsOf lists the matches of a batch under their other classes.
func runsOf(batch []source, matches [][]match) [][]run {
	runs := make([][]run, len(matches))
	for first, end := 0, 0; first < len(batch); first = end {
		class := batch[first].class
		for end < len(batch) && batch[end].class == class {
			end++
		}
		for i, m := range matches[class] {
			runs[m.other] = append(runs[m.other], run{match: &matches[class][i], first: first, end: end})
		}
	}
	return runs
}

// offer tries one member with several sources, given their distances to it.
func (m *match) offer(role role, to member, sources []source, distances []uint32) {
	for i, from := range sources {
		both := from.depth + to.depth
		merit := int32(role) * (int32(distances[i]) - both)
		if merit < m.best.merit {
			continue
		}
		p := pair{merit: merit, depths: both, larger: max(from.vertex, to.vertex), smaller: min(from.vertex, to.vertex)}
		if p.isBefore(m.best) {
			m.best = p
		}
	}
}
