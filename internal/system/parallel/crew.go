package parallel

import (
	"runtime"
	"sync/atomic"
)

// Crew runs flat loops, one at a time, on goroutines that it keeps. Unlike a Team
// it allocates nothing for a loop, and tells the body which member runs it, so that
// each member can have its own scratch space.
type Crew struct {
	members []member
	body    func(task, member int)
	// left counts the tasks that nobody has taken, and unfinished those not yet done.
	left, unfinished atomic.Int64
	tasks            int
	closed           atomic.Bool
}

type member struct {
	asleep atomic.Bool
	wake   chan struct{}
}

// NewCrew returns a crew of the given size, the caller included. A size below one
// means all cores. It must be closed.
func NewCrew(size int) *Crew {
	if size < 1 {
		size = runtime.GOMAXPROCS(0)
	}
	c := &Crew{members: make([]member, min(size, maxSize))}
	for i := 1; i < len(c.members); i++ {
		c.members[i].wake = make(chan struct{}, 1)
		go c.serve(i)
	}
	return c
}

// Size returns the number of members.
func (c *Crew) Size() int { return len(c.members) }

// Run calls body for the tasks 0 … n−1, in any order, and waits for them.
func (c *Crew) Run(n int, body func(task, member int)) {
	if n <= 1 || c.Size() == 1 {
		for task := range n {
			body(task, 0)
		}
		return
	}
	c.body, c.tasks = body, n
	c.unfinished.Store(int64(n))
	c.left.Store(int64(n))
	c.rouse(n)
	c.work(0)
	for c.unfinished.Load() > 0 {
		runtime.Gosched()
	}
}

// Close ends the crew's goroutines.
func (c *Crew) Close() {
	c.closed.Store(true)
	c.rouse(c.Size())
}

func (c *Crew) rouse(wanted int) {
	for i := 1; i < min(wanted, c.Size()); i++ {
		if m := &c.members[i]; m.asleep.CompareAndSwap(true, false) {
			m.wake <- struct{}{}
		}
	}
}

// work reads the loop's fields only while it holds a task, when they cannot change.
func (c *Crew) work(member int) {
	for left := c.left.Load(); left > 0; left = c.left.Load() {
		if c.left.CompareAndSwap(left, left-1) {
			c.body(c.tasks-int(left), member)
			c.unfinished.Add(-1)
		}
	}
}

func (c *Crew) serve(i int) {
	m := &c.members[i]
	isCalled := func() bool { return c.left.Load() > 0 || c.closed.Load() }
	for !c.closed.Load() {
		c.work(i)
		spinUntil(isCalled)
		m.asleep.Store(true)
		if !isCalled() || !m.asleep.CompareAndSwap(true, false) {
			<-m.wake
		}
	}
}
