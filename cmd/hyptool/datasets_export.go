package main

import (
	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/dataset"
)

func datasetsExportCommand() *cli.Command {
	return &cli.Command{
		Name:      "export",
		Usage:     "write a graph data set as plain CSV files",
		ArgsUsage: "DATA",
		Description: `DATA is a downloaded set, a Planetoid prefix, or whatever else train gcn reads. DIR gets
edges.csv, features.csv, labels.csv and split.csv, as far as DATA has them, and must hold
nothing but an earlier export. Nodes are numbered from 0, and lose their names.

Example:

   hyptool datasets get cora
   hyptool datasets export cora -o cora-csv
   hyptool delta cora-csv/edges.csv

` + writerStatuses,
		Flags:  append([]cli.Flag{&cli.StringFlag{Name: "out", Aliases: []string{"o"}, Usage: "write to the folder `DIR`"}}, nodeDataFlags()...),
		Action: runDatasetsExport,
	}
}

func runDatasetsExport(c *cli.Context) error {
	if c.NArg() > 1 {
		return usagef("export takes one data set")
	}
	return writeDataSet(c, func() (*dataset.Nodes, error) { return readNodeData(c, c.Args().First()) })
}
