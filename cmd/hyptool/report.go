package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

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

func runReport(c *cli.Context) error {
	search, err := parseSearchOptions(c)
	if err != nil {
		return err
	}
	options, err := parseReportOptions(c, search)
	if err != nil {
		return err
	}
	for _, flag := range []string{"html", "per-node"} {
		if c.IsSet(flag) && c.NArg() > 1 {
			return usagef("--%s takes one input file", flag)
		}
		if path := c.String(flag); isSameFile(c.Args().First(), path) {
			return usagef("%s is the file to read: name another for --%s", printable(path), flag)
		}
	}
	outputs, discard, err := createOutputs(c, nil, "html", "per-node")
	defer discard()
	if err != nil {
		return err
	}
	printer := newPrinter(c, &reportRow{Measurement: &measurement{}}, newDetailsPrinter(c.App.Writer))
	return eachFile(c, search, printer, func(ctx context.Context, j *job) (result, error) {
		r, err := makeReport(ctx, j, options)
		if r == nil {
			return nil, err
		}
		if saveErr := saveReport(j, r, outputs[0], outputs[1]); saveErr != nil {
			j.remarkf("%v", saveErr)
			if !errors.Is(err, context.Canceled) {
				err = statusFailed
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

// saveReport takes nil for a file that is not wanted.
func saveReport(j *job, r *report.Report, page, nodeMeans *output) error {
	if nodeMeans != nil && r.PerNode == nil {
		j.remarkf("%s is not written: the run stopped before each node had a mean", printable(nodeMeans.path))
		nodeMeans = nil
	}
	if r.IsPartial {
		if err := cmp.Or(page.divert(isPartialPage), nodeMeans.divert(hasNoMark)); err != nil {
			return err
		}
	}
	title := filepath.Base(j.file)
	if j.file == "-" {
		title = "standard input"
	}
	return errors.Join(
		page.write(func(w io.Writer) error {
			buffer := bufio.NewWriter(w)
			return cmp.Or(r.WriteHTML(buffer, title, j.name), buffer.Flush())
		}),
		nodeMeans.write(func(w io.Writer) error {
			return writeTable(w, []string{"node", "mean_delta", "standard_error"}, len(r.PerNode), func(i int) ([]string, []float64) {
				node := r.PerNode[i]
				return []string{j.name(node.ID)}, []float64{node.Mean, node.StandardError}
			})
		}),
	)
}
