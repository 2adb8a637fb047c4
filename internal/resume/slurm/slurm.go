// Package slurm deals pieces of work to the tasks of a Slurm job array, and waits for them.
//
// Slurm only says when to stop waiting, and why a task failed. What is done is known from
// the files that the tasks leave, so neither accounting nor a long memory of ended jobs is
// needed. A piece may be done twice, which must do no harm. An array's folder holds:
//
//	12_3.log      the output of task 3 of job 12
//	task-HASH.sh  the batch script
//	submitted     what sbatch printed
//	hyptool       a copy of the program
//
// All but the logs go when the array has left the queue.
package slurm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/system/lazy"
)

// Options is what a user chooses. It is gromov.Slurm, field for field.
type Options struct {
	Tasks    int
	Sbatch   []string
	Program  string
	Notify   func(message string)
	Progress func(waiting, running int)
}

var (
	// oneOption has no space before its value, as -p gpu has.
	oneOption = lazy.Regexp(`^--?[A-Za-z][^=\s]*(=|$)`)
	// nextOption is a second one in the same argument, which sbatch would take for text.
	nextOption = lazy.Regexp(`\s--[a-z-]+=`)
	// reserved options would change the tasks, or keep the job's number from us.
	reserved = lazy.Regexp(`^(--(array|wrap|wait|quiet|test-only)(=|$)|-[aWQ])`)
)

// Validate reports what cannot be passed to sbatch.
func (o Options) Validate() error {
	if o.Tasks < 0 {
		return fault.Unusablef("Options.Slurm is %d: give 1 or more tasks", o.Tasks)
	}
	for _, option := range o.Sbatch {
		switch {
		case !oneOption().MatchString(option) || nextOption().MatchString(option):
			return fault.Unusablef("%q is not one option of sbatch: give each by itself, in the form --time=2:00:00", option)
		case reserved().MatchString(option):
			return fault.Unusablef("%q cannot be passed to sbatch: hyptool makes the array and waits for it", option)
		}
	}
	return nil
}

// Cluster runs one array at a time from a folder that the nodes see.
type Cluster struct {
	Options
	// folder is absolute, since a task need not start where its user stood.
	folder string
	// script is named after the folder, by which a job in the queue is known for ours.
	script string
	isRace bool
}

// Find reports a command of Slurm that is missing.
func Find() error {
	for _, name := range []string{"sbatch", "squeue", "scancel"} {
		if _, err := exec.LookPath(name); err != nil {
			return fmt.Errorf("Slurm's %s is not in PATH: run this on a login node of a cluster, or without Slurm", name) //nolint:staticcheck // A name.
		}
	}
	return nil
}

// Open makes the folder, if the options are valid and Slurm's commands are there.
func Open(folder string, options Options) (*Cluster, error) {
	if err := cmp.Or(options.Validate(), Find()); err != nil {
		return nil, err
	}
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	script, err := scriptIn(folder)
	return &Cluster{Options: options, folder: folder, script: script}, err
}

// Folder returns the absolute path of the folder.
func (c *Cluster) Folder() string { return c.folder }

func (c *Cluster) notify(format string, args ...any) {
	if c.Notify != nil {
		c.Notify(fmt.Sprintf(format, args...))
	}
}

// Work is what an array has to do.
type Work struct {
	// Name is the job's, unless the user gives another.
	Name string
	// Args follow the program, in which ThisTask tells which pieces to do.
	Args []string
	// Pieces, 1 or more, are numbered from 0.
	Pieces int
	// Threads, if above 0, is how many processors to ask for each task.
	Threads int
	// Missing looks which pieces have no result yet. It is called at every poll.
	Missing func() []int
}

// Run submits an array, and returns nil once no piece is missing. If tasks fail, the others
// go on to their end. If ctx ends, the array is cancelled and the error is ctx's.
func (c *Cluster) Run(ctx context.Context, work Work) error {
	array, err := c.submit(ctx, work)
	if err != nil {
		c.forget()
		return err
	}
	c.notify("submitted Slurm job %s with %s; the logs are in %s", array.id, count(array.tasks, "task"), c.folder)
	return c.watch(ctx, array, work.Missing)
}

// Rejoin waits for an array that a killed process has left in the queue, if there is one.
// It is for before the work is dealt. Tasks that fail are reported, and are no error.
func (c *Cluster) Rejoin(ctx context.Context, missing func() []int) error {
	array, isKnown := c.lastSubmitted()
	if !isKnown {
		return nil
	}
	var commands string
	err := retry(ctx, func() (err error) {
		commands, err = array.squeue(ctx, "--format=%o")
		return err
	})
	switch {
	case ctx.Err() != nil:
		c.notify("Slurm job %s, of an earlier run, may still be in the queue", array.id)
		return ctx.Err()
	case err != nil:
		return fmt.Errorf("cannot tell whether Slurm job %s, of an earlier run, has ended: if it has, remove %s: %w", array.id, c.submittedFile(), err)
	case !c.isOurs(commands):
		c.forget()
		return nil
	}
	c.notify("Slurm job %s, of an earlier run, is still in the queue: waiting for it", array.id)
	if err := c.watch(ctx, array, missing); !errors.Is(err, errUnfinished) {
		return err
	}
	return nil
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
