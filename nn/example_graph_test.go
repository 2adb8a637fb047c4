package nn_test

import (
	"context"
	"fmt"
	"log"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/nn"
)

// Two convolutions give a point for the end of a path, from only the nodes that reach it.
func ExampleNeighborhoods() {
	path, err := csr.Numbered(6, [][2]int32{{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}})
	if err != nil {
		log.Fatal(err)
	}
	inputs, hops, err := nn.Neighborhoods(context.Background(), path, []int32{5}, 2)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("inputs:", inputs)

	model, err := nn.NewModel(nn.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer model.Close()
	embed, err := model.Compile(func(p *nn.Pass) []nn.Tensor {
		x := p.Constant(1, []float32{0.3, 0.4, 0.5})
		x = nn.ReLU(nn.HypGCNConv{Name: "first", Out: 8}.Apply(x, hops[0]))
		x = nn.HypGCNConv{Name: "second", Out: 2}.Apply(x, hops[1])
		fmt.Println(x.Shape())
		return []nn.Tensor{x}
	})
	if err != nil {
		log.Fatal(err)
	}
	defer embed.Close()
	// Output:
	// inputs: [3 4 5]
	// 1 2
}

func ExampleGain() {
	model, err := nn.NewModel(nn.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer model.Close()
	scale, err := model.Compile(func(p *nn.Pass) []nn.Tensor {
		return []nn.Tensor{nn.Gain{Name: "first"}.Apply(p.Constant(2, []float32{3, 4}))}
	})
	if err != nil {
		log.Fatal(err)
	}
	defer scale.Close()
	fmt.Println(model.Parameter("first.alpha"))
	// Output: [1] <nil>
}
