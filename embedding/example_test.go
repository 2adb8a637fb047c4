package embedding_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/hyptool/hyptool/embedding"
	"github.com/hyptool/hyptool/loaders"
)

const animals = "child,parent\ncat,mammal\ndog,mammal\nmammal,animal\nbird,animal\ncrow,bird\n"

func embedAnimals(options embedding.Options) *embedding.Embedding {
	ctx := context.Background()
	h, err := loaders.ReadHierarchy(ctx, strings.NewReader(animals), loaders.Options{}, false)
	if err != nil {
		log.Fatal(err)
	}
	e, err := embedding.EmbedHierarchy(ctx, h.Graph, h.Rows, options)
	if err != nil {
		log.Fatal(err)
	}
	return e
}

func ExampleEmbedHierarchy() {
	e := embedAnimals(embedding.Options{})
	cat, err := e.Node("cat")
	if err != nil {
		log.Fatal(err)
	}
	for _, near := range e.Nearest(cat, 2) {
		fmt.Println(e.Graph().Name(near.Node), near.Distance == e.Distance(cat, near.Node))
	}
	fmt.Println(e.Describe().Method)
	// Output:
	// mammal true
	// animal true
	// nested
}

func ExampleEmbed() {
	ctx := context.Background()
	loaded, err := loaders.ReadGraph(ctx, strings.NewReader(animals), loaders.Options{})
	if err != nil {
		log.Fatal(err)
	}
	e, err := embedding.Embed(ctx, loaded.Graph, embedding.Options{Method: "sarkar", Epsilon: 0.05})
	if err != nil {
		log.Fatal(err)
	}
	scores, err := e.Score(ctx, embedding.ScoreOptions{})
	fmt.Println(scores.MAP, scores.WorstDistortion < 1.05, err)
	// Output: 1 true <nil>
}

func ExampleOptions_Validate() {
	fmt.Println(embedding.Options{Method: "nested"}.Validate(false))
	// Output: the nested layout needs a hierarchy: take rsgd or sarkar for a graph
}

func ExampleEmbedding_Compress() {
	small, maxError, err := embedAnimals(embedding.Options{}).Compress(0)
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := small.Write(&file); err != nil {
		log.Fatal(err)
	}
	back, err := embedding.Read(&file)
	fmt.Println(maxError < 1e-9, back.Graph().NodeCount(), err)
	// Output: true 6 <nil>
}

func ExampleEmbedding_Coordinates() {
	points, maxError, err := embedAnimals(embedding.Options{Dim: 3}).Coordinates("lorentz")
	rows, columns := points.Dims()
	fmt.Println(rows, columns, maxError < 1e-9, err)
	// Output: 6 4 true <nil>
}

func ExampleEmbedding_Plot() {
	var svg strings.Builder
	_, err := embedAnimals(embedding.Options{Method: "sarkar", EdgeLength: 1}).Plot(&svg, embedding.PlotOptions{Center: "mammal"})
	fmt.Println(strings.Count(svg.String(), "<path"), strings.Count(svg.String(), "<text"), err)
	// Output: 5 6 <nil>
}
