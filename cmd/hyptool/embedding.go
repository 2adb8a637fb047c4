package main

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"os"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/embedding"
	"github.com/hyptool/hyptool/internal/render/display"
)

func embeddingCommand() *cli.Command {
	return &cli.Command{
		Name:        "embedding",
		Usage:       "score, query, export, compress or draw an embedding",
		Description: `EMBEDDING comes from "hyptool embed -o".` + "\n" + embeddingExample("plot tree.emb -o tree.svg") + exitStatuses,
		Subcommands: []*cli.Command{
			embeddingScoreCommand(), embeddingDistanceCommand(), embeddingNearestCommand(),
			embeddingExportCommand(), embeddingCompressCommand(), embeddingPlotCommand(), embeddingAccuracyCommand(),
		},
	}
}

func embeddingExample(command string) string {
	return `
Example:

   hyptool generate tree --nodes 50 | hyptool embed - -o tree.emb
   hyptool embedding ` + command + "\n\n"
}

// embeddingAction opens the embedding that the first argument names. mostArguments includes that.
func embeddingAction(mostArguments int, needs string, run func(c *cli.Context, file string, e *embedding.Embedding, start time.Time) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		if c.NArg() < 1 || c.NArg() > mostArguments {
			return usagef("embedding %s needs %s", c.Command.Name, needs)
		}
		_, err := applySeedAndLimits(c)
		if err := cmp.Or(err, refuseTwoFormats(c)); err != nil {
			return err
		}
		file, start := c.Args().First(), time.Now()
		e, err := abandonWhenDone(c.Context, func(context.Context) (*embedding.Embedding, error) {
			if file == "-" {
				return embedding.Read(os.Stdin)
			}
			stored, err := os.Open(file)
			if err != nil {
				return nil, err
			}
			defer stored.Close()
			return embedding.Read(stored)
		})
		if err != nil {
			return embeddingFailure(file, err)
		}
		if e.IsPartial() {
			warnOfPartial(file)
		}
		return run(c, file, e, start)
	}
}

func embeddingCompressCommand() *cli.Command {
	return &cli.Command{
		Name:      "compress",
		Usage:     "store an embedding in less room, with a tiny error",
		ArgsUsage: "EMBEDDING",
		Description: `Tiles stay exact and offsets are rounded. max_error is the farthest that any point
has moved. The result is an embedding like any other, with its names and its graph.
` + embeddingExample("compress tree.emb -o small.emb") + writerStatuses,
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to `FILE`"},
			&cli.IntFlag{Name: "bits", Usage: "keep `N` bits of each offset", DefaultText: "about 32, for an error under 1e-9"},
			threadsFlag(),
		}, outputFlags()...),
		Action: embeddingAction(1, "an embedding", runEmbeddingCompress),
	}
}

func runEmbeddingCompress(c *cli.Context, file string, e *embedding.Embedding, _ time.Time) error {
	out, discard, err := requiredOutput(c, file)
	defer discard()
	if err != nil {
		return err
	}
	if c.IsSet("bits") && c.Int("bits") == 0 {
		return usagef("--bits is 0: give 8 to 52")
	}
	small, maxError, err := e.Compress(c.Int("bits"))
	if err != nil {
		return exit.Usage(err)
	}
	row := compressRow{File: file, Output: out.path, MaxError: number(maxError)}
	if err := out.write(func(w io.Writer) error { return small.Write(io.MultiWriter(w, &row.Bytes)) }); err != nil {
		return err
	}
	return newPrinter(c, row, newDetailsPrinter(c.App.Writer))(row)
}

func requiredOutput(c *cli.Context, inputs ...string) (out *output, discard func(), err error) {
	outputs, discard, err := createOutputs(c, inputs, "output")
	return outputs[0], discard, cmp.Or(err, needFlags(c, "output"))
}

type byteCount int64

func (n *byteCount) Write(data []byte) (int, error) {
	*n += byteCount(len(data))
	return len(data), nil
}

type compressRow struct {
	File     string    `json:"file"`
	Output   string    `json:"output"`
	Bytes    byteCount `json:"bytes"`
	MaxError number    `json:"max_error"`
}

func (r compressRow) fields() []field {
	return []field{{"file", r.File}, {"output", r.Output}, {"bytes", r.Bytes}, {"max_error", r.MaxError}}
}

func (r compressRow) details() []field {
	return []field{{"output", printable(r.Output)}, {"bytes", display.Count(int64(r.Bytes))}, {"max error", display.Round(float64(r.MaxError), 2)}}
}

func embeddingPlotCommand() *cli.Command {
	return &cli.Command{
		Name:      "plot",
		Usage:     "draw an embedding of dimension 2 in the Poincaré disk",
		ArgsUsage: "EMBEDDING",
		Description: `Edges are geodesics. The nodes with the most descendants or neighbours get their names,
where there is room. The disk shrinks whatever is far from its middle, so --center
looks from one node, and names those around it first.
` + embeddingExample("plot tree.emb --center 7 -o tree.png") + writerStatuses,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to `FILE`: .svg or .png"},
			&cli.StringFlag{Name: "center", Usage: "put this `NODE` in the middle", DefaultText: "the origin"},
			&cli.IntFlag{Name: "labels", Value: 60, Usage: "name up to `N` nodes"},
			threadsFlag(),
		},
		Action: embeddingAction(1, "an embedding", runEmbeddingPlot),
	}
}

func runEmbeddingPlot(c *cli.Context, file string, e *embedding.Embedding, _ time.Time) error {
	out, discard, err := requiredOutput(c, file)
	defer discard()
	switch {
	case err != nil:
		return err
	case !hasEnding(out.path, ".svg") && !hasEnding(out.path, ".png"):
		return usagef("--output is %q: give a file that ends in .svg or .png", out.path)
	case c.Int("labels") < 0:
		return usagef("--labels is %d: give 0 or more", c.Int("labels"))
	}
	var picture bytes.Buffer
	notices, err := e.Plot(&picture, embedding.PlotOptions{PNG: hasEnding(out.path, ".png"), Center: c.String("center"), Labels: cmp.Or(c.Int("labels"), -1)})
	if err != nil {
		return embeddingFailure(file, err)
	}
	tellAll(file, notices)
	return out.write(func(w io.Writer) error {
		_, err := picture.WriteTo(w)
		return err
	})
}
