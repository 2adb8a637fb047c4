package parallel

import (
	"sync/atomic"
	"testing"
	"time"
)

func TestCrewRunsEachTaskOnceAndNoMemberTwiceAtATime(t *testing.T) {
	for size := 1; size <= 4; size++ {
		crew := NewCrew(size)
		busy := make([]atomic.Bool, size)
		for n := range 200 {
			if n%50 == 0 {
				time.Sleep(3 * spinTime)
			}
			calls := make([]int, n)
			crew.Run(n, func(task, member int) {
				if busy[member].Swap(true) {
					t.Errorf("member %d has two tasks", member)
				}
				calls[task]++
				busy[member].Store(false)
			})
			for task, count := range calls {
				if count != 1 {
					t.Fatalf("size %d: task %d of %d ran %d times", size, task, n, count)
				}
			}
		}
		crew.Close()
	}
}

func TestCrewAllocatesNothing(t *testing.T) {
	crew := NewCrew(2)
	defer crew.Close()
	body := func(int, int) {}
	if count := testing.AllocsPerRun(100, func() { crew.Run(8, body) }); count > 0 {
		t.Errorf("a loop allocates %v times", count)
	}
}
