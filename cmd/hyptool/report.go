package main

import (
	"bufio"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/internal/atomicfile"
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

   printf 'a b\nb c\nc d\nd e\ne f\nf a\nf g\n' | hyptool report - --html report.html

` + exitStatuses,
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "html", Usage: "also write the report as one web page to `OUT`"},
			&cli.StringFlag{Name: "per-node", Usage: "write each node's mean four-point value as CSV to `OUT`"},
			&cli.IntFlag{Name: "samples", Usage: "draw `N` sets of four, where there are over 400 nodes", DefaultText: "4000000"},
			&cli.IntFlag{Name: "null-models", Usage: "compare with `N` copies of noise, and N rewirings; 0 for no verdict", DefaultText: "20, more noise for a close call"},
		}, searchFlags("a minute for δ", "all of up to 4096, else 2048")),
		Action: runReport,
	}
}

func parseReportOptions(c *cli.Context, search searchOptions) (report.Options, error) {
	o := report.Options{SearchTime: defaultSearchTime, Samples: c.Int("samples"), NullModels: c.Int("null-models"), PerNode: c.IsSet("per-node")}
	if c.IsSet("timeout") {
		o.SearchTime = search.timeout / 2
	}
	switch {
	case c.IsSet("samples") && o.Samples < 1:
		return o, usagef("--samples is %d: give 1 or more", o.Samples)
	case o.NullModels < 0 || o.NullModels == 1:
		return o, usagef("--null-models is %d: give 2 or more, or 0 for no verdict", o.NullModels)
	case c.IsSet("null-models") && o.NullModels == 0:
		o.NullModels = -1
	}
	return o, nil
}

// sideFile is a file that a flag asks for.
type sideFile struct {
	*atomicfile.File
	flag, path string
	write      func(io.Writer, *job, *report.Report) error
}

func (f *sideFile) create(c *cli.Context, others []*sideFile) (err error) {
	f.path = c.String(f.flag)
	switch {
	case c.NArg() > 1:
		return usagef("--%s takes one input file", f.flag)
	case f.path == "-":
		return usagef("--%s needs a file name, since the result goes to standard output", f.flag)
	case isSameFile(c.Args().First(), f.path):
		return usagef("%s is the file to read: name another for --%s", printable(f.path), f.flag)
	case slices.ContainsFunc(others, func(other *sideFile) bool { return filepath.Clean(other.path) == filepath.Clean(f.path) }):
		return usagef("--html and --per-node name the same file")
	}
	f.File, err = createOutput(f.path)
	return err
}

func (f *sideFile) save(j *job, r *report.Report) error {
	buffer := bufio.NewWriter(f)
	err := errors.Join(f.write(buffer, j, r), buffer.Flush())
	if err == nil {
		err = f.Commit()
	}
	return err
}

func runReport(c *cli.Context) error {
	search, err := parseSearchOptions(c)
	if err != nil {
		return err
	}
	options, err := parseReportOptions(c, search)
	if err != nil {
		return err
	}
	var sideFiles []*sideFile
	for _, f := range []*sideFile{{flag: "html", write: writePage}, {flag: "per-node", write: writeNodeMeans}} {
		if c.IsSet(f.flag) {
			if err := f.create(c, sideFiles); err != nil {
				return err
			}
			defer f.Discard()
			sideFiles = append(sideFiles, f)
		}
	}
	printer := newPrinter(c, &reportRow{Measurement: &measurement{}}, newDetailsPrinter(c.App.Writer))
	return eachFile(c, search, printer, func(ctx context.Context, j *job) (result, error) {
		r, err := makeReport(ctx, j, options)
		if r == nil {
			return nil, err
		}
		for _, f := range sideFiles {
			if saveErr := f.save(j, r); errors.Is(saveErr, errNoNodeMeans) {
				j.remarkf("%s is not written: the run stopped before each node had a mean", printable(f.path))
			} else if saveErr != nil {
				j.remarkf("cannot write %s: %v", printable(f.path), cause(saveErr))
				if !errors.Is(err, context.Canceled) {
					err = statusFailed
				}
			}
		}
		return newReportRow(j, r), err
	})
}

func makeReport(ctx context.Context, j *job, options report.Options) (r *report.Report, err error) {
	options.Search, options.Stage = j.options.search, j.progress.setStage
	switch j.options.input.As {
	case "points":
		r, err = report.OfPoints(ctx, j.matrix.Values, j.options.metric, options)
	case "distances":
		r, err = report.OfDistances(ctx, j.matrix.Values, options)
	default:
		r, err = report.OfGraph(ctx, j.graph, options)
	}
	if r != nil {
		reason, _ := whyStopped(err)
		if ctx.Err() == nil && errors.Is(err, context.DeadlineExceeded) {
			reason = fmt.Sprintf("the search for δ ended after %v (--timeout 0 lets it finish)", options.SearchTime)
		}
		j.remarkOnSearch(r.Measurement, reason, err)
	}
	return r, err
}

func writePage(w io.Writer, j *job, r *report.Report) error {
	title := filepath.Base(j.file)
	if j.file == "-" {
		title = "standard input"
	}
	return r.WriteHTML(w, title, j.name)
}

var errNoNodeMeans = errors.New("no node has a mean")

func writeNodeMeans(w io.Writer, j *job, r *report.Report) error {
	if r.PerNode == nil {
		return errNoNodeMeans
	}
	table := csv.NewWriter(w)
	// The writer keeps its first error.
	_ = table.Write([]string{"node", "mean_delta", "standard_error"})
	for _, node := range r.PerNode {
		_ = table.Write([]string{spreadsheetText(j.name(node.ID)), number(node.Mean).full(), number(node.StandardError).full()})
	}
	table.Flush()
	return table.Error()
}
