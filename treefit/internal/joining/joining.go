// Package joining is neighbour joining (Saitou and Nei, 1987, in the form of Studier and Keppler, 1988).
//
// Each step joins the two open nodes i and j with the least d(i, j) − u(i) − u(j), where a node's
// remoteness u is the sum of its distances over the number of open nodes less two. To look at all
// pairs each time would take O(n³). So each row of the triangle keeps a lower bound on its least
// d(i, j) − u(j), and is read only if that leaves it a chance, as in Clausen's dynamic neighbour
// joining (2023). A join moves each u only a little, and the bounds fall by the largest rise.
// The pair that is chosen is always a best one, and the time is nearly O(n²).
package joining

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/system/hugepage"
	"github.com/hyptool/hyptool/treefit/internal/kernel"
	"github.com/hyptool/hyptool/treefit/internal/shape"
)

// joiner has a slot for each open node, which is one without a parent.
type joiner struct {
	tree shape.Tree
	open []int32
	// gaps is the lower triangle of the distances, row by row.
	gaps             []float64
	sums, remoteness []float64
	// bounds[i] is at most gap(i, j) − remoteness[j], for each j < i.
	bounds []float64
}

// Join returns a binary tree with n points as its leaves, in which each node comes before its
// parent. Lengths can be negative. fill puts the distances from point i to those before it in row.
// The error is that of ctx.
func Join(ctx context.Context, n int, fill func(i int, row []float64)) (shape.Tree, error) {
	j := &joiner{
		tree:       shape.New(n),
		open:       adjacency.Identity(n),
		gaps:       hugepage.MakeArbitrary[float64](n * (n - 1) / 2),
		sums:       make([]float64, n),
		remoteness: make([]float64, n),
		bounds:     slices.Repeat([]float64{math.Inf(-1)}, n),
	}
	for i := 0; i < n && ctx.Err() == nil; i++ {
		fill(i, j.row(i))
	}
	for nextSum := n; len(j.open) > 2 && ctx.Err() == nil; {
		// Sums that are only ever updated would keep the rounding errors of their largest size.
		if len(j.open) == nextSum {
			j.sumAnew()
			nextSum /= 2
		}
		j.updateRemoteness()
		j.join(j.nearest())
	}
	if ctx.Err() != nil {
		return shape.Tree{}, ctx.Err()
	}
	if n > 1 {
		root := j.tree.Add()
		j.tree.Hang(j.open[0], root, j.gaps[0]/2)
		j.tree.Hang(j.open[1], root, j.gaps[0]/2)
	}
	return j.tree, nil
}

func (j *joiner) row(i int) []float64 { return j.gaps[i*(i-1)/2:][:i] }

func (j *joiner) gap(a, b int) *float64 {
	later := max(a, b)
	return &j.gaps[later*(later-1)/2+min(a, b)]
}

func (j *joiner) sumAnew() {
	for i := range j.open {
		j.sums[i] = floats.Sum(j.row(i))
		floats.Add(j.sums[:i], j.row(i))
	}
}

// updateRemoteness keeps the bounds true.
func (j *joiner) updateRemoteness() {
	share := 1 / float64(len(j.open)-2)
	rise := math.Inf(-1)
	for i, sum := range j.sums[:len(j.open)] {
		remoteness := sum * share
		if remoteness-j.remoteness[i] > rise {
			rise = remoteness - j.remoteness[i]
		}
		j.remoteness[i] = remoteness
	}
	floats.AddConst(-rise, j.bounds[:len(j.open)])
}

// nearest returns the slots of the pair to join, the lower first.
func (j *joiner) nearest() (first, second int) {
	// To start with the most promising row rules out most of the others.
	second = 1
	least := math.Inf(1)
	for i := 1; i < len(j.open); i++ {
		if hope := j.bounds[i] - j.remoteness[i]; hope < least {
			second, least = i, hope
		}
	}
	least = j.readRow(second)
	for i := 1; i < len(j.open); i++ {
		if j.bounds[i]-j.remoteness[i] >= least {
			continue
		}
		if found := j.readRow(i); found < least {
			second, least = i, found
		}
	}
	for i, gap := range j.row(second) {
		if gap-j.remoteness[i] == j.bounds[second] {
			return i, second
		}
	}
	return 0, second
}

// readRow makes a row's bound exact, and returns the criterion of its best pair.
func (j *joiner) readRow(i int) float64 {
	j.bounds[i] = kernel.LeastDifference(j.row(i), j.remoteness)
	return j.bounds[i] - j.remoteness[i]
}

// join puts the parent of two nodes in the slot of the first, and the last node in that of the second.
func (j *joiner) join(first, second int) {
	between := *j.gap(first, second)
	lead := j.remoteness[first] - j.remoteness[second]
	parent := j.tree.Add()
	j.tree.Hang(j.open[first], parent, (between+lead)/2)
	j.tree.Hang(j.open[second], parent, (between-lead)/2)

	last := len(j.open) - 1
	lastRow := j.row(last)
	sum := 0.0
	for other := range j.open {
		if other == first || other == second {
			continue
		}
		toFirst, toSecond := j.gap(first, other), j.gap(second, other)
		toParent := (*toFirst + *toSecond - between) / 2
		*toFirst = toParent
		j.sums[other] -= toParent + between
		sum += toParent
		if other < last {
			*toSecond = lastRow[other]
		}
	}
	j.open[first] = parent
	j.sums[first] = sum
	j.remoteness[first] = sum / float64(max(last-2, 1))
	if second < last {
		*j.gap(first, second) = lastRow[first]
		j.open[second] = j.open[last]
		j.sums[second] = j.sums[last]
		j.remoteness[second] = j.remoteness[last]
	}
	j.open = j.open[:last]
	j.admit(first)
	j.admit(second)
}

// admit makes the bounds hold for the node that is new in a slot.
func (j *joiner) admit(slot int) {
	j.bounds[slot] = math.Inf(-1)
	for later := slot + 1; later < len(j.open); later++ {
		if value := j.row(later)[slot] - j.remoteness[slot]; value < j.bounds[later] {
			j.bounds[later] = value
		}
	}
}
