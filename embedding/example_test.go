package embedding_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"strings"

	"gonum.org/v1/gonum/mat"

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
	// family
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
	// Output: the nested layout needs a hierarchy: take map, rsgd or sarkar for a graph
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

func ExampleEmbedding_Evaluate() {
	e := embedAnimals(embedding.Options{})
	evaluation, err := e.Evaluate(context.Background(), embedding.ScoreOptions{Sample: e.DefaultSample()})
	if err != nil {
		log.Fatal(err)
	}
	text, err := json.Marshal(evaluation)
	fmt.Printf("%.81s %v %v\n", text, evaluation.MAP, err)
	// Output: {"method":"family","space":"htiling","dim":2,"hierarchy":true,"nodes":6,"edges":5 1 <nil>
}

func ExampleEmbedding_Distances() {
	ctx := context.Background()
	e := embedAnimals(embedding.Options{Method: "sarkar", EdgeLength: 50})
	ids, err := loaders.ReadPairsFrom(ctx, strings.NewReader("cat mammal\ncrow bird\n"), e.Graph())
	if err != nil {
		log.Fatal(err)
	}
	pairs, err := e.Distances(ctx, ids)
	fmt.Printf("%s to %s: %.6f %v\n", pairs[1].First, pairs[1].Second, pairs[1].Distance, err)
	// Output: crow to bird: 50.000000 <nil>
}

func ExampleEmbedding_Export() {
	export, err := embedAnimals(embedding.Options{}).Export(embedding.ExportOptions{Format: "csv", Coordinates: "lorentz"})
	if err != nil {
		log.Fatal(err)
	}
	var table strings.Builder
	err = export.Write(&table)
	headings, _, _ := strings.Cut(table.String(), "\n")
	fmt.Println(headings, export.Rows, export.MaxError < 1e-9, err)
	// Output: id,x1,x2,x3 6 true <nil>
}

func ExampleMeasureAccuracy() {
	rows, err := embedding.MeasureAccuracy(context.Background(), 1)
	farthest := rows[len(rows)-1]
	fmt.Println(farthest.Radius, farthest.Poincare, farthest.HTiling < 1e-14, err)
	// Output: 5000 1 true <nil>
}

func ExampleEmbedDistances() {
	ctx := context.Background()
	// Two pairs of twins: no four points of a flat plane have these distances.
	distances := mat.NewDense(4, 4, []float64{
		0, 2, 4, 4,
		2, 0, 4, 4,
		4, 4, 0, 2,
		4, 4, 2, 0,
	})
	e, err := embedding.EmbedDistances(ctx, distances, embedding.Options{Method: "sarkar"})
	if err != nil {
		log.Fatal(err)
	}
	scores, err := e.Score(ctx, embedding.ScoreOptions{})
	fmt.Println(scores.DistortionAgainst, scores.WorstDistortion < 1.1, err)
	// Output: distances true <nil>
}

func ExampleHoldoutScores() {
	ctx := context.Background()
	loaded, err := loaders.ReadGraphFile(ctx, "../testdata/karate.edgelist", loaders.Options{})
	if err != nil {
		log.Fatal(err)
	}
	e, err := embedding.Embed(ctx, loaded.Graph, embedding.Options{Holdout: 0.1})
	if err != nil {
		log.Fatal(err)
	}
	scores, err := e.Score(ctx, embedding.ScoreOptions{})
	fmt.Println(scores.Holdout.Pairs, "edges were hidden; the baseline is", scores.Holdout.Baseline, err)
	// Output: 8 edges were hidden; the baseline is common neighbours <nil>
}
