package gromov

import (
	"cmp"
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/gromov/internal/realvalued"
	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/resume/checkpoint"
	"github.com/hyptool/hyptool/internal/resume/datacopy"
	"github.com/hyptool/hyptool/internal/space/graphmetric"
	"github.com/hyptool/hyptool/internal/space/metric"
)

// Metric says how the distance of two points follows from their coordinates. The
// zero value is Euclidean.
type Metric string

const (
	// Euclidean is the length of the straight line.
	Euclidean Metric = "euclidean"
	// Angular is the angle between two vectors, in radians.
	Angular Metric = "angular"
	// Poincare is the distance in the Poincaré ball of curvature −1.
	Poincare Metric = "poincare"
)

// DeltaOfPoints is Delta for points, one a row. They form one component without
// edges, and their IDs are their row numbers. A point that is not finite, or not in
// the metric's space, is an error.
//
// It takes 10 bytes for each of n² distances; see Options.Sample.
func DeltaOfPoints(ctx context.Context, points mat.Matrix, distance Metric, options Options) (Result, error) {
	space, err := metric.NewPoints(points, metric.Geometry(cmp.Or(distance, Euclidean)))
	if err != nil {
		return Result{}, metric.NameFlaw(err, options.Name)
	}
	return deltaOfSpace(ctx, space, space.Bytes(), options, search.DefaultTuning())
}

// DeltaOfDistances is DeltaOfPoints for a square matrix of distances. If that is no
// metric, beyond rounding to six digits, the error names the offending entries.
// Different points may be at distance 0.
func DeltaOfDistances(ctx context.Context, distances mat.Matrix, options Options) (Result, error) {
	space, err := metric.NewDistances(distances)
	if err != nil {
		return Result{}, metric.NameFlaw(err, options.Name)
	}
	return deltaOfSpace(ctx, space, metric.TableBytes(space.Len()), options, search.DefaultTuning())
}

// deltaOfSpace counts the bytes that the space holds against the limit.
func deltaOfSpace(ctx context.Context, space metric.Space, held int64, options Options, tuning search.Tuning) (Result, error) {
	if err := options.Validate(); err != nil {
		return Result{}, err
	}
	n := space.Len()
	s := spaceSubject{whole: space, members: metric.Sample(options.Seed, n, options.Sample), held: held}
	r, err := measure(ctx, s, options, tuning)
	if 0 < r.Nodes && r.Nodes < n {
		r.SampledFrom = n
	}
	row := func(position int32) int64 { return int64(s.members[position]) }
	r.identifyWitness(row, graphmetric.Namer(nil, options.Name))
	return r, metric.NameFlaw(err, options.Name)
}

// spaceSubject is all the points of a space, or a sample.
type spaceSubject struct {
	whole   metric.Space
	members []int32
	// held is the bytes that the whole space takes.
	held int64
}

func (s spaceSubject) describe() checkpoint.Input { return checkpoint.OfSpace(s.whole, s.members) }

func (s spaceSubject) copy(ctx context.Context) (*datacopy.Copy, error) {
	return datacopy.OfSpace(ctx, s.whole, s.members)
}

func (s spaceSubject) search(ctx context.Context, run *run) (Result, error) {
	p := &realvalued.Problem{
		Space:    s.whole,
		Labels:   s.members,
		Bounds:   realvalued.Bounds{Upper: math.Inf(1), Slack: slackFor(run.Gap)},
		Diameter: math.NaN(),
		Team:     run.team,
		Memory:   run.Memory - s.held,
		Tuning:   run.tuning,
		Ledger:   run.ledger,
	}
	if distances, ok := s.whole.(*metric.Distances); ok {
		p.Unchecked = true
		p.Upper = 2 * distances.Longest
	}
	if points, ok := s.whole.(*metric.Points); ok && points.Geometry == metric.Poincare {
		p.Hyperbolic = true
		p.Upper = realvalued.HyperbolicCeiling
	}
	if len(s.members) < s.whole.Len() {
		p.Space = metric.Subset{Whole: s.whole, Members: s.members}
	}
	return solveSpace(ctx, p, run.reporter)
}

func solveSpace(ctx context.Context, p *realvalued.Problem, progress *reporter) (Result, error) {
	p.Changed = func() {
		progress.diameter = p.Diameter
		progress.report(p.Best.Value, p.Upper, p.Best.Quad, p.Best.Value)
	}

	var err error
	if p.IsTiny() {
		err = realvalued.Solve(context.WithoutCancel(ctx), p)
	} else {
		realvalued.Probe(ctx, p)
		// Even settled, a matrix has yet to be checked, and an exact δ wants its diameter.
		if p.Unchecked || !p.Settled() || p.Upper == p.Best.Value {
			err = realvalued.Solve(ctx, p)
		}
	}
	switch {
	case err != nil && !errors.Is(err, ErrMemoryLimit):
		return Result{}, err
	case err == nil && (!p.Settled() || p.Unchecked && math.IsNaN(p.Diameter)):
		err = ctx.Err()
	}
	r := Result{Nodes: len(p.Labels), Components: 1}
	r.setBounds(p.Best.Value, p.Upper, p.Best.Quad)
	r.Largest = newComponent(r.Nodes, 0, p.Best.Value, p.Upper, p.Diameter)
	r.SizeWeightedDelta = math.NaN()
	if r.Exact {
		r.SizeWeightedDelta = r.Delta
	}
	return r, err
}

// slackFor turns a gap into 2δ, less a little so that rounding cannot overstep it.
func slackFor(gap float64) float64 { return min(2*gap*(1-0x1p-20), math.MaxFloat32) }
