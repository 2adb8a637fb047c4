package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/loaders"
)

// searchFlags are those of every command that measures δ of files.
func searchFlags(timeoutDefault, sampleDefault string) []cli.Flag {
	return slices.Concat(inputFlags(), []cli.Flag{
		metricFlag(),
		&cli.IntFlag{Name: "sample", Usage: "measure δ of `N` random points, a lower bound for them all", DefaultText: sampleDefault},
		seedFlag(),
		&cli.Float64Flag{Name: "gap", Usage: "stop the search once its bounds are at most `X` apart"},
		timeoutFlag("stop after this `TIME`, such as 30s, reading included", timeoutDefault),
	})
}

// searchOptions reads searchFlags, and checks the names of the files.
func (c *call) searchOptions() (loaders.Options, gromov.Options, error) {
	search := gromov.Options{
		Threads:  c.threads,
		Memory:   c.memory,
		Gap:      c.Float64("gap"),
		Weighted: c.isWeighted(),
		Sample:   c.Int("sample"),
		Seed:     c.seed(),
		Progress: func(bounds gromov.Progress) { c.console.Stage(boundsStage(bounds)) },
	}
	reading, err := c.inputOptions()
	files := c.Args().Slice()
	stdin := slices.Index(files, "-")
	switch {
	case err != nil:
	case len(files) == 0:
		err = exit.Usagef("%s needs a file, or - for standard input", c.Command.Name)
	case stdin >= 0 && slices.Contains(files[stdin+1:], "-"):
		err = exit.Usagef("standard input can be read only once")
	case c.IsSet("sample") && c.isGraph():
		err = exit.Usagef("--sample is for --as points and --as distances; for a large graph, use --timeout or --gap")
	case c.IsSet("sample") && search.Sample < 4:
		err = exit.Usagef("--sample is %d: give 4 or more", search.Sample)
	default:
		err = exit.Usage(search.Validate())
	}
	return reading, search, err
}

func boundsStage(bounds gromov.Progress) string {
	if bounds.Delta == bounds.UpperBound {
		return fmt.Sprintf("δ = %s, finishing", printer.Number(bounds.Delta))
	}
	return fmt.Sprintf("%s ≤ δ ≤ %s", printer.Number(bounds.Delta), printer.Number(bounds.UpperBound))
}

// fileSearch is a command that measures each of its files in turn.
type fileSearch struct {
	reading loaders.Options
	columns []string
	// measure returns a result, perhaps with the error that cut it short, or only an error.
	measure func(input) (*printer.Result, error)
	// showFailure, if set, gives people a line for a file without a result.
	showFailure func(*printer.Sheet, failure)
}

// searchEachFile prints the results as they come. A file that gives none does not end the run.
func (c *call) searchEachFile(s fileSearch) error {
	worst := exit.Done
	for _, file := range c.Args().Slice() {
		end := c.begin(file)
		result, stopped := c.searchFile(s, file)
		end()
		if result == nil {
			result = c.failedSearch(s, file, stopped)
		}
		result.Columns = s.columns
		if err := c.print(*result); err != nil {
			return err
		}
		if c.Context.Err() != nil {
			return exit.Interrupted
		}
		worst = worst.Worse(exit.StatusOf(stopped))
	}
	return worst
}

func (c *call) searchFile(s fileSearch, file string) (*printer.Result, error) {
	in, err := c.readInput(file, s.reading)
	if c.ctx.Err() != nil && errors.Is(err, c.ctx.Err()) {
		return nil, exit.Explained(err, exit.Reason(err)+" before the file was read; part of a file proves nothing about δ")
	} else if err != nil {
		return nil, err
	}
	c.console.Stage("searching")
	return s.measure(in)
}

func (c *call) failedSearch(s fileSearch, file string, err error) *printer.Result {
	f := c.explain(exit.About(file, err))
	f.File = file
	result := &printer.Result{Value: f}
	if s.showFailure != nil {
		result.Show = func(sheet *printer.Sheet) { s.showFailure(sheet, f) }
	}
	return result
}

// remarkOnSearch says why a search fell short of the whole δ, and what would help.
func (c *call) remarkOnSearch(r gromov.Result, reason string, stopped error) {
	if r.SampledFrom > 0 {
		c.console.Noticef("δ is that of %d random points out of %d, and a lower bound for them all", r.Nodes, r.SampledFrom)
	}
	if r.WithinRounding {
		c.console.Noticef("the search ended at bounds that are within the rounding of the input: as far as its digits tell, " +
			"this is a tree metric, whose δ is 0")
	}
	if stopped == nil {
		return
	}
	c.console.Noticef("%s with %s ≤ δ ≤ %s", reason, printer.Number(r.Delta), printer.Number(r.UpperBound))
	if errors.Is(stopped, gromov.ErrMemoryLimit) && !c.isGraph() {
		c.console.Noticef("the distances of %d points do not fit: give --sample N to measure fewer, such as 2000, "+
			"or use hyptool report", r.Nodes)
	}
}
