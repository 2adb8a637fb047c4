package main

import (
	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/hvgg"
)

func predictImages(c *call, model *hvgg.Model, name string) error {
	switch {
	case c.IsSet("pairs") || c.IsSet("embeddings"):
		return exit.Usagef("--pairs and --embeddings are for models of graphs, and this is %s", model.Kind())
	case name == "":
		return exit.Usagef("this is a model of images: name a picture, or a folder of them")
	}
	table, err := c.predictionsFile()
	if err != nil {
		return err
	}
	data, err := c.readImages(name)
	if err != nil {
		return err
	}
	c.console.Stage("predicting")
	options := hvgg.PredictOptions{Test: data.Split.Test, Threads: c.threads, Device: c.Word("device"), Memory: c.memory}
	prediction, err := model.Predict(c.ctx, &data.Images, options)
	if err != nil {
		return err
	}
	c.console.Notice(prediction.Notices...)
	write := prediction.WriteCSV
	if isNPZ(table.Path) {
		write = answerArrays(*prediction, model.Classes(), data.Names).write
	}
	return c.finishPrediction(table, write, *prediction)
}
