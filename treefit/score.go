package treefit

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/treefit/internal/shape"
)

// The work that measuring the errors may take, in the units of metric.Space.Cost.
const (
	// All pairs are worth more time than a larger sample is.
	allPairsWork, sampleWork = 5e9, 1.5e9
	// workAfterStop is for all the components together.
	workAfterStop = 3e8
	// workPerPair is that of a distance in the tree, and of its error.
	workPerPair = 5
	// fewestRows keep the error of a sample's mean at about 2%.
	fewestRows = 128
)

// rows is the part of a metric.Space that measuring needs.
type rows interface {
	Len() int
	Row(dst []float64, source int32)
	Cost(members int) (row, table float64)
}

// tableSpace has its distances at hand.
type tableSpace struct{ table *metric.Table }

func (t tableSpace) Len() int                        { return t.table.N }
func (t tableSpace) Row(dst []float64, source int32) { copy(dst, t.table.Row(int(source))) }
func (t tableSpace) Cost(int) (row, table float64)   { return float64(t.table.N), 0 }

// tally sums errors over pairs. A sample's sums are scaled up to all pairs.
type tally struct {
	// apart counts the pairs whose distance is not 0, over which relative runs.
	pairs, apart                float64
	absolute, squares, relative float64
	// largest is an error, and longest a distance.
	largest, longest float64
	measured         int64
	isSampled        bool
}

// unknown makes any sum with it unknown.
var unknown = tally{absolute: math.NaN(), squares: math.NaN(), relative: math.NaN(), largest: math.NaN()}

func pairsAmong(n int) int64 { return int64(n) * int64(n-1) / 2 }

func (t *tally) add(other tally, weight float64) {
	t.pairs += weight * other.pairs
	t.apart += weight * other.apart
	t.absolute += weight * other.absolute
	t.squares += weight * other.squares
	t.relative += weight * other.relative
	t.largest = max(t.largest, other.largest)
	t.longest = max(t.longest, other.longest)
	t.measured += other.measured
	t.isSampled = t.isSampled || other.isSampled
}

func (t tally) means() Errors {
	return Errors{
		MeanError:  t.absolute / max(t.pairs, 1),
		RMSError:   math.Sqrt(t.squares / max(t.pairs, 1)),
		MaxError:   t.largest,
		Distortion: t.relative / max(t.apart, 1),
	}
}

func tallyOf(data, tree []float64) (t tally) {
	t.pairs = float64(len(data))
	for j, distance := range data {
		gap := math.Abs(tree[j] - distance)
		t.absolute += gap
		t.squares += gap * gap
		if gap > t.largest {
			t.largest = gap
		}
		if distance > t.longest {
			t.longest = distance
		}
		if distance > 0 {
			t.apart++
			t.relative += gap / distance
		}
	}
	return t
}

// measure is for a piece whose distances are not at hand.
func (f *fitting) measure(ctx context.Context, space rows, tree shape.Tree) (found outcome) {
	if !f.OnlyTree {
		found.errors = f.compare(ctx, space, tree)
		f.addDelta(ctx, &found, space, tree)
	}
	return found
}

// compare measures all pairs if a table has them or time allows, and else those of random points with
// all others. If ctx ends, it makes do with very few.
func (f *fitting) compare(ctx context.Context, space rows, tree shape.Tree) tally {
	f.Stage("measuring the errors")
	n := space.Len()
	work := rowWork(space)
	count := max(int(sampleWork/work), fewestRows)
	if _, isAtHand := space.(tableSpace); isAtHand || work*float64(n) <= allPairsWork {
		count = n
	}
	rng := rand.New(rand.NewPCG(f.Seed, 3))
	if ctx.Err() == nil {
		if t := f.compareRows(ctx, space, tree, metric.Draw(rng, n, count)); ctx.Err() == nil {
			return t
		}
	}
	// Each comparison takes a share of what is left.
	count = min(max(int((workAfterStop-f.spentAfterStop)/2/work), 1), n)
	f.spentAfterStop += float64(count) * work
	return f.compareRows(context.WithoutCancel(ctx), space, tree, metric.Draw(rng, n, count))
}

func rowWork(space rows) float64 {
	work, _ := space.Cost(1)
	return work + workPerPair*float64(space.Len())
}

func (f *fitting) compareRows(ctx context.Context, space rows, tree shape.Tree, sources []int32) (total tally) {
	n := space.Len()
	isAll := len(sources) == n
	ruler := shape.NewRuler(tree)
	tallies := make([]tally, len(sources))
	const pieces = 64
	f.team.Ranges(len(sources), max(len(sources)/pieces, 4), func(from, to int) {
		data, inTree, scratch := make([]float64, n), make([]float64, n), make([]float64, ruler.Nodes())
		for i := from; i < to && ctx.Err() == nil; i++ {
			source := sources[i]
			space.Row(data, source)
			if isAll {
				ruler.Row(inTree[:source], source, scratch)
				tallies[i] = tallyOf(data[:source], inTree)
				continue
			}
			ruler.Row(inTree, source, scratch)
			tallies[i] = tallyOf(data, inTree)
			// The source makes no pair with itself.
			tallies[i].pairs--
		}
	})
	weight := 1.0
	if !isAll {
		weight = float64(n) / float64(2*len(sources))
	}
	for _, t := range tallies {
		total.add(t, weight)
	}
	total.measured = pairsAmong(n) - pairsAmong(n-len(sources))
	total.isSampled = !isAll
	return total
}
