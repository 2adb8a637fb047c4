package treefit_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/loaders"
	"github.com/hyptool/hyptool/treefit"
)

// No tree is nearer to a square than a star.
func ExampleOfGraph() {
	square, err := csr.Numbered(4, [][2]int32{{0, 1}, {1, 2}, {2, 3}, {3, 0}})
	if err != nil {
		log.Fatal(err)
	}
	r, err := treefit.OfGraph(context.Background(), square, treefit.Options{Objective: treefit.Max})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("largest error %.2f, floor %.2f\n", r.MaxError, r.Floor)
	// Output: largest error 0.50, floor 0.50
}

func ExampleOfDistances() {
	ctx := context.Background()
	names := []string{"human", "chimp", "mouse", "brown rat"}
	distances := mat.NewDense(4, 4, []float64{
		0, 2, 9, 10,
		2, 0, 9, 10,
		9, 9, 0, 5,
		10, 10, 5, 0,
	})
	r, err := treefit.OfDistances(ctx, distances, treefit.Options{Name: func(id int64) string { return names[id] }})
	if err != nil {
		log.Fatal(err)
	}
	g, err := r.Tree.Graph()
	if err != nil {
		log.Fatal(err)
	}
	_, err = loaders.WriteGraphAs(ctx, os.Stdout, g, loaders.WriteOptions{Format: "newick", Tips: r.Tree.DataNodes})
	if err != nil {
		log.Fatal(err)
	}
	// Output: (human:1,chimp:1,(mouse:2,'brown rat':3):6);
}

func ExampleJoin() {
	places := []float64{0, 1, 5}
	tree, err := treefit.Join(context.Background(), len(places), func(i, j int) float64 { return places[i] - places[j] })
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(tree.Parents, tree.Lengths)
	// Output: [3 3 4 4 -1] [1 0 2 2 0]
}
