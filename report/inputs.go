package report

import (
	"cmp"
	"context"
	"errors"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/space/graphmetric"
	"github.com/hyptool/hyptool/internal/space/metric"
)

// OfGraph reports on a graph. It never needs a matrix of all distances.
//
// If ctx ends, or the search for δ meets a limit, it returns what is known along with
// ctx's error, context.DeadlineExceeded for Options.SearchTime, or
// gromov.ErrMemoryLimit. With any other error the report is nil.
func OfGraph(ctx context.Context, g graph.Undirected, options Options) (*Report, error) {
	a, err := newAnalysis(g, options)
	if err != nil {
		return nil, err
	}
	whole, err := graphmetric.From(g, options.Search.Weighted, a.team)
	if err != nil {
		return nil, metric.NameFlaw(err, a.Search.Name)
	}
	if err := a.measure(ctx, func(ctx context.Context) (gromov.Result, error) { return gromov.Delta(ctx, g, a.Search) }); err != nil {
		return nil, err
	}
	if ctx.Err() != nil {
		a.report.IsPartial = true
		return a.report, ctx.Err()
	}
	largest := whole.LargestComponent()
	a.memory = a.Search.Memory - 3*whole.Bytes()
	a.space, a.id, a.position = largest.Space(a.memory), largest.ID, largest.Vertex
	if whole.Lengths == nil {
		a.unweighted = &whole
	}
	// The witness may lie in another component.
	wholeSpace := whole.Space(0)
	a.measureWitness(ctx, wholeSpace, whole.Vertex)
	a.traceWitness(whole, wholeSpace)
	return a.run(ctx)
}

// OfPoints is OfGraph for points, one a row, as gromov.DeltaOfPoints takes them.
func OfPoints(ctx context.Context, points mat.Matrix, distance gromov.Metric, options Options) (*Report, error) {
	a, err := newAnalysis(nil, options)
	if err != nil {
		return nil, err
	}
	space, err := metric.NewPoints(points, metric.Geometry(cmp.Or(distance, gromov.Euclidean)))
	if err != nil {
		return nil, metric.NameFlaw(err, a.Search.Name)
	}
	return a.ofSpace(ctx, space, space.Bytes(), func(ctx context.Context) (gromov.Result, error) {
		return gromov.DeltaOfPoints(ctx, space.Coordinates, distance, a.Search)
	})
}

// OfDistances is OfGraph for a square matrix, as gromov.DeltaOfDistances takes it.
// The triangle inequality is checked among the points whose δ is measured.
func OfDistances(ctx context.Context, distances mat.Matrix, options Options) (*Report, error) {
	a, err := newAnalysis(nil, options)
	if err != nil {
		return nil, err
	}
	space, err := metric.NewDistances(distances)
	if err != nil {
		return nil, metric.NameFlaw(err, a.Search.Name)
	}
	return a.ofSpace(ctx, space, metric.TableBytes(space.Len()), func(ctx context.Context) (gromov.Result, error) {
		return gromov.DeltaOfDistances(ctx, distances, a.Search)
	})
}

// ofSpace counts the bytes that the space holds against the limit.
func (a *analysis) ofSpace(ctx context.Context, space metric.Space, held int64, search searchFunc) (*Report, error) {
	a.space, a.id = space, func(v int32) int64 { return int64(v) }
	a.position = func(id int64) (int32, bool) { return int32(id), true }
	a.memory = a.Search.Memory - held
	if a.Search.Sample == 0 {
		a.Search.Sample = sampleSize(space.Len(), a.memory)
	}
	if a.Search.Sample > 0 && a.Search.Sample < 4 {
		return nil, ErrTooSmall
	}
	if err := a.measure(ctx, search); err != nil {
		return nil, err
	}
	a.measureWitness(ctx, space, a.position)
	return a.run(ctx)
}

// sampleSize returns how many of n points to measure. The search takes about n⁴ time
// at worst, so a sample is well below the most that are taken whole.
func sampleSize(n int, memory int64) int {
	const mostWhole, usual, least, bytesPerPair = 4096, 2048, 32, 11
	fits := func(n int) bool { return bytesPerPair*int64(n)*int64(n) <= memory }
	if n <= mostWhole && fits(n) {
		return n
	}
	size := usual
	for size > least && !fits(size) {
		size /= 2
	}
	return size
}

type searchFunc func(context.Context) (gromov.Result, error)

// measure keeps the error of a search that stopped early, and returns any other.
func (a *analysis) measure(ctx context.Context, search searchFunc) error {
	if a.SearchTime > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, a.SearchTime)
		defer cancel()
	}
	a.report.Measurement, a.stopped = search(ctx)
	if a.stopped != nil && !errors.Is(a.stopped, ctx.Err()) && !errors.Is(a.stopped, gromov.ErrMemoryLimit) {
		return a.stopped
	}
	if a.report.Measurement.Largest.Nodes < 4 {
		return ErrTooSmall
	}
	a.report.SuggestedCurvature = suggestedCurvature(a.report.Measurement.Largest.RelativeDelta)
	return nil
}
