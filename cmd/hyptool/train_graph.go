package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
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

func graphTrainCommands() (commands []*cli.Command) {
	for _, model := range [][2]string{
		{"gcn", "a graph convolutional network"},
		{"hypgcn", "a hyperbolic graph convolutional network"},
		{"mlp", "a network that sees only the nodes' features"},
	} {
		commands = append(commands, &cli.Command{
			Name: model[0], Usage: model[1], ArgsUsage: "DATA", Description: fmt.Sprintf(graphTrainHelp, model[0]),
			Flags: slices.Concat(graphTrainFlags(), embeddingFlags(), trainFlags(), nodeDataFlags()), Action: runGraphTraining,
		})
	}
	return commands
}

func graphTrainFlags() []cli.Flag {
	const preset = "the preset's"
	return []cli.Flag{
		&cli.StringFlag{Name: "task", Value: "classify", Usage: "classify nodes or predict links: `classify|link`"},
		&cli.StringFlag{Name: "preset", Value: "auto", Usage: "take the settings `auto|regular|light|free|thesis|thesis-citation|thesis-treedepth`"},
		&cli.IntFlag{Name: "runs", Value: 1, Usage: "train `N` times, with consecutive seeds"},
		&cli.IntFlag{Name: "dim", Value: 16, Usage: "give hidden layers `N` dimensions"},
		&cli.IntFlag{Name: "layers", Value: 2, Usage: "use `N` layers before the head"},
		&cli.IntFlag{Name: "epochs", Usage: "train for at most `N` epochs", DefaultText: preset},
		&cli.IntFlag{Name: "patience", Usage: "stop after `N` epochs without a better validation score; 0 never does", DefaultText: preset},
		&cli.Float64Flag{Name: "lr", Usage: "Adam's learning rate `X`", DefaultText: preset},
		&cli.Float64Flag{Name: "dropout", Usage: "drop the share `X` of each layer's inputs", DefaultText: preset},
		&cli.Float64Flag{Name: "weight-decay", Usage: "add `X` times a weight to its gradient", DefaultText: preset},
		&cli.StringFlag{Name: "head", Usage: "classify with `softmax|mlr|hypmlr`", DefaultText: preset},
		&cli.StringFlag{Name: "activation", Usage: "follow hidden layers with `relu|none`", DefaultText: preset},
		&cli.StringFlag{Name: "bias", Usage: "add a bias to a convolution's `messages|output|both|none`", DefaultText: preset},
		&cli.StringFlag{Name: "aggregate", Usage: "take the weighted `sum|mean` of a neighbourhood", DefaultText: preset},
		&cli.StringFlag{Name: "scaling", Usage: "scale rows or columns of the features: `l1|l2|standard|none`", DefaultText: preset},
		&cli.Float64Flag{Name: "curvature", Usage: "fix the curvature at −`C`; with --learn-curvature, start there", DefaultText: preset},
		&cli.BoolFlag{Name: "learn-curvature", Usage: "learn the curvature; =false fixes it", DefaultText: preset},
		&cli.BoolFlag{Name: "learn-alpha", Usage: "learn a scalar α for each convolution; =false fixes it at 1", DefaultText: preset},
	}
}

// ifSet returns nil for a flag that was not given.
func ifSet[T any](c *cli.Context, flag string, value func(string) T) *T {
	if !c.IsSet(flag) {
		return nil
	}
	return new(value(flag))
}

func graphTrainOptions(c *cli.Context) (hgcn.Options, error) {
	word := func(flag string) string { return strings.ToLower(c.String(flag)) }
	device, err := deviceOptions(c)
	options := hgcn.Options{
		Model: c.Command.Name, Task: word("task"), Preset: word("preset"), Runs: c.Int("runs"),
		Seed: device.Seed, Threads: device.Threads, Device: device.Device,
		Settings: hgcn.Settings{
			Dim: c.Int("dim"), Layers: c.Int("layers"), Head: word("head"), Activation: word("activation"),
			Bias: word("bias"), Aggregate: word("aggregate"), Scaling: word("scaling"), Curvature: c.Float64("curvature"),
			LearnCurvature: ifSet(c, "learn-curvature", c.Bool), LearnAlpha: ifSet(c, "learn-alpha", c.Bool),
			LearningRate: c.Float64("lr"), Dropout: ifSet(c, "dropout", c.Float64), WeightDecay: ifSet(c, "weight-decay", c.Float64),
			Epochs: c.Int("epochs"), Patience: ifSet(c, "patience", c.Int),
		},
	}
	if err != nil {
		return options, err
	}
	if c.NArg() > 1 {
		return options, usagef("train takes one data set")
	}
	if err := options.Validate(); err != nil {
		return options, exit.Usage(err)
	}
	return options, cmp.Or(needAboveZero(c, "runs", "dim", "layers", "epochs", "lr", "curvature"), checkEmbeddingFlags(c))
}

func runGraphTraining(c *cli.Context) error {
	options, err := graphTrainOptions(c)
	if err != nil {
		return err
	}
	cancel, err := applyTimeout(c)
	if err != nil {
		return err
	}
	defer cancel()
	name, start := c.Args().First(), time.Now()
	outputs, discard, err := createOutputs(c, nil, "output", "embeddings")
	defer discard()
	if err != nil {
		return err
	}
	data, err := readNodeData(c, name)
	if err != nil {
		return err
	}

	name = cmp.Or(name, c.String("edges"))
	progress := startProgress(printable(name), start)
	progress.setStage("preparing")
	var shown time.Time
	options.Progress = func(p hgcn.Progress) {
		if time.Since(shown) > redrawEvery/2 {
			shown = time.Now()
			progress.setStage(fmt.Sprintf("run %d of %d, %s, epoch %d, loss %.4f", p.Run, options.Runs, p.Preset, p.Epoch, p.Loss))
		}
	}
	trained, stopped := hgcn.Train(c.Context, data, options)
	progress.stop()
	if trained == nil {
		return explainFailure(name, stopped)
	}
	tellAll(name, trained.Notices)
	outcome := explainStop(stopped)

	// The scores are printed even if a file cannot be written.
	if trained.Model.IsPartial() {
		err = cmp.Or(outputs[0].divert(isPartialModel), outputs[1].divert(hasNoMark))
	}
	if err == nil {
		err = outputs[0].write(trained.Model.Save)
	}
	if outputs[1] != nil && err == nil {
		var prediction *hgcn.Prediction
		if prediction, err = trained.Model.Predict(context.WithoutCancel(c.Context), data, predictOptions(c)); err == nil {
			tellAll(name, prediction.Notices)
			err = writeEmbedding(outputs[1], data.Graph, prediction)
		}
	}
	row := newTrainingRow(name, options, trained, time.Since(start))
	row.Stopped, _ = whyStopped(stopped)
	return cmp.Or[error](newPrinter(c, row, newDetailsPrinter(c.App.Writer))(row), err, outcome)
}
