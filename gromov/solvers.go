package gromov

import (
	"context"
	"errors"
	"runtime"
	"sync"

	"github.com/hyptool/hyptool/gromov/internal/chordal"
	"github.com/hyptool/hyptool/gromov/internal/coarse"
	"github.com/hyptool/hyptool/gromov/internal/dense"
	"github.com/hyptool/hyptool/gromov/internal/divide"
	"github.com/hyptool/hyptool/gromov/internal/matrixfree"
	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/gromov/internal/shortcuts"
	"github.com/hyptool/hyptool/internal/graph/simd"
)

// solve picks a solver for a block whose distances count edges. If that stalls, the block is divided
// at its small separators, and if it has none the solver goes on. The only error is ErrMemoryLimit.
func solve(ctx context.Context, p *search.Problem) error {
	if p.Graph.Vertices() <= p.Tuning.DenseVertices {
		return solveBySweeps(ctx, p)
	}
	terrain := sync.OnceValue(func() *coarse.Terrain { return coarse.NewTerrain(ctx, p) })
	useStructure := func() {
		if p.Best.Value <= chordal.Ceiling && chordal.Is(ctx, p.Graph) {
			p.Cap(chordal.Ceiling)
		}
		divide.Solve(ctx, p, divide.Tools{
			Network: func() *shortcuts.Network[int32] { return terrain().Network },
			Solve:   func(ctx context.Context, part *search.Problem) error { return solvePart(ctx, terrain(), part) },
		})
	}
	if p.Spread >= p.Tuning.WideSpread {
		// Where a level does not fit, the matrix-free solver goes on from the bounds so far.
		if terrain().Solve(ctx, p, useStructure) == nil {
			return nil
		}
		return solveBySweeps(ctx, p)
	}

	p.MayStall = true
	err := solveBySweeps(ctx, p)
	p.MayStall = false
	if !errors.Is(err, search.ErrStalled) {
		return err
	}
	collectGarbage(p)
	useStructure()
	if p.Settled() || ctx.Err() != nil {
		return nil
	}
	collectGarbage(p)
	return solveInPatches(ctx, p)
}

// collectGarbage lets the next solver of a large block use the memory of the last. Left alone, the
// collector would let the heap double first.
func collectGarbage(p *search.Problem) {
	const largeVertices = 100_000
	if p.Graph.Vertices() >= largeVertices {
		runtime.GC()
	}
}

// solvePart picks a solver for a part of a division. A sweep visits the whole block, and the coarse
// solver's searches only the part and the core of the network.
func solvePart(ctx context.Context, terrain *coarse.Terrain, part *search.Problem) error {
	hasSmallCore := terrain.Network.CoreVertices() <= len(part.Corners)/4
	// The scans of a table take about the cube of its size.
	isSmall := len(part.Corners) <= max(2*part.Tuning.PartVertices, part.Graph.Vertices()/32)
	suitsTables := isSmall || part.Spread >= part.Tuning.WideSpread
	if hasSmallCore && suitsTables && terrain.Solve(ctx, part, nil) == nil {
		return nil
	}
	part.Memory -= terrain.Bytes()
	return solveBySweeps(ctx, part)
}

// solveBySweeps picks the narrowest cell that holds the sum of two distances.
func solveBySweeps(ctx context.Context, p *search.Problem) error {
	switch {
	case p.Diameter.Upper <= p.Tuning.ByteDiameter:
		return solveWith[uint8](ctx, p)
	case p.Diameter.Upper <= p.Tuning.ShortDiameter:
		return solveWith[uint16](ctx, p)
	}
	return solveWith[uint32](ctx, p)
}

func solveWith[T simd.Cell](ctx context.Context, p *search.Problem) error {
	denseFits := p.Corners == nil && dense.Fits[T](p)
	if !denseFits || p.Graph.Vertices() > p.Tuning.DenseVertices {
		err := matrixfree.Solve[T](ctx, p, denseFits)
		if err == nil || !denseFits || errors.Is(err, search.ErrStalled) {
			return err
		}
	}
	dense.Solve[T](ctx, p)
	return nil
}
