package parallel

import (
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
)

func TestNestedLoopsRunEveryItemWithinTheLimit(t *testing.T) {
	for size := 1; size <= 5; size++ {
		team := NewTeam(size)
		var running atomic.Int32
		var calls [7][50]atomic.Int32
		team.For(len(calls), func(i int) {
			ranges := team.Ranges
			if i%2 == 1 {
				ranges = team.RangesFromBothEnds
			}
			ranges(len(calls[i]), 3, func(from, to int) {
				if now := running.Add(1); int(now) > size {
					t.Errorf("%d running in a team of %d", now, size)
				}
				runtime.Gosched()
				for j := from; j < to; j++ {
					calls[i][j].Add(1)
				}
				running.Add(-1)
			})
		})
		for i := range calls {
			for j := range calls[i] {
				if got := calls[i][j].Load(); got != 1 {
					t.Fatalf("size %d: item %d,%d ran %d times", size, i, j, got)
				}
			}
		}
		if idle := int(team.idle.Load()); idle != size-1 {
			t.Errorf("size %d: %d threads idle afterwards", size, idle)
		}
	}
}

func TestOrderedCommitsTheSameForEveryWave(t *testing.T) {
	for wave := 1; wave < 12; wave++ {
		var got []int
		finished := Ordered(NewTeam(3), 10, wave, func(i int) int { return i * i }, func(i, square int) bool {
			got = append(got, square)
			return i < 4
		})
		if finished || !slices.Equal(got, []int{0, 1, 4, 9, 16}) {
			t.Errorf("wave %d: committed %v, finished %v", wave, got, finished)
		}
	}
}
