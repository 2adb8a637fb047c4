package treefit

import (
	"cmp"
	"context"
	"math"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/internal/system/sysmem"
	"github.com/hyptool/hyptool/treefit/internal/joining"
	"github.com/hyptool/hyptool/treefit/internal/refine"
	"github.com/hyptool/hyptool/treefit/internal/shape"
)

// mostFitted is the most points whose distances are all computed. They take about ten seconds and
// 500 MB. Tests lower it.
var mostFitted = 5000

const (
	// bytesPerPair covers n² distances twice over, and half of them a third time for the joining.
	bytesPerPair = 20
	// bytesPerNode covers the trees, and the rows of distances that threads work on.
	bytesPerNode = 400
	// fewestFitted is the smallest sample that says something about the rest.
	fewestFitted = 64
)

// fitting is one call: its options, with their defaults, and its tools.
type fitting struct {
	Options
	team       *parallel.Team
	mostPoints int
	// spentAfterStop is the work that has gone into measuring since the context ended.
	spentAfterStop float64
}

func newFitting(options Options) *fitting {
	options.Objective = cmp.Or(options.Objective, Mean)
	if options.Memory == 0 {
		options.Memory = sysmem.DefaultLimit()
	}
	if options.Stage == nil {
		options.Stage = func(string) {}
	}
	return &fitting{Options: options, team: parallel.NewTeam(options.Threads), mostPoints: mostFitted}
}

// outcome is what is known of a piece's tree, or of several.
type outcome struct {
	errors, joining tally
	placed          int
	// delta is a lower bound.
	delta float64
}

// exactOutcome is that of a graph that is a tree, in which so many pairs are at distance 0.
func exactOutcome(nodes int, together int64) outcome {
	pairs := pairsAmong(nodes)
	none := tally{pairs: float64(pairs), apart: float64(pairs - together), measured: pairs}
	return outcome{errors: none, joining: none}
}

func (o *outcome) add(other outcome) {
	o.errors.add(other.errors, 1)
	o.joining.add(other.joining, 1)
	o.placed += other.placed
	o.delta = max(o.delta, other.delta)
}

// fit returns a piece's tree, even if ctx ends.
func (f *fitting) fit(ctx context.Context, p piece, c core) (shape.Tree, outcome, error) {
	n := p.space.Len()
	memory := f.Memory - bytesPerNode*int64(n)
	most := min(f.mostPoints, int(math.Sqrt(float64(max(memory, 0))/bytesPerPair)))
	if most < min(n, fewestFitted) {
		err := fault.MemoryLimitf("a tree of %s nodes does not fit: raise Options.Memory", display.Count(n))
		return shape.Tree{}, outcome{}, err
	}
	if n <= most {
		if tree, found, ok := f.fitWhole(ctx, p, c); ok {
			return tree, found, nil
		}
	}
	if f.Plain {
		c = wholeCore(p)
	}
	tree, fitted := f.fitSample(ctx, c, most, memory)
	tree = c.restore(tree)
	found := f.measure(ctx, p.space, tree)
	if fitted > 0 {
		found.placed = len(c.members) - fitted
	}
	found.joining = unknown
	return tree, found, nil
}

// fitWhole uses all distances. It fails if ctx ends before they are joined.
func (f *fitting) fitWhole(ctx context.Context, p piece, c core) (tree shape.Tree, found outcome, ok bool) {
	all := adjacency.Identity(p.space.Len())
	table, start, err := f.joinMembers(ctx, p.space, all)
	if err != nil {
		return tree, found, false
	}
	tree = start.Simplified()
	found.joining = f.compare(ctx, tableSpace{table}, tree)
	found.errors = found.joining

	if !f.Plain && len(c.members) < len(all) {
		start, err = join(ctx, table, c.members)
	}
	if !f.Plain && err == nil {
		improved := c.restore(f.improve(ctx, table, c.members, c.mass, start).Tree)
		errors := f.compare(ctx, tableSpace{table}, improved)
		// With equal errors, the graph's own trees are the better ones to have.
		gain := found.joining.means().Of(f.Objective) - errors.means().Of(f.Objective)
		if gain >= -metric.Rounding*errors.longest {
			tree, found.errors = improved, errors
		}
	}
	f.addDelta(ctx, &found, tableSpace{table}, tree)
	return tree, found, true
}

// joinMembers returns the table of some points of a space, and their tree by neighbour joining.
func (f *fitting) joinMembers(ctx context.Context, space metric.Space, members []int32,
) (*metric.Table, shape.Tree, error) {
	if ctx.Err() != nil {
		return nil, shape.Tree{}, ctx.Err()
	}
	f.Stage("joining neighbours")
	table := space.Table(ctx, f.team, members)
	if table == nil {
		return nil, shape.Tree{}, ctx.Err()
	}
	tree, err := join(ctx, table, adjacency.Identity(len(members)))
	return table, tree, err
}

func join(ctx context.Context, table *metric.Table, members []int32) (shape.Tree, error) {
	return joining.Join(ctx, len(members), func(i int, row []float64) {
		source := table.Row(int(members[i]))
		for j := range row {
			row[j] = source[members[j]]
		}
	})
}

func (f *fitting) improve(ctx context.Context, table *metric.Table, members []int32, mass []float64,
	start shape.Tree,
) refine.Fit {
	f.Stage("improving the tree")
	return refine.Improve(ctx, refine.Problem{
		Table:     table,
		Members:   members,
		Mass:      mass,
		Objective: objectives[f.Objective],
		Seed:      f.Seed,
		Threads:   f.Threads,
	}, start)
}

func (f *fitting) result(tree *Tree, components int, found outcome) *Result {
	r := &Result{
		Tree:        tree,
		Nodes:       tree.DataNodes,
		Components:  components,
		InnerNodes:  len(tree.Parents) - tree.DataNodes,
		PlacedNodes: found.placed,
		Errors:      found.errors.means(),
		Sampled:     found.errors.isSampled,
		Pairs:       found.errors.measured,
		Delta:       found.delta,
		Joining:     found.joining.means(),
	}
	if !f.Plain {
		r.Objective = f.Objective
	}
	if f.OnlyTree {
		r.Errors, r.Joining = unknown.means(), unknown.means()
		r.Sampled, r.Pairs = false, 0
		r.Delta = math.NaN()
	}
	return r
}

func (f *fitting) finish(ctx context.Context, r *Result) (*Result, error) {
	err := ctx.Err()
	r.Floor = r.Delta / 2
	// A tree that reaches the floor must not seem to pass it by rounding.
	const rounding = 1e-9
	if r.MaxError < r.Floor && r.MaxError > r.Floor*(1-rounding) {
		r.MaxError = r.Floor
	}
	r.IsPartial = err != nil
	return r, err
}
