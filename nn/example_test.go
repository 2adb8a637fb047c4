package nn_test

import (
	"context"
	"fmt"
	"log"

	"github.com/hyptool/hyptool/nn"
)

// A hyperbolic network of one's own learns whether two numbers have the same sign.
func Example() {
	model, err := nn.NewModel(nn.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	defer model.Close()

	ball := nn.Ball{Curvature: 0.5, LearnedAs: "log_curvature"}
	network := func(x nn.Tensor) nn.Tensor {
		x = nn.ReLU(nn.HypLinear{Name: "hidden", Out: 8, Ball: ball}.Apply(x))
		return nn.HypMLR{Name: "head", Classes: 2, Ball: ball}.Apply(x)
	}
	_, err = model.Train(context.Background(), nn.Training{
		Loss: func(p *nn.Pass) nn.Tensor {
			x := p.Constant(2, []float32{1, 1, -1, -1, 1, -1, -1, 1})
			return nn.CrossEntropy(network(x), nn.FixedIndices([]int32{1, 1, 0, 0}))
		},
		Optimizer: nn.Adam{LearningRate: 0.02},
		Epochs:    200,
	})
	if err != nil {
		log.Fatal(err)
	}

	point := make([]float32, 2)
	classify, err := model.Compile(func(p *nn.Pass) []nn.Tensor { return []nn.Tensor{network(p.Feed(2, point))} })
	if err != nil {
		log.Fatal(err)
	}
	defer classify.Close()
	for _, second := range []float32{0.8, -0.8} {
		point[0], point[1] = 0.9, second
		logits, err := classify.Run()
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(point, logits[0][1] > logits[0][0])
	}
	// Output:
	// [0.9 0.8] true
	// [0.9 -0.8] false
}
