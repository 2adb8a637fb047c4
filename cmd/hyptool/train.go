package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/console"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/hgcn"
	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/internal/render/record"
)

func trainCommand() *cli.Command {
	return &cli.Command{
		Name:  "train",
		Usage: "train a Euclidean or hyperbolic network on a graph or on images",
		Description: `Example:

   hyptool generate treedepth --depth 8 -o tree
   hyptool train hypgcn tree`,
		Subcommands: slices.Concat(graphTrainCommands(), imageTrainCommands()),
	}
}

// trainFlags are those of every model.
func trainFlags() []cli.Flag {
	return []cli.Flag{
		outputFlag("save the model in `FILE`, as safetensors", ""),
		seedFlag(),
		deviceFlag(),
		timeoutFlag("stop after this `TIME`, such as 10m, and keep the best so far", "none"),
	}
}

// training is how a run ended.
type training struct {
	// result is the library's. columns are those of CSV.
	result  any
	columns string
	// showModel and showScores write the rows above and below the one that tells of a stop.
	showModel, showScores func(*printer.Sheet)
	// stopped is what cut training short, and unsaved what kept a file from being written.
	stopped, unsaved error
}

// finishTraining prints the scores, even if a file could not be written.
func (c *call) finishTraining(t training) error {
	data, seconds := c.console.Subject(), c.seconds()
	reason := console.WithFlags(exit.Reason(t.stopped))
	value := append(record.Record{}.With("data", data), record.Of(t.result)...)
	result := printer.Result{
		Value:   value.With("seconds", seconds).With("stopped", reason),
		Columns: strings.Fields(t.columns),
		Show: func(sheet *printer.Sheet) {
			sheet.Row("data", display.Text(data))
			t.showModel(sheet)
			if reason != "" {
				sheet.Row("incomplete", reason)
			}
			t.showScores(sheet)
			sheet.Rowf("seconds", "%.2f", seconds)
		},
	}
	if t.stopped != nil && t.unsaved != nil {
		c.console.Notice(reason)
	}
	return c.finish(result, cmp.Or(t.unsaved, t.stopped))
}

// scoreColumns are those of CSV for the scores of a classifier.
const scoreColumns = " accuracy balanced_accuracy macro_f1 majority_accuracy "

// showAccuracy follows the accuracy with a note, such as its spread.
func showAccuracy(sheet *printer.Sheet, s hgcn.Classification, note string) {
	sheet.Row("accuracy", percent(s.Accuracy)+note)
	sheet.Row("  balanced", percent(s.BalancedAccuracy))
	sheet.Row("  macro F1", percent(s.MacroF1))
	sheet.Row("  majority guess", percent(s.MajorityAccuracy))
}

func percent(share float64) string {
	if math.IsNaN(share) {
		return "none"
	}
	return fmt.Sprintf("%.1f%%", 100*share)
}

func showCurvature(sheet *printer.Sheet, c float64) {
	if c == 0 {
		sheet.Row("curvature", "0 (Euclidean)")
	} else {
		sheet.Rowf("curvature", "−%.3g", c)
	}
}
