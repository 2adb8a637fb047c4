package metric

import (
	"cmp"
	"context"
	"math/rand/v2"

	"github.com/hyptool/hyptool/internal/system/parallel"
)

// Subset is some distinct members of a space, numbered by their positions.
type Subset struct {
	Whole   Space
	Members []int32
}

// Sample returns the members that a seed picks from n points: count of them, or all
// if count is 0.
func Sample(seed uint64, n, count int) []int32 {
	return Draw(rand.New(rand.NewPCG(seed, 0)), n, cmp.Or(count, n))
}

// Len returns the number of members.
func (s Subset) Len() int { return len(s.Members) }

// Cost is that of Space.
func (s Subset) Cost(members int) (row, table float64) { return s.Whole.Cost(members) }

// Row is that of Space.
func (s Subset) Row(dst []float64, source int32) {
	whole := make([]float64, s.Whole.Len())
	s.Whole.Row(whole, s.Members[source])
	for i, member := range s.Members {
		dst[i] = whole[member]
	}
}

// Table is that of Space.
func (s Subset) Table(ctx context.Context, team *parallel.Team, members []int32) *Table {
	inWhole := make([]int32, len(members))
	for i, member := range members {
		inWhole[i] = s.Members[member]
	}
	return s.Whole.Table(ctx, team, inWhole)
}
