package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/embedding"
	"github.com/hyptool/hyptool/loaders"
)

func embeddingPlotCommand() *cli.Command {
	return &cli.Command{
		Name:      "plot",
		Usage:     "draw an embedding of dimension 2 as a map",
		ArgsUsage: "EMBEDDING",
		Description: `The native view draws each node at its hyperbolic distance from the middle, and is the
default where the Poincaré disk would crowd the nodes on its rim or in its middle. Edges are
geodesics. Nodes are sized by degree, and coloured by community, or in a hierarchy by branch. Those
with the most descendants or neighbours get their names, where there is room, and in an SVG
every name shows under the mouse. --center looks from one node, and names those around it first.
` + embeddingExample("plot tree.emb -o tree.png"),
		Flags: []cli.Flag{
			outputFlag("write to `FILE`: .svg or .png", ""),
			&cli.StringFlag{Name: "view", Usage: "draw the view `native|disk`", DefaultText: "disk, unless it would be crowded"},
			&cli.StringFlag{Name: "center", Usage: "put this `NODE` in the middle", DefaultText: "the origin"},
			&cli.IntFlag{Name: "labels", Value: 60, Usage: "name up to `N` nodes"},
			&cli.StringFlag{
				Name:        "color",
				Usage:       "colour the nodes by their classes or numbers in `FILE`: a table or .npy",
				DefaultText: "by community or branch",
			},
			&cli.StringFlag{
				Name:        "label-column",
				Usage:       "take those from the `COLUMN` with this heading or position",
				DefaultText: guessed,
			},
			&cli.StringFlag{Name: "node-header", Usage: "whether that table has headings: `yes|no`", DefaultText: guessed},
			&cli.StringFlag{Name: "decimal", Usage: "its decimal mark: `point|comma`", DefaultText: guessed},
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
	options := embedding.PlotOptions{
		PNG:    ending == ".png",
		View:   c.Word("view"),
		Center: c.String("center"),
		Labels: cmp.Or(c.Int("labels"), -1),
	}
	table := loaders.NodeOptions{
		LabelColumn: c.String("label-column"),
		Header:      c.Word("node-header"),
		Graph:       loaders.Options{Decimal: c.Word("decimal")},
		Stdin:       os.Stdin,
	}
	if err := cmp.Or(options.Validate(), table.Validate(), c.checkColorFlags()); err != nil {
		return exit.Usage(err)
	}
	e, out, err := c.readEmbeddingForOutput()
	if err != nil {
		return err
	}
	if c.IsSet("color") {
		options.Color, err = read(c, c.String("color"), func(ctx context.Context) (*loaders.NodeColumn, error) {
			return loaders.ReadNodeColumn(ctx, c.String("color"), e.Graph(), table)
		})
		if err != nil {
			return err
		}
		c.console.Notice(options.Color.Notices...)
		c.console.Begin(c.Args().First())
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

func (c *call) checkColorFlags() error {
	for _, flag := range []string{"label-column", "node-header", "decimal"} {
		if c.IsSet(flag) && !c.IsSet("color") {
			return exit.Usagef("--%s is for a table of the nodes: name one with --color", flag)
		}
	}
	switch {
	case !c.IsSet("color"):
		return nil
	case c.String("color") == "":
		return exit.Usagef("--color needs the name of a file")
	case c.String("color") == "-" && c.Args().First() == "-":
		return exit.Usagef("the embedding and --color cannot both come from standard input")
	}
	return c.files.Reads(c.String("color"))
}
