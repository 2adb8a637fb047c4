// Package gromov measures Gromov's δ-hyperbolicity: how far a graph, or a set of
// points, is from a tree.
//
// Four nodes can be paired up in three ways, and each way has a sum of two
// distances. The four-point value is half the gap between the two largest sums,
// and δ is its maximum over all sets of four nodes in one component. It is 0 for
// a tree and about n/4 for a cycle of n nodes. Where distances count edges, δ is a
// multiple of ½. Otherwise it is exact to rounding: about 10⁻¹³ of the diameter. The
// exception is a tree metric that was stored with few digits: see Result.WithinRounding.
//
// A long search can be kept in a file and resumed, or split over a Slurm cluster: see Options.
package gromov

import (
	"context"
	"slices"
	"time"

	"gonum.org/v1/gonum/graph"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/resume/checkpoint"
	"github.com/hyptool/hyptool/internal/resume/datacopy"
	"github.com/hyptool/hyptool/internal/space/graphmetric"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// ErrMemoryLimit says that the search could not finish within Options.Memory.
var ErrMemoryLimit = fault.ErrMemoryLimit

// Delta returns δ of g. Loops and repeated edges are ignored, and so are weights
// unless Options.Weighted is set.
//
// If ctx ends or memory runs short, it returns within a second the bounds proven
// so far, along with ctx's error or ErrMemoryLimit. So it does if a checkpoint cannot
// be written, or no task of an array finishes. With any other error the result is empty.
//
// The worst case takes O(n⁴) time, but sparse graphs with a core take little more
// than searches from their outermost nodes, and graphs of small blocks linear time.
func Delta(ctx context.Context, g graph.Undirected, options Options) (Result, error) {
	return delta(ctx, g, options, search.DefaultTuning())
}

func delta(ctx context.Context, g graph.Undirected, options Options, tuning search.Tuning) (Result, error) {
	if err := options.Validate(); err != nil {
		return Result{}, err
	}
	if options.Sample > 0 {
		return Result{}, fault.Unusablef("Options.Sample is for points and distances, not for graphs")
	}
	name := graphmetric.Namer(g, options.Name)
	bare, err := graphmetric.From(g, options.Weighted, parallel.NewTeam(options.Threads))
	if err != nil {
		return Result{}, metric.NameFlaw(err, name)
	}
	r, err := measure(ctx, graphSubject{bare}, options, tuning)
	r.identifyWitness(bare.ID, name)
	return r, err
}

// subject is what is measured: a graph, or a metric space.
type subject interface {
	// search returns a result whose witness has positions for IDs.
	search(context.Context, *run) (Result, error)
	// describe tells it from all other data, for a checkpoint.
	describe() checkpoint.Input
	// copy is for the tasks of an array.
	copy(context.Context) (*datacopy.Copy, error)
}

// measure searches here or on a cluster, with or without a checkpoint.
func measure(ctx context.Context, s subject, options Options, tuning search.Tuning) (Result, error) {
	r, err := searchAnywhere(ctx, s, options, tuning)
	// A gap is about the whole graph. Without one, each component needs its own δ.
	isApart := r.UpperBound > r.Delta || r.Largest.UpperBound > r.Largest.Delta
	if options.Gap > 0 {
		// The bound is δ plus the gap, rounded, and so errs in proportion to δ.
		isApart = r.UpperBound > (r.Delta+options.Gap)*(1+metric.Rounding)
	}
	r.WithinRounding = err == nil && isApart
	return r, err
}

func searchAnywhere(ctx context.Context, s subject, options Options, tuning search.Tuning) (Result, error) {
	switch {
	case options.Slurm.Tasks > 0:
		return splitOverArray(ctx, s, options)
	case options.place != nil:
		return resume(ctx, s, newRun(options, tuning), *options.place)
	case options.Checkpoint != "":
		return resume(ctx, s, newRun(options, tuning), checkpoint.At(options.Checkpoint))
	}
	return s.search(ctx, newRun(options, tuning))
}

type graphSubject struct {
	graphmetric.Network
}

func (g graphSubject) search(ctx context.Context, run *run) (Result, error) {
	switch {
	case len(g.Lengths) == 0:
		return hopDelta(ctx, g.Network, run)
	case slices.Min(g.Lengths) == slices.Max(g.Lengths) && g.Lengths[0] > 0:
		return scaledDelta(ctx, g.Network, run)
	}
	return weightedDelta(ctx, g.Network, run)
}

func (g graphSubject) describe() checkpoint.Input { return checkpoint.OfGraph(g.Network) }

func (g graphSubject) copy(context.Context) (*datacopy.Copy, error) {
	return datacopy.OfGraph(g.Network), nil
}

// searchMemory returns what the limit leaves for a solver. The graph is held about
// four times over: as given, by blocks, reduced, and in passing.
func searchMemory(limit int64, g graphmetric.Network) int64 {
	const bytesPerVertex = 96 // names, blocks and the diameter's bounds
	return limit - 4*(g.Bytes()+8*int64(len(g.Lengths))) - bytesPerVertex*int64(g.Vertices())
}

// linger returns a context that ends a moment after ctx. The first, cheap bounds run
// under it, so that even the shortest time limit gives something of use.
func linger(ctx context.Context) (context.Context, context.CancelFunc) {
	const grace = 250 * time.Millisecond
	lingering, cancel := context.WithCancel(context.WithoutCancel(ctx))
	forget := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return lingering, func() { forget(); cancel() }
}
