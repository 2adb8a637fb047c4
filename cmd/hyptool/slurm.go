package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/experiment"
	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/resume/jobs"
	"github.com/hyptool/hyptool/internal/resume/slurm"
)

func slurmFlags() []cli.Flag {
	return []cli.Flag{
		&cli.IntFlag{Name: "slurm", Usage: "do the work in a Slurm job array of `N` tasks, and wait; --threads and --memory are then each task's", DefaultText: "on this machine"},
		&cli.GenericFlag{Name: "sbatch", Value: &repeated{}, Usage: "pass this `OPTION` to sbatch, as in --sbatch=--time=2:00:00; repeat it for more"},
	}
}

// repeated keeps each value of a flag whole. The parser's own lists split them at commas.
type repeated []string

func (r *repeated) Set(value string) error {
	*r = append(*r, value)
	return nil
}

func (r *repeated) String() string { return strings.Join(*r, " ") }

func parseSlurmFlags(c *cli.Context) (o experiment.Slurm, err error) {
	if !c.IsSet("slurm") {
		if c.IsSet("sbatch") {
			return o, usagef("--sbatch is for --slurm: give that too")
		}
		return o, nil
	}
	o = experiment.Slurm{Tasks: c.Int("slurm"), Sbatch: *c.Generic("sbatch").(*repeated)}
	if err := cmp.Or(needPositive(c, "slurm"), slurm.Options(o).Validate()); err != nil {
		return o, usageError{err}
	}
	o.Program, err = os.Executable()
	return o, err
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
		Action: runTask,
	}
}

func runTask(c *cli.Context) error {
	task, err := slurm.ThisTask()
	if err != nil {
		return usageError{err}
	} else if c.NArg() != 1 {
		return usagef("task needs one list of jobs")
	}
	machine := jobs.Machine{Threads: cmp.Or(c.Int("threads"), task.Threads), Device: c.String("device")}
	if machine.Memory, err = sizeFlag(c, "memory", func() int64 { return task.Memory }); err != nil {
		return err
	}
	limitRuntime(gromov.Options{Threads: machine.Threads, Memory: machine.Memory})

	host, _ := os.Hostname()
	log := func(format string, args ...any) {
		tellAll(fmt.Sprint("task ", task.Index), []string{fmt.Sprintf(format, args...)})
	}
	log("on %s; threads: %d, memory: %s", host, machine.Threads, humanize.IBytes(uint64(machine.Memory)))
	explainUnusedGPU(machine.Device)
	err = jobs.RunTask(c.Context, c.Args().First(), task, machine, func(done, planned int) { log("%d of %d jobs are done", done, planned) })
	reason, outcome := whyStopped(err)
	if outcome != statusDone {
		log("%s", reason)
	}
	return outcome
}
