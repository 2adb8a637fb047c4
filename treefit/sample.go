package treefit

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/treefit/internal/refine"
	"github.com/hyptool/hyptool/treefit/internal/shape"
)

// Work is in the units of metric.Space.Cost, so that a seed gives one result on any machine.
const (
	// placingWork is what placing all the other points may take: about 15 seconds of one core.
	placingWork = 2e10
	// workPerComparison is what placing one point takes for each point of the sample.
	workPerComparison = 50
)

// pointsInPiece is the grain of parallel loops over the points.
const pointsInPiece = 256

// fitSample returns a tree of the core, and how many of its points were fitted: all, if there are
// no more than most. If ctx ends before any sample is done, it returns Gromov's tree and 0.
func (f *fitting) fitSample(ctx context.Context, c core, most int, memory int64) (tree shape.Tree, fitted int) {
	size := sampleSize(c.space, most, memory)
	sizes := []int{size}
	// A small sample comes first, so that a time limit finds a fair tree. It costs a few percent.
	if size > 8*fewestFitted && !f.Plain {
		sizes = []int{fewestFitted, size}
	}
	var seemsExact bool
	for _, size := range sizes {
		members, mass := f.draw(ctx, c, size)
		table, start, err := f.joinMembers(ctx, c.space, members)
		if err != nil {
			break
		}
		fit := refine.Fit{Tree: start}
		if f.Plain {
			fit.Error = f.compare(ctx, tableSpace{table}, start.Simplified()).means().MeanError
		} else {
			fit = f.improve(ctx, table, adjacency.Identity(size), mass, start)
		}
		if size == len(c.mass) {
			return fit.Tree, size
		}
		seemsExact = fit.Error <= metric.AxiomTolerance*slices.Max(table.Row(0))
		whole := f.place(ctx, c.space, members, mass, fit)
		if ctx.Err() != nil {
			break
		}
		tree, fitted = whole, size
	}
	switch {
	case fitted == 0:
		return basePointTree(ctx, c.piece), 0
	case seemsExact:
		return f.betterOfBasePointAnd(ctx, c.piece, tree), fitted
	}
	return tree, fitted
}

// betterOfBasePointAnd is for what may be a tree metric. Placing cannot find the branches that two
// points share if neither is in the sample, and Gromov's tree does.
func (f *fitting) betterOfBasePointAnd(ctx context.Context, p piece, placed shape.Tree) shape.Tree {
	if p.network == nil && rowWork(p.space)*float64(p.space.Len()) > placingWork {
		return placed
	}
	errorOf := func(tree shape.Tree) float64 { return f.compare(ctx, p.space, tree).means().Of(f.Objective) }
	if other := basePointTree(ctx, p); errorOf(other) <= errorOf(placed) {
		return other
	}
	return placed
}

// sampleSize falls smoothly from most as the space grows, to keep within time and memory. Even a
// sample of 400 leaves a mean error within a few percent of that of a whole fit.
func sampleSize(space metric.Space, most int, memory int64) int {
	n := space.Len()
	if n <= most {
		return n
	}
	work, bytes := metric.LandmarkCost(space)
	size := max(most*most/n, most/2)
	size = min(size, int(placingWork/(work+workPerComparison*float64(n))))
	for size > fewestFitted && int64(size)*(bytes+bytesPerPair*int64(size)) > memory {
		size--
	}
	return max(size, min(most, fewestFitted))
}

// draw returns a sample in rising order, with its masses. It is of no use if ctx ends.
func (f *fitting) draw(ctx context.Context, c core, size int) (members []int32, masses []float64) {
	rng := rand.New(rand.NewPCG(f.Seed, 2))
	if f.Objective != Max || size == len(c.mass) {
		return drawByMass(rng, c.mass, size)
	}
	// The largest errors are those of close points that are far from the sample, since each gets a long
	// branch of its own. So the sample grows in batches, by a steep preference for such points.
	const batches, steepness = 8, 8
	nearest := slices.Repeat([]float64{math.Inf(1)}, len(c.mass))
	chances := slices.Repeat([]float64{1}, len(c.mass))
	for left := batches; left > 0; left-- {
		batch, _ := drawByMass(rng, chances, parallel.Chunks(size-len(members), left))
		members = append(members, batch...)
		if len(members) == size {
			break
		}
		landmarks := metric.NewLandmarks(ctx, f.team, c.space, batch)
		f.team.Ranges(len(nearest), pointsInPiece, func(from, to int) {
			distances := make([]float64, len(batch))
			for point := from; point < to && ctx.Err() == nil; point++ {
				landmarks(distances, int32(point))
				nearest[point] = min(nearest[point], floats.Min(distances))
			}
		})
		if ctx.Err() != nil {
			return nil, nil
		}
		farthest := max(slices.Max(nearest), metric.Tiniest)
		for point, distance := range nearest {
			// Even a point that coincides with a member must come before the members.
			chances[point] = math.Pow(distance/farthest, steepness) + metric.Tiniest
		}
		for _, member := range members {
			chances[member] = 0
		}
	}
	slices.Sort(members)
	return members, slices.Repeat([]float64{1}, size)
}

// drawByMass returns so many points in rising order, with masses that make up for those left out. A point's
// chance is in proportion to its mass, unless it is certain (Duffield, Lund and Thorup's priority sampling).
func drawByMass(rng *rand.Rand, mass []float64, size int) (members []int32, masses []float64) {
	members = adjacency.Identity(len(mass))
	if size == len(mass) {
		return members, mass
	}
	priorities := make([]float64, len(mass))
	for point := range priorities {
		priorities[point] = mass[point] / (1 - rng.Float64())
	}
	slices.SortFunc(members, func(a, b int32) int { return cmp.Compare(priorities[b], priorities[a]) })
	threshold := priorities[members[size]]
	members = members[:size]
	slices.Sort(members)
	for _, point := range members {
		masses = append(masses, max(mass[point], threshold))
	}
	return members, masses
}

// placement is the graft of a point that is not in the sample.
type placement struct {
	refine.Graft
	point int32
}

// place returns the tree of a sample with all other points on it. It is of no use if ctx ends.
func (f *fitting) place(ctx context.Context, space metric.Space, members []int32, mass []float64,
	fit refine.Fit,
) shape.Tree {
	f.Stage("placing the other nodes")
	landmarks := metric.NewLandmarks(ctx, f.team, space, members)
	placements := make([]placement, 0, space.Len())
	for point := range int32(space.Len()) {
		if _, isMember := slices.BinarySearch(members, point); !isMember {
			placements = append(placements, placement{point: point})
		}
	}
	f.team.Ranges(len(placements), pointsInPiece, func(from, to int) {
		if ctx.Err() != nil {
			return
		}
		placer := refine.NewPlacer(fit, mass, objectives[f.Objective])
		distances := make([]float64, len(members))
		for i := from; i < to && ctx.Err() == nil; i++ {
			landmarks(distances, placements[i].point)
			placements[i].Graft = placer.Place(distances)
		}
	})
	if ctx.Err() != nil {
		return shape.Tree{}
	}
	return assemble(fit, members, placements)
}

// assemble cuts the branches of the sample's tree where points hang.
func assemble(fit refine.Fit, members []int32, placements []placement) shape.Tree {
	tree := shape.New(len(members) + len(placements))
	numbers := tree.Include(fit.Tree, members)
	// Points that hang close together share a joint. Else a branch would have thousands, for no gain.
	if spacing := fit.Error / 16; spacing > 0 {
		for i := range placements {
			p := &placements[i]
			length := max(fit.Tree.Lengths[p.Below], 0)
			if steps := math.Ceil(length / spacing); steps > 0 {
				p.Rise = math.Round(p.Rise/length*steps) / steps * length
			}
		}
	}
	slices.SortFunc(placements, func(a, b placement) int {
		return cmp.Or(cmp.Compare(a.Below, b.Below), cmp.Compare(a.Rise, b.Rise))
	})
	// top is the highest node so far on the branch, and has risen so far above its foot.
	var top int32
	var risen float64
	for i, p := range placements {
		isFirst := i == 0 || p.Below != placements[i-1].Below
		if isFirst {
			top, risen = numbers[p.Below], 0
		}
		if isFirst || p.Rise > risen {
			joint := tree.Add()
			tree.Hang(joint, tree.Parents[top], tree.Lengths[top]-(p.Rise-risen))
			tree.Hang(top, joint, p.Rise-risen)
			top, risen = joint, p.Rise
		}
		tree.Hang(p.point, top, p.Stem)
	}
	return tree
}
