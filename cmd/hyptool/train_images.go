package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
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

func imageTrainCommands() []*cli.Command {
	command := func(model, usage string) *cli.Command {
		return &cli.Command{
			Name:        model,
			Usage:       usage,
			ArgsUsage:   "DIR",
			Description: fmt.Sprintf(imageTrainHelp, model),
			Flags:       slices.Concat(imageTrainFlags(model), trainFlags()),
			Action:      action(runImageTraining),
		}
	}
	return []*cli.Command{
		command("vgg", "VGG11, a convolutional network for images"),
		command("hypvgg", "its hyperbolic form, HypVGG11"),
		diskCommand(),
	}
}

func imageTrainFlags(model string) []cli.Flag {
	flags := []cli.Flag{
		&cli.IntFlag{Name: "width-divisor", Value: 1, Usage: "divide the channels of every layer by `K`, from 1 to 32"},
		switchFlag("no-batch-norm", "give convolutions a bias in place of batch norm"),
		&cli.IntFlag{Name: "epochs", Value: 30, Usage: "train for `N` epochs"},
		&cli.IntFlag{Name: "batch-size", Value: 128, Usage: "take `N` images in a step"},
		&cli.Float64Flag{Name: "lr", Usage: "Adam's learning rate `X`", DefaultText: "0.001, or 0.005 for vgg from divisor 12 on"},
		&cli.IntFlag{Name: "warmup", Value: 3, Usage: "raise the learning rate from 0 over the first `N` epochs"},
		&cli.Float64Flag{Name: "weight-decay", Value: 1e-3, Usage: "add `X` times a weight to its gradient"},
		switchFlag("no-augmentation", "do not crop and flip the training images at random"),
		switchFlag("resume", "refuse to train anew a model at -o that has lost its checkpoint"),
		&cli.StringFlag{Name: "history", Usage: "write each epoch's loss and validation accuracy to `FILE`, as CSV"},
	}
	if model == "hypvgg" {
		flags = append(flags, &cli.Float64Flag{Name: "curvature", Value: 1, Usage: "fix the curvature at −`C`"})
	}
	return flags
}

func imageTrainOptions(c *call) (hvgg.Options, error) {
	options := hvgg.Options{
		Model:          c.Command.Name,
		WidthDivisor:   c.Int("width-divisor"),
		NoBatchNorm:    c.Bool("no-batch-norm"),
		Curvature:      c.Float64("curvature"),
		Epochs:         c.Int("epochs"),
		BatchSize:      c.Int("batch-size"),
		LearningRate:   c.Float64("lr"),
		Warmup:         new(c.Int("warmup")),
		WeightDecay:    new(c.Float64("weight-decay")),
		NoAugmentation: c.Bool("no-augmentation"),
		Seed:           c.seed(),
		Threads:        c.threads,
		Device:         c.Word("device"),
		Memory:         c.memory,
	}
	switch {
	case c.NArg() != 1:
		return options, exit.Usagef("train %s takes one folder of images", options.Model)
	case c.Bool("resume") && !c.IsSet("output"):
		return options, exit.Usagef("--resume needs the -o of the run to go on with")
	}
	if err := options.Validate(); err != nil {
		return options, exit.Usage(err)
	}
	return options, c.NeedAboveZero("width-divisor", "epochs", "batch-size", "lr", "curvature")
}

// readImages reads a folder, a picture or a downloaded set, and tells its notices.
func (c *call) readImages(name string) (*loaders.ImageData, error) {
	path, err := c.resolveDataSet(name)
	if err != nil {
		return nil, err
	}
	data, err := read(c, name, func(ctx context.Context) (*loaders.ImageData, error) {
		return loaders.ReadImages(ctx, path, loaders.ImageOptions{Threads: c.threads})
	})
	if err != nil {
		return nil, err
	}
	// These notices name their own files.
	c.console.NoticeAbout("", data.Notices...)
	return data, nil
}

// imageFiles lists the batches of a set, which no output may replace.
func imageFiles(name string) []string {
	files := []string{name}
	entries, _ := os.ReadDir(name) // Reading the images reports any error.
	for _, entry := range entries {
		file := entry.Name()
		if strings.HasPrefix(file, "data_batch") || strings.HasPrefix(file, "test_batch") || file == "batches.meta.txt" {
			files = append(files, filepath.Join(name, file))
		}
	}
	return files
}

func runImageTraining(c *call) error {
	options, err := imageTrainOptions(c)
	if err != nil {
		return err
	}
	if err := c.checkDevice(); err != nil {
		return err
	}
	files, err := newImageRunFiles(c)
	if err != nil {
		return err
	}
	data, err := c.readImages(c.Args().First())
	if err != nil {
		return err
	}
	options.Resume, err = files.readCheckpoint(c)
	if err != nil {
		return err
	}

	// The notices about the images come before the hours of training, and are not told again.
	told := 0
	options.Prepared = func(notices []string) {
		c.console.Notice(notices...)
		told = len(notices)
		if options.Resume != nil {
			c.console.NoticeAbout(files.checkpoint, "going on from this checkpoint")
		}
	}
	log := &epochLog{console: c.console}
	options.Progress = log.showStep
	options.AfterEpoch = func(s hvgg.Snapshot) error {
		if err := files.saveEpoch(s); err != nil {
			return err
		}
		log.printEpoch(s)
		return nil
	}
	c.console.Stage("training")
	trained, stopped := hvgg.Train(c.ctx, &data.Images, data.Split, options)
	switch {
	case errors.Is(stopped, nn.ErrNotAModel), errors.Is(stopped, hvgg.ErrOtherRun):
		return exit.About(files.checkpoint, fmt.Errorf("%w: name another -o, or remove this file to start again", stopped))
	case trained == nil, errors.Is(stopped, errCheckpointTaken):
		return stopped
	}
	c.console.Notice(trained.Notices[told:]...)
	return c.finishTraining(training{
		result:     trained,
		columns:    imageTrainingColumns,
		showModel:  func(sheet *printer.Sheet) { showImageModel(sheet, trained) },
		showScores: func(sheet *printer.Sheet) { showImageScores(sheet, trained) },
		stopped:    stopped,
		unsaved:    files.saveResult(c, trained),
	})
}
