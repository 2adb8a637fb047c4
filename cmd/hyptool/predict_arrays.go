package main

import (
	"io"
	"path/filepath"
	"strings"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/hgcn"
	"github.com/hyptool/hyptool/loaders"
)

func isNPZ(path string) bool { return strings.EqualFold(filepath.Ext(path), ".npz") }

// predictionArrays are what predict writes to a .npz file.
type predictionArrays []loaders.Array

func (a predictionArrays) write(w io.Writer) error { return loaders.WriteNPZ(w, a...) }

// answerArrays has no classes for a model of links, whose probabilities are a vector.
func answerArrays(answers hgcn.Answers, classes, names []string) predictionArrays {
	return predictionArrays{
		{Name: "node_names_list", Values: names},
		{Name: "classes", Values: classes},
		{Name: "labels", Values: answers.Labels},
		{Name: "probabilities", Values: answers.Probabilities, Columns: len(classes)},
	}
}

func graphPredictionArrays(p *hgcn.Prediction, classes []string, g *csr.Graph) predictionArrays {
	embeddings := loaders.Array{Name: "embeddings", Values: p.Embedding, Columns: p.Dim}
	if p.Precise != nil {
		embeddings.Values = p.Precise
	}
	return append(answerArrays(p.Answers, classes, nodeNames(g)), embeddings)
}

func nodeNames(g *csr.Graph) []string {
	names := make([]string, g.NodeCount())
	for id := range names {
		names[id] = g.Name(int64(id))
	}
	return names
}
