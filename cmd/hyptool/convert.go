package main

import (
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/loaders"
)

const writerStatuses = "Exit status: 0 done; 1 failed; 2 bad usage or input; 130 interrupted."

func convertCommand() *cli.Command {
	return &cli.Command{
		Name:      "convert",
		Usage:     "write a graph in another format",
		ArgsUsage: "IN OUT",
		Description: `IN is a graph in any format that delta reads. OUT ends in .edgelist, .csv, .graphml,
.dot or .mtx, and then perhaps in .gz. A dash is standard input or output.

OUT holds the graph that delta would measure: undirected, without loops or repeated
edges, with every node and name. Weights are kept with --weighted. What is dropped
is said on standard error.

Example:

   printf 'a b 1.5\nb c 2\n' | hyptool convert - - --to graphml --weighted

` + writerStatuses,
		Flags:  slices.Concat([]cli.Flag{formatFlag("OUT's")}, inputFlags()),
		Action: runConvert,
	}
}

func runConvert(c *cli.Context) error {
	if c.NArg() != 2 {
		return usagef("convert needs a file to read and a file to write")
	}
	in, out := c.Args().Get(0), c.Args().Get(1)
	options, err := inputOptions(c)
	if err != nil {
		return err
	}
	if options.As != "" && options.As != "graph" {
		return usagef("convert takes graphs, not %s", options.As)
	}
	format, err := outputFormat(out, strings.ToLower(c.String("to")))
	if err != nil {
		return err
	}
	if out != "-" && isSameFile(in, out) {
		return usagef("%s is the file to read: name another to write", printable(out))
	}
	output, err := openDestination(c, out)
	if err != nil {
		return err
	}
	defer output.discard()

	limitRuntime(0, 0)
	loaded, err := readInputOld(c.Context, in, options)
	if err != nil {
		return convertFailure(in, cause(err), statusBadInput)
	}
	tellAll(in, loaded.notices)
	return output.putGraph(c.Context, loaded.graph, format)
}

// destination is a file that is written whole or not at all, or standard output for a dash.
type destination struct {
	io.Writer
	path    string
	commit  func() error
	discard func()
}

func openDestination(c *cli.Context, path string) (*destination, error) {
	if path == "-" {
		return &destination{c.App.Writer, path, func() error { return nil }, func() {}}, nil
	}
	file, err := createOutput(path)
	if err != nil {
		return nil, err
	}
	return &destination{writerOf(file), path, file.Commit, file.Discard}, nil
}

// putGraph writes and commits, and tells the user how that went.
func (d *destination) putGraph(ctx context.Context, g *csr.Graph, format string) error {
	notices, err := writeGraph(ctx, d, d.path, g, format)
	if err == nil {
		err = d.commit()
	}
	if err == nil {
		tellAll(d.path, notices)
	}
	return writeFailure(d.path, err)
}

// writeFailure tells of an error in writing, if there is one, and returns its status.
func writeFailure(path string, err error) error {
	if err == nil {
		return nil
	}
	if _, isBadName := errors.AsType[*loaders.InputError](err); isBadName {
		return convertFailure(path, err, statusBadInput)
	}
	return convertFailure(path, fmt.Errorf("cannot write it: %w", cause(err)), statusFailed)
}

// formatFlag's default is the ending of the file that it names.
func formatFlag(whose string) cli.Flag {
	return &cli.StringFlag{Name: "to", Usage: "write the format `NAME`: edgelist, csv, graphml, dot or mtx", DefaultText: "from " + whose + " ending; edgelist for a dash"}
}

var outputFormats = map[string]string{
	".edgelist": "edgelist", ".edges": "edgelist", ".el": "edgelist", ".txt": "edgelist",
	".csv": "csv", ".graphml": "graphml", ".dot": "dot", ".gv": "dot", ".mtx": "mtx",
}

// outputFormat returns the format that was asked for, or else that of the file's name.
func outputFormat(file, asked string) (string, error) {
	format := cmp.Or(asked, outputFormats[filepath.Ext(strings.TrimSuffix(strings.ToLower(file), ".gz"))])
	switch {
	case format == "" && file == "-":
		return "edgelist", nil
	case format == "":
		return "", usagef("%s does not end in .edgelist, .csv, .graphml, .dot or .mtx: rename it, or name one of those with --to", printable(file))
	case outputFormats["."+format] != format:
		return "", usagef("--to is %q: give edgelist, csv, graphml, dot or mtx", asked)
	}
	return format, nil
}

// writeGraph compresses what it writes if the file's name says so.
func writeGraph(ctx context.Context, w io.Writer, file string, g *csr.Graph, format string) ([]string, error) {
	if !strings.HasSuffix(strings.ToLower(file), ".gz") {
		return loaders.WriteGraph(ctx, w, g, format)
	}
	packer := gzip.NewWriter(w)
	notices, err := loaders.WriteGraph(ctx, packer, g, format)
	if err != nil {
		return nil, err
	}
	return notices, packer.Close()
}

func convertFailure(file string, err error, outcome status) status {
	if errors.Is(err, context.Canceled) {
		err, outcome = errors.New("interrupted"), statusInterrupted
	}
	tellAll(file, []string{err.Error()})
	return outcome
}
