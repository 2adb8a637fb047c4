package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/outfile"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/hgcn"
	"github.com/hyptool/hyptool/loaders"
)

const graphTrainHelp = `DATA is a data set folder (edges.csv, features.csv, labels.csv, split.csv), a Planetoid
prefix such as planetoid/ind.cora, a set from "hyptool datasets get", or a graph file.
The two MLPs also classify points without a graph: give --features and --labels.

By default each run trains three presets, each with and without a weight for the node
itself, and keeps what has the best validation score; a flag that you give holds in all.
The scores are those of the test set, as means over the runs. -o saves the run with the
best validation score.

Example:

   hyptool generate treedepth --depth 8 -o tree
   hyptool train %s tree --runs 3 -o model.safetensors

Exit status: 0 done; 1 failed, as when the loss is not finite; 2 bad usage or input;
3 stopped by --timeout or for lack of memory; 130 interrupted. After a stop or a
failure, what had been trained is scored, and saved with a mark that it is partial: as
NAME.partial.EXT if a finished file is in the way.`

func graphTrainCommands() []*cli.Command {
	command := func(model, usage string) *cli.Command {
		return &cli.Command{
			Name:        model,
			Usage:       usage,
			ArgsUsage:   "DATA",
			Description: fmt.Sprintf(graphTrainHelp, model),
			Flags:       slices.Concat(graphTrainFlags(), nodeEmbeddingFlags(), trainFlags(), nodeDataFlags()),
			Action:      action(runGraphTraining),
		}
	}
	return []*cli.Command{
		command("gcn", "a graph convolutional network"),
		command("hypgcn", "a hyperbolic graph convolutional network"),
		command("mlp", "a network that sees only the nodes' features"),
		command("hypmlp", "a hyperbolic network that sees only the nodes' features"),
		command("hgcn", "the hyperbolic graph network with attention of Chami et al. (2019)"),
		command("hgcn-flat", "the Euclidean twin of hgcn"),
		command("lorentz", "the fully hyperbolic graph network of Chen et al. (2022)"),
		command("lorentz-flat", "the Euclidean twin of lorentz"),
	}
}

func graphTrainFlags() []cli.Flag {
	const preset = "the preset's"
	return []cli.Flag{
		&cli.StringFlag{Name: "task", Value: "classify", Usage: "classify nodes or predict links: `classify|link`"},
		&cli.StringFlag{
			Name:  "preset",
			Value: "auto",
			Usage: "take the settings `auto|regular|light|free|thesis|thesis-citation|thesis-treedepth`",
		},
		&cli.IntFlag{Name: "runs", Value: 1, Usage: "train `N` times, with consecutive seeds"},
		&cli.IntFlag{Name: "dim", Value: 16, Usage: "give hidden layers `N` dimensions"},
		&cli.IntFlag{Name: "layers", Value: 2, Usage: "use `N` layers before the head"},
		&cli.IntFlag{Name: "epochs", Usage: "train for at most `N` epochs", DefaultText: preset},
		&cli.IntFlag{
			Name:        "patience",
			Usage:       "stop after `N` epochs without a better validation score; 0 never does",
			DefaultText: preset,
		},
		&cli.Float64Flag{Name: "lr", Usage: "Adam's learning rate `X`", DefaultText: preset},
		&cli.Float64Flag{Name: "dropout", Usage: "drop the share `X` of each layer's inputs", DefaultText: preset},
		&cli.Float64Flag{Name: "weight-decay", Usage: "add `X` times a weight to its gradient", DefaultText: preset},
		&cli.StringFlag{
			Name:        "head",
			Usage:       "classify, or with the last two score links, by `softmax|mlr|hypmlr|fermi-dirac|inner-product`",
			DefaultText: preset,
		},
		&cli.StringFlag{Name: "activation", Usage: "follow hidden layers with `relu|none`", DefaultText: preset},
		&cli.StringFlag{
			Name:        "bias",
			Usage:       "add a bias to a convolution's `messages|output|both|none`",
			DefaultText: preset,
		},
		&cli.StringFlag{Name: "aggregate", Usage: "take the weighted `sum|mean` of a neighbourhood", DefaultText: preset},
		&cli.StringFlag{
			Name:        "self-weight",
			Usage:       "give a node its neighbours' weights, its own too, or only its own: `auto|shared|separate|only`",
			DefaultText: "auto, or shared with a --preset",
		},
		&cli.StringFlag{
			Name:        "scaling",
			Usage:       "scale rows or columns of the features, or take rows as points of the unit ball: `l1|l2|standard|poincare|none`",
			DefaultText: preset,
		},
		&cli.Float64Flag{
			Name:        "curvature",
			Usage:       "fix the curvature at −`C`; with --learn-curvature, start there",
			DefaultText: preset,
		},
		&cli.BoolFlag{Name: "learn-curvature", Usage: "learn the curvature; =false fixes it", DefaultText: preset},
		&cli.BoolFlag{
			Name:        "learn-alpha",
			Usage:       "learn a scalar α for each convolution; =false fixes it at 1",
			DefaultText: preset,
		},
		linkSplitFlag(),
		&cli.StringFlag{Name: "write-split", Usage: "write each run's split to `FILE`, as --split or --link-split reads it"},
	}
}

func linkSplitFlag() cli.Flag {
	return &cli.StringFlag{
		Name:        "link-split",
		Usage:       "read from `FILE` which edges and negatives are train, val or test",
		DefaultText: "drawn by each run",
	}
}

// ifSet returns nil for a flag that was not given.
func ifSet[T any](c *call, flag string, value func(string) T) *T {
	if !c.IsSet(flag) {
		return nil
	}
	return new(value(flag))
}

func graphTrainOptions(c *call) (hgcn.Options, error) {
	options := hgcn.Options{
		Model:  c.Command.Name,
		Task:   c.Word("task"),
		Preset: c.Word("preset"),
		Settings: hgcn.Settings{
			Dim:            c.Int("dim"),
			Layers:         c.Int("layers"),
			Head:           c.Word("head"),
			Activation:     c.Word("activation"),
			Bias:           c.Word("bias"),
			Aggregate:      c.Word("aggregate"),
			SelfWeight:     c.Word("self-weight"),
			Scaling:        c.Word("scaling"),
			Curvature:      c.Float64("curvature"),
			LearnCurvature: ifSet(c, "learn-curvature", c.Bool),
			LearnAlpha:     ifSet(c, "learn-alpha", c.Bool),
			LearningRate:   c.Float64("lr"),
			Dropout:        ifSet(c, "dropout", c.Float64),
			WeightDecay:    ifSet(c, "weight-decay", c.Float64),
			Epochs:         c.Int("epochs"),
			Patience:       ifSet(c, "patience", c.Int),
		},
		Runs:    c.Int("runs"),
		Seed:    c.seed(),
		Threads: c.threads,
		Device:  c.Word("device"),
		Memory:  c.memory,
	}
	options.Progress = func(p hgcn.Progress) {
		c.console.Stagef("run %d of %d, %s, epoch %d, loss %.4f",
			p.Run, options.Runs, describeChoice(p.Preset, p.SelfWeight), p.Epoch, p.Loss)
	}
	if c.NArg() > 1 {
		return options, exit.Usagef("train takes one data set")
	}
	if c.IsSet("link-split") && options.Task != "link" {
		return options, exit.Usagef("--link-split needs --task link; the split of nodes is --split")
	}
	if err := options.Validate(); err != nil {
		return options, exit.Usage(err)
	}
	return options, c.NeedAboveZero("runs", "dim", "layers", "epochs", "lr", "curvature")
}

func runGraphTraining(c *call) error {
	options, err := graphTrainOptions(c)
	if err != nil {
		return err
	}
	if err := c.checkDevice(); err != nil {
		return err
	}
	modelFile, errModel := c.output("output")
	embeddings, errEmbeddings := c.nodeEmbeddingsFile()
	splitFile, errSplit := c.output("write-split")
	if err := cmp.Or(errModel, errEmbeddings, errSplit); err != nil {
		return err
	}
	data, err := c.readNodesOrPoints(c.Args().First(), options.Task == "link" || hgcn.NeedsEdges(options.Model))
	if err != nil {
		return err
	}
	options.LinkSplits, err = c.linkSplits(data.Graph)
	if err != nil {
		return err
	}

	c.console.Stage("preparing")
	trained, stopped := hgcn.Train(c.ctx, data, options)
	if trained == nil {
		return stopped
	}
	c.console.Notice(trained.Notices...)
	unsaved := saveGraphModel(c, trained.Model, data, modelFile, embeddings)
	unsaved = cmp.Or(unsaved, saveSplits(trained, data.Graph, splitFile))
	summary := trained.Summary()
	return c.finishTraining(training{
		result:     summary,
		columns:    graphTrainingColumns,
		showModel:  func(sheet *printer.Sheet) { showGraphModel(sheet, summary) },
		showScores: func(sheet *printer.Sheet) { showGraphScores(sheet, summary) },
		stopped:    stopped,
		unsaved:    unsaved,
	})
}

// linkSplits reads the file of --link-split, if there is one.
func (c *call) linkSplits(g *csr.Graph) ([]dataset.LinkSplit, error) {
	if !c.IsSet("link-split") {
		return nil, nil
	}
	file := c.String("link-split")
	if err := c.files.Reads(file); err != nil {
		return nil, err
	}
	// What follows is about the graph again.
	defer c.console.Begin(c.console.Subject())
	return read(c, file, func(ctx context.Context) ([]dataset.LinkSplit, error) {
		return loaders.ReadLinkSplits(ctx, file, g)
	})
}

func saveSplits(trained *hgcn.Result, g *csr.Graph, file *outfile.File) error {
	if trained.Model.IsPartial() {
		if err := file.Divert(outfile.HasNoMark); err != nil {
			return err
		}
	}
	return file.Write(func(w io.Writer) error { return trained.WriteSplits(w, g) })
}

func saveGraphModel(c *call, model *hgcn.Model, data *dataset.Nodes, modelFile, embeddings *outfile.File) error {
	c.console.Clear()
	if model.IsPartial() {
		if err := cmp.Or(modelFile.Divert(holdsPartialModel), embeddings.Divert(outfile.HasNoMark)); err != nil {
			return err
		}
	}
	if err := modelFile.Write(model.Save); err != nil || embeddings == nil {
		return err
	}
	// A model that was stopped has embeddings too.
	prediction, err := model.Predict(context.WithoutCancel(c.ctx), data, c.graphPredictOptions())
	if err != nil {
		return err
	}
	c.console.Notice(prediction.Notices...)
	return c.writeNodeEmbeddings(embeddings, data.Graph, prediction)
}
