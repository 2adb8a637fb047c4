package main

import (
	"cmp"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/embedding"
)

func embeddingAccuracyCommand() *cli.Command {
	return &cli.Command{
		Name:  "accuracy",
		Usage: "measure each model's error against the distance from the origin",
		Description: `Draws pairs of points that are exactly 1 apart, holds them in each model, and prints
the worst error in their distance. An error of 1 means that nothing is left.

Example:

   hyptool embedding accuracy -o accuracy.svg`,
		Flags:  []cli.Flag{outputFlag("draw the errors in `FILE`, as SVG", ""), seedFlag()},
		Action: action(runEmbeddingAccuracy),
	}
}

func runEmbeddingAccuracy(c *call) error {
	out, err := c.output("output")
	if err := cmp.Or(c.NeedNoArguments(), err); err != nil {
		return err
	}
	c.enforceMemory()
	rows, err := embedding.MeasureAccuracy(c.ctx, c.seed())
	if len(rows) == 0 {
		return err
	}
	if err == nil {
		err = out.Write(rows.WriteSVG)
	}
	return c.finish(printer.Result{Rows: rowsOf(rows), Show: func(sheet *printer.Sheet) {
		brief := func(x float64) string { return fmt.Sprintf("%.1g", x) }
		sheet.Row("radius", "poincare", "lorentz", "halfspace", "ltiling", "htiling")
		for _, a := range rows {
			sheet.Row(a.Radius, brief(a.Poincare), brief(a.Lorentz), brief(a.HalfSpace), brief(a.LTiling), brief(a.HTiling))
		}
	}}, err)
}
