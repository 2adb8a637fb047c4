package jobs

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/hyptool/hyptool/internal/resume/slurm"
	"github.com/hyptool/hyptool/internal/system/atomicfile"
)

const slurmFolder = "slurm"

// spread has the jobs of the given numbers done by a Slurm array, whose tasks call RunTask.
func spread(ctx context.Context, kind anyKind, f *Folder, numbers []int, options Options, stored func()) error {
	if len(numbers) == 0 || ctx.Err() != nil {
		return ctx.Err()
	}
	cluster, err := slurm.Open(filepath.Join(f.path, slurmFolder), options.Slurm)
	if err != nil {
		return err
	}
	earlier := newLookout(kind, f, numbers, stored)
	if err := cluster.Rejoin(ctx, earlier.missing); err != nil {
		return err
	}
	numbers = nil
	for _, piece := range earlier.missing() {
		numbers = append(numbers, earlier.numbers[piece])
	}
	if len(numbers) == 0 {
		return nil
	}

	// Tasks start at different times, so they could not agree on what is missing by looking.
	work, err := f.arrayWork(cluster, "jobs", numbers, options.Machine)
	if err != nil {
		return err
	}
	work.Pieces, work.Missing = len(numbers), newLookout(kind, f, numbers, stored).missing
	return cluster.Run(ctx, work)
}

// arrayWork stores what the tasks are to do, in the file that they give to RunTask.
func (f *Folder) arrayWork(cluster *slurm.Cluster, name string, order any, machine Machine) (slurm.Work, error) {
	text, err := json.Marshal(order)
	if err != nil {
		return slurm.Work{}, err
	}
	path := filepath.Join(cluster.Folder(), fmt.Sprintf("%s-%.12s.json", name, digest(text)))
	args := []string{"task", fmt.Sprint("--threads=", machine.Threads), "--device=" + machine.Device}
	if machine.Memory > 0 {
		args = append(args, fmt.Sprint("--memory=", machine.Memory))
	}
	return slurm.Work{Name: "hyptool-" + f.plan.Experiment, Args: append(args, path), Threads: machine.Threads}, atomicfile.WriteFile(path, text)
}

// lookout notices the results that other processes store.
type lookout struct {
	kind   anyKind
	folder *Folder
	// numbers has the job of each piece.
	numbers, awaited []int
	stored           func()
}

func newLookout(kind anyKind, f *Folder, numbers []int, stored func()) *lookout {
	l := &lookout{kind: kind, folder: f, numbers: numbers, stored: stored}
	for piece := range numbers {
		l.awaited = append(l.awaited, piece)
	}
	return l
}

// missing lists the folder rather than ask for each file: that is one request to a file
// server, and leaves no "no such file" in the cache of its client.
func (l *lookout) missing() (pieces []int) {
	listed := map[string]bool{}
	entries, _ := os.ReadDir(filepath.Join(l.folder.path, jobsFolder))
	for _, entry := range entries {
		listed[filepath.Join(jobsFolder, entry.Name())] = true
	}
	l.awaited = slices.DeleteFunc(l.awaited, func(piece int) bool {
		isDone := listed[resultFile(l.numbers[piece])] && l.kind.isDone(l.folder, l.numbers[piece])
		if isDone {
			l.stored()
		}
		return isDone
	})
	return l.awaited
}

// RunTask does a task's share of a list of jobs that Kind.Run has put in a folder. It skips
// those that are done, so a requeued task goes on where it stopped. progress is as in Options.
// In the folder of a Race, the list is its order, and progress is not called.
func RunTask(ctx context.Context, list string, task slurm.Task, machine Machine, progress func(done, planned int)) error {
	text, err := slurm.Await(ctx, func() ([]byte, error) { return os.ReadFile(list) })
	if err != nil {
		return err
	}
	f := &Folder{path: filepath.Dir(filepath.Dir(list))}
	f.plan, err = slurm.Await(ctx, func() (plan, error) { return readPlan(f.path) })
	if err != nil {
		return err
	}
	if enter, isRace := races[f.plan.Experiment]; isRace {
		return enter(ctx, f, text, task, machine)
	}
	var numbers, share []int
	if json.Unmarshal(text, &numbers) != nil || slices.ContainsFunc(numbers, func(n int) bool { return n < 0 || n >= len(f.plan.Jobs) }) {
		return fmt.Errorf("%s is no list of the plan's jobs", list)
	}
	kind, isKnown := kinds[f.plan.Experiment]
	if !isKnown {
		return fmt.Errorf("%s: this release has no experiment called %.40q", f.path, f.plan.Experiment)
	}
	for piece, number := range numbers {
		if task.Has(piece) && !kind.isDone(f, number) {
			share = append(share, number)
		}
	}
	done := 0
	progress(done, len(share))
	return kind.work(ctx, f, share, machine, func() { done++; progress(done, len(share)) })
}
