package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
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
the nearest to it. Spearman is the rank correlation of distances in the embedding and in
the data. Greedy success is the share of pairs for which going always to the neighbour
nearest the goal arrives there, and greedy stretch how much longer than need be those
routes are. At best all these are 1. Distortion is the mean relative error of all
distances at the best scale, and worst distortion the largest stretch over the least.
` + embeddingExample("score tree.emb --score all"),
		Flags: []cli.Flag{
			scoreFlag("N|all"),
			&cli.BoolFlag{
				Name:  "whole-graph",
				Value: true,
				Usage: "with --whole-graph=false, measure sarkar's hierarchy against the tree of deepest parents that it followed",
			},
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
		Seed:         c.seed(),
		SpanningTree: c.IsSet("whole-graph") && !c.Bool("whole-graph"),
		Memory:       c.memory,
		Threads:      c.threads,
		Progress:     c.showEmbeddingProgress,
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
	distortion worst_distortion scale distortion_against scored_nodes embedding_seconds seconds partial
	spearman greedy_success greedy_stretch`)

var holdoutColumns = strings.Fields(`holdout_pairs holdout_roc_auc holdout_map holdout_mean_rank
	holdout_baseline holdout_baseline_roc_auc holdout_baseline_map holdout_baseline_mean_rank`)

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
	columns := scoredColumns
	if r.Holdout != nil {
		columns = slices.Concat(columns, holdoutColumns)
	}
	return printer.Result{Value: r, Columns: columns, Show: r.show}
}

func roundScore(x float64) string { return display.Round(x, 4) }

func (r scored) show(sheet *printer.Sheet) {
	sheet.Row("file", display.Text(r.File))
	size := fmt.Sprintf("%s nodes, %s edges", display.Count(r.Nodes), display.Count(r.Edges))
	if r.Weighted {
		size += ", weighted"
	}
	if r.Holdout != nil {
		size += ", without what is held out"
	}
	relatives := "neighbours"
	switch {
	case r.Edges == 0:
		relatives = "the 10 nearest"
		sheet.Row("points", display.Count(r.Nodes))
	case r.IsHierarchy:
		relatives = "ancestors"
		sheet.Row("hierarchy", size)
	default:
		sheet.Row("graph", size)
	}
	sheet.Rowf("embedding", "%s, space %s, dimension %d, radius %s", r.Method, r.Space, r.Dim, roundScore(r.Radius))
	if r.ScoredNodes > 0 {
		r.showScores(sheet, relatives)
	}
	if h := r.Holdout; h != nil {
		const figures = "ROC AUC %s, MAP %s, mean rank %s"
		sheet.Rowf("held out", "%s pairs", display.Count(h.Pairs))
		sheet.Rowf("  embedding", figures, roundScore(h.ROCAUC), roundScore(h.MAP), roundScore(h.MeanRank))
		sheet.Rowf("  "+h.Baseline, figures,
			roundScore(h.BaselineROCAUC), roundScore(h.BaselineMAP), roundScore(h.BaselineMeanRank))
	}
	if r.Output != "" {
		sheet.Row("output", display.Text(r.Output))
	}
	sheet.Row("seconds", display.Round(r.Seconds, 3))
}

func (r scored) showScores(sheet *printer.Sheet, relatives string) {
	sample := "all nodes"
	worst := roundScore(r.WorstDistortion)
	if math.IsInf(r.WorstDistortion, 1) || math.IsNaN(r.WorstDistortion) {
		worst = "infinite: two nodes coincide"
	}
	if r.ScoredNodes < r.Nodes {
		sample = fmt.Sprintf("a sample of %s nodes (--score all takes them all)", display.Count(r.ScoredNodes))
		worst += ", in the sample"
	}
	sheet.Row("scored", sample)
	sheet.Rowf("MAP", "%s, of %s", roundScore(r.MAP), relatives)
	sheet.Row("mean rank", roundScore(r.MeanRank))
	if !math.IsNaN(r.Spearman) {
		sheet.Rowf("Spearman", "%s, of all distances", roundScore(r.Spearman))
	}
	if !math.IsNaN(r.GreedySuccess) {
		sheet.Row("greedy success", roundScore(r.GreedySuccess))
	}
	if !math.IsNaN(r.GreedyStretch) {
		sheet.Row("greedy stretch", roundScore(r.GreedyStretch))
	}
	sheet.Rowf("distortion", "%s at scale %s, against the %s",
		roundScore(r.Distortion), roundScore(r.Scale), r.DistortionAgainst)
	sheet.Row("worst distortion", worst)
}
