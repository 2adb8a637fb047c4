package slurm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hyptool/hyptool/internal/system/lazy"
)

var errUnfinished = errors.New("did not finish")

// failures are the states in which a task has ended badly. COMPLETED is the only other end.
var failures = map[string]string{
	"FAILED":        "failed",
	"TIMEOUT":       "ran out of time",
	"OUT_OF_MEMORY": "ran out of memory",
	"PREEMPTED":     "was pre-empted",
	"CANCELLED":     "was cancelled",
	"NODE_FAIL":     "lost its node",
	"BOOT_FAIL":     "could not start its node",
	"DEADLINE":      "missed its deadline",
	"REVOKED":       "was revoked",
}

// ordinaryReasons for waiting pass by themselves. Some others never do.
var ordinaryReasons = lazy.Regexp(`^(,|None|Priority|Resources|BeginTime|Cleaning|JobArrayTaskLimit)*$`)

// The columns are padded to their widths: older versions of squeue know no separators.
const queueColumns = "--Format=ArrayTaskID:80,State:24,RestartCnt:12,Reason:80"

var queueLine = lazy.Regexp(`(?m)^(\S+) +([A-Z_]+) +(\d+) *(.*?) *$`)

// watcher follows one array.
type watcher struct {
	*Cluster
	array
	// failed outlasts Slurm's memory of an ended task.
	failed, completed map[int]bool
	waiting, running  int
	told              map[string]bool
	mishaps           int
}

func newWatcher(c *Cluster, a array) *watcher {
	return &watcher{Cluster: c, array: a, failed: map[int]bool{}, completed: map[int]bool{}, told: map[string]bool{}}
}

func (c *Cluster) watch(ctx context.Context, a array, missing func() []int) error {
	w := newWatcher(c, a)
	start := time.Now()
	lastAnswer, lastQueued := start, start
	for pause := pace.leastPause; sleep(ctx, pause); pause = min(max(time.Since(start)/10, pace.leastPause), pace.mostPause) {
		// In this order, a task that is seen to have ended has had its results looked for.
		err := w.poll(ctx)
		unfinished := w.tasksOf(missing())
		switch {
		case len(unfinished) == 0 && c.isRace:
			w.endRace(ctx)
			return nil
		case len(unfinished) == 0:
			w.release(ctx)
			return nil
		case ctx.Err() != nil:
		case err != nil && time.Since(lastAnswer) > pace.outage:
			return fmt.Errorf("lost sight of Slurm job %s, which may go on: %w", a.id, err)
		case err != nil:
			if time.Since(lastAnswer) > pace.answer {
				w.tellOnce("still waiting for Slurm job %s, though %v", a.id, err)
			}
		case w.waiting+w.running > 0:
			lastAnswer, lastQueued = time.Now(), time.Now()
		case a.tasks == 0 || !slices.ContainsFunc(unfinished, w.mayBeLate) || time.Since(lastQueued) > pace.lateFiles+pause:
			c.forget()
			return w.explain(unfinished)
		default:
			lastAnswer = time.Now()
			w.tellOnce("Slurm job %s has ended: waiting for the file system to show all its results", a.id)
		}
	}
	c.cancel(ctx, a)
	return ctx.Err()
}

func (w *watcher) mayBeLate(task int) bool { return !w.failed[task] }

// tasksOf returns the tasks that were dealt these pieces. In a race, all were dealt the one.
func (w *watcher) tasksOf(pieces []int) []int {
	tasks := map[int]bool{}
	for _, piece := range pieces {
		tasks[piece%max(w.tasks, 1)] = true
		for task := 0; w.isRace && task < w.tasks; task++ {
			tasks[task] = true
		}
	}
	return slices.Sorted(maps.Keys(tasks))
}

// release is for when the work is done. Tasks that wait have none left, since another run
// did it. Those that run are about to end, and should do so as COMPLETED.
func (w *watcher) release(ctx context.Context) {
	if w.waiting > 0 && w.poll(ctx) == nil && w.waiting > 0 {
		w.cancel(ctx, w.array)
	}
	w.forget()
}

func (w *watcher) poll(ctx context.Context) error {
	// With --array, squeue would leave out tasks that were cancelled before they started.
	listing, err := w.squeue(ctx, "--states=all", queueColumns)
	if err != nil {
		return err
	}
	w.waiting, w.running = 0, 0
	for _, line := range queueLine().FindAllStringSubmatch(listing, -1) {
		w.note(line[1], line[2], line[3], line[4])
	}
	if w.Progress != nil {
		w.Progress(w.waiting, w.running)
	}
	return nil
}

// note takes in a line of the queue. Tasks that have not started may share one.
func (w *watcher) note(indexes, state, restarts, reasons string) {
	tasks := expand(indexes)
	fate, hasFailed := failures[state]
	for _, task := range tasks {
		w.failed[task], w.completed[task] = hasFailed, state == "COMPLETED"
	}
	if len(tasks) == 1 && restarts != "0" {
		w.report(tasks[0], "was requeued, as after pre-emption, and goes on where it stopped")
	}
	switch {
	case hasFailed && len(tasks) == 1:
		w.report(tasks[0], fate)
	case hasFailed:
		w.tellOnce("tasks %s of Slurm job %s never started: each %s", indexes, w.id, fate)
	case state == "COMPLETED":
	case state == "PENDING" || state == "SPECIAL_EXIT" || strings.HasSuffix(state, "_HOLD"):
		w.waiting += max(len(tasks), 1)
		if !ordinaryReasons().MatchString(reasons) {
			w.tellOnce("Slurm job %s waits, for the reason %s", w.id, reasons)
		}
	default:
		w.running++
	}
}

var indexRange = lazy.Regexp(`(?:^|,)(\d{1,7})(?:-(\d{1,7})(?::([1-9]\d*))?)?`)

// expand reads a list such as 0,3-5,7-13:2. It ignores a throttle, such as %4.
func expand(indexes string) (tasks []int) {
	for _, parts := range indexRange().FindAllStringSubmatch(indexes, -1) {
		first, _ := strconv.Atoi(parts[1])
		last, _ := strconv.Atoi(cmp.Or(parts[2], parts[1]))
		step, _ := strconv.Atoi(cmp.Or(parts[3], "1"))
		for task := first; task <= last; task += step {
			tasks = append(tasks, task)
		}
	}
	return tasks
}

func (w *watcher) isNews(message string) bool {
	defer func() { w.told[message] = true }()
	return !w.told[message]
}

func (w *watcher) tellOnce(format string, args ...any) {
	if message := fmt.Sprintf(format, args...); w.isNews(message) {
		w.notify("%s", message)
	}
}

// report spares the user a thousand tasks that fail in the same way.
func (w *watcher) report(task int, fate string) {
	const mostMishaps = 20
	mishap := fmt.Sprintf("task %d of Slurm job %s %s", task, w.id, fate)
	if !w.isNews(mishap) {
		return
	}
	w.mishaps++
	if w.mishaps > mostMishaps {
		w.tellOnce("more tasks have had mishaps: see the logs in %s", w.folder)
		return
	}
	path := filepath.Join(w.folder, fmt.Sprintf("%s_%d.log", w.id, task))
	log, err := os.ReadFile(path)
	text := strings.TrimSpace(string(log))
	switch {
	case err != nil:
		w.notify("%s; there is no log at %s, so it never started or its node does not see that folder", mishap, path)
	case text == "":
		w.notify("%s; its log is %s", mishap, path)
	default:
		w.notify("%s; its log is %s, and ends: %.300s", mishap, path, text[strings.LastIndexByte(text, '\n')+1:])
	}
}

// explain is for an array that has left the queue with work undone.
func (w *watcher) explain(unfinished []int) error {
	if w.tasks == 0 {
		return errUnfinished
	}
	for _, task := range unfinished {
		if w.completed[task] {
			w.report(task, "completed, yet its results do not show on this machine")
		} else if !w.failed[task] {
			w.report(task, "ended early, and Slurm no longer knows why")
		}
	}
	return fmt.Errorf("%d of the %s of Slurm job %s %w", len(unfinished), count(w.tasks, "task"), w.id, errUnfinished)
}
