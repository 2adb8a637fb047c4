package generators_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/generators"
)

func ExampleBarabasiAlbert() {
	g, err := generators.BarabasiAlbert(context.Background(), 1000, 3, generators.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.NodeCount(), g.EdgeCount())
	// Output: 1000 2991
}

func ExampleNewmanWattsStrogatz() {
	g, err := generators.NewmanWattsStrogatz(context.Background(), 1000, 6, 0.15, generators.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.EdgeCount()-3000, "shortcuts")
	// Output: 444 shortcuts
}

func ExamplePlantedPartition() {
	g, labels, err := generators.PlantedPartition(context.Background(), 7, 2, 1, 0, generators.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.EdgeCount(), labels)
	// Output: 9 [0 0 0 0 1 1 1]
}

func ExampleBlockModel() {
	onlyBetween := mat.NewDense(2, 2, []float64{0, 1, 1, 0})
	g, labels, err := generators.BlockModel(context.Background(), []int{2, 3}, onlyBetween, generators.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.EdgeCount(), labels)
	// Output: 6 [0 0 1 1 1]
}

func ExampleRandomTree() {
	g, err := generators.RandomTree(context.Background(), 1000, 5, generators.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.NodeCount(), g.EdgeCount())
	// Output: 1000 1004
}

func ExampleBalancedTree() {
	g, err := generators.BalancedTree(context.Background(), 3, 2, generators.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.NodeCount(), g.EdgeCount())
	// Output: 13 12
}

func ExampleGrid() {
	g, err := generators.Grid(context.Background(), 3, 4, generators.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.NodeCount(), g.EdgeCount())
	// Output: 12 17
}

func ExampleCycle() {
	g, err := generators.Cycle(context.Background(), 5, generators.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.HasEdgeBetween(4, 0))
	// Output: true
}

func ExampleGnm() {
	g, err := generators.Gnm(context.Background(), 100, 30, generators.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.NodeCount(), g.EdgeCount())
	// Output: 100 30
}

func ExampleHyperbolicRandom() {
	g, err := generators.HyperbolicRandom(context.Background(), 10_000, 8, 3.5, generators.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("average degree", math.Round(2*float64(g.EdgeCount())/10_000))
	// Output: average degree 8
}

func ExampleHyperbolicRandomMap() {
	const nodes, degree, exponent, temperature = 10_000, 8, 3.5, 0.5
	m, err := generators.HyperbolicRandomMap(context.Background(),
		nodes, degree, exponent, temperature, generators.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("average degree", math.Round(2*float64(m.Graph.EdgeCount())/nodes))
	fmt.Println("node 0 lies in the disc:", m.Points.At(0, 0) <= m.Radius)
	// Output:
	// average degree 8
	// node 0 lies in the disc: true
}

func ExampleTreeDepth() {
	data, err := generators.TreeDepth(context.Background(), generators.TreeDepthOptions{Depth: 4, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(data.Graph.NodeCount(), data.Features.Columns, data.Classes, len(data.Split.Train))
	// Output: 31 50 [0 1 2 3 4] 10
}
