package hgcn_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/hgcn"
	"github.com/hyptool/hyptool/hvgg"
	"github.com/hyptool/hyptool/loaders"
)

// karateClub has labels for two members only.
func karateClub() *dataset.Nodes {
	club, err := loaders.ReadGraphFile(context.Background(), "../testdata/karate.edgelist", loaders.Options{})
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
	return data
}

// Two members of the karate club have labels; a stored model gives one to all.
func Example() {
	ctx, data := context.Background(), karateClub()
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
		name := data.Graph.Name(int64(node))
		if name == "4" || name == "29" {
			fmt.Println(name, model.Classes()[label])
		}
	}
	// Output:
	// 4 instructor
	// 29 officer
}

// Three runs predict links, each with other edges held out.
func ExampleResult_Summary() {
	options := hgcn.Options{Model: "gcn", Task: "link", Runs: 3, Seed: 1, Memory: 100 << 20}
	result, err := hgcn.Train(context.Background(), karateClub(), options)
	if err != nil {
		log.Fatal(err)
	}
	summary := result.Summary()
	fmt.Println(summary.Kind, summary.Runs, "runs; better than chance:", summary.Test.ROCAUC > 0.5)
	// Output: gcn 3 runs; better than chance: true
}

// A prediction is scored against the data's labels, and writes its tables.
func ExampleModel_Predict() {
	ctx, data := context.Background(), karateClub()
	result, err := hgcn.Train(ctx, data, hgcn.Options{Settings: hgcn.Settings{Dim: 2, Dropout: new(0.0)}})
	if err != nil {
		log.Fatal(err)
	}
	prediction, err := result.Model.Predict(ctx, data, hgcn.PredictOptions{Coordinates: "poincare"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(prediction.Scored, prediction.ScoredSet, "of", prediction.Rows)

	for _, write := range []func(io.Writer) error{prediction.WriteCSV, prediction.WriteEmbeddingCSV} {
		var table strings.Builder
		if err := write(&table); err != nil {
			log.Fatal(err)
		}
		headings, _, _ := strings.Cut(table.String(), "\n")
		fmt.Println(headings)
	}
	// Output:
	// 2 labelled of 34
	// id,label,probability,p_instructor,p_officer
	// id,x1,x2
}

// A file of unknown kind is offered to each package in turn.
func ExampleLoad() {
	file, err := os.ReadFile("../testdata/images/hypvgg-v1.safetensors")
	if err != nil {
		log.Fatal(err)
	}
	_, err = hgcn.Load(bytes.NewReader(file))
	if errors.Is(err, hgcn.ErrOtherKind) {
		model, err := hvgg.Load(bytes.NewReader(file))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(model.Kind(), model.IsPartial())
	}
	// Output: hypvgg false
}
