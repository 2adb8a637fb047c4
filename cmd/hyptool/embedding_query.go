package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"text/tabwriter"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/embedding"
	"github.com/hyptool/hyptool/internal/render/spreadsheet"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/loaders"
)

func pairFlags(flag cli.Flag) []cli.Flag {
	return []cli.Flag{
		flag, threadsFlag(),
		&cli.BoolFlag{Name: "json", Usage: "print a JSON object a pair, each on one line", DisableDefaultText: true},
		&cli.BoolFlag{Name: "csv", Usage: "print CSV: id1, id2 and distance", DisableDefaultText: true},
	}
}

func embeddingDistanceCommand() *cli.Command {
	return &cli.Command{
		Name:      "distance",
		Usage:     "give the distances between pairs of nodes",
		ArgsUsage: "EMBEDDING [NODE NODE]",
		Description: `The pairs come as rows of id1,id2, in any form that an edge list may have, and leave in
their order as CSV. With tiles, every digit printed but the last two is right.
` + embeddingExample("distance tree.emb 3 14") + writerStatuses,
		Flags:  pairFlags(&cli.StringFlag{Name: "pairs", Usage: "read the pairs from `FILE`"}),
		Action: embeddingAction(3, "an embedding, and two nodes or --pairs", runEmbeddingDistance),
	}
}

func runEmbeddingDistance(c *cli.Context, file string, e *embedding.Embedding, _ time.Time) (err error) {
	var pairs [][2]int32
	switch source := c.String("pairs"); {
	case c.NArg() == 3 && !c.IsSet("pairs"):
		a, errA := e.Node(c.Args().Get(1))
		b, errB := e.Node(c.Args().Get(2))
		pairs, err = [][2]int32{{int32(a), int32(b)}}, cmp.Or(errA, errB)
	case c.NArg() > 1 || source == "":
		return usagef("embedding distance needs two nodes, or else --pairs FILE")
	case source == "-" && file == "-":
		return usagef("standard input can give the embedding or the pairs, not both")
	default:
		file = source
		pairs, err = abandonWhenDone(c.Context, func(ctx context.Context) ([][2]int32, error) {
			if source == "-" {
				return loaders.ReadPairsFrom(ctx, os.Stdin, e.Graph())
			}
			return loaders.ReadPairs(ctx, source, e.Graph())
		})
	}
	if err != nil {
		return embeddingFailure(file, err)
	}
	rows := make([]pairRow, len(pairs))
	parallel.NewTeam(0).Ranges(len(pairs), 256, func(from, to int) {
		for i := from; i < to && c.Err() == nil; i++ {
			a, b := int64(pairs[i][0]), int64(pairs[i][1])
			rows[i] = pairRow{e.Graph().Name(a), e.Graph().Name(b), number(e.Distance(a, b))}
		}
	})
	if c.Err() != nil {
		return embeddingFailure(file, c.Err())
	}
	return printPairs(c, rows, true)
}

func embeddingNearestCommand() *cli.Command {
	return &cli.Command{
		Name:        "nearest",
		Usage:       "list the nodes that are nearest to some",
		ArgsUsage:   "EMBEDDING NODE...",
		Description: "In the nested layout of a hierarchy, those are a node's ancestors.\n" + embeddingExample("nearest tree.emb 7 -k 3") + writerStatuses,
		Flags:       pairFlags(&cli.IntFlag{Name: "count", Aliases: []string{"k"}, Value: 10, Usage: "list `N` for each"}),
		Action:      embeddingAction(math.MaxInt, "an embedding and a node", runEmbeddingNearest),
	}
}

func runEmbeddingNearest(c *cli.Context, file string, e *embedding.Embedding, _ time.Time) error {
	if c.NArg() < 2 {
		return usagef("embedding nearest needs an embedding and a node")
	}
	if err := needPositive(c, "count"); err != nil {
		return err
	}
	var rows []pairRow
	for _, name := range c.Args().Tail() {
		node, err := e.Node(name)
		if err := cmp.Or(err, c.Err()); err != nil {
			return embeddingFailure(file, err)
		}
		for _, near := range e.Nearest(node, c.Int("count")) {
			rows = append(rows, pairRow{name, e.Graph().Name(near.Node), number(near.Distance)})
		}
	}
	return printPairs(c, rows, c.Bool("csv"))
}

type pairRow struct {
	First    string `json:"id1"`
	Second   string `json:"id2"`
	Distance number `json:"distance"`
}

// printPairs leaves errors to the last flush, which repeats them.
func printPairs(c *cli.Context, rows []pairRow, asCSV bool) error {
	out := bufio.NewWriter(c.App.Writer)
	switch {
	case c.Bool("json"):
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		for _, row := range rows {
			_ = encoder.Encode(row)
		}
	case asCSV:
		table := csv.NewWriter(out)
		_ = table.Write([]string{"id1", "id2", "distance"})
		for _, row := range rows {
			_ = table.Write([]string{spreadsheet.Guard(row.First), spreadsheet.Guard(row.Second), row.Distance.full()})
		}
		table.Flush()
	default:
		table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "node\tnear it\tdistance")
		for _, row := range rows {
			fmt.Fprintf(table, "%s\t%s\t%v\n", printable(row.First), printable(row.Second), row.Distance)
		}
		_ = table.Flush()
	}
	return out.Flush()
}
