package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/hvgg"
	"github.com/hyptool/hyptool/loaders"
	"github.com/hyptool/hyptool/nn"
)

const imageTrainHelp = `DIR holds CIFAR-10's binary batches, or PNG and JPEG pictures in a subfolder for each
class, or is the name of a set from "hyptool datasets get". A tenth of the training
images choose the best epoch, and the scores are those of the test images.

With -o MODEL, the state of training is in MODEL.checkpoint after every epoch. The same
command goes on from there, and ends with the weights of an unbroken run. It may ask for
more --epochs; any other change is refused. Until the end, the best weights so far are in
MODEL with a mark that they are partial, or in NAME.partial.EXT if a finished file is there.

Example:

   hyptool datasets get cifar10
   hyptool train %s cifar10 --width-divisor 8 --epochs 6 -o model.safetensors

Exit status: 0 done; 1 failed, as when the loss is not finite; 2 bad usage or input;
3 stopped by --timeout or for lack of memory; 130 interrupted. After a stop, the best
finished epoch is saved, and the test images are not scored.`

func imageTrainCommands() (commands []*cli.Command) {
	for _, model := range [][2]string{{"vgg", "VGG11, a convolutional network for images"}, {"hypvgg", "its hyperbolic form, HypVGG11"}} {
		commands = append(commands, &cli.Command{
			Name: model[0], Usage: model[1], ArgsUsage: "DIR", Description: fmt.Sprintf(imageTrainHelp, model[0]),
			Flags: slices.Concat(imageTrainFlags(model[0]), trainFlags()), Action: runImageTraining,
		})
	}
	return append(commands, diskCommand())
}

func imageTrainFlags(model string) []cli.Flag {
	flags := []cli.Flag{
		&cli.IntFlag{Name: "width-divisor", Value: 1, Usage: "divide the channels of every layer by `K`, from 1 to 32"},
		&cli.BoolFlag{Name: "no-batch-norm", Usage: "give convolutions a bias in place of batch norm", DisableDefaultText: true},
		&cli.IntFlag{Name: "epochs", Value: 30, Usage: "train for `N` epochs"},
		&cli.IntFlag{Name: "batch-size", Value: 128, Usage: "take `N` images in a step"},
		&cli.Float64Flag{Name: "lr", Value: 1e-3, Usage: "Adam's learning rate `X`"},
		&cli.IntFlag{Name: "warmup", Value: 3, Usage: "raise the learning rate from 0 over the first `N` epochs"},
		&cli.Float64Flag{Name: "weight-decay", Value: 1e-3, Usage: "add `X` times a weight to its gradient"},
		&cli.BoolFlag{Name: "no-augmentation", Usage: "do not crop and flip the training images at random", DisableDefaultText: true},
		&cli.BoolFlag{Name: "resume", Usage: "refuse to train anew a model at -o that has lost its checkpoint", DisableDefaultText: true},
		&cli.StringFlag{Name: "history", Usage: "write each epoch's loss and validation accuracy to `FILE`, as CSV"},
	}
	if model == "hypvgg" {
		flags = append(flags, &cli.Float64Flag{Name: "curvature", Value: 1, Usage: "fix the curvature at −`C`"})
	}
	return flags
}

func imageTrainOptions(c *cli.Context) (hvgg.Options, error) {
	device, err := deviceOptions(c)
	options := hvgg.Options{
		Model: c.Command.Name, WidthDivisor: c.Int("width-divisor"), NoBatchNorm: c.Bool("no-batch-norm"), Curvature: c.Float64("curvature"),
		Epochs: c.Int("epochs"), BatchSize: c.Int("batch-size"), LearningRate: c.Float64("lr"), WeightDecay: new(c.Float64("weight-decay")),
		Warmup: new(c.Int("warmup")), NoAugmentation: c.Bool("no-augmentation"), Seed: device.Seed, Threads: device.Threads, Device: device.Device,
	}
	switch invalid := options.Validate(); {
	case err != nil:
		return options, err
	case c.NArg() != 1:
		return options, usagef("train %s takes one folder of images", options.Model)
	case c.Bool("resume") && !c.IsSet("output"):
		return options, usagef("--resume needs the -o of the run to go on with")
	case invalid != nil:
		return options, exit.Usage(invalid)
	}
	return options, needAboveZero(c, "width-divisor", "epochs", "batch-size", "lr", "curvature")
}

func readImages(c *cli.Context, name string) (*loaders.ImageData, error) {
	path, err := resolveDataSet(c, name)
	if err != nil {
		return nil, err
	}
	data, err := readTelling(c.Context, name, func(ctx context.Context) (*loaders.ImageData, error) {
		return loaders.ReadImages(ctx, path, loaders.ImageOptions{Threads: c.Int("threads")})
	})
	if err == nil {
		tellNotices(data.Notices)
	}
	return data, err
}

// imageFiles lists the batches of a set, which no output may replace.
func imageFiles(name string) []string {
	files := []string{name}
	entries, _ := os.ReadDir(name) // Reading the images reports any error.
	for _, entry := range entries {
		if file := entry.Name(); strings.HasPrefix(file, "data_batch") || strings.HasPrefix(file, "test_batch") || file == "batches.meta.txt" {
			files = append(files, filepath.Join(name, file))
		}
	}
	return files
}

func runImageTraining(c *cli.Context) error {
	options, err := imageTrainOptions(c)
	if err != nil {
		return err
	}
	cancel, err := applyTimeout(c)
	if err != nil {
		return err
	}
	defer cancel()
	name, start := c.Args().First(), time.Now()
	files, err := newImageRunFiles(c, name)
	if err != nil {
		return err
	}
	data, err := readImages(c, name)
	if err != nil {
		return err
	}
	if options.Resume, err = files.readCheckpoint(c.Bool("resume")); err != nil {
		return err
	}

	log := &epochLog{name: printable(name), start: start}
	log.open()
	options.Progress = log.show
	told := 0
	options.Prepared = func(notices []string) {
		log.stop()
		tellAll(name, notices)
		told = len(notices)
		if options.Resume != nil {
			tellAll(files.checkpoint, []string{"going on from this checkpoint"})
		}
		log.open()
	}
	options.AfterEpoch = func(s hvgg.Snapshot) error {
		if err := files.saveEpoch(s); err != nil {
			return err
		}
		log.print(s)
		return nil
	}
	trained, stopped := hvgg.Train(c.Context, &data.Images, data.Split, options)
	log.stop()
	switch {
	case errors.Is(stopped, errCheckpointTaken):
		return convertFailure(files.checkpoint, stopped, statusBadInput)
	case errors.Is(stopped, nn.ErrNotAModel), errors.Is(stopped, hvgg.ErrOtherRun):
		return convertFailure(files.checkpoint, fmt.Errorf("%w: name another -o, or remove this file to start again", stopped), statusBadInput)
	case trained == nil:
		return explainFailure(name, stopped)
	}
	tellAll(name, trained.Notices[told:])
	outcome := explainStop(stopped)

	// The scores are printed even if a file cannot be written.
	err = files.saveResult(trained)
	row := newImageTrainingRow(name, options, trained, time.Since(start))
	row.Stopped, _ = whyStopped(stopped)
	return cmp.Or[error](newPrinter(c, row, newDetailsPrinter(c.App.Writer))(row), err, outcome)
}
