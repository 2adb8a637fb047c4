package dense

import (
	"context"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/graph/sweep"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// pass is the fixed state for trying diagonals of one length.
type pass[T simd.Cell] struct {
	matrix                  *sweep.Table[T]
	diagonals               *pairSet
	mates                   [][]int32
	length, target, ceiling int
	// detour is the most that ac + bc can be, for each c.
	detour []T
}

type rowResult struct {
	best     search.Candidate // only if it reaches the target
	upcoming int32
}

// partResult is that of some rows, up to the first that reaches the target.
type partResult struct {
	Best     search.Candidate
	Upcoming []int32
}

func (s *solver[T]) newPass(length int) *pass[T] {
	n, target := s.Graph.Vertices(), s.Target()
	detour := make([]T, n, n+simd.RowSlack)
	for c, longest := range s.longest {
		// By the excess lemma one end of the shorter diagonal, call it c, has
		// f(c) ≤ cd − t.
		if cd := min(int(longest), length); cd >= target {
			detour[c] = T(length + cd - target)
		}
	}
	return &pass[T]{s.matrix, s.diagonals, s.mates, length, target, s.Upper, detour}
}

func (p *pass[T]) tryRows(ctx context.Context, team *parallel.Team, rows []int32) (result partResult) {
	result.Upcoming = make([]int32, 0, len(rows))
	parallel.Ordered(team, len(rows), len(rows), func(i int) rowResult {
		return p.tryRow(ctx, int(rows[i]))
	}, func(_ int, row rowResult) bool {
		result.Best, result.Upcoming = row.best, append(result.Upcoming, row.upcoming)
		return row.best.Value == 0
	})
	return result
}

func (p *pass[T]) tryRow(ctx context.Context, a int) (result rowResult) {
	rowA, target := p.matrix.Row(a), p.target
	corners := make([]uint64, parallel.Chunks(len(rowA), 64))
	for b := range p.diagonals.partners(a, a) {
		if length := int(rowA[b]); length != p.length {
			if length < p.length {
				result.upcoming = max(result.upcoming, int32(length))
			}
			continue
		}
		// The spread is the balance lemma.
		simd.Between(corners, rowA, p.matrix.Row(b), p.detour, T(p.length-target))
		for c := range simd.Bits(corners) {
			if d, value := p.bestFourth(a, b, c, target); d >= 0 {
				result.best = search.Candidate{Value: value, Quad: search.Quad{int32(a), int32(b), int32(c), int32(d)}}
				target = value + 1
			}
			if target > p.ceiling || ctx.Err() != nil {
				return result
			}
		}
	}
	return result
}

// bestFourth is like simd.Triangle.BestFourth, but may try only the d that can end
// a diagonal with c.
func (p *pass[T]) bestFourth(a, b, c, atLeast int) (d, value int) {
	triangle := p.matrix.Triangle(a, b, c, b, c)
	if p.mates[c] == nil {
		return triangle.BestFourth(atLeast)
	}
	d = -1
	for _, mate := range p.mates[c] {
		if gap := triangle.Gap(int(mate)); gap >= atLeast {
			d, value, atLeast = int(mate), gap, gap+1
		}
	}
	return d, value
}
