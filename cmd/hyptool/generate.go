package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/outfile"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/generators"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/loaders"
)

func generateCommand() *cli.Command {
	command := &cli.Command{
		Name:  "generate",
		Usage: "make a seeded random graph, a reference graph or a data set",
		Description: `Nodes are numbered from 0. A graph goes to standard output as an edge list, or with -o
to a file. The same seed gives the same graph in every release.

Example:

   hyptool generate ba --nodes 1000 --attach 3 | hyptool delta -`,
	}
	for _, model := range graphModels() {
		command.Subcommands = append(command.Subcommands, model.command())
	}
	command.Subcommands = append(command.Subcommands, treeDepthCommand())
	return command
}

// graphModel is a subcommand of generate that makes a graph.
type graphModel struct {
	name, usage, about, example string
	flags                       []cli.Flag
	// needs names the flags that have no default.
	needs []string
	// build returns labels too if the model has the flag --labels, and points if it has --coordinates.
	build func(c *call, options generators.Options) (generated, error)
}

type generated struct {
	graph  *csr.Graph
	labels []int32
	points *generators.HyperbolicMap
}

func (m graphModel) command() *cli.Command {
	output := outputFlag("write to `FILE`, in the format of its ending", "standard output")
	return &cli.Command{
		Name:        m.name,
		Usage:       m.usage,
		Description: fmt.Sprintf("%s\n\nExample:\n\n   hyptool generate %s %s | hyptool delta -", m.about, m.name, m.example),
		Flags:       append(m.flags, output, formatFlag(), seedFlag()),
		Action:      action(m.run),
	}
}

func (m graphModel) run(c *call) error {
	if err := cmp.Or(c.NeedNoArguments(), c.Need(m.needs...)); err != nil {
		return err
	}
	path := "-"
	if c.IsSet("output") {
		path = c.String("output")
	}
	out, err := c.createGraphFile("--output", path)
	if err != nil {
		return err
	}
	labels, errLabels := c.createDataIfSet("labels")
	coordinates, errCoordinates := c.createDataIfSet("coordinates")
	if err := cmp.Or(errLabels, errCoordinates, c.files.Reads(c.String("probabilities"))); err != nil {
		return err
	}

	made, err := generate(c, func(context.Context) (generated, error) {
		return m.build(c, generators.Options{Seed: c.seed(), Memory: c.memory})
	})
	if err != nil {
		return err
	}
	writePolar := made.points.WritePoints
	if filepath.Ext(c.Word("coordinates")) == ".csv" {
		writePolar = made.points.WritePointsCSV
	}
	// No file takes its place before all are written.
	if err := cmp.Or(labels.Fill(made.writeLabels), coordinates.Fill(writePolar)); err != nil {
		return err
	}
	out.options.Arrays = made.arrays()
	written, err := c.writeGraph(c.ctx, out, made.graph)
	if err != nil {
		return err
	}
	if err := cmp.Or(labels.Commit(), coordinates.Commit()); err != nil {
		return err
	}
	return c.print(printer.Result{Value: struct {
		Model string `json:"model"`
		writtenGraph
		Labels      string `json:"labels_file,omitempty"`
		Coordinates string `json:"coordinates_file,omitempty" record:"nocsv"`
	}{Model: m.name, writtenGraph: written, Labels: c.String("labels"), Coordinates: c.String("coordinates")}})
}

// createDataIfSet returns nil, which takes no content, if the flag was not given.
func (c *call) createDataIfSet(flag string) (*outfile.File, error) {
	if !c.IsSet(flag) {
		return nil, nil
	}
	return c.createData("--"+flag, c.String(flag))
}

// generate runs a generator. After a stop it does not wait for the steps that cannot be
// stopped, such as sorting.
func generate[T any](c *call, generator func(context.Context) (T, error)) (T, error) {
	made, err := abandonWhenDone(c.ctx, generator)
	if errors.Is(err, fault.ErrMemoryLimit) {
		// Nothing was cut short: the flags ask for more than --memory allows.
		err = exit.Usage(err)
	}
	return made, err
}

func (g generated) writeLabels(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, label := range g.labels {
		fmt.Fprintln(out, label)
	}
	return out.Flush()
}

// arrays are what a .npz file holds beside the graph.
func (g generated) arrays() (all []loaders.Array) {
	if g.labels != nil {
		all = append(all, loaders.Array{Name: "labels", Values: g.labels})
	}
	if g.points != nil {
		all = append(all, loaders.Array{Name: "coordinates", Values: g.points.Points.RawMatrix().Data, Columns: 2})
	}
	return all
}
