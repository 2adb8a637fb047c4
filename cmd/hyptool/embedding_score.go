package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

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
` + embeddingExample("score tree.emb --score all") + exitStatuses,
		Flags: slices.Concat([]cli.Flag{
			scoreFlag("N|all"),
			&cli.BoolFlag{Name: "whole-graph", Usage: "measure sarkar's distortion against the graph, not its spanning tree", DisableDefaultText: true},
		}, seededFlags(), outputFlags()),
		Action: embeddingAction(1, "an embedding", func(c *cli.Context, file string, e *embedding.Embedding, start time.Time) error {
			sample, err := parseScoreFlag(c)
			if err != nil {
				return err
			}
			row, err := scoreEmbedding(c, file, e, sample, start)
			return printScores(c, row, err)
		}),
	}
}

// These stand for the number of nodes to score.
const scoreAll, scoreNone, scoreByDefault = 0, -1, -2

const mostScoredInFull, defaultScored, scoredAfterStop = 15_000, 2000, 100

func scoreFlag(values string) cli.Flag {
	return &cli.StringFlag{
		Name: "score", Usage: "score so many nodes, each against all others: `" + values + "`",
		DefaultText: fmt.Sprintf("all, or %d of over %d", defaultScored, mostScoredInFull),
	}
}

func parseScoreFlag(c *cli.Context) (int, error) {
	text := strings.ToLower(c.String("score"))
	switch count, _ := strconv.Atoi(text); {
	case !c.IsSet("score"):
		return scoreByDefault, nil
	case text == "all":
		return scoreAll, nil
	case text == "none":
		return scoreNone, nil
	case count > 0:
		return count, nil
	}
	return 0, usagef("--score is %q: give none, all or a number of nodes", c.String("score"))
}

// scoreEmbedding always returns a row. After a stop it scores a few nodes, and returns the stop.
func scoreEmbedding(c *cli.Context, file string, e *embedding.Embedding, sample int, start time.Time) (row scoreRow, err error) {
	about, nan := e.Describe(), math.NaN()
	row = scoreRow{
		File: file, Method: about.Method, Space: about.Space, Dim: about.Dim, Hierarchy: about.IsHierarchy,
		Nodes: e.Graph().NodeCount(), Edges: e.Graph().EdgeCount(), Radius: number(about.Radius), Partial: e.IsPartial(),
	}
	if sample == scoreByDefault {
		if sample = scoreAll; row.Nodes > mostScoredInFull {
			sample = defaultScored
		}
	}
	scores := embedding.Scores{MAP: nan, MeanRank: nan, Distortion: nan, WorstDistortion: nan, Scale: nan}
	if sample != scoreNone {
		line := startProgress(printable(file), start)
		defer line.stop()
		line.setStage("scoring")
		options := embedding.ScoreOptions{
			Sample: sample, Seed: uint64(c.Int64("seed")), WholeGraph: c.Bool("whole-graph"), Threads: c.Int("threads"), Progress: line.setEmbedding,
		}
		if err = c.Err(); err == nil {
			scores, err = e.Score(c.Context, options)
		}
		if err != nil {
			options.Sample = min(cmp.Or(sample, scoredAfterStop), scoredAfterStop)
			scores, _ = e.Score(context.WithoutCancel(c.Context), options)
		}
		if row.DistortionAgainst = new("graph"); scores.AgainstTree {
			row.DistortionAgainst = new("spanning tree")
		}
	}
	row.MAP, row.MeanRank, row.ScoredNodes = number(scores.MAP), number(scores.MeanRank), scores.Nodes
	row.Distortion, row.WorstDistortion, row.Scale = number(scores.Distortion), number(scores.WorstDistortion), number(scores.Scale)
	if math.IsInf(scores.WorstDistortion, 1) {
		// Two nodes coincide, and JSON has no infinity.
		row.WorstDistortion = number(nan)
	}
	row.Seconds = number(time.Since(start).Seconds())
	return row, err
}

func printScores(c *cli.Context, row scoreRow, stopped error) error {
	if err := newPrinter(c, row, newDetailsPrinter(c.App.Writer))(row); err != nil {
		return fmt.Errorf("cannot write the result: %w", err)
	}
	if stopped != nil {
		return embeddingFailure(row.File, stopped)
	}
	return nil
}

// scoreRow's scores are null if none were asked for.
type scoreRow struct {
	File              string  `json:"file"`
	Output            string  `json:"output,omitempty"`
	Method            string  `json:"method"`
	Space             string  `json:"space"`
	Dim               int     `json:"dim"`
	Hierarchy         bool    `json:"hierarchy"`
	Nodes             int     `json:"nodes"`
	Edges             int     `json:"edges"`
	Radius            number  `json:"radius"`
	MAP               number  `json:"map"`
	MeanRank          number  `json:"mean_rank"`
	Distortion        number  `json:"distortion"`
	WorstDistortion   number  `json:"worst_distortion"`
	Scale             number  `json:"scale"`
	DistortionAgainst *string `json:"distortion_against"`
	ScoredNodes       int     `json:"scored_nodes"`
	EmbeddingSeconds  *number `json:"embedding_seconds,omitempty"`
	Seconds           number  `json:"seconds"`
	Partial           bool    `json:"partial"`
}

func (r scoreRow) fields() []field {
	return []field{
		{"file", r.File}, {"output", r.Output}, {"method", r.Method}, {"space", r.Space}, {"dim", r.Dim}, {"hierarchy", r.Hierarchy},
		{"nodes", r.Nodes}, {"edges", r.Edges}, {"radius", r.Radius}, {"map", r.MAP}, {"mean_rank", r.MeanRank},
		{"distortion", r.Distortion}, {"worst_distortion", r.WorstDistortion}, {"scale", r.Scale},
		{"distortion_against", *cmp.Or(r.DistortionAgainst, new(""))}, {"scored_nodes", r.ScoredNodes},
		{"embedding_seconds", *cmp.Or(r.EmbeddingSeconds, new(number(math.NaN())))}, {"seconds", r.Seconds}, {"partial", r.Partial},
	}
}

func (r scoreRow) details() []field {
	kind, relatives := "graph", "neighbours"
	if r.Hierarchy {
		kind, relatives = "hierarchy", "ancestors"
	}
	round := func(x number) string { return display.Round(float64(x), 4) }
	lines := []field{
		{"file", printable(r.File)},
		{kind, fmt.Sprintf("%s nodes, %s edges", display.Count(r.Nodes), display.Count(r.Edges))},
		{"embedding", fmt.Sprintf("%s in %s, dimension %d, radius %s", r.Method, r.Space, r.Dim, round(r.Radius))},
	}
	if r.DistortionAgainst != nil {
		scored, worst := "all nodes", strings.Replace(round(r.WorstDistortion), "unknown", "infinite: two nodes coincide", 1)
		if r.ScoredNodes < r.Nodes {
			scored = fmt.Sprintf("a sample of %s nodes (--score all takes them all)", display.Count(r.ScoredNodes))
			worst += ", in the sample"
		}
		lines = append(lines, []field{
			{"scored", scored},
			{"MAP", fmt.Sprintf("%s, of %s", round(r.MAP), relatives)}, {"mean rank", round(r.MeanRank)},
			{"distortion", fmt.Sprintf("%s at scale %s, against the %s", round(r.Distortion), round(r.Scale), *r.DistortionAgainst)},
			{"worst distortion", worst},
		}...)
	}
	if r.Output != "" {
		lines = append(lines, field{"output", printable(r.Output)})
	}
	return append(lines, field{"seconds", display.Round(float64(r.Seconds), 3)})
}
