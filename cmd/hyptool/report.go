package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/outfile"
	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/loaders"
	"github.com/hyptool/hyptool/report"
)

// defaultSearchTime keeps a search that would take days from holding up the rest.
const defaultSearchTime = time.Minute

func reportCommand() *cli.Command {
	return &cli.Command{
		Name:      "report",
		Usage:     "say which geometry a graph or a set of points has",
		ArgsUsage: "FILE...",
		Description: `Measures δ as delta does. Then, for all points or a graph's largest component, it
names the geometry: tree, hyperbolic, flat, spherical or none. For that it fits those
models to the distances, and sets them against matched noise. It also gives the
four-point values by scale, the paths that cause δ, and the figures that papers quote.

The search for δ gets half of --timeout, or else a minute, and then ends with proven
bounds. --timeout 0 lets it finish.

Example:

   printf 'a b\nb c\nc d\nd e\ne f\nf a\nf g\n' | hyptool report - --html report.html`,
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "html", Usage: "also write the report as one web page to `OUT`"},
			&cli.StringFlag{Name: "per-node", Usage: "write each node's mean four-point value as CSV to `OUT`"},
			&cli.IntFlag{Name: "samples", Usage: "draw `N` sets of four, where there are over 400 nodes", DefaultText: "4000000"},
			&cli.IntFlag{Name: "null-models", Usage: "compare with `N` copies of noise, and N rewirings; 0 for no verdict", DefaultText: "20, more noise for a close call"},
		}, searchFlags("a minute for δ", "all of up to 4096, else 2048")),
		Action: action(runReport),
	}
}

func reportOptions(c *call, search gromov.Options) (report.Options, error) {
	options := report.Options{
		Search:     search,
		SearchTime: defaultSearchTime,
		Samples:    c.Int("samples"),
		NullModels: c.Int("null-models"),
		PerNode:    c.IsSet("per-node"),
		Stage:      c.console.Stage,
	}
	if c.IsSet("timeout") {
		options.SearchTime = c.timeout / 2
	}
	switch {
	case options.NullModels < 0 || options.NullModels == 1:
		return options, exit.Usagef("--null-models is %d: give 2 or more, or 0 for no verdict", options.NullModels)
	case c.IsSet("null-models") && options.NullModels == 0:
		// To the library, 0 asks for the usual number.
		options.NullModels = -1
	}
	for _, flag := range []string{"html", "per-node"} {
		if c.IsSet(flag) && c.NArg() > 1 {
			return options, exit.Usagef("--%s takes one input file", flag)
		}
	}
	return options, c.NeedAboveZero("samples")
}

func runReport(c *call) error {
	reading, search, err := c.searchOptions()
	if err != nil {
		return err
	}
	options, err := reportOptions(c, search)
	if err := cmp.Or(err, c.files.Reads(c.Args().Slice()...)); err != nil {
		return err
	}
	page, errPage := c.output("html")
	nodeMeans, errMeans := c.output("per-node")
	if err := cmp.Or(errPage, errMeans); err != nil {
		return err
	}

	measure := func(s subject) finding {
		r, stopped := makeReport(c, s, reading, options)
		if r == nil {
			return finding{err: s.explain(reading, stopped)}
		}
		reason := exit.Reason(stopped)
		if c.ctx.Err() == nil && errors.Is(stopped, context.DeadlineExceeded) {
			reason = fmt.Sprintf("the search for δ ended after %v (--timeout 0 lets it finish)", options.SearchTime)
		}
		f := reportFinding(s.measured(r.Measurement), r)
		f.notices = remarksOnSearch(s.input, r.Measurement, reason, stopped)
		f.err = stopped
		if err := saveReport(c, s.input, r, page, nodeMeans); err != nil {
			c.console.NoticeAbout(exit.SubjectOf(err), exit.Reason(err))
			f.err = exit.StatusOf(stopped).Worse(exit.Failed)
		}
		return f
	}
	return c.searchEachFile(&fileSearch{reading: reading, columns: reportColumns(), measure: measure, table: reportTable()})
}

func makeReport(c *call, s subject, reading loaders.Options, options report.Options) (*report.Report, error) {
	options.Search = s.tune(options.Search)
	if s.isGroup {
		options.Stage = nil
	}
	switch {
	case s.graph != nil:
		return report.OfGraph(c.ctx, s.graph, options)
	case reading.As == "points":
		return report.OfPoints(c.ctx, s.matrix.Values, gromov.Metric(reading.Metric), options)
	}
	return report.OfDistances(c.ctx, s.matrix.Values, options)
}

func saveReport(c *call, in input, r *report.Report, page, nodeMeans *outfile.File) error {
	if nodeMeans != nil && r.PerNode == nil {
		c.console.Noticef("%s is not written: the run stopped before each node had a mean", display.Text(nodeMeans.Path))
		nodeMeans = nil
	}
	if r.IsPartial {
		if err := cmp.Or(page.Divert(isPartialPage), nodeMeans.Divert(outfile.HasNoMark)); err != nil {
			return err
		}
	}
	writePage := func(w io.Writer) error {
		buffer := bufio.NewWriter(w)
		return cmp.Or(r.WriteHTML(buffer, titleOf(in.file), in.name), buffer.Flush())
	}
	return cmp.Or(page.Write(writePage), nodeMeans.Write(r.WritePerNode))
}

// titleOf is what a page calls a file.
func titleOf(file string) string {
	if file == "-" {
		return "standard input"
	}
	return filepath.Base(file)
}

func isPartialPage(path string) bool {
	page, _ := os.ReadFile(path)
	return bytes.Contains(page, []byte(report.PartialMark))
}
