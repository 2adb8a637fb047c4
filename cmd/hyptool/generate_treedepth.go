package main

import (
	"cmp"
	"context"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/generators"
)

func treeDepthCommand() *cli.Command {
	return &cli.Command{
		Name:  "treedepth",
		Usage: "the TreeDepth data set: a balanced tree whose classes are its depths",
		Description: `A child's features are its parent's plus normal noise. DIR gets edges.csv,
features.csv, labels.csv and split.csv. A data set that hyptool wrote there is
replaced, and a folder with any other file is refused.

Example:

   hyptool generate treedepth --depth 8 -o treedepth`,
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "depth", Value: 16, Usage: "put the leaves `D` edges from the root"},
			branchingFlag(),
			&cli.IntFlag{Name: "features", Value: 50, Usage: "give a node `F` features"},
			outputFlag("write to the folder `DIR`", ""),
			seedFlag(),
		},
		Action: action(runTreeDepth),
	}
}

func runTreeDepth(c *call) error {
	if err := cmp.Or(c.NeedNoArguments(), c.NeedAboveZero("depth", "branching", "features")); err != nil {
		return err
	}
	options := generators.TreeDepthOptions{
		Depth:     c.Int("depth"),
		Branching: c.Int("branching"),
		Features:  c.Int("features"),
		Seed:      c.seed(),
		Memory:    c.memory,
	}
	return c.writeDataSet(func() (*dataset.Nodes, error) {
		return generate(c, func(ctx context.Context) (*dataset.Nodes, error) { return generators.TreeDepth(ctx, options) })
	})
}
