package slurm

import (
	"context"
	"time"
)

// Race is Rejoin and Run for tasks that all work on one answer, which any of them may
// find. It returns nil once isWon, with the other tasks cancelled. Prepare is called only
// if an array has to be submitted, and gives neither Pieces nor Missing.
func (c *Cluster) Race(ctx context.Context, isWon func() bool, prepare func() (Work, error)) error {
	c.isRace = true
	missing := func() []int {
		if isWon() {
			return nil
		}
		return []int{0}
	}
	if err := c.Rejoin(ctx, missing); err != nil || isWon() {
		return err
	}
	work, err := prepare()
	if err != nil {
		return err
	}
	work.Pieces, work.Missing = c.Tasks, missing
	return c.Run(ctx, work)
}

// endRace waits a while for the losers to leave the queue, since they write files to the last.
func (w *watcher) endRace(ctx context.Context) {
	// Their ends are no mishaps.
	silent := newWatcher(&Cluster{folder: w.folder}, w.array)
	hasLeft := func() bool { return silent.poll(ctx) == nil && silent.waiting+silent.running == 0 }
	if hasLeft() {
		w.forget()
		return
	}
	w.notify("the work is done, so the remaining tasks are not needed")
	w.cancel(ctx, w.array)
	for start := time.Now(); !hasLeft() && time.Since(start) < pace.answer && sleep(ctx, pace.leastPause); {
	}
}
