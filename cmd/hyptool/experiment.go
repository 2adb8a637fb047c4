package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/experiment"
)

// experimentFlags puts a command's own flags among those of every experiment.
func experimentFlags(own ...cli.Flag) []cli.Flag {
	return slices.Concat([]cli.Flag{outputFlag("work in the folder `DIR`", "")}, own, slurmFlags(), []cli.Flag{
		seedFlag(),
		timeoutFlag("stop after this `TIME`, such as 30m, to resume later", "none"),
	})
}

// experimentRun gives the experiments one way to show progress and to end.
type experimentRun struct {
	*call
	folder    string
	slurm     experiment.Slurm
	showStage func(string)
	// units is what the jobs are called.
	units         string
	done, planned int
}

// startExperiment reads experimentFlags.
func (c *call) startExperiment(units string) (e *experimentRun, err error) {
	e = &experimentRun{call: c, folder: c.String("output"), units: units}
	if e.folder == "" || e.folder == "-" {
		return nil, exit.Usagef("%s needs a folder: name one with --out", c.Command.Name)
	}
	e.slurm, e.showStage, err = c.slurmOptions()
	return e, err
}

// count is for the Progress of an experiment's options.
func (e *experimentRun) count(done, planned int) {
	e.done, e.planned = done, planned
	e.showStage(fmt.Sprintf("%d of %d %s", done, planned, e.units))
}

// explain says whether an error that left no result is about the folder or about the data.
func (e *experimentRun) explain(data string, err error) error {
	if reason, isOfFolder := strings.CutPrefix(err.Error(), e.folder+": "); isOfFolder {
		return exit.About(e.folder, exit.Explained(err, reason))
	}
	if errors.Is(err, experiment.ErrUnusable) {
		return exit.About(data, err)
	}
	return err
}

// finish prints what is done. files lists those that a finished run writes.
func (e *experimentRun) finish(r printer.Result, files string, stopped error) error {
	err := e.call.finish(r, stopped)
	if stopped == nil {
		e.console.Tell(e.folder, "wrote "+files)
	} else {
		e.console.Tell(e.folder, fmt.Sprintf("%d of %d %s are done and kept: run it again to go on", e.done, e.planned, e.units))
	}
	return err
}
