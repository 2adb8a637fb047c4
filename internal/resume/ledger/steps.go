package ledger

import (
	"context"
	"iter"
	"math/rand/v2"

	"github.com/hyptool/hyptool/internal/system/parallel"
)

// partsPerThread is the most that a task among several computes between two looks at the results.
const partsPerThread = 8

// Once is one remembered step, which every task that does not find it does itself.
// The work may call Ordered. If ctx ends meanwhile, its result is returned but not stored.
func Once[R any](ctx context.Context, l *Ledger, subject func() []any, work func() R) R {
	if l == nil {
		return work()
	}
	key := keyOf[R](subject, -1)
	result, isKnown := recall[R](l, key)
	if !isKnown {
		result = work()
		if ctx.Err() == nil {
			remember(l, key, result)
		}
	}
	return result
}

// Ordered is parallel.Ordered, and exactly that if l is nil. With a ledger, it
// computes only the parts that the ledger lacks, and returns false once ctx has ended,
// with nothing stored or committed that was computed since.
//
// At most wave calls of work overlap, and none overlaps a commit. Work may be called
// for any part in any order, and must have no effect but its result.
//
// Tasks hear of each other's parts after a second or two, so they share one long loop
// much better than many short ones.
func Ordered[R any](ctx context.Context, l *Ledger, team *parallel.Team, subject func() []any, n, wave int,
	work func(i int) R, commit func(i int, result R) bool,
) bool {
	if l == nil || n == 0 {
		return parallel.Ordered(team, n, wave, work, commit)
	}
	if l.tasks > 1 {
		// The waves of all tasks together would run far past a part that ends the loop.
		wave = min(wave, partsPerThread*team.Size())
	}
	key, next := keyOf[R](subject, n), 0
	commitKnown := func() (goOn bool) {
		for ; next < n && ctx.Err() == nil; next++ {
			result, isKnown := recall[R](l, key.part(next))
			if !isKnown {
				return true
			}
			if !commit(next, result) {
				return false
			}
		}
		return next == n
	}
	var missing []int
	computeMissing := func() {
		team.For(len(missing), func(j int) {
			if part := key.part(missing[j]); ctx.Err() == nil && !l.has(part) {
				if result := work(missing[j]); ctx.Err() == nil {
					remember(l, part, result)
				}
			}
		})
		missing = missing[:0]
	}

	// A second round is needed only for a stored value that could not be read.
	for goOn := commitKnown(); goOn; goOn = commitKnown() {
		if next == n {
			return true
		}
		for i := range l.schedule(n) {
			if i < next || l.has(key.part(i)) {
				continue
			}
			missing = append(missing, i)
			if len(missing) >= wave {
				computeMissing()
				if !commitKnown() {
					return false
				}
			}
		}
		computeMissing()
	}
	return false
}

// schedule yields 0 … n−1 in the order in which this task turns to them.
//
// A task's share is every tasks-th part. It works in stages that double: its share of
// one stage, and then the rest of the stage before, which the others have done by then
// if they are alive. So no task waits, and none runs far beyond a part that would have
// ended the loop. Each shuffles the rest in its own way, so that few do the same part.
func (l *Ledger) schedule(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		rng := rand.New(rand.NewPCG(uint64(l.task), uint64(n)))
		var rest []int
		for from, to := 0, l.tasks; from < n || len(rest) > 0; from, to = to, 2*to {
			overdue := rest
			rest = nil
			for i := from; i < min(to, n); i++ {
				if i%l.tasks != l.task {
					rest = append(rest, i)
				} else if !yield(i) {
					return
				}
			}
			rng.Shuffle(len(overdue), func(i, j int) { overdue[i], overdue[j] = overdue[j], overdue[i] })
			for _, i := range overdue {
				if !yield(i) {
					return
				}
			}
		}
	}
}
