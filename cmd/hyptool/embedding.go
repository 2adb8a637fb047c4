package main

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/outfile"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/embedding"
	"github.com/hyptool/hyptool/internal/render/display"
)

func embeddingCommand() *cli.Command {
	return &cli.Command{
		Name:        "embedding",
		Usage:       "score, query, export, compress or draw an embedding",
		Description: `EMBEDDING comes from "hyptool embed -o".` + "\n" + embeddingExample("plot tree.emb -o tree.svg"),
		Subcommands: []*cli.Command{
			embeddingScoreCommand(), embeddingNodesCommand(), embeddingDistanceCommand(), embeddingNearestCommand(),
			embeddingExportCommand(), embeddingCompressCommand(), embeddingPlotCommand(), embeddingAccuracyCommand(),
		},
	}
}

func embeddingExample(command string) string {
	return `
Example:

   hyptool generate tree --nodes 50 | hyptool embed - -o tree.emb
   hyptool embedding ` + command
}

func (c *call) needOneEmbedding() error {
	if c.NArg() != 1 {
		return exit.Usagef("embedding %s needs one embedding", c.Command.Name)
	}
	return nil
}

// readEmbedding opens the embedding that the first argument names.
func (c *call) readEmbedding() (*embedding.Embedding, error) {
	c.enforceMemory()
	file := c.Args().First()
	e, err := read(c, file, func(context.Context) (*embedding.Embedding, error) {
		if file == "-" {
			return embedding.Read(os.Stdin)
		}
		return embedding.ReadFile(file)
	})
	if err == nil && e.IsPartial() {
		c.console.Notice("this is a partial result: its training was cut short")
	}
	return e, err
}

// readEmbeddingForOutput starts a command that makes a file out of an embedding.
func (c *call) readEmbeddingForOutput() (*embedding.Embedding, *outfile.File, error) {
	if err := cmp.Or(c.needOneEmbedding(), c.Need("output"), c.files.Reads(c.Args().First())); err != nil {
		return nil, nil, err
	}
	out, err := c.output("output")
	if err != nil {
		return nil, nil, err
	}
	e, err := c.readEmbedding()
	return e, out, err
}

// fromTo starts the result of such a command.
type fromTo struct {
	File   string `json:"file"`
	Output string `json:"output"`
}

func (c *call) fromTo() fromTo { return fromTo{File: c.Args().First(), Output: c.String("output")} }

// unlessStopped holds work that takes no context to the call's limits.
func unlessStopped[T any](c *call, work func() (T, error)) (nothing T, _ error) {
	if c.ctx.Err() != nil {
		return nothing, c.ctx.Err()
	}
	return abandonWhenDone(c.ctx, func(context.Context) (T, error) { return work() })
}

func embeddingCompressCommand() *cli.Command {
	return &cli.Command{
		Name:      "compress",
		Usage:     "store an embedding in less room, with a tiny error",
		ArgsUsage: "EMBEDDING",
		Description: `Tiles stay exact and offsets are rounded. max_error is the farthest that any point
has moved. The result is an embedding like any other, with its names and its graph.
` + embeddingExample("compress tree.emb -o small.emb"),
		Flags: []cli.Flag{
			outputFlag("write to `FILE`", ""),
			&cli.IntFlag{Name: "bits", Usage: "keep `N` bits of each offset", DefaultText: "about 32, for an error under 1e-9"},
		},
		Action: action(runEmbeddingCompress),
	}
}

type compressed struct {
	fromTo
	Bytes    int     `json:"bytes"`
	MaxError float64 `json:"max_error"`
	Bits     int     `json:"bits,omitempty" record:"nocsv"`
}

func runEmbeddingCompress(c *call) error {
	r := compressed{fromTo: c.fromTo(), Bits: c.Int("bits")}
	if c.IsSet("bits") && r.Bits == 0 {
		return exit.Usagef("--bits is 0: give 8 to 52")
	}
	e, out, err := c.readEmbeddingForOutput()
	if err != nil {
		return err
	}
	c.console.Stage("compressing")
	r.Bytes, err = c.writeUnlessStopped(out, func(w io.Writer) error {
		small, maxError, err := e.Compress(r.Bits)
		if err != nil {
			return exit.Usage(err)
		}
		r.MaxError = maxError
		return small.Write(w)
	})
	if err != nil {
		return err
	}
	return c.print(printer.Result{Value: r, Show: func(sheet *printer.Sheet) {
		sheet.Row("output", display.Text(r.Output))
		sheet.Row("bytes", display.Count(r.Bytes))
		sheet.Row("max error", display.Round(r.MaxError, 2))
	}})
}

// writeUnlessStopped makes the content in memory first, so that work which was abandoned writes to no file.
func (c *call) writeUnlessStopped(out *outfile.File, content func(io.Writer) error) (size int, err error) {
	made, err := unlessStopped(c, func() (*bytes.Buffer, error) {
		made := new(bytes.Buffer)
		return made, content(made)
	})
	if err != nil {
		return 0, err
	}
	c.console.Clear()
	size = made.Len()
	return size, out.Write(func(w io.Writer) error {
		_, err := made.WriteTo(w)
		return err
	})
}
