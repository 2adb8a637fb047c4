// Package treefit finds a tree whose distances are near to those of a graph, of points, or of a matrix.
//
// The tree has the data's nodes, further inner nodes, and branches of length 0 or more. The nearest one is
// NP-hard to find, so the fit starts from neighbour joining, and then improves the lengths and the shape for
// the chosen Objective. It is never worse by that measure than its start, and a tree metric is recovered
// exactly, to rounding. The result says how far the tree is from the data, and how near any tree could be.
//
// Up to some thousand nodes, the time and memory are O(n²). Past that, a sample is fitted, and each other
// node is placed on its tree. The trees that hang on a graph do not count for this: they are kept as they are.
package treefit

import (
	"cmp"
	"context"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/space/graphmetric"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/treefit/internal/joining"
)

// OfGraph fits a tree to each component of g. One that is a tree comes back as itself, in linear time.
// Weights are ignored unless Options.Weighted is set.
//
// If ctx ends, it soon returns the best tree so far, marked as partial, along with ctx's error.
// With any other error the result is nil.
func OfGraph(ctx context.Context, g graph.Undirected, options Options) (*Result, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	f := newFitting(options)
	f.Name = graphmetric.Namer(g, options.Name)
	network, err := graphmetric.From(g, options.Weighted, f.team)
	if err != nil {
		return nil, metric.NameFlaw(err, f.Name)
	}
	return f.ofGraph(ctx, g, network)
}

// OfPoints is OfGraph for points, one a row. Their IDs are their row numbers.
func OfPoints(ctx context.Context, points mat.Matrix, distance gromov.Metric, options Options) (*Result, error) {
	space, err := metric.NewPoints(points, metric.Geometry(cmp.Or(distance, gromov.Euclidean)))
	if err := cmp.Or(options.Validate(), err); err != nil {
		return nil, metric.NameFlaw(err, options.Name)
	}
	f := newFitting(options)
	f.Memory -= space.Bytes()
	return f.ofSpace(ctx, space)
}

// OfDistances is OfPoints for a symmetric matrix of distances. They need not obey the triangle
// inequality. All of them are fitted at once if Options.Memory allows.
func OfDistances(ctx context.Context, distances mat.Matrix, options Options) (*Result, error) {
	space, err := metric.NewDistances(distances)
	if err := cmp.Or(options.Validate(), err); err != nil {
		return nil, metric.NameFlaw(err, options.Name)
	}
	f := newFitting(options)
	f.Memory -= metric.TableBytes(space.Len())
	f.mostPoints = space.Len()
	return f.ofSpace(ctx, space)
}

// Join is textbook neighbour joining, for callers that fit their own lengths. The n points are the leaves
// of a binary tree, each node comes before its parent, and lengths can be negative. It asks once for
// each distance(i, j) with j < i, which must be finite, and takes 4n² bytes.
func Join(ctx context.Context, n int, distance func(i, j int) float64) (*Tree, error) {
	if n < 1 {
		return nil, fault.Unusablef("there are no points to join")
	}
	joined, err := joining.Join(ctx, n, func(i int, row []float64) {
		for j := range row {
			row[j] = distance(i, j)
		}
	})
	if err != nil {
		return nil, err
	}
	return newTree(joined, nil, nil), nil
}
