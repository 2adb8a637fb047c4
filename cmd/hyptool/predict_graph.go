package main

import (
	"bytes"
	"cmp"
	"context"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/hgcn"
	"github.com/hyptool/hyptool/loaders"
)

// predictGraph returns no table if only the embeddings of a model of links are asked for.
func predictGraph(c *cli.Context, stored []byte, name string, embeddings *output) (predictionTable, error) {
	model, err := hgcn.Load(bytes.NewReader(stored))
	if err != nil {
		tellAll(c.Args().First(), []string{err.Error()})
		return nil, statusBadInput
	}
	isForLinks := len(model.Classes()) == 0
	if !isForLinks && c.IsSet("pairs") {
		return nil, usagef("--pairs is for a model of links, and this one classifies nodes")
	} else if isForLinks && !c.IsSet("pairs") && (embeddings == nil || c.IsSet("output")) {
		return nil, usagef("this model predicts links: give --pairs FILE, with two nodes on each line")
	}
	data, err := readNodeData(c, name)
	if err != nil {
		return nil, err
	}
	options := predictOptions(c)
	if embeddings == nil {
		// Nothing then needs saying about the boundary of the ball.
		options.Coordinates = "tangent"
	}
	if file := c.String("pairs"); c.IsSet("pairs") {
		options.Pairs, err = readTelling(c.Context, file, func(ctx context.Context) ([][2]int32, error) {
			return loaders.ReadPairs(ctx, file, data.Graph)
		})
		if err != nil {
			return nil, err
		}
	}

	name = cmp.Or(name, c.String("edges"))
	prediction, err := model.Predict(c.Context, data, options)
	if err != nil {
		return nil, explainFailure(name, err)
	}
	tellAll(name, prediction.Notices)
	switch err := writeEmbedding(embeddings, data.Graph, prediction); {
	case err != nil || isForLinks && !c.IsSet("pairs"):
		return nil, err
	case isForLinks:
		return &linkPredictions{data.Graph, options.Pairs, prediction.Probabilities, model.Curvature()}, nil
	}
	return &predictions{
		name:    func(node int) string { return data.Graph.Name(int64(node)) },
		classes: model.Classes(), labels: prediction.Labels, probabilities: prediction.Probabilities, curvature: model.Curvature(),
		truth: data.Labels, trueClasses: data.Classes, test: prediction.Test,
	}, nil
}

type linkPredictions struct {
	graph         *csr.Graph
	pairs         [][2]int32
	probabilities []float32
	curvature     float64
}

func (p *linkPredictions) write(w io.Writer) error {
	return writeTable(w, []string{"id1", "id2", "probability"}, len(p.pairs), func(i int) ([]string, []float32) {
		return []string{p.graph.Name(int64(p.pairs[i][0])), p.graph.Name(int64(p.pairs[i][1]))}, p.probabilities[i : i+1]
	})
}

func (p *linkPredictions) summary() predictionRow {
	row := (&predictions{curvature: p.curvature}).summary()
	row.Rows = len(p.pairs)
	return row
}
