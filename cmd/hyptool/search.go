package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/console"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/internal/render/record"
	"github.com/hyptool/hyptool/loaders"
)

// searchFlags are those of every command that measures δ of files.
func searchFlags(timeoutDefault, sampleDefault string) []cli.Flag {
	return slices.Concat(inputFlags(), []cli.Flag{
		&cli.IntFlag{Name: "sample", Usage: "measure δ of `N` random points, a lower bound for them all", DefaultText: sampleDefault},
		seedFlag(),
		&cli.Float64Flag{Name: "gap", Usage: "stop the search once its bounds are at most `X` apart"},
		timeoutFlag("stop after this `TIME`, such as 30s, reading included", timeoutDefault),
	})
}

// searchOptions reads searchFlags, and checks the names of the files.
func (c *call) searchOptions() (loaders.Options, gromov.Options, error) {
	reading, err := c.inputOptions()
	search := gromov.Options{
		Threads:  c.threads,
		Memory:   c.memory,
		Gap:      c.Float64("gap"),
		Weighted: reading.HasLengths(),
		Sample:   c.Int("sample"),
		Seed:     c.seed(),
		Progress: func(bounds gromov.Progress) { c.console.Stage(boundsStage(bounds)) },
	}
	files := c.Args().Slice()
	stdin := slices.Index(files, "-")
	switch {
	case err != nil:
	case len(files) == 0:
		err = exit.Usagef("%s needs a file, or - for standard input", c.Command.Name)
	case stdin >= 0 && slices.Contains(files[stdin+1:], "-"):
		err = exit.Usagef("standard input can be read only once")
	case c.IsSet("sample") && reading.GivesGraph():
		err = exit.Usagef("--sample is for --as points, distances and correlations; for a large graph, use --timeout or --gap")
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
	measure func(subject) finding
	// table has a line for each group, and with hasLinePerFile for each file.
	table          lineTable
	hasLinePerFile bool
	// columnsSoFar are those of the first result, which the others must keep to.
	columnsSoFar []string
}

// subject is one graph or matrix to measure.
type subject struct {
	input
	start   time.Time
	threads int
	// isGroup says that others are measured at the same time, so that it must not use the console.
	isGroup bool
}

// finding is what measuring a subject gave.
type finding struct {
	// fields start with the file, and are nil if there is no result.
	fields record.Record
	// People get show, or else a line of cells.
	show    func(*printer.Sheet)
	cells   func() []any
	notices []string
	// err is why there is no result, or what cut it short.
	err error
}

// searchEachFile prints the results as they come. A file that gives none does not end the run.
func (c *call) searchEachFile(s *fileSearch) error {
	if s.reading.GroupBy != "" || s.reading.Window != "" {
		if err := c.refuseOneGraphFlags(); err != nil && s.reading.Select == "" {
			return exit.Usage(err)
		}
		s.columnsSoFar = append(slices.Clip(s.columns), "group")
	}
	s.table.heading = "file"
	s.table.makeRoom("file")
	for _, file := range c.Args().Slice() {
		s.table.makeRoom(file)
	}
	worst := exit.Done
	for _, file := range c.Args().Slice() {
		status, err := c.searchFile(s, file)
		if err != nil {
			return err
		}
		if c.Err() != nil {
			return exit.Interrupted
		}
		worst = worst.Worse(status)
	}
	return worst
}

// searchFile returns an error only if it cannot print.
func (c *call) searchFile(s *fileSearch, file string) (exit.Status, error) {
	defer c.begin(file)()
	prepareHeap(file)
	in, err := c.readAll(file, s.reading)
	if in.groups != nil {
		err = c.refuseOneGraphFlags()
	}
	f := finding{err: err}
	switch {
	case c.ctx.Err() != nil && errors.Is(err, c.ctx.Err()):
		f.err = exit.Explained(err, exit.Reason(err)+" before the file was read; part of a file proves nothing about δ")
	case err != nil:
	case in.groups != nil:
		return c.searchGroups(s, in)
	default:
		c.console.Stage("searching")
		f = s.measure(subject{input: in, start: c.start, threads: c.threads})
		c.console.Notice(f.notices...)
	}

	if s.columnsSoFar == nil {
		s.columnsSoFar = s.columns
	}
	result := printer.Result{Value: f.fields, Columns: s.columnsSoFar, Show: f.show}
	if f.fields == nil {
		failed := c.explain(exit.About(file, f.err))
		failed.File = file
		result.Value = failed
	}
	if s.hasLinePerFile {
		result.Show = func(sheet *printer.Sheet) { s.table.show(sheet, file, f) }
	}
	return exit.StatusOf(f.err), c.print(result)
}

// remarksOnSearch say why a search fell short of the whole δ, and what would help.
func remarksOnSearch(in input, r gromov.Result, reason string, stopped error) (remarks []string) {
	remark := func(format string, args ...any) { remarks = append(remarks, fmt.Sprintf(format, args...)) }
	if r.SampledFrom > 0 {
		remark("δ is that of %d random points out of %d, and a lower bound for them all", r.Nodes, r.SampledFrom)
	}
	if r.WithinRounding {
		remark("the search ended at bounds that are within the rounding of the input: as far as its digits tell, " +
			"this is a tree metric, whose δ is 0")
	}
	if stopped == nil {
		return remarks
	}
	remark("%s with %s ≤ δ ≤ %s", reason, printer.Number(r.Delta), printer.Number(r.UpperBound))
	if errors.Is(stopped, gromov.ErrMemoryLimit) && in.graph == nil {
		remark("the distances of %d points do not fit: give --sample N to measure fewer, such as 2000, "+
			"or use hyptool report", r.Nodes)
	}
	return remarks
}

// tune returns the options of a search for this subject.
func (s subject) tune(options gromov.Options) gromov.Options {
	options.Name = s.name
	options.Threads = s.threads
	if s.isGroup {
		options.Progress = nil
	}
	return options
}

func (s subject) measured(r gromov.Result) measurement {
	return measurement{
		File:    s.file,
		Format:  s.format,
		Result:  r,
		Seconds: time.Since(s.start).Seconds(),
		isGraph: s.graph != nil,
	}
}

// lineTable gives each of several files or groups a line. It fixes the widths of its columns in
// advance, since the lines come one by one.
type lineTable struct {
	// heading and width are those of the first column, and headings and widths those of the others.
	heading    string
	width      int
	headings   []any
	widths     []int
	hasHeading bool
}

func (t *lineTable) makeRoom(label string) {
	if !t.hasHeading {
		t.width = max(t.width, printer.Width(display.Text(label)))
	}
}

func (t *lineTable) show(sheet *printer.Sheet, label string, f finding) {
	widths := append([]int{t.width}, t.widths...)
	if !t.hasHeading {
		t.hasHeading = true
		sheet.Line(widths, append([]any{t.heading}, t.headings...)...)
	}
	if f.fields == nil {
		sheet.Line(widths, display.Text(label), "error: "+display.Text(console.WithFlags(exit.Reason(f.err))))
	} else {
		sheet.Line(widths, append([]any{display.Text(label)}, f.cells()...)...)
	}
}
