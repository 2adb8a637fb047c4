// Package parallel shares a fixed number of threads among nested loops.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// maxSize keeps what is allocated for each thread in bounds.
const maxSize = 1024

// Team limits how many goroutines work at once. Loops may nest: an inner loop
// takes whichever threads the outer ones leave idle.
type Team struct {
	size    int
	idle    atomic.Int32
	helpers helpers
}

// NewTeam returns a team of the given size, the caller included. A size below
// one means all cores.
func NewTeam(size int) *Team {
	if size < 1 {
		size = runtime.GOMAXPROCS(0)
	}
	size = min(size, maxSize)
	t := &Team{size: size, helpers: helpers{jobs: make(chan func(), size)}}
	t.idle.Store(int32(size - 1))
	return t
}

// Size returns the number of threads.
func (t *Team) Size() int { return t.size }

// For calls body(0) … body(n−1), in any order, and waits for them.
func (t *Team) For(n int, body func(i int)) { t.loop(n, func(i int, _ bool) { body(i) }) }

func (t *Team) loop(n int, body func(i int, isCaller bool)) {
	if n <= 1 || t.size == 1 {
		for i := range n {
			body(i, true)
		}
		return
	}
	var (
		next    atomic.Int64
		working atomic.Int32
		hired   sync.WaitGroup
	)
	// The last to finish keeps its thread, which passes to the caller.
	leave := func() {
		if working.Add(-1) > 0 {
			t.idle.Add(1)
		}
	}
	take := func() int { return int(next.Add(1) - 1) }
	working.Store(1)
	for i := take(); i < n; i = take() {
		for int(working.Load()) < n-i && takeOne(&t.idle) {
			working.Add(1)
			hired.Add(1)
			t.helpers.start(func() {
				defer hired.Done()
				for i := take(); i < n; i = take() {
					body(i, false)
				}
				leave()
			})
		}
		body(i, true)
	}
	leave()
	spinUntil(func() bool { return working.Load() == 0 })
	hired.Wait()
}

// Do runs the tasks side by side and waits for them.
func (t *Team) Do(tasks ...func()) { t.For(len(tasks), func(i int) { tasks[i]() }) }

// Chunks returns the number of calls that Ranges makes.
func Chunks(n, grain int) int { return (n + grain - 1) / grain }

// Ranges is For over consecutive pieces of [0, n). Piece i starts at i×grain.
func (t *Team) Ranges(n, grain int, body func(from, to int)) {
	t.For(Chunks(n, grain), func(i int) { body(i*grain, min(n, (i+1)*grain)) })
}

// RangesFromBothEnds is Ranges in which the caller starts from the first piece, and its helpers from
// the last. In a series of such loops most data then stays in the cache of one core.
func (t *Team) RangesFromBothEnds(n, grain int, body func(from, to int)) {
	pieces := Chunks(n, grain)
	var front, back atomic.Int64
	t.loop(pieces, func(_ int, isCaller bool) {
		var i int
		if isCaller {
			i = int(front.Add(1) - 1)
		} else {
			i = pieces - int(back.Add(1))
		}
		body(i*grain, min(n, (i+1)*grain))
	})
}

// Ordered computes work(0) … work(n−1) in parallel waves of the given size, and
// hands the results to commit in order, until it returns false. It reports
// whether every commit returned true.
//
// Provided that work reads nothing that commit writes, the commits are the same
// for every wave size and thread count. Item i may use scratch space i mod wave
// until it is committed.
func Ordered[R any](t *Team, n, wave int, work func(i int) R, commit func(i int, result R) bool) bool {
	results := make([]R, min(n, wave))
	for first := 0; first < n; first += wave {
		count := min(wave, n-first)
		t.For(count, func(i int) { results[i] = work(first + i) })
		for i, result := range results[:count] {
			if !commit(first+i, result) {
				return false
			}
		}
	}
	return true
}
