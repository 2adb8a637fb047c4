package main

import (
	"cmp"
	"context"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/generators"
	"github.com/hyptool/hyptool/loaders"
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
			outputFlag("write to the folder `DIR`, or to one file that ends in .npz", ""),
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
	build := func() (*dataset.Nodes, error) {
		return generate(c, func(ctx context.Context) (*dataset.Nodes, error) { return generators.TreeDepth(ctx, options) })
	}
	if !isNPZ(c.String("output")) {
		return c.writeDataSet(build)
	}
	out, err := c.createGraphFile("--output", c.String("output"))
	if err != nil {
		return err
	}
	data, err := build()
	if err != nil {
		return err
	}
	out.options.Arrays = treeDepthArrays(data)
	written, err := c.writeGraph(c.ctx, out, data.Graph)
	if err != nil {
		return err
	}
	return c.print(printer.Result{Value: written})
}

// treeDepthArrays relies on the features being dense, and on each label being its class.
func treeDepthArrays(data *dataset.Nodes) []loaders.Array {
	mask := func(members []int32) []bool {
		isMember := make([]bool, data.Graph.NodeCount())
		for _, node := range members {
			isMember[node] = true
		}
		return isMember
	}
	return []loaders.Array{
		{Name: "features", Values: data.Features.Values, Columns: data.Features.Columns},
		{Name: "labels", Values: data.Labels},
		{Name: "train_mask", Values: mask(data.Split.Train)},
		{Name: "val_mask", Values: mask(data.Split.Validation)},
		{Name: "test_mask", Values: mask(data.Split.Test)},
	}
}
