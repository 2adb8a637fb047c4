package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/dataset"
)

func datasetsExportCommand() *cli.Command {
	return &cli.Command{
		Name:      "export",
		Usage:     "write a graph data set as plain CSV files",
		ArgsUsage: "DATA",
		Description: `DATA is a downloaded set, a Planetoid prefix, or whatever else train gcn reads. DIR must
be new or empty, and gets edges.csv, features.csv, labels.csv and split.csv, as far as
DATA has them. Nodes are numbered from 0, and lose their names.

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
	// What is there could be the very data, with its names.
	if entries, _ := os.ReadDir(c.String("out")); len(entries) > 0 {
		return usagef("%s is not empty: choose a new folder", printable(c.String("out")))
	}
	return writeDataSet(c, func() (*dataset.Nodes, error) { return readNodeData(c, c.Args().First()) })
}
