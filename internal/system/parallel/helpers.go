package parallel

import (
	"runtime"
	"sync/atomic"
	"time"
)

// spinTime is how long a thread stays awake for more work. A level of a sweep can
// be over before a sleeping core has woken.
const spinTime = time.Millisecond

func spinUntil(done func() bool) {
	for start := time.Now(); !done() && time.Since(start) < spinTime; {
		runtime.Gosched()
	}
}

// takeOne lowers a count by one, unless it is zero.
func takeOne(count *atomic.Int32) bool {
	for n := count.Load(); n > 0; n = count.Load() {
		if count.CompareAndSwap(n, n-1) {
			return true
		}
	}
	return false
}

// helpers runs jobs on goroutines that linger a moment for the next.
type helpers struct {
	// lingering counts the goroutines that wait and have no job promised.
	lingering atomic.Int32
	jobs      chan func()
}

func (h *helpers) start(job func()) {
	if takeOne(&h.lingering) {
		h.jobs <- job
		return
	}
	go func() {
		for ; job != nil; job = h.linger() {
			job()
		}
	}()
}

// linger returns the next job, or nil if none comes soon.
func (h *helpers) linger() (job func()) {
	h.lingering.Add(1)
	spinUntil(func() bool {
		select {
		case job = <-h.jobs:
		default:
		}
		return job != nil
	})
	if job == nil && !takeOne(&h.lingering) {
		return <-h.jobs
	}
	return job
}
