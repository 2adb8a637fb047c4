// Package gromov measures Gromov's δ-hyperbolicity: how far a graph, or a set of
// points, is from a tree.
//
// Four nodes can be paired up in three ways, and each way has a sum of two
// distances. The four-point value is half the gap between the two largest sums,
// and δ is its maximum over all sets of four nodes in one component. It is 0 for
// a tree and about n/4 for a cycle of n nodes. Where distances count edges, δ is a
// multiple of ½. Otherwise it is exact to rounding: about 10⁻¹³ of the diameter.
package gromov

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/graph"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/resume/checkpoint"
	"github.com/hyptool/hyptool/internal/space/graphmetric"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/internal/system/sysmem"
)

// ErrMemoryLimit says that the search could not finish within Options.Memory.
var ErrMemoryLimit = search.ErrMemory

// Options tunes a measurement. The zero value asks for the exact δ, on all cores.
type Options struct {
	// Threads is the most threads to use; 0 means all cores. It does not change
	// the result.
	Threads int
	// Gap lets the search stop once UpperBound − Delta is at most this.
	Gap float64
	// Memory limits the bytes that the graph and the search take together; 0 means
	// half of what the process may use, cgroup limits included. The graph and its
	// first bounds are held even if they exceed it.
	Memory int64
	// Progress, if set, is given the proven bounds whenever they move. Calls do
	// not overlap, and should return quickly.
	Progress func(Progress)
	// Weighted takes the weights of a graph.Weighted as lengths, which must not be
	// negative. The search then needs 12 bytes for each pair of nodes in a block.
	Weighted bool
	// Sample, for points and distances, measures only so many, drawn at random by
	// Seed. 0 means all.
	Sample int
	Seed   uint64
	// Checkpoint names a file in which the search is saved about every second. Called
	// again on the same data, after a stop or a kill, it goes on from there and ends
	// with the result of an unbroken search. The other options may change meanwhile,
	// except those that say what is measured.
	//
	// A file that is no sound checkpoint of this data is left as it is, and the error
	// is fs.ErrExist. If a write fails, the search stops with its bounds and that error.
	Checkpoint string
}

// Delta returns δ of g. Loops and repeated edges are ignored, and so are weights
// unless Options.Weighted is set.
//
// If ctx ends or memory runs short, it returns within a second the bounds proven
// so far, along with ctx's error or ErrMemoryLimit. With any other error but a
// checkpoint's failed write, the result is empty.
//
// The worst case takes O(n⁴) time, but sparse graphs with a core take little more
// than searches from their outermost nodes, and graphs of small blocks linear time.
func Delta(ctx context.Context, g graph.Undirected, options Options) (Result, error) {
	return delta(ctx, g, options, search.DefaultTuning())
}

func delta(ctx context.Context, g graph.Undirected, options Options, tuning search.Tuning) (Result, error) {
	if err := options.complete(); err != nil {
		return Result{}, err
	}
	if options.Sample > 0 {
		return Result{}, errors.New("gromov: Sample is for points and distances, not for graphs")
	}
	team := parallel.NewTeam(options.Threads)
	bare, err := graphmetric.From(g, options.Weighted, team)
	if err != nil {
		return Result{}, fmt.Errorf("gromov: %w", err)
	}
	describe := func() checkpoint.Input { return checkpoint.OfGraph(bare) }
	r, err := resume(ctx, options, describe, func(ctx context.Context, progress *reporter) (Result, error) {
		switch {
		case len(bare.Lengths) == 0:
			return hopDelta(ctx, bare, options, team, &tuning, progress)
		case slices.Min(bare.Lengths) == slices.Max(bare.Lengths) && bare.Lengths[0] > 0:
			return scaledDelta(ctx, bare, options, team, &tuning, progress)
		}
		return weightedDelta(ctx, bare, options, team, &tuning, progress)
	})
	r.identifyWitness(bare.ID)
	return r, err
}

// complete checks the options and fills in the defaults.
func (o *Options) complete() error {
	switch {
	case o.Threads < 0:
		return fmt.Errorf("gromov: Threads is %d, and must not be negative", o.Threads)
	case o.Gap < 0 || math.IsNaN(o.Gap):
		return fmt.Errorf("gromov: Gap is %v, and must be 0 or more", o.Gap)
	case o.Memory < 0:
		return fmt.Errorf("gromov: Memory is %d, and must not be negative", o.Memory)
	case o.Sample < 0:
		return fmt.Errorf("gromov: Sample is %d, and must not be negative", o.Sample)
	case o.Memory == 0:
		o.Memory = sysmem.DefaultLimit()
	}
	return nil
}

// searchMemory returns what the limit leaves for a solver. The graph is held about
// four times over: as given, by blocks, reduced, and in passing.
func searchMemory(options Options, g graphmetric.Network) int64 {
	const bytesPerVertex = 96 // names, blocks and the diameter's bounds
	return options.Memory - 4*(g.Bytes()+8*int64(len(g.Lengths))) - bytesPerVertex*int64(g.Vertices())
}

// linger returns a context that ends a moment after ctx. The first, cheap bounds run
// under it, so that even the shortest time limit gives something of use.
func linger(ctx context.Context) (context.Context, context.CancelFunc) {
	const grace = 250 * time.Millisecond
	lingering, cancel := context.WithCancel(context.WithoutCancel(ctx))
	forget := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return lingering, func() { forget(); cancel() }
}
