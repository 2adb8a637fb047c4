package ledger

import (
	"context"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/hyptool/hyptool/internal/system/parallel"
)

type square struct {
	Value int
	Bits  []uint64
}

func subject(values ...any) func() []any { return func() []any { return values } }

// squares runs a loop that stops after part last, and checks what is committed.
func squares(ctx context.Context, l *Ledger, t *testing.T, n, wave, last int, onWork func(i int)) (committed int, isComplete bool) {
	var working atomic.Int32
	isComplete = Ordered(ctx, l, parallel.NewTeam(2), subject("squares"), n, wave, func(i int) square {
		if int(working.Add(1)) > wave {
			t.Errorf("more than %d parts at once", wave)
		}
		defer working.Add(-1)
		if onWork(i); ctx.Err() != nil {
			return square{Value: -1}
		}
		return square{i * i, slices.Repeat([]uint64{1 << 60}, i%3*200)}
	}, func(i int, result square) bool {
		if i != committed || result.Value != i*i || len(result.Bits) != i%3*200 || working.Load() > 0 {
			t.Errorf("commit %d is of part %d, with %d, while %d parts run", committed, i, result.Value, working.Load())
		}
		committed++
		return i != last
	})
	return committed, isComplete
}

func TestNothingIsHashedWithoutALedger(t *testing.T) {
	never := func() []any { t.Error("the subject was asked for"); return nil }
	sum := Once(t.Context(), nil, never, func() int { return 10 })
	Ordered(t.Context(), nil, parallel.NewTeam(1), never, 4, 2, func(i int) int { return i }, func(_, i int) bool { sum += i; return true })
	if sum != 16 {
		t.Errorf("sum %d", sum)
	}
}

func TestAStoppedLoopGoesOnWhereItWas(t *testing.T) {
	const n = 50
	for stopAt := range n {
		l := New()
		ctx, stop := context.WithCancel(t.Context())
		_, isComplete := squares(ctx, l, t, n, 4, n, func(i int) {
			if i == stopAt {
				stop()
			}
		})
		stop()
		stored := len(l.Own())
		var calls atomic.Int32
		committed, isCompleteNow := squares(t.Context(), l, t, n, 7, n, func(int) { calls.Add(1) })
		if isComplete || !isCompleteNow || committed != n || stored < stopAt-3 || int(calls.Load()) != n-stored {
			t.Fatalf("stopped at %d: %d stored, then %d computed and %d committed", stopAt, stored, calls.Load(), committed)
		}
	}
}

func TestALoneTaskDoesEveryPartOnce(t *testing.T) {
	for n := range 40 {
		for task := range 5 {
			var calls atomic.Int32
			committed, isComplete := squares(t.Context(), New().Shard(task, 5), t, n, 3, n, func(int) { calls.Add(1) })
			if !isComplete || committed != n || int(calls.Load()) != n {
				t.Fatalf("task %d: %d computed and %d committed of %d", task, calls.Load(), committed, n)
			}
		}
	}
}

func TestALoneTaskNoticesAnEarlyEnd(t *testing.T) {
	var calls atomic.Int32
	committed, isComplete := squares(t.Context(), New().Shard(1, 4), t, 10000, 1, 10, func(int) { calls.Add(1) })
	if isComplete || committed != 11 || calls.Load() > 30 {
		t.Errorf("%d computed and %d committed", calls.Load(), committed)
	}
}

// The tasks that are alive take turns, a part each, as on machines of equal speed.
func TestTasksSplitTheWork(t *testing.T) {
	const n, tasks = 600, 4
	for _, alive := range []int{4, 3, 2} {
		l, calls := New(), make([]int, alive)
		began, proceed := make([]chan struct{}, alive), make([]chan struct{}, alive)
		for task := range alive {
			began[task], proceed[task] = make(chan struct{}), make(chan struct{})
			go func() {
				defer close(began[task])
				<-proceed[task]
				committed, _ := squares(t.Context(), l.Shard(task, tasks), t, n, 1, n, func(int) {
					began[task] <- struct{}{}
					<-proceed[task]
				})
				if committed != n {
					t.Errorf("task %d committed %d", task, committed)
				}
			}()
		}
		for ended := map[int]bool{}; len(ended) < alive; {
			for task := range alive {
				if ended[task] {
					continue
				}
				proceed[task] <- struct{}{}
				if _, goesOn := <-began[task]; goesOn {
					calls[task]++
				} else {
					ended[task] = true
				}
			}
		}
		if slices.Max(calls) > n/alive*11/10 {
			t.Errorf("%d tasks computed %v of %d parts", alive, calls, n)
		}
	}
}

func TestOnceKeepsOnlyFinishedWork(t *testing.T) {
	l := New()
	ctx := t.Context()
	ended, stop := context.WithCancel(ctx)
	stop()
	got := []int{
		Once(ended, l, subject("a"), func() int { return 1 }),
		Once(ctx, l, subject("a"), func() int { return 2 }),
		Once(ctx, l, subject("a"), func() int { return 3 }),
		Once(ctx, l, subject("b"), func() int { return 4 }),
	}
	if want := []int{1, 2, 2, 4}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnUnreadableValueIsComputedAgain(t *testing.T) {
	l := New()
	l.Learn([]Entry{{keyOf[square](subject("squares"), 9).part(5), []byte{deflated, 1, 2, 3}}})
	if committed, isComplete := squares(t.Context(), l, t, 9, 2, 9, func(int) {}); committed != 9 || !isComplete {
		t.Errorf("%d committed", committed)
	}
}

func TestSubjectsThatDifferHaveOtherKeys(t *testing.T) {
	seen := map[Key][]any{}
	for _, values := range [][]any{
		{}, {""}, {"ab", "c"}, {"a", "bc"}, {1, 23}, {12, 3}, {"12", 3}, {true}, {false}, {0.5}, {[]int{1, 23}},
		{[]int32{1}, []int32{2, 3}}, {[]int32{1, 2}, []int32{3}}, {[]uint16{7}}, {Hash()},
		{make([]float64, 5000)}, {append(make([]float64, 4999), 1)},
	} {
		if other, isSeen := seen[Hash(values...)]; isSeen {
			t.Errorf("%v and %v have one key", values, other)
		}
		seen[Hash(values...)] = values
	}
}
