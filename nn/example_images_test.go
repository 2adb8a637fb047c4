package nn_test

import (
	"context"
	"fmt"
	"log"

	"github.com/hyptool/hyptool/nn"
)

// A hyperbolic convolutional network tells lying stripes from standing ones.
func ExampleConv() {
	model, err := nn.NewModel(nn.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	defer model.Close()

	logits := func(p *nn.Pass) nn.Tensor {
		x, size := p.Constant(1, []float32{
			1, 1, 1, 1 /**/, 0, 0, 0, 0 /**/, 1, 1, 1, 1 /**/, 0, 0, 0, 0,
			1, 0, 1, 0 /**/, 1, 0, 1, 0 /**/, 1, 0, 1, 0 /**/, 1, 0, 1, 0,
		}), nn.ImageSize{Height: 4, Width: 4}
		x = nn.Conv{Name: "conv", Out: 4}.Apply(x, size)
		x = nn.ReLU(nn.HypBatchNorm{Name: "norm"}.Apply(x))
		x, size = nn.MaxPool(x, size), size.Pooled()
		x = nn.HypAveragePool(x, size, nn.Ball{})
		return nn.HypMLR{Name: "head", Classes: 2}.Apply(x)
	}
	_, err = model.Train(context.Background(), nn.Training{
		Loss:      func(p *nn.Pass) nn.Tensor { return nn.CrossEntropy(logits(p), nn.FixedIndices([]int32{0, 1})) },
		Optimizer: nn.Adam{LearningRate: 0.01},
		Epochs:    100,
	})
	if err != nil {
		log.Fatal(err)
	}
	classify, err := model.Compile(func(p *nn.Pass) []nn.Tensor { return []nn.Tensor{logits(p)} })
	if err != nil {
		log.Fatal(err)
	}
	defer classify.Close()
	results, err := classify.Run()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(results[0][0] > results[0][1], results[0][2] > results[0][3])
	// Output: true false
}

// The Euclidean twins, and the shapes that they give to 10 images.
func ExampleBatchNorm() {
	model, err := nn.NewModel(nn.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer model.Close()
	f, err := model.Compile(func(p *nn.Pass) []nn.Tensor {
		x, size := p.Feed(3, make([]float32, 10*8*6*3)), nn.ImageSize{Height: 8, Width: 6}
		x = nn.BatchNorm{Name: "norm"}.Apply(nn.Conv{Name: "conv", Out: 5}.Apply(x, size))
		fmt.Println(x.Shape())
		x = nn.Flatten(nn.AveragePool(x, size), size.Pooled())
		fmt.Println(x.Shape())
		return []nn.Tensor{x}
	})
	if err != nil {
		log.Fatal(err)
	}
	f.Close()
	// Output:
	// 480 5
	// 10 60
}
