package main

import (
	"errors"
	"io/fs"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/outfile"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/system/atomicfile"
	"github.com/hyptool/hyptool/loaders"
)

func datasetsExportCommand() *cli.Command {
	return &cli.Command{
		Name:      "export",
		Usage:     "write a graph data set as plain CSV files",
		ArgsUsage: "DATA",
		Description: `DATA is a downloaded set, a Planetoid prefix, or whatever else train gcn reads. DIR gets
edges.csv, features.csv, labels.csv and split.csv, as far as DATA has them, and must hold
nothing but an earlier export. Nodes are numbered from 0, and lose their names. split.csv
has a column for each split.

Example:

   hyptool datasets get cora
   hyptool datasets export cora -o cora-csv
   hyptool delta cora-csv/edges.csv`,
		Flags:  append([]cli.Flag{outputFlag("write to the folder `DIR`", "")}, nodeDataFlags()...),
		Action: action(runDatasetsExport),
	}
}

func runDatasetsExport(c *call) error {
	if c.NArg() > 1 {
		return exit.Usagef("export takes one data set")
	}
	c.enforceMemory()
	return c.writeDataSet(func() (*dataset.Nodes, error) { return c.readNodeData(c.Args().First()) })
}

// writeDataSet checks the folder of --output before it calls get.
func (c *call) writeDataSet(get func() (*dataset.Nodes, error)) error {
	folder := c.String("output")
	if folder == "" || folder == "-" {
		return exit.Usagef("a data set is four files: name a folder with -o")
	}
	trial, err := atomicfile.CreateFolder(folder)
	if err != nil {
		return exit.About(folder, fault.Unusablef("cannot write it: %w", exit.WithoutPath(err)))
	}
	trial.Discard()

	data, err := get()
	if err != nil {
		return err
	}
	c.console.Stage("writing")
	err = loaders.WriteNodeData(c.ctx, folder, data)
	if errors.Is(err, fs.ErrExist) {
		err = fault.Unusablef("%w", exit.WithoutPath(err))
	}
	if err != nil {
		return outfile.Failure(folder, err)
	}
	return c.print(printer.Result{Value: struct {
		Output string `json:"output"`
		Nodes  int    `json:"nodes"`
		Edges  int    `json:"edges"`
	}{Output: folder, Nodes: data.Graph.NodeCount(), Edges: data.Graph.EdgeCount()}})
}
