package main

import (
	"cmp"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/hvgg"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/internal/render/record"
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
   hyptool train disk model.safetensors cifar10 -o disk.svg`,
		Flags: []cli.Flag{
			outputFlag("draw the picture in `FILE`, as SVG", ""),
			&cli.StringFlag{Name: "points", Usage: "write each image's place in the unit disk to `FILE`, as CSV"},
			&cli.IntFlag{Name: "epochs", Value: 100, Usage: "train for `N` epochs"},
			seedFlag(),
			deviceFlag(),
		},
		Action: action(runDisk),
	}
}

func runDisk(c *call) error {
	if c.NArg() != 2 || !c.IsSet("output") && !c.IsSet("points") {
		return exit.Usagef("train disk needs a model, its images, and -o FILE or --points FILE")
	}
	file, name := c.Args().Get(0), c.Args().Get(1)
	if err := cmp.Or(c.NeedAboveZero("epochs"), c.checkDevice(), c.files.Reads(imageFiles(name)...)); err != nil {
		return err
	}
	picture, errPicture := c.output("output")
	points, errPoints := c.output("points")
	if err := cmp.Or(errPicture, errPoints); err != nil {
		return err
	}
	stored, err := c.openModel(file)
	if err != nil {
		return err
	}
	model, isOfImages := stored.(*hvgg.Model)
	if !isOfImages || model.Kind() != "hypvgg" {
		return exit.About(file, fault.Unusablef("the disk is for a hypvgg, and this model is a %s", stored.Kind()))
	}
	data, err := c.readImages(name)
	if err != nil {
		return err
	}

	c.console.Stage("training the head")
	disk, err := model.Disk(c.ctx, &data.Images, data.Split, hvgg.DiskOptions{
		Epochs:  c.Int("epochs"),
		Seed:    c.seed(),
		Threads: c.threads,
		Device:  c.Word("device"),
		Memory:  c.memory,
	})
	if err != nil {
		return err
	}
	c.console.Clear()
	c.console.Notice(disk.Notices...)
	// The scores are printed even if a file cannot be written.
	unsaved := cmp.Or(picture.Write(disk.WriteSVG), points.Write(disk.WritePoints))
	return c.finish(printer.Result{
		Value:   append(record.Record{}.With("data", name), record.Of(disk)...),
		Columns: strings.Fields("data curvature rows" + scoreColumns),
		Show: func(sheet *printer.Sheet) {
			sheet.Row("data", display.Text(name))
			showCurvature(sheet, disk.Curvature)
			sheet.Row("images placed", disk.Rows)
			showAccuracy(sheet, disk.Test, " in two dimensions")
		},
	}, unsaved)
}
