package main

import (
	"bytes"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/hvgg"
)

// loadImageModel takes the bytes of the command's first argument.
func loadImageModel(c *cli.Context, stored []byte) (*hvgg.Model, error) {
	model, err := hvgg.Load(bytes.NewReader(stored))
	if err != nil {
		tellAll(c.Args().First(), []string{err.Error()})
		return nil, statusBadInput
	}
	return model, nil
}

func imagePredictOptions(c *cli.Context) hvgg.PredictOptions {
	return hvgg.PredictOptions{Threads: c.Int("threads"), Device: strings.ToLower(c.String("device"))}
}

func predictImages(c *cli.Context, stored []byte, name string) (*predictions, error) {
	if name == "" {
		return nil, usagef("this is a model of images: name a picture, or a folder of them")
	}
	model, err := loadImageModel(c, stored)
	if err != nil {
		return nil, err
	}
	data, err := readImages(c, name)
	if err != nil {
		return nil, err
	}
	progress := startProgress(printable(name), time.Now())
	progress.setStage("predicting")
	prediction, err := model.Predict(c.Context, &data.Images, imagePredictOptions(c))
	progress.stop()
	if err != nil {
		return nil, explainFailure(name, err)
	}
	tellAll(name, prediction.Notices)
	return &predictions{
		name:    func(image int) string { return data.Names[image] },
		classes: model.Classes(), labels: prediction.Labels, probabilities: prediction.Probabilities, curvature: model.Curvature(),
		truth: data.Labels, trueClasses: data.Classes, test: data.Split.Test,
	}, nil
}
