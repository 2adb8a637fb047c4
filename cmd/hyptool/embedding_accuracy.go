package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/internal/accuracy"
	"github.com/hyptool/hyptool/internal/render/plot"
)

func embeddingAccuracyCommand() *cli.Command {
	return &cli.Command{
		Name:  "accuracy",
		Usage: "measure each model's error against the distance from the origin",
		Description: `Draws pairs of points that are exactly 1 apart, holds them in each model, and prints
the worst error in their distance. An error of 1 means that nothing is left.

Example:

   hyptool embedding accuracy -o accuracy.svg

` + writerStatuses,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "draw the errors in `FILE`, as SVG"},
			seedFlag(),
			&cli.BoolFlag{Name: "json", Usage: "print a JSON object a radius, each on one line", DisableDefaultText: true},
			&cli.BoolFlag{Name: "csv", Usage: "print a CSV row a radius", DisableDefaultText: true},
		},
		Action: runEmbeddingAccuracy,
	}
}

func runEmbeddingAccuracy(c *cli.Context) error {
	outputs, discard, err := createOutputs(c, nil, "output")
	defer discard()
	if err := cmp.Or(refuseArguments(c), refuseTwoFormats(c), err); err != nil {
		return err
	}
	table := tabwriter.NewWriter(c.App.Writer, 0, 0, 2, ' ', 0)
	heading := "radius\tpoincare\tlorentz\thalfspace\tltiling\thtiling\n"
	printRow := newPrinter(c, accuracyRow{}, func(r result) error {
		row := r.(accuracyRow)
		_, err := fmt.Fprintf(table, "%s%g\t%.1g\t%.1g\t%.1g\t%.1g\t%.1g\n", heading, row.Radius, row.Poincare, row.Lorentz, row.HalfSpace, row.LTiling, row.HTiling)
		heading = ""
		return err
	})
	series := make([]plot.Series, len(accuracy.Models))
	for i, name := range []string{"Poincaré", "Lorentz", "half-space", "L-tiling", "H-tiling"} {
		series[i] = plot.Series{Name: name, Lines: make([][]plot.Point, 1)}
	}
	const pairs = 100
	rng := rand.New(rand.NewPCG(uint64(c.Int64("seed")), 0))
	for _, radius := range []float64{1, 2, 5, 10, 15, 20, 25, 30, 35, 40, 50, 100, 300, 1000, 5000} {
		worst := accuracy.Errors(radius, pairs, rng)
		if err := printRow(accuracyRow{radius, worst[0], worst[1], worst[2], worst[3], worst[4]}); err != nil {
			return err
		}
		for i, miss := range worst {
			y := math.Log10(max(miss, 1e-16))
			series[i].Lines[0] = append(series[i].Lines[0], plot.Point{X: radius, Y: y, Low: y, High: y})
		}
	}
	return cmp.Or(table.Flush(), outputs[0].write(func(w io.Writer) error {
		figure, err := plot.Grid{
			Title: "Worst error in a distance of 1", XLabel: "distance from the origin", Rows: []string{"log₁₀ error"},
			Columns: []plot.Column{{Title: "Plain floats", Series: series[:3]}, {Title: "Tiles", Series: series[3:]}},
		}.SVG()
		if err == nil {
			_, err = io.WriteString(w, string(figure))
		}
		return err
	}))
}

type accuracyRow struct {
	Radius    float64 `json:"radius"`
	Poincare  float64 `json:"poincare"`
	Lorentz   float64 `json:"lorentz"`
	HalfSpace float64 `json:"halfspace"`
	LTiling   float64 `json:"ltiling"`
	HTiling   float64 `json:"htiling"`
}

func (r accuracyRow) fields() []field {
	return []field{{"radius", r.Radius}, {"poincare", r.Poincare}, {"lorentz", r.Lorentz}, {"halfspace", r.HalfSpace}, {"ltiling", r.LTiling}, {"htiling", r.HTiling}}
}

func (r accuracyRow) details() []field { return r.fields() }
