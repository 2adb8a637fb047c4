package main

import (
	"cmp"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/arguments"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/experiment"
	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/render/display"
)

func slurmFlags() []cli.Flag {
	return []cli.Flag{
		&cli.IntFlag{Name: "slurm", Usage: "do the work in a Slurm job array of `N` tasks, and wait; --threads and --memory are then each task's", DefaultText: "on this machine"},
		&cli.GenericFlag{Name: "sbatch", Value: &arguments.Repeated{}, Usage: "pass this `OPTION` to sbatch, as in --sbatch=--time=2:00:00; repeat it for more"},
	}
}

// slurmOptions reads slurmFlags. showStage shows a stage of the work, and after it the array's tasks.
func (c *call) slurmOptions() (array gromov.Slurm, showStage func(string), err error) {
	if !c.IsSet("slurm") {
		if c.IsSet("sbatch") {
			err = exit.Usagef("--sbatch is for --slurm: give that too")
		}
		return array, c.console.Stage, err
	}
	stage, queue := "submitting", ""
	showStage = func(now string) {
		stage = now
		c.console.Stage(stage + queue)
	}
	array = gromov.Slurm{
		Tasks:  c.Int("slurm"),
		Sbatch: *c.Generic("sbatch").(*arguments.Repeated),
		Notify: func(message string) { c.console.Tell(c.console.Subject(), display.Text(message)) },
		Progress: func(waiting, running int) {
			queue = fmt.Sprintf("; tasks: %d running, %d waiting", running, waiting)
			showStage(stage)
		},
	}
	if err := cmp.Or(c.NeedAboveZero("slurm"), exit.Usage(array.Validate())); err != nil {
		return array, nil, err
	}
	array.Program, err = os.Executable()
	return array, showStage, err
}

// taskCommand is what the tasks of an array run. A program built with another release of
// the library may have submitted it, so its flags must last like any others.
func taskCommand() *cli.Command {
	return &cli.Command{
		Name: "task", Hidden: true, ArgsUsage: "LIST",
		Usage: "do one task's share of what --slurm submitted",
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "threads", Usage: "use `N` threads", DefaultText: "the task's processors"},
			&cli.StringFlag{Name: "memory", Usage: "keep within this `SIZE`", DefaultText: "half of the task's share"},
			&cli.StringFlag{Name: "device", Usage: "train on this `DEVICE`", DefaultText: "auto"},
		},
		Action: action(runTask),
	}
}

func runTask(c *call) error {
	task, err := experiment.ThisTask()
	if err != nil {
		return exit.Usage(err)
	}
	if c.NArg() != 1 {
		return exit.Usagef("task needs one list of jobs")
	}
	task.Threads = cmp.Or(c.threads, task.Threads)
	task.Memory = cmp.Or(c.memory, task.Memory)
	task.Device = c.String("device")
	limitRuntime(task.Threads, task.Memory)

	c.console.Begin(task.String())
	c.explainUnusedGPU()
	return task.Run(c.ctx, c.Args().First(), func(message string) { c.console.Tell(task.String(), message) })
}
