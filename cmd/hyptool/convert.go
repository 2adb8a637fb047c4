package main

import (
	"context"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/outfile"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/loaders"
)

func convertCommand() *cli.Command {
	return &cli.Command{
		Name:      "convert",
		Usage:     "write a graph in another format",
		ArgsUsage: "IN [OUT]",
		Description: `IN is a graph in any format that delta reads. OUT ends in .edgelist, .csv, .graphml,
.dot, .mtx, .npz or for a tree .nwk, and then perhaps in .gz. A dash is standard input or output.

OUT holds the graph that delta would measure: undirected, without loops or repeated
edges, with every node and name. Weights are kept with --weighted. What is dropped
is said on standard error.

Example:

   printf 'a b 1.5\nb c 2\n' | hyptool convert - - --to graphml --weighted`,
		Flags:  append([]cli.Flag{outputFlag("write to `OUT`", "the second argument"), formatFlag()}, inputFlags()...),
		Action: action(runConvert),
	}
}

func formatFlag() cli.Flag {
	return &cli.StringFlag{
		Name:        "to",
		Usage:       "write the format `NAME`: edgelist, csv, graphml, dot, mtx, npz or newick",
		DefaultText: "from the file's ending; edgelist for a dash",
	}
}

func runConvert(c *call) error {
	files := c.Args().Slice()
	if c.IsSet("output") {
		files = append(files, c.String("output"))
	}
	if len(files) != 2 || c.NArg() == 0 {
		return exit.Usagef("convert needs a file to read and a file to write")
	}
	options, err := c.inputOptions()
	if err != nil {
		return err
	}
	out, err := c.createGraphFile("OUT", files[1])
	if err != nil {
		return err
	}
	if err := c.files.Reads(files[0]); err != nil {
		return err
	}

	c.enforceMemory()
	in, err := c.readInput(files[0], options)
	if err != nil {
		return err
	}
	written, err := c.writeGraph(c.ctx, out, in.graph)
	if err != nil {
		return err
	}
	return c.print(printer.Result{Value: struct {
		File string `json:"file"`
		writtenGraph
	}{in.file, written}})
}

// graphFile is a file for a graph, and the way to write it.
type graphFile struct {
	*outfile.File
	options loaders.WriteOptions
}

// writtenGraph is the result of a command that writes a graph.
type writtenGraph struct {
	Output string `json:"output"`
	loaders.Written
}

// createGraphFile reads formatFlag.
func (c *call) createGraphFile(role, path string) (graphFile, error) {
	return c.createGraphFileAs(role, path, c.Word("to"))
}

// createGraphFileAs goes by the path's ending if the format is empty.
func (c *call) createGraphFileAs(role, path, format string) (graphFile, error) {
	options := loaders.WriteOptions{Format: format}
	if path != "-" {
		options.Name = path
	}
	if err := options.Validate(); err != nil {
		return graphFile{}, exit.Usage(err)
	}
	file, err := c.createData(role, path)
	return graphFile{File: file, options: options}, err
}

// createData creates a file for which a dash means standard output.
func (c *call) createData(role, path string) (*outfile.File, error) {
	switch {
	case path == "":
		return nil, exit.Usagef("%s needs the name of a file", role)
	case path == "-" && c.printer.Format != printer.ForPeople:
		return nil, exit.Usagef("--json and --csv need standard output for the result: name a file for %s", role)
	}
	return c.files.Create(role, path)
}

// writeGraph puts the file in place, and tells the writer's notices.
func (c *call) writeGraph(ctx context.Context, out graphFile, g *csr.Graph) (writtenGraph, error) {
	c.console.Clear()
	result := writtenGraph{Output: out.Path}
	err := out.Write(func(w io.Writer) (err error) {
		result.Written, err = loaders.WriteGraphAs(ctx, w, g, out.options)
		return err
	})
	if err == nil {
		c.console.NoticeAbout(out.Path, result.Notices...)
	}
	return result, err
}
