package coarse

import (
	"context"

	"github.com/hyptool/hyptool/gromov/internal/probe"
	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/gromov/internal/shortcuts"
	"github.com/hyptool/hyptool/internal/graph/simd"
)

// ground is where distances come from. The levels ask only that they are whole numbers
// and a metric.
type ground[T simd.Cell] interface {
	// SearchesAround returns a maker of searches that reach some vertices, and the memory of each.
	SearchesAround(reached []int32) (newSearches func() searches[T], bytes int64)
	// Improve climbs from a quadruple among all vertices, and offers what it finds.
	Improve(ctx context.Context, from search.Quad)
	Plan(*solver[T]) plan
}

// searches has the methods of shortcuts.Searches. From is exact, but Run may fall a little
// short: it serves only the detours, which are a filter.
type searches[T simd.Cell] interface {
	From(ctx context.Context, sources []int32)
	Reset()
	At(v int32) []T
	Run(context.Context)
}

// hops is the ground of a graph whose distances count edges.
type hops[T simd.Cell] struct {
	problem *search.Problem
	network *shortcuts.Network[int32]
}

func (h hops[T]) SearchesAround(reached []int32) (func() searches[T], int64) {
	region := h.network.Around(reached, h.problem.Diameter.Upper)
	return func() searches[T] { return shortcuts.NewSearches[T](region) }, shortcuts.SearchBytes[T](region)
}

func (h hops[T]) Improve(ctx context.Context, from search.Quad) { probe.Improve(ctx, h.problem, from) }
