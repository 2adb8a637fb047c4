package experiment

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/dustin/go-humanize"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/resume/jobs"
	"github.com/hyptool/hyptool/internal/resume/slurm"
)

// Task is this process as one task of a Slurm array that an experiment, or a search for δ,
// has submitted. "hyptool task" runs it.
type Task struct {
	// Threads and Memory start as what Slurm gave, and may be changed before Run.
	Threads int
	Memory  int64
	// Device is that of nn.Options.
	Device string

	inArray slurm.Task
}

// ThisTask reads the task from Slurm's environment.
func ThisTask() (*Task, error) {
	task, err := slurm.ThisTask()
	if err != nil {
		return nil, fault.Unusablef("%w", err)
	}
	return &Task{Threads: task.Threads, Memory: task.Memory, inArray: task}, nil
}

func (t *Task) String() string { return fmt.Sprint("task ", t.inArray.Index) }

// Run does the task's share of a list of work, and tells log how it goes.
func (t *Task) Run(ctx context.Context, list string, log func(message string)) error {
	host, _ := os.Hostname()
	log(fmt.Sprintf("on %s; threads: %d, memory: %s", cmp.Or(host, "a node"), t.Threads, humanize.IBytes(uint64(t.Memory))))
	machine := jobs.Machine{Threads: t.Threads, Memory: t.Memory, Device: t.Device}
	return jobs.RunTask(ctx, list, t.inArray, machine, func(done, planned int) {
		log(fmt.Sprintf("%d of %d jobs are done", done, planned))
	})
}
