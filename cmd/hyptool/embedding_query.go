package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/embedding"
	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/loaders"
)

func embeddingDistanceCommand() *cli.Command {
	return &cli.Command{
		Name:      "distance",
		Usage:     "give the distances between pairs of nodes",
		ArgsUsage: "EMBEDDING [NODE NODE]",
		Description: `The pairs come as rows of id1,id2, in any form that an edge list may have, and leave in
their order as CSV. With tiles, every digit printed but the last two is right.
` + embeddingExample("distance tree.emb 3 14"),
		Flags:  []cli.Flag{&cli.StringFlag{Name: "pairs", Usage: "read the pairs from `FILE`"}},
		Action: action(runEmbeddingDistance),
	}
}

func runEmbeddingDistance(c *call) error {
	hasTwoNodes := c.NArg() == 3 && !c.IsSet("pairs")
	hasPairs := c.NArg() == 1 && c.String("pairs") != ""
	switch {
	case !hasTwoNodes && !hasPairs:
		return exit.Usagef("embedding distance needs an embedding, and two nodes or else --pairs FILE")
	case c.String("pairs") == "-" && c.Args().First() == "-":
		return exit.Usagef("standard input can give the embedding or the pairs, not both")
	}
	e, err := c.readEmbedding()
	if err != nil {
		return err
	}
	ids, err := c.readPairs(e)
	if err != nil {
		return err
	}
	if c.printer.Format == printer.ForPeople {
		c.printer.Format = printer.CSV
	}
	c.console.Stage("measuring")
	pairs, err := e.Distances(c.ctx, ids)
	if err != nil {
		return err
	}
	return c.printPairs(pairs)
}

// readPairs takes the file of --pairs, or else the two nodes among the arguments.
func (c *call) readPairs(e *embedding.Embedding) ([][2]int32, error) {
	file := c.String("pairs")
	if file == "" {
		a, errA := e.Node(c.Args().Get(1))
		b, errB := e.Node(c.Args().Get(2))
		return [][2]int32{{int32(a), int32(b)}}, cmp.Or(errA, errB)
	}
	return read(c, file, func(ctx context.Context) ([][2]int32, error) {
		if file == "-" {
			return loaders.ReadPairsFrom(ctx, os.Stdin, e.Graph())
		}
		return loaders.ReadPairs(ctx, file, e.Graph())
	})
}

func embeddingNearestCommand() *cli.Command {
	return &cli.Command{
		Name:      "nearest",
		Usage:     "list the nodes that are nearest to some",
		ArgsUsage: "EMBEDDING NODE...",
		Description: "In a hierarchy's family layout, those are a node's parents, children, siblings and ancestors.\n" +
			embeddingExample("nearest tree.emb 7 -k 3"),
		Flags:  []cli.Flag{&cli.IntFlag{Name: "count", Aliases: []string{"k"}, Value: 10, Usage: "list `N` for each"}},
		Action: action(runEmbeddingNearest),
	}
}

func runEmbeddingNearest(c *call) error {
	if c.NArg() < 2 {
		return exit.Usagef("embedding nearest needs an embedding and a node")
	}
	if err := c.NeedAboveZero("count"); err != nil {
		return err
	}
	e, err := c.readEmbedding()
	if err != nil {
		return err
	}
	c.console.Stage("measuring")
	g := e.Graph()
	var pairs embedding.Pairs
	for _, name := range c.Args().Tail() {
		node, err := e.Node(name)
		if err := cmp.Or(err, c.ctx.Err()); err != nil {
			return err
		}
		for _, near := range e.Nearest(node, c.Int("count")) {
			pairs = append(pairs, embedding.Pair{First: g.Name(node), Second: g.Name(near.Node), Distance: near.Distance})
		}
	}
	if err := c.ctx.Err(); err != nil {
		return err
	}
	return c.printPairs(pairs)
}

func (c *call) printPairs(pairs embedding.Pairs) error {
	if c.printer.Format == printer.JSON {
		return c.printPairsAsJSON(pairs)
	}
	return c.print(printer.Result{WriteCSV: pairs.WriteCSV, Show: func(sheet *printer.Sheet) {
		sheet.Row("node", "near it", "distance")
		for _, pair := range pairs {
			sheet.Row(display.Text(pair.First), display.Text(pair.Second), pair.Distance)
		}
	}})
}

// printPairsAsJSON gives the keys that c.print would, with which a million pairs took three times as long.
func (c *call) printPairsAsJSON(pairs embedding.Pairs) error {
	c.console.Clear()
	row := struct {
		embedding.Pair
		Notices []string `json:"notices"`
		Version string   `json:"version"`
	}{Notices: c.console.TakeNotices(), Version: version}
	out := bufio.NewWriter(c.App.Writer)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	for _, pair := range pairs {
		row.Pair = pair
		if err := encoder.Encode(&row); err != nil {
			return err
		}
	}
	return out.Flush()
}
