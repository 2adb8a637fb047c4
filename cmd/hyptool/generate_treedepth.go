package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/generators"
	"github.com/hyptool/hyptool/internal/system/atomicfile"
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

   hyptool generate treedepth --depth 8 -o treedepth

` + writerStatuses,
		Flags: append([]cli.Flag{
			&cli.IntFlag{Name: "depth", Value: 16, Usage: "put the leaves `D` edges from the root"},
			branchingFlag(),
			&cli.IntFlag{Name: "features", Value: 50, Usage: "give a node `F` features"},
			&cli.StringFlag{Name: "out", Aliases: []string{"o"}, Usage: "write to the folder `DIR`"},
		}, seededFlags()...),
		Action: runTreeDepth,
	}
}

func runTreeDepth(c *cli.Context) error {
	options, err := applySeededFlags(c)
	// To the library, 0 means the default.
	if err = cmp.Or(err, needPositive(c, "depth", "branching", "features")); err != nil {
		return err
	}
	return writeDataSet(c, func() (*dataset.Nodes, error) {
		return unlessInterrupted(c, func() (*dataset.Nodes, error) {
			return generators.TreeDepth(c.Context, generators.TreeDepthOptions{
				Depth: c.Int("depth"), Branching: c.Int("branching"), Features: c.Int("features"), Seed: options.Seed, Memory: options.Memory,
			})
		})
	})
}

// writeDataSet checks the folder of --out before it calls get.
func writeDataSet(c *cli.Context, get func() (*dataset.Nodes, error)) error {
	folder := c.String("out")
	if folder == "" || folder == "-" {
		return usagef("a data set is four files: name a folder with -o")
	}
	trial, err := atomicfile.CreateFolder(folder)
	if err != nil {
		return convertFailure(folder, fmt.Errorf("cannot write it: %w", cause(err)), statusBadInput)
	}
	trial.Discard()

	data, err := get()
	if err != nil {
		return err
	}
	err = loaders.WriteNodeData(c.Context, folder, data)
	if errors.Is(err, fs.ErrExist) {
		return convertFailure(folder, cause(err), statusBadInput)
	}
	return writeFailure(folder, err)
}

func needPositive(c *cli.Context, names ...string) error {
	for _, name := range names {
		if c.Int(name) < 1 {
			return usagef("--%s is %d: give a positive number", name, c.Int(name))
		}
	}
	return nil
}
