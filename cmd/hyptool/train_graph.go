package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/outfile"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/hgcn"
)

const graphTrainHelp = `DATA is a data set folder (edges.csv, features.csv, labels.csv, split.csv), a Planetoid
prefix such as planetoid/ind.cora, a set from "hyptool datasets get", or a graph file.

By default each run trains three presets and keeps the one with the best validation
score; a flag that you give holds in all three. The scores are those of the test set,
as means over the runs. -o saves the run with the best validation score.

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
		&cli.StringFlag{Name: "head", Usage: "classify with `softmax|mlr|hypmlr`", DefaultText: preset},
		&cli.StringFlag{Name: "activation", Usage: "follow hidden layers with `relu|none`", DefaultText: preset},
		&cli.StringFlag{
			Name:        "bias",
			Usage:       "add a bias to a convolution's `messages|output|both|none`",
			DefaultText: preset,
		},
		&cli.StringFlag{Name: "aggregate", Usage: "take the weighted `sum|mean` of a neighbourhood", DefaultText: preset},
		&cli.StringFlag{
			Name:        "scaling",
			Usage:       "scale rows or columns of the features: `l1|l2|standard|none`",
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
		c.console.Stagef("run %d of %d, %s, epoch %d, loss %.4f", p.Run, options.Runs, p.Preset, p.Epoch, p.Loss)
	}
	if c.NArg() > 1 {
		return options, exit.Usagef("train takes one data set")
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
	if err := cmp.Or(errModel, errEmbeddings); err != nil {
		return err
	}
	data, err := c.readNodeData(c.Args().First())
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
