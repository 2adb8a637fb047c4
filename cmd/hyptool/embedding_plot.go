package main

import (
	"cmp"
	"io"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/embedding"
)

func embeddingPlotCommand() *cli.Command {
	return &cli.Command{
		Name:      "plot",
		Usage:     "draw an embedding of dimension 2 in the Poincaré disk",
		ArgsUsage: "EMBEDDING",
		Description: `Edges are geodesics. The nodes with the most descendants or neighbours get their names,
where there is room. The disk shrinks whatever is far from its middle, so --center
looks from one node, and names those around it first.
` + embeddingExample("plot tree.emb --center 7 -o tree.png"),
		Flags: []cli.Flag{
			outputFlag("write to `FILE`: .svg or .png", ""),
			&cli.StringFlag{Name: "center", Usage: "put this `NODE` in the middle", DefaultText: "the origin"},
			&cli.IntFlag{Name: "labels", Value: 60, Usage: "name up to `N` nodes"},
		},
		Action: action(runEmbeddingPlot),
	}
}

func runEmbeddingPlot(c *call) error {
	ending := filepath.Ext(c.Word("output"))
	switch {
	case c.IsSet("output") && ending != ".svg" && ending != ".png":
		return exit.Usagef("--output is %q: give a file that ends in .svg or .png", c.String("output"))
	case c.Int("labels") < 0:
		return exit.Usagef("--labels is %d: give 0 or more", c.Int("labels"))
	}
	// To the library, 0 labels are the default, and fewer are none.
	options := embedding.PlotOptions{PNG: ending == ".png", Center: c.String("center"), Labels: cmp.Or(c.Int("labels"), -1)}
	e, out, err := c.readEmbeddingForOutput()
	if err != nil {
		return err
	}
	c.console.Stage("drawing")
	var notices []string
	_, err = c.writeUnlessStopped(out, func(w io.Writer) (err error) {
		notices, err = e.Plot(w, options)
		return err
	})
	if err != nil {
		return err
	}
	c.console.Notice(notices...)
	return c.print(printer.Result{Value: struct {
		fromTo
		Nodes int `json:"nodes"`
		Edges int `json:"edges"`
	}{fromTo: c.fromTo(), Nodes: e.Graph().NodeCount(), Edges: e.Graph().EdgeCount()}})
}
