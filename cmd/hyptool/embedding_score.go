package main

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/embedding"
	"github.com/hyptool/hyptool/internal/render/display"
)

func embeddingScoreCommand() *cli.Command {
	return &cli.Command{
		Name:      "score",
		Usage:     "say how well an embedding holds its graph",
		ArgsUsage: "EMBEDDING",
		Description: `MAP and mean rank say whether a node's ancestors, or in a graph its neighbours, are
the nearest to it: at best both are 1. Distortion is the mean relative error of all
distances at the best scale, and worst distortion the largest stretch over the least.
` + embeddingExample("score tree.emb --score all"),
		Flags: []cli.Flag{
			scoreFlag("N|all"),
			switchFlag("whole-graph", "measure sarkar's distortion against the graph, not its spanning tree"),
			seedFlag(),
		},
		Action: action(runEmbeddingScore),
	}
}

func scoreFlag(values string) cli.Flag {
	return &cli.StringFlag{
		Name:        "score",
		Usage:       "score so many nodes, each against all others: `" + values + "`",
		DefaultText: "all, or 2000 of over 15000",
	}
}

// scoreOptions reads scoreFlag. Its default is left to evaluate, which knows the embedding.
func (c *call) scoreOptions() (embedding.ScoreOptions, error) {
	options := embedding.ScoreOptions{
		Seed:       c.seed(),
		WholeGraph: c.Bool("whole-graph"),
		Threads:    c.threads,
		Progress:   c.showEmbeddingProgress,
	}
	count, _ := strconv.Atoi(c.String("score"))
	switch {
	case count > 0:
		options.Sample = count
	case c.Word("score") == "none":
		options.Sample = embedding.NoSample
	case c.IsSet("score") && c.Word("score") != "all":
		return options, exit.Usagef("--score is %q: give none, all or a number of nodes", c.String("score"))
	}
	return options, nil
}

func runEmbeddingScore(c *call) error {
	options, err := c.scoreOptions()
	if err := cmp.Or(c.needOneEmbedding(), err); err != nil {
		return err
	}
	e, err := c.readEmbedding()
	if err != nil {
		return err
	}
	r, stopped := c.evaluate(e, options)
	return c.finish(r.result(), stopped)
}

// scored is the result of embed and of embedding score.
type scored struct {
	File   string `json:"file"`
	Output string `json:"output,omitempty"`
	embedding.Evaluation
	EmbeddingSeconds float64 `json:"embedding_seconds,omitempty"`
	Seconds          float64 `json:"seconds"`
}

var scoredColumns = strings.Fields(`file output method space dim hierarchy nodes edges radius map mean_rank
	distortion worst_distortion scale distortion_against scored_nodes embedding_seconds seconds partial`)

// evaluate gives a result even with an error.
func (c *call) evaluate(e *embedding.Embedding, options embedding.ScoreOptions) (scored, error) {
	if !c.IsSet("score") {
		options.Sample = e.DefaultSample()
	}
	c.console.Stage("scoring")
	evaluation, err := e.Evaluate(c.ctx, options)
	return scored{File: c.Args().First(), Evaluation: evaluation, Seconds: c.seconds()}, err
}

func (r scored) result() printer.Result {
	return printer.Result{Value: r, Columns: scoredColumns, Show: r.show}
}

func (r scored) show(sheet *printer.Sheet) {
	kind, relatives := "graph", "neighbours"
	if r.IsHierarchy {
		kind, relatives = "hierarchy", "ancestors"
	}
	round := func(x float64) string { return display.Round(x, 4) }
	size := fmt.Sprintf("%s nodes, %s edges", display.Count(r.Nodes), display.Count(r.Edges))
	if r.Weighted {
		size += ", weighted"
	}
	sheet.Row("file", display.Text(r.File))
	sheet.Row(kind, size)
	sheet.Rowf("embedding", "%s in %s, dimension %d, radius %s", r.Method, r.Space, r.Dim, round(r.Radius))
	if r.ScoredNodes > 0 {
		sample := "all nodes"
		worst := round(r.WorstDistortion)
		if math.IsInf(r.WorstDistortion, 1) || math.IsNaN(r.WorstDistortion) {
			worst = "infinite: two nodes coincide"
		}
		if r.ScoredNodes < r.Nodes {
			sample = fmt.Sprintf("a sample of %s nodes (--score all takes them all)", display.Count(r.ScoredNodes))
			worst += ", in the sample"
		}
		sheet.Row("scored", sample)
		sheet.Rowf("MAP", "%s, of %s", round(r.MAP), relatives)
		sheet.Row("mean rank", round(r.MeanRank))
		sheet.Rowf("distortion", "%s at scale %s, against the %s", round(r.Distortion), round(r.Scale), r.DistortionAgainst)
		sheet.Row("worst distortion", worst)
	}
	if r.Output != "" {
		sheet.Row("output", display.Text(r.Output))
	}
	sheet.Row("seconds", display.Round(r.Seconds, 3))
}
