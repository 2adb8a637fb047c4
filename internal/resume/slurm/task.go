package slurm

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"github.com/hyptool/hyptool/internal/system/sysmem"
)

// Task is a process's place in an array.
type Task struct {
	// Index is from 0 up to Count.
	Index, Count int
	// Threads is what Slurm gave it, and Memory half of that, as sysmem.DefaultLimit has it.
	// Not every cluster enforces them, so the machine may show more.
	Threads int
	Memory  int64
}

// ThisTask fails in a process that Cluster.Run did not have started.
func ThisTask() (Task, error) {
	number := func(name string) int {
		n, _ := strconv.Atoi(os.Getenv(name))
		return max(n, 0)
	}
	index, err := strconv.Atoi(os.Getenv("SLURM_ARRAY_TASK_ID"))
	t := Task{Index: index, Count: number("HYPTOOL_TASKS"), Threads: runtime.NumCPU(), Memory: sysmem.DefaultLimit()}
	if err != nil || t.Index < 0 || t.Index >= t.Count {
		return t, errors.New("this is no task of an array that --slurm submitted")
	}
	processors := number("SLURM_CPUS_ON_NODE")
	if processors > 0 {
		t.Threads = min(t.Threads, processors)
	}
	// A node whose memory nobody configured has 1 MiB, by Slurm's account.
	if mebibytes := cmp.Or(number("SLURM_MEM_PER_NODE"), number("SLURM_MEM_PER_CPU")*processors); mebibytes > 1 {
		t.Memory = min(t.Memory, int64(mebibytes)<<20/2)
	} else if processors > 0 {
		// Where Slurm deals out no memory, a task's share of the node is that of its processors.
		t.Memory = t.Memory / int64(max(nodeProcessors(), processors)) * int64(processors)
	}
	return t, nil
}

// nodeProcessors counts those of the whole machine. runtime.NumCPU has only those that Slurm bound the task to.
func nodeProcessors() int {
	listed, _ := filepath.Glob("/sys/devices/system/cpu/cpu[0-9]*")
	return max(len(listed), runtime.NumCPU())
}

// Has reports whether the task was dealt a piece. They are dealt in turn, so that work
// which grows from piece to piece is shared evenly.
func (t Task) Has(piece int) bool { return piece%t.Count == t.Index }

// Await tries again while read fails with fs.ErrNotExist, for as long as a file that
// another machine wrote may take to show.
func Await[T any](ctx context.Context, read func() (T, error)) (T, error) {
	for start := time.Now(); ; {
		value, err := read()
		if !errors.Is(err, fs.ErrNotExist) || time.Since(start) > pace.lateFiles || !sleep(ctx, pace.leastPause) {
			return value, err
		}
	}
}
