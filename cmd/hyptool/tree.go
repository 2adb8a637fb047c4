package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/outfile"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/internal/render/record"
	"github.com/hyptool/hyptool/loaders"
	"github.com/hyptool/hyptool/treefit"
)

func treeCommand() *cli.Command {
	return &cli.Command{
		Name:      "tree",
		Usage:     "fit the nearest tree to a graph, points or distances",
		ArgsUsage: "FILE...",
		Description: `Fits a tree with inner nodes and branches of length 0 or more: by neighbour joining,
and then by improving its lengths and its shape. Each component of a graph gets a tree.
It prints the errors against the data's own distances, beside those of plain neighbour
joining, and beside δ/2, below which no tree's largest error can be.

Of more than 5000 nodes it fits a sample, and places the others on its tree. A limit or
Ctrl-C gives the best tree so far.

Example:

   printf 'a b\nb c\nc d\nd a\nd e\n' | hyptool tree - -o tree.nwk`,
		Flags: slices.Concat([]cli.Flag{
			outputFlag("write the tree to `OUT`: .nwk, a picture as .svg, or a graph as convert writes it", "nowhere"),
			&cli.StringFlag{
				Name:        "to",
				Usage:       "write the format `NAME`: newick, svg, edgelist, csv, graphml, dot, mtx or npz",
				DefaultText: "from the file's ending; newick for a dash",
			},
			&cli.StringFlag{Name: "also", Usage: "write it to `OUT` too, in the format of that file's ending"},
			&cli.StringFlag{Name: "objective", Usage: "the error to make small: `mean|rms|max`", DefaultText: "mean"},
			switchFlag("plain", "stop after plain neighbour joining"),
			seedFlag(),
		}, inputFlags()),
		Action: action(runTree),
	}
}

// treeFile is where a tree goes. Its File is nil if nowhere.
type treeFile struct {
	graphFile
	isPicture bool
}

func (c *call) createTreeFile(flag, format string) (out treeFile, err error) {
	path := c.String(flag)
	switch {
	case !c.IsSet("output") && c.IsSet("to"):
		return out, exit.Usagef("--to needs --output")
	case !c.IsSet(flag):
		return out, nil
	case !c.IsSet("output"):
		return out, exit.Usagef("--%s needs --output", flag)
	case c.NArg() > 1:
		return out, exit.Usagef("--output takes one input file")
	case format == "svg" || format == "" && strings.EqualFold(filepath.Ext(path), ".svg"):
		out.isPicture = true
		out.File, err = c.createData("--"+flag, path)
		return out, err
	}
	out.graphFile, err = c.createGraphFileAs("--"+flag, path, format)
	if path == "-" {
		out.options.Format = cmp.Or(format, "newick")
	}
	return out, err
}

func runTree(c *call) error {
	reading, _, err := c.searchOptions()
	options := treefit.Options{
		Objective: treefit.Objective(c.Word("objective")),
		Plain:     c.Bool("plain"),
		Weighted:  reading.HasLengths(),
		Seed:      c.seed(),
		Memory:    c.memory,
	}
	if err := cmp.Or(err, exit.Usage(options.Validate()), c.files.Reads(c.Args().Slice()...)); err != nil {
		return err
	}
	out, err := c.createTreeFile("output", c.Word("to"))
	if err != nil {
		return err
	}
	also, err := c.createTreeFile("also", "")
	if err != nil {
		return err
	}

	measure := func(s subject) finding {
		r, stopped := fitTree(c, s, reading, options)
		if r == nil {
			return finding{err: s.explain(reading, stopped)}
		}
		f := finding{err: stopped}
		if stopped != nil {
			f.notices = []string{exit.Reason(stopped) + ": this is the best tree so far"}
		}
		shown := fittedTree{File: s.file, Format: s.format, Result: *r}
		save := func(file treeFile) (path string) {
			if file.File == nil {
				return ""
			}
			if err := c.saveTree(file, r); err != nil {
				c.console.NoticeAbout(cmp.Or(exit.SubjectOf(err), file.Path), exit.Reason(err))
				f.err = exit.StatusOf(f.err).Worse(exit.StatusOf(err))
				return ""
			}
			return file.Path
		}
		shown.Output = save(out)
		second := save(also)
		shown.Seconds = time.Since(s.start).Seconds()
		f.fields, f.cells = record.Of(shown), shown.cells
		// Standard output may be the tree's.
		if shown.Output != "-" && second != "-" {
			f.show = shown.show
		}
		return f
	}
	return c.searchEachFile(&fileSearch{
		reading:        reading,
		columns:        append(record.Of(fittedTree{}).Columns(), "error"),
		measure:        measure,
		table:          treeTable(),
		hasLinePerFile: c.NArg() > 1,
	})
}

func fitTree(c *call, s subject, reading loaders.Options, options treefit.Options) (*treefit.Result, error) {
	options.Name = s.name
	options.Threads = s.threads
	if !s.isGroup {
		options.Stage = c.console.Stage
	}
	switch {
	case s.graph != nil:
		return treefit.OfGraph(c.ctx, s.graph, options)
	case reading.As == "points":
		return treefit.OfPoints(c.ctx, s.matrix.Values, gromov.Metric(reading.Metric), options)
	}
	return treefit.OfDistances(c.ctx, s.matrix.Values, options)
}

func (c *call) saveTree(out treeFile, r *treefit.Result) error {
	c.console.Clear()
	if r.IsPartial {
		if err := out.Divert(outfile.HasNoMark); err != nil {
			return err
		}
	}
	if out.isPicture {
		return out.Write(r.WriteSVG)
	}
	g, err := r.Tree.Graph()
	if err != nil {
		return err
	}
	out.options.Tips = r.Tree.DataNodes
	// A tree that a limit has cut short is still to be written.
	_, err = c.writeGraph(context.WithoutCancel(c.ctx), out.graphFile, g)
	return err
}

// fittedTree is what tree prints of one file.
type fittedTree struct {
	File   string `json:"file"`
	Format string `json:"format"`
	treefit.Result
	Output  string  `json:"output,omitempty"`
	Seconds float64 `json:"seconds"`
}

func (t fittedTree) show(sheet *printer.Sheet) {
	sheet.Rowf("file", "%s (%s)", display.Text(t.File), t.Format)
	sheet.Row("nodes", t.Nodes)
	if t.PlacedNodes > 0 {
		sheet.Row("  placed on a sample's tree", t.PlacedNodes)
	}
	sheet.Row("components", t.Components)
	sheet.Row("inner nodes", t.InnerNodes)
	sheet.Row("objective", cmp.Or(string(t.Objective), "none: plain neighbour joining"))
	if t.Sampled {
		sheet.Rowf("pairs", "%s (a sample)", display.Count(t.Pairs))
	} else {
		sheet.Rowf("pairs", "%s (all)", display.Count(t.Pairs))
	}
	errorRow := func(name string, ours, joining float64) {
		const digits = 4
		cells := []any{name, display.Round(ours, digits)}
		if t.Objective != "" && !math.IsNaN(joining) {
			cells[1] = fmt.Sprintf("%s (neighbour joining: %s)", cells[1], display.Round(joining, digits))
		}
		sheet.Row(cells...)
	}
	errorRow("mean error", t.MeanError, t.Joining.MeanError)
	errorRow("rms error", t.RMSError, t.Joining.RMSError)
	errorRow("max error", t.MaxError, t.Joining.MaxError)
	relation := "≥"
	if t.DeltaIsExact {
		relation = "="
	}
	sheet.Rowf("  floor for any tree", "%s (δ %s %s)", printer.Number(t.Floor), relation, printer.Number(t.Delta))
	errorRow("distortion", t.Distortion, t.Joining.Distortion)
	if t.Output != "" {
		sheet.Row("output", display.Text(t.Output))
	}
	sheet.Rowf("seconds", "%.3f", t.Seconds)
}

func treeTable() lineTable {
	return lineTable{
		headings: []any{"nodes", "mean error", "rms error", "max error", "floor", "distortion", "pairs", "seconds"},
		// These hold a number of seven digits, and the word "sample".
		widths: []int{8, 12, 12, 12, 12, 12, 6},
	}
}

// cells are those of a line of treeTable.
func (t fittedTree) cells() []any {
	pairs := "all"
	if t.Sampled {
		pairs = "sample"
	}
	seconds := fmt.Sprintf("%.3f", t.Seconds)
	return []any{t.Nodes, t.MeanError, t.RMSError, t.MaxError, t.Floor, t.Distortion, pairs, seconds}
}
