package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/experiment"
	"github.com/hyptool/hyptool/internal/resume/jobs"
)

// experimentFlags puts a command's own flags among those of every experiment. row says
// what a row of results.csv is.
func experimentFlags(row string, own ...cli.Flag) []cli.Flag {
	return slices.Concat([]cli.Flag{
		&cli.StringFlag{Name: "out", Aliases: []string{"o"}, Usage: "work in the folder `DIR`"},
	}, own, []cli.Flag{
		&cli.StringFlag{Name: "timeout", Usage: "stop after this `TIME`, such as 30m, to resume later", DefaultText: "none"},
	}, seededFlags(), slurmFlags(), []cli.Flag{
		&cli.BoolFlag{Name: "json", Usage: "print one JSON object", DisableDefaultText: true},
		&cli.BoolFlag{Name: "csv", Usage: "print a CSV row a " + row, DisableDefaultText: true},
	})
}

// experimentRun has what experimentFlags gave, for an experiment's options.
type experimentRun struct {
	folder string
	seed   uint64
	// threads and memory are 0 unless the user set them: an array's tasks have their own.
	threads int
	memory  int64
	slurm   experiment.Slurm

	units, queue  string
	done, planned int
	start         time.Time
	progress      *progress
}

// experimentSummary is what an experiment has to show, finished or not.
type experimentSummary struct {
	print   func() error
	notices []string
	// files lists those that a finished run writes.
	files string
}

// experimentAction gives the experiments one way to show progress and to end. units is
// what their jobs are called. run returns a summary, perhaps with the error that stopped
// it early, or only an error.
func experimentAction(units string, run func(*cli.Context, *experimentRun) (*experimentSummary, error)) cli.ActionFunc {
	return func(c *cli.Context) error {
		e := &experimentRun{units: units, start: time.Now()}
		if err := e.parse(c); err != nil {
			return err
		}
		cancel, err := applyTimeout(c)
		if err != nil {
			return err
		}
		defer cancel()
		e.progress = startProgress(printable(e.folder), e.start)
		summary, err := run(c, e)
		e.progress.stop()
		return e.end(summary, err)
	}
}

func (e *experimentRun) parse(c *cli.Context) error {
	seeded, err := applySeedAndLimits(c)
	if e.folder, e.seed, e.threads = c.String("out"), seeded.Seed, c.Int("threads"); c.IsSet("memory") {
		e.memory = seeded.Memory
	}
	switch {
	case err != nil:
		return err
	case e.folder == "" || e.folder == "-":
		return usagef("%s needs a folder: name one with --out", c.Command.Name)
	case c.Bool("json") && c.Bool("csv"):
		return usagef("choose one of --json and --csv")
	}
	e.slurm, err = parseSlurmFlags(c)
	e.slurm.Notify = func(message string) { e.tell(e.folder, printable(message)) }
	e.slurm.Progress = func(waiting, running int) {
		e.queue = queueStage(waiting, running)
		e.count(e.done, e.planned)
	}
	return err
}

// count is for the Progress of an experiment's options.
func (e *experimentRun) count(done, planned int) {
	e.done, e.planned = done, planned
	e.progress.setStage(fmt.Sprintf("%d of %d %s%s", done, planned, e.units, e.queue))
}

func (e *experimentRun) tell(file string, messages ...string) {
	e.progress = e.progress.tell(file, messages...)
}

func (e *experimentRun) end(summary *experimentSummary, stopped error) error {
	if refusal, ok := errors.AsType[*jobs.Refusal](stopped); ok {
		return convertFailure(e.folder, errors.New(printable(refusal.Reason)), statusBadInput)
	}
	reason, outcome := whyStopped(stopped)
	switch {
	case summary == nil && outcome == statusFailed:
		return stopped
	case summary == nil:
		return convertFailure(e.folder, errors.New(reason), outcome)
	}
	if err := summary.print(); err != nil {
		return fmt.Errorf("cannot write the result: %w", err)
	}
	tellAll(e.folder, summary.notices)
	if outcome == statusDone {
		tellAll(e.folder, []string{"wrote " + summary.files})
	} else {
		tellAll(e.folder, []string{printable(reason), fmt.Sprintf("%d of %d %s are done and kept: run it again to go on", e.done, e.planned, e.units)})
	}
	return outcome
}
