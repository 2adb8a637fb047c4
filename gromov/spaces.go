package gromov

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/gromov/internal/realvalued"
	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/resume/checkpoint"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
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
		return Result{}, fmt.Errorf("gromov: %w", err)
	}
	return deltaOfSpace(ctx, space, space.Bytes(), options, search.DefaultTuning())
}

// DeltaOfDistances is DeltaOfPoints for a square matrix of distances. If that is no
// metric, beyond rounding to six digits, the error names the offending entries.
// Different points may be at distance 0.
func DeltaOfDistances(ctx context.Context, distances mat.Matrix, options Options) (Result, error) {
	space, err := metric.NewDistances(distances)
	if err != nil {
		return Result{}, fmt.Errorf("gromov: %w", err)
	}
	return deltaOfSpace(ctx, space, metric.TableBytes(space.Len()), options, search.DefaultTuning())
}

// deltaOfSpace counts the bytes that the space holds against the limit.
func deltaOfSpace(ctx context.Context, space metric.Space, held int64, options Options, tuning search.Tuning) (Result, error) {
	if err := options.complete(); err != nil {
		return Result{}, err
	}
	n := space.Len()
	p := &realvalued.Problem{
		Space: space, Labels: metric.Sample(options.Seed, n, options.Sample),
		Bounds: realvalued.Bounds{Upper: math.Inf(1), Slack: slackFor(options.Gap)}, Diameter: math.NaN(),
		Team: parallel.NewTeam(options.Threads), Memory: options.Memory - held, Tuning: &tuning,
	}
	if distances, ok := space.(*metric.Distances); ok {
		p.Unchecked, p.Upper = true, 2*distances.Longest
	}
	if len(p.Labels) < n {
		p.Space = metric.Subset{Whole: space, Members: p.Labels}
	}
	describe := func() checkpoint.Input { return checkpoint.OfSpace(space, p.Labels) }
	r, err := resume(ctx, options, describe, func(ctx context.Context, progress *reporter) (Result, error) {
		return solveSpace(ctx, p, progress)
	})
	if 0 < r.Nodes && r.Nodes < n {
		r.SampledFrom = n
	}
	r.identifyWitness(func(position int32) int64 { return int64(p.Labels[position]) })
	return r, err
}

func solveSpace(ctx context.Context, p *realvalued.Problem, progress *reporter) (Result, error) {
	p.Changed = func() {
		progress.diameter = p.Diameter
		progress.report(p.Best.Value, p.Upper, p.Best.Quad, p.Best.Value)
	}

	var err error
	if p.IsTiny() {
		err = realvalued.Solve(context.WithoutCancel(ctx), p)
	} else if realvalued.Probe(ctx, p); p.Unchecked || !p.Settled() || p.Upper == p.Best.Value {
		// Even settled, a matrix has yet to be checked, and an exact δ wants its diameter.
		err = realvalued.Solve(ctx, p)
	}
	switch {
	case err != nil && !errors.Is(err, ErrMemoryLimit):
		return Result{}, fmt.Errorf("gromov: %w", err)
	case err == nil && (!p.Settled() || p.Unchecked && math.IsNaN(p.Diameter)):
		err = ctx.Err()
	}
	r := Result{Nodes: len(p.Labels), Components: 1}
	r.setBounds(p.Best.Value, p.Upper, p.Best.Quad)
	r.Largest = newComponent(r.Nodes, 0, p.Best.Value, p.Upper, p.Diameter)
	if r.SizeWeightedDelta = math.NaN(); r.Exact {
		r.SizeWeightedDelta = r.Delta
	}
	return r, err
}

// slackFor turns a gap into 2δ, less a little so that rounding cannot overstep it.
func slackFor(gap float64) float64 { return min(2*gap*(1-0x1p-20), math.MaxFloat32) }
