package main

import (
	"io"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/internal/render/record"
)

func embeddingNodesCommand() *cli.Command {
	return &cli.Command{
		Name:        "nodes",
		Usage:       "list the names of the nodes",
		ArgsUsage:   "EMBEDDING",
		Description: "They are in the order of the rows that export writes.\n" + embeddingExample("nodes tree.emb"),
		Action:      action(runEmbeddingNodes),
	}
}

func runEmbeddingNodes(c *call) error {
	if err := c.needOneEmbedding(); err != nil {
		return err
	}
	e, err := c.readEmbedding()
	if err != nil {
		return err
	}
	names := nodeNames(e.Graph())
	return c.print(printer.Result{
		Value: record.Record{}.With("file", c.Args().First()).With("names", names),
		WriteCSV: func(w io.Writer) error {
			table := record.NewTable(w, []string{"id"})
			for _, name := range names {
				table.Add(record.Record{}.With("id", name))
			}
			return table.Flush()
		},
		Show: func(sheet *printer.Sheet) {
			for _, name := range names {
				sheet.Text(display.Text(name))
			}
		},
	})
}
