package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/resume/slurm"
	"github.com/hyptool/hyptool/internal/system/atomicfile"
)

// A race's folder has a plan without jobs, and its tasks use the jobs folder as they like.
const (
	raceInput = "data.json"
	// memoryFile has the limit of the array's first task.
	memoryFile = "memory"
	// outOfMemoryFile says that a task of the array has met its limit.
	outOfMemoryFile = "out-of-memory"
)

// Race is a kind of work that all the tasks of an array do together, until one has the
// answer. Order is what may change from one array to the next, and is stored as JSON.
type Race[Order any] struct {
	Name string
	// Run is what a task does. Its fault.ErrMemoryLimit is passed on to the submitter.
	Run func(context.Context, Entrant, Order) error
}

// Entrant is all that a task knows of its race.
type Entrant struct {
	Folder string
	Input  []byte
	// Task is from 0 up to Tasks.
	Task, Tasks int
	// Machine has the same Memory for all tasks that can afford it, since that steers a search.
	Machine
}

// races is for them what kinds is for plans of jobs.
var races = map[string]func(ctx context.Context, f *Folder, order []byte, task slurm.Task, machine Machine) error{}

// DeclareRace is for the initialiser of a package's variable.
func DeclareRace[Order any](race Race[Order]) *Race[Order] {
	races[race.Name] = race.enter
	return &race
}

// Open starts a race on the input in a new or empty folder, or resumes it. Any other
// folder is left as it is, and gives a *Refusal.
func (r *Race[Order]) Open(path string, input []byte) (*Folder, error) {
	return open(path, r.Name, Plan[struct{}, struct{}]{Inputs: map[string][]byte{raceInput: input}})
}

// Hold has an array run the race, and returns nil once isWon. That is asked at every poll.
func (r *Race[Order]) Hold(ctx context.Context, f *Folder, order Order, options Options, isWon func() bool) error {
	cluster, err := slurm.Open(filepath.Join(f.path, slurmFolder), options.Slurm)
	if err != nil {
		return err
	}
	isSubmitted := false
	err = cluster.Race(ctx, isWon, func() (slurm.Work, error) {
		f.tidy()
		_, _ = os.Remove(f.ofArray(memoryFile)), os.Remove(f.ofArray(outOfMemoryFile))
		isSubmitted = true
		return f.arrayWork(cluster, "order", order, options.Machine)
	})
	if _, missing := os.Stat(f.ofArray(outOfMemoryFile)); err != nil && ctx.Err() == nil && isSubmitted && missing == nil {
		return fault.ErrMemoryLimit
	}
	return err
}

func (f *Folder) ofArray(name string) string { return filepath.Join(f.path, slurmFolder, name) }

func (r *Race[Order]) enter(ctx context.Context, f *Folder, text []byte, task slurm.Task, machine Machine) error {
	var order Order
	if err := json.Unmarshal(text, &order); err != nil {
		return fmt.Errorf("%s: the array's order is damaged: %w", f.path, err)
	}
	input, err := slurm.Await(ctx, func() ([]byte, error) { return f.input(raceInput) })
	if err != nil {
		return err
	}
	machine.Memory = f.agreeOnMemory(task, machine.Memory)
	err = r.Run(ctx, Entrant{Folder: f.path, Input: input, Task: task.Index, Tasks: task.Count, Machine: machine}, order)
	if errors.Is(err, fault.ErrMemoryLimit) {
		return errors.Join(err, os.WriteFile(f.ofArray(outOfMemoryFile), nil, 0o666))
	}
	return err
}

// agreeOnMemory lets the first task decide, since only a task knows what Slurm gives. If
// that fails, tasks may share less work, and are still right.
func (f *Folder) agreeOnMemory(task slurm.Task, own int64) int64 {
	path := f.ofArray(memoryFile)
	if !errors.Is(atomicfile.WriteNew(path, strconv.AppendInt(nil, own, 10)), fs.ErrExist) {
		return own
	}
	text, _ := os.ReadFile(path)
	if first, err := strconv.ParseInt(string(text), 10, 64); err == nil && first > 0 {
		return min(own, first)
	}
	return own
}

// Remove deletes the folder, but for whatever someone else has put beside the plan.
func (f *Folder) Remove() error {
	// The plan goes last, so that what a kill leaves is still known for ours.
	for _, name := range []string{slurmFolder, inputsFolder, jobsFolder, planFile} {
		if err := os.RemoveAll(filepath.Join(f.path, name)); err != nil {
			return err
		}
	}
	return os.Remove(f.path)
}
