package coarse

import "github.com/hyptool/hyptool/gromov/internal/search"

// plan decides how much of a level pays, against going to the last level at once. Its
// costs are rough, and their unit is a cell of a table.
type plan struct {
	*search.Tuning
	costOfLast float64
	// isCramped says that the last level may not fit, so every step before it counts.
	isCramped bool
	// mostBounded, if set, is the most balls of a level whose bound is worth finding.
	mostBounded int
}

func cost(balls, pairs float64) float64 {
	const tables, cellsPerScan = 4, 8
	return balls * (tables*balls + pairs/cellsPerScan)
}

// shareOfPairs returns the number of pairs that are left, over that of the balls squared.
func (s *solver[T]) shareOfPairs() float64 {
	if s.pairs == nil {
		return 0.5
	}
	return float64(s.pairs.size()) / (float64(s.pairs.rows)*float64(s.pairs.rows) + 1)
}

func (hops[T]) Plan(s *solver[T]) plan {
	live, share := float64(len(s.cover.live)), s.shareOfPairs()
	// Both ends of a far-apart pair are peaks, so the last level is smaller than it looks.
	peaks := s.coverer.peakShare
	ends := live * min(1, 2*peaks)
	return plan{
		Tuning:     s.Tuning,
		costOfLast: 2*live*live + cost(ends, share*live*live*peaks*peaks),
		isCramped:  tableBytes[T](len(s.cover.live)/2) > s.memory,
	}
}

func (p plan) measures(balls int) bool {
	return p.isCramped || p.LevelGain*cost(float64(balls), 0) <= p.costOfLast
}

// prunes is told what share of the pairs would be dropped.
func (p plan) prunes(balls, pairs int, dropped float64) bool {
	return dropped >= p.LeastDropped && (p.isCramped || p.LevelGain*cost(float64(balls), float64(pairs)) <= dropped*p.costOfLast)
}

func (p plan) sparesBound(balls int) bool { return p.mostBounded > 0 && balls > p.mostBounded }

// bounds is for a level that is not pruned. Its bound serves only an early stop.
func (p plan) bounds(balls, pairs int) bool {
	const reluctance = 16
	return p.isCramped || reluctance*p.LevelGain*cost(float64(balls), float64(pairs)) <= p.costOfLast
}
