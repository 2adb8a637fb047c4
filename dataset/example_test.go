package dataset_test

import (
	"fmt"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/dataset"
)

func ExampleNodes_Validate() {
	var builder csr.Builder
	_ = builder.AddEdge("ash", "oak")
	_ = builder.AddEdge("oak", "yew")
	nodes := dataset.Nodes{Graph: builder.Graph(), Labels: []int32{0, -1, 1}, Classes: []string{"broadleaf", "conifer"}}
	fmt.Println(nodes.Validate(), nodes.Split.IsEmpty())
	nodes.Split.Train = []int32{0, 1}
	fmt.Println(nodes.Validate())
	// Output:
	// <nil> true
	// dataset: item 1 is in the split, and has no label
}

func ExampleFeatures_Row() {
	sparse := dataset.Features{Columns: 4, Values: []float32{7, 8, 9}, Offsets: []int32{0, 1, 3}, Indices: []int32{2, 0, 3}}
	row := make([]float32, sparse.Columns)
	sparse.Row(1, row)
	fmt.Println(row)
	// Output: [8 0 0 9]
}

func ExampleSplitByClass() {
	labels := []int32{0, 0, 0, 0, 0, -1, 1, 1, 1, 1, 1}
	fmt.Printf("%+v\n", dataset.SplitByClass(labels, dataset.SplitOptions{Seed: 1}))
	// Output: {Train:[0 2 4 7 9 10] Validation:[3 6] Test:[1 8]}
}

func ExampleImages() {
	red, blue := []uint8{255, 0, 0}, []uint8{0, 0, 255}
	images := dataset.Images{Height: 1, Width: 1, Pixels: append(red, blue...), Labels: []int32{1, 0}, Classes: []string{"cold", "warm"}}
	fmt.Println(images.Len(), images.Validate())
	// Output: 2 <nil>
}
