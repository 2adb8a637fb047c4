package nn_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/hyptool/hyptool/nn"
)

// Validation ends training when the bias has passed 1, and the model keeps its best epoch.
func ExampleModel_Train() {
	model, err := nn.NewModel(nn.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer model.Close()
	errorFrom := func(p *nn.Pass, target float32) nn.Tensor {
		bias := nn.Bias{Name: "guess"}.Apply(p.Constant(1, []float32{0}))
		return nn.SquaredDistance(bias, p.Constant(1, []float32{target}))
	}
	validation, err := model.Compile(func(p *nn.Pass) []nn.Tensor { return []nn.Tensor{errorFrom(p, 1)} })
	if err != nil {
		log.Fatal(err)
	}
	defer validation.Close()

	progress, err := model.Train(context.Background(), nn.Training{
		Loss:      func(p *nn.Pass) nn.Tensor { return errorFrom(p, 100) },
		Optimizer: nn.Adam{LearningRate: 0.1},
		Epochs:    1000,
		Patience:  3,
		Validate: func() (float64, error) {
			results, err := validation.Run()
			if err != nil {
				return 0, err
			}
			return float64(results[0][0]), nil
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	bias, err := model.Parameter("guess.bias")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("epoch %d of %d: %.1f\n", progress.BestEpoch, progress.Epoch, bias)
	// Output: epoch 10 of 13: [1.0]
}

// A function is compiled once, and then run on new data. In the ball, the point of a tangent
// vector u is at the distance 2|u| from the origin.
func ExampleModel_Compile() {
	model, err := nn.NewModel(nn.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer model.Close()
	u := make([]float32, 2)
	squaredDistance, err := model.Compile(func(p *nn.Pass) []nn.Tensor {
		return []nn.Tensor{nn.HypSquaredDistance(p.Feed(2, u), p.Constant(2, []float32{0, 0}), nn.Ball{})}
	})
	if err != nil {
		log.Fatal(err)
	}
	defer squaredDistance.Close()
	for _, u[0] = range []float32{0.5, 1.5} {
		results, err := squaredDistance.Run()
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%.3f\n", results[0])
	}
	// Output:
	// [1.000]
	// [9.000]
}

// A file holds the parameters, and a description of one's own from which to build the network again.
func ExampleLoad() {
	model, err := nn.NewModel(nn.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	defer model.Close()
	layer := nn.Linear{Name: "hidden", Out: 3}
	f, err := model.Compile(
		func(p *nn.Pass) []nn.Tensor { return []nn.Tensor{layer.Apply(p.Constant(1, []float32{1}))} },
	)
	if err != nil {
		log.Fatal(err)
	}
	f.Close()
	var file bytes.Buffer
	if err := model.Save(&file, layer); err != nil {
		log.Fatal(err)
	}

	var stored nn.Linear
	loaded, err := nn.Load(&file, &stored, nn.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer loaded.Close()
	fmt.Printf("%+v\n", stored)
	fmt.Println(loaded.Parameter("hidden.bias"))
	// Output:
	// {Name:hidden Out:3}
	// [0 0 0] <nil>
}

// A network that passes the limit on memory is refused.
func ExampleNewModel() {
	model, err := nn.NewModel(nn.Options{Device: "cpu", Memory: 1 << 20})
	if err != nil {
		log.Fatal(err)
	}
	defer model.Close()
	_, err = model.Compile(func(p *nn.Pass) []nn.Tensor {
		return []nn.Tensor{nn.Linear{Name: "wide", Out: 1000}.Apply(p.Constant(1000, make([]float32, 1000)))}
	})
	fmt.Println(errors.Is(err, nn.ErrOutOfMemory), err)
	// Output: true not enough memory: the network needs more than the 1.0 MiB of Options.Memory
}

// The CPU comes first, and then any GPUs.
func ExampleDevices() {
	devices, _ := nn.Devices()
	fmt.Println(devices[0].Device)
	// Output: cpu
}
