// Package dense solves a block from its full distance matrix. It suits small
// blocks, and those with so many long pairs that listing them would cost more.
//
// The passes:
//
//  1. Sweep from every vertex, to fill the matrix and to mark, in a bit matrix,
//     the pairs that can be diagonals as seen from one end.
//  2. Climb in the matrix, which often meets the bound from the diameter.
//  3. Keep the pairs that are marked from both ends.
//  4. Take the pairs longest first, each as the longer diagonal ab. One vector pass
//     over two rows picks out the possible corners c; for each, one pass over three
//     rows finds the best d.
//
// This is the search of Borassi, Coudert, Crescenzi and Marino (ESA 2015) with
// the diagonals' roles swapped, so that the many short pairs get the tightest filter.
package dense

import (
	"context"
	"slices"
	"sync"

	"github.com/hyptool/hyptool/gromov/internal/blocks"
	"github.com/hyptool/hyptool/gromov/internal/climb"
	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/graph/sweep"
	"github.com/hyptool/hyptool/internal/resume/ledger"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

const (
	climbStarts = 256
	rowsInPiece = 16
	// rowsInPart keeps the entries of a ledger few.
	rowsInPart = 32
)

func matrixBytes[T simd.Cell](n int, tuning *search.Tuning) int64 {
	const mateBytes = 4
	return int64(n)*(sweep.RowBytes[T](n)+mateBytes*int64(n/tuning.CellsPerMate)) + pairSetBytes(n)
}

// Fits reports whether Solve can work in the problem's memory.
func Fits[T simd.Cell](p *search.Problem) bool {
	n := p.Graph.Vertices()
	return matrixBytes[T](n, p.Tuning)+sweep.Bytes(n, p.Diameter.Upper) <= p.Memory
}

type solver[T simd.Cell] struct {
	*search.Problem
	matrix    *sweep.Table[T]
	diagonals *pairSet
	// longest is an upper bound on the diagonals at each vertex.
	longest []int32
	// upcoming is the longest diagonal, not yet tried, to a smaller vertex.
	upcoming []int32
	// mates lists the other ends of a vertex's diagonals, where they are few and
	// all of them have been marked. Otherwise it is nil.
	mates [][]int32
	// key stands for the matrix, the diagonals, longest and mates.
	key func() ledger.Key
}

// Solve settles the problem, unless ctx ends.
func Solve[T simd.Cell](ctx context.Context, p *search.Problem) {
	s := &solver[T]{Problem: p}
	shortest := p.Target()
	if p.Diameter.Upper <= p.Tuning.SmallDiameter {
		// Here one length can be most of all pairs, and an odd target's own length
		// is never the longer diagonal: see blocks.DiameterCeiling.
		shortest += shortest & 1
	}
	if !s.fill(ctx, shortest) {
		return
	}
	if !p.Tuning.NoGuessing && !p.Settled() {
		p.Offer(climb.Matrix(ctx, s.matrix, min(climbStarts, s.matrix.Rows/4), p.Upper))
	}
	if p.Settled() {
		return
	}
	s.diagonals.keepMutual(ctx, p.Team)
	s.measureDiagonals(ctx, shortest)
	for length := p.Diameter.Upper; !p.Settled(); length-- {
		if !s.tryLength(ctx, length) {
			return
		}
		p.Cap(max(p.Target()-1, blocks.DiameterCeiling(length-1)))
	}
}

func (s *solver[T]) fill(ctx context.Context, shortest int) bool {
	n := s.Graph.Vertices()
	ends := s.Ends(ctx)
	s.matrix, s.diagonals = sweep.NewTable[T](n, n), newPairSet(n, s.Tuning.Batch)
	pool := sweep.NewPool(s.Graph, s.Diameter.Upper, s.Tuning.Batch, s.Team, s.Memory-matrixBytes[T](n, s.Tuning))
	diameter := 0
	filled := sweep.Each(ctx, pool, adjacency.Identity(n), func(sw *sweep.Sweeper, first int, batch []int32) int {
		s.matrix.SetRows(first, len(batch), sw)
		long := sw.Limits(len(batch), func(int) (int, int) { return shortest, sw.Longest })
		band := s.diagonals.band(first)
		for v := range band {
			ends.Keep(&band[v], &sw.Planes, int32(v), long)
		}
		return sw.Longest
	}, func(_ *sweep.Sweeper, _ int, _ []int32, longest int) bool {
		diameter = max(diameter, longest)
		return true
	})
	if filled {
		s.NarrowDiameter(diameter, diameter)
	}
	return filled
}

func (s *solver[T]) measureDiagonals(ctx context.Context, shortest int) {
	n := s.Graph.Vertices()
	s.longest, s.upcoming = make([]int32, n), make([]int32, n)
	s.mates = make([][]int32, n)
	few := 0
	if shortest <= s.Target() {
		few = n / s.Tuning.CellsPerMate
	}
	s.key = sync.OnceValue(func() ledger.Key { return ledger.Hash(s.Graph.Offsets, s.Graph.Targets, shortest, few) })
	s.Team.Ranges(n, rowsInPiece, func(from, to int) {
		mates := make([]int32, 0, few+1)
		for a := from; a < to && ctx.Err() == nil; a++ {
			// Pairs below shortest were never marked, but can be shorter diagonals.
			row, longest, upcoming := s.matrix.Row(a), T(shortest-1), T(0)
			mates = mates[:0]
			for b := range s.diagonals.partners(a, n) {
				if len(mates) <= few {
					mates = append(mates, int32(b))
				}
				longest = max(longest, row[b])
				if b < a {
					upcoming = max(upcoming, row[b])
				}
			}
			s.longest[a], s.upcoming[a] = int32(longest), int32(upcoming)
			if 0 < len(mates) && len(mates) <= few {
				s.mates[a] = slices.Clone(mates)
			}
		}
	})
}

// tryLength tries every diagonal of the given length as the longer one. It
// reports whether it came to the end, or settled the problem.
func (s *solver[T]) tryLength(ctx context.Context, length int) bool {
	var rows []int32
	for a, upcoming := range s.upcoming {
		if int(upcoming) == length {
			rows = append(rows, int32(a))
		}
	}
	// A pass keeps its target, so that no thread sees another's luck. After a hit
	// the next pass goes on from the following row with a higher one.
	for len(rows) > 0 && !s.Settled() && ctx.Err() == nil {
		pass, todo := s.newPass(length), rows
		subject := func() []any { return []any{"dense rows", s.key(), length, pass.target, pass.ceiling, todo} }
		ledger.Ordered(ctx, s.Ledger, s.Team, subject, parallel.Chunks(len(todo), rowsInPart), s.Team.Size(), func(i int) partResult {
			return pass.tryRows(ctx, s.Team, todo[i*rowsInPart:min(len(todo), (i+1)*rowsInPart)])
		}, func(_ int, result partResult) bool {
			for _, upcoming := range result.Upcoming {
				s.upcoming[rows[0]], rows = upcoming, rows[1:]
			}
			s.Offer(result.Best)
			return result.Best.Value == 0 && ctx.Err() == nil
		})
	}
	return ctx.Err() == nil
}
