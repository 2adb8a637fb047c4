package main

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/hvgg"
	"github.com/hyptool/hyptool/internal/render/spreadsheet"
	"github.com/hyptool/hyptool/loaders"
)

func diskCommand() *cli.Command {
	return &cli.Command{
		Name:      "disk",
		Usage:     "a two-dimensional head for a HypVGG, which draws images in the Poincaré disk",
		ArgsUsage: "MODEL DIR",
		Description: `MODEL comes from "hyptool train hypvgg -o", and does not change. Its last layer is replaced
by one of two dimensions and a new classifier, and those are trained on DIR. The picture
shows the test images, and the scores are those of the new classifier.

Example:

   hyptool datasets get cifar10
   hyptool train hypvgg cifar10 --width-divisor 8 --epochs 6 -o model.safetensors
   hyptool train disk model.safetensors cifar10 -o disk.svg

Exit status: 0 done; 1 failed; 2 bad usage or input; 3 not enough memory; 130 interrupted.`,
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "draw the picture in `FILE`, as SVG"},
			&cli.StringFlag{Name: "points", Usage: "write each image's place in the unit disk to `FILE`, as CSV"},
			&cli.IntFlag{Name: "epochs", Value: 100, Usage: "train for `N` epochs"},
			seedFlag(),
		}, deviceFlags()...),
		Action: runDisk,
	}
}

func runDisk(c *cli.Context) error {
	device, err := deviceOptions(c)
	if err := cmp.Or(err, needAboveZero(c, "epochs")); err != nil {
		return err
	} else if c.NArg() != 2 || !c.IsSet("output") && !c.IsSet("points") {
		return usagef("train disk needs a model, its images, and -o FILE or --points FILE")
	}
	file, name := c.Args().Get(0), c.Args().Get(1)
	outputs, discard, err := createOutputs(c, append(imageFiles(name), file), "output", "points")
	defer discard()
	if err != nil {
		return err
	}
	stored, err := openModel(file)
	if err != nil {
		return err
	}
	if stored.Kind != "hypvgg" {
		return convertFailure(file, fmt.Errorf("the disk is for a hypvgg, and this model is a %.20s", printable(stored.Kind)), statusBadInput)
	}
	model, err := loadImageModel(c, stored.bytes)
	if err != nil {
		return err
	}
	data, err := readImages(c, name)
	if err != nil {
		return err
	}

	progress := startProgress(printable(name), time.Now())
	progress.setStage("training the head")
	options := hvgg.DiskOptions{Epochs: c.Int("epochs"), Seed: device.Seed, PredictOptions: imagePredictOptions(c)}
	disk, err := model.Disk(c.Context, &data.Images, data.Split, options)
	progress.stop()
	if err != nil {
		return explainFailure(name, err)
	}
	tellAll(name, disk.Notices)
	err = cmp.Or(outputs[0].write(disk.WriteSVG), outputs[1].write(pointsTable(disk, data)))
	row := diskRow{name, number(model.Curvature()), len(disk.Items), imageScores(disk.Test)}
	return cmp.Or(newPrinter(c, row, newDetailsPrinter(c.App.Writer))(row), err)
}

func pointsTable(disk *hvgg.Disk, data *loaders.ImageData) func(w io.Writer) error {
	records := [][]string{{"id", "label", "x", "y"}}
	for i, image := range disk.Items {
		name, class, at := data.Names[image], data.Classes[data.Labels[image]], disk.Points[i]
		records = append(records, []string{spreadsheet.Guard(name), spreadsheet.Guard(class), number(at[0]).full(), number(at[1]).full()})
	}
	return func(w io.Writer) error { return csv.NewWriter(w).WriteAll(records) }
}

type diskRow struct {
	Data      string `json:"data"`
	Curvature number `json:"curvature"`
	Rows      int    `json:"rows"`
	testScores
}

func (r diskRow) fields() []field {
	return append([]field{{"data", r.Data}, {"curvature", r.Curvature}, {"rows", r.Rows}}, r.testScores.fields()...)
}

func (r diskRow) details() []field {
	lines := []field{{"data", printable(r.Data)}, {"curvature", describeCurvature(r.Curvature)}, {"images placed", r.Rows}}
	return append(lines, r.testScores.details(" in two dimensions")...)
}
