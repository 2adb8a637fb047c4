package main

import (
	"context"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/outfile"
	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/hgcn"
	"github.com/hyptool/hyptool/loaders"
)

func predictGraph(c *call, model *hgcn.Model, name string, embeddings *outfile.File) error {
	isForLinks := len(model.Classes()) == 0
	// Without pairs, a model of links has only embeddings to give.
	wantsArrays := isNPZ(c.String("output"))
	hasTable := !isForLinks || c.IsSet("pairs") || wantsArrays
	switch {
	case !isForLinks && c.IsSet("pairs"):
		return exit.Usagef("--pairs is for a model of links, and this one classifies nodes")
	case !hasTable && (embeddings == nil || c.IsSet("output")):
		return exit.Usagef("this model predicts links: give --pairs FILE, with two nodes on each line")
	}
	var table *outfile.File
	if hasTable {
		var err error
		table, err = c.predictionsFile()
		if err != nil {
			return err
		}
	}
	data, err := c.readNodesOrPoints(name, hgcn.NeedsEdges(model.Kind()))
	if err != nil {
		return err
	}
	options := c.graphPredictOptions()
	if embeddings == nil && !wantsArrays {
		// Tangent vectors need no notice about the boundary of the ball.
		options.Coordinates = "tangent"
	}
	options.Pairs, err = c.pairsToJudge(data.Graph)
	if err != nil {
		return err
	}

	c.console.Stage("predicting")
	// A pass over the graph is one step, which no context can stop.
	prediction, err := abandonWhenDone(c.ctx, func(ctx context.Context) (*hgcn.Prediction, error) {
		return model.Predict(ctx, data, options)
	})
	if err != nil {
		return err
	}
	c.console.Notice(prediction.Notices...)
	if err := c.writeNodeEmbeddings(embeddings, data.Graph, prediction); err != nil {
		return err
	}
	if !hasTable {
		prediction.Rows = data.Graph.NodeCount()
		return c.print(predictionResult(embeddings.Path, prediction.Answers))
	}
	write := prediction.WriteCSV
	if wantsArrays {
		write = graphPredictionArrays(prediction, model.Classes(), data.Graph).write
	}
	return c.finishPrediction(table, write, prediction.Answers)
}

// pairsToJudge reads the file of --pairs, if there is one.
func (c *call) pairsToJudge(g *csr.Graph) ([][2]int32, error) {
	if !c.IsSet("pairs") {
		return nil, nil
	}
	// What follows is about the graph again.
	defer c.console.Begin(c.console.Subject())
	file := c.String("pairs")
	return read(c, file, func(ctx context.Context) ([][2]int32, error) { return loaders.ReadPairs(ctx, file, g) })
}
