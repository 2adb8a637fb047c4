package hgcn_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/hgcn"
	"github.com/hyptool/hyptool/loaders"
)

// Two members of the karate club have labels; a stored model gives one to all.
func Example() {
	ctx := context.Background()
	club, err := loaders.ReadGraphFile(ctx, "../testdata/karate.edgelist", loaders.Options{})
	if err != nil {
		log.Fatal(err)
	}
	data := &dataset.Nodes{Graph: club.Graph, Classes: []string{"instructor", "officer"}}
	for node := range int64(club.Graph.NodeCount()) {
		label, isKnown := map[string]int32{"0": 0, "33": 1}[club.Graph.Name(node)]
		if !isKnown {
			label = -1
		}
		data.Labels = append(data.Labels, label)
	}
	result, err := hgcn.Train(ctx, data, hgcn.Options{Model: "hypgcn", Seed: 1, Settings: hgcn.Settings{Dim: 8, Dropout: new(0.0)}})
	if err != nil {
		log.Fatal(err)
	}

	var file bytes.Buffer
	if err := result.Model.Save(&file); err != nil {
		log.Fatal(err)
	}
	model, err := hgcn.Load(&file)
	if err != nil {
		log.Fatal(err)
	}
	prediction, err := model.Predict(ctx, data, hgcn.PredictOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for node, label := range prediction.Labels {
		if name := club.Graph.Name(int64(node)); name == "4" || name == "29" {
			fmt.Println(name, model.Classes()[label])
		}
	}
	// Output:
	// 4 instructor
	// 29 officer
}
