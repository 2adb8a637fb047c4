package cuda_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/generators"
	"github.com/hyptool/hyptool/hgcn"
	"github.com/hyptool/hyptool/hvgg"
	"github.com/hyptool/hyptool/nn"
	"github.com/hyptool/hyptool/nn/internal/device/cuda"
)

func expectClose[T float32 | float64](t *testing.T, what string, got, want []T, tolerance float64) {
	t.Helper()
	if len(want) == 0 ||
		!slices.EqualFunc(got, want, func(a, b T) bool { return math.Abs(float64(a-b)) <= tolerance }) {
		t.Errorf("%s: the GPU gives %.5v, and the CPU %.5v", what, got[:min(len(got), 20)], want[:min(len(want), 20)])
	}
}

func tree(t *testing.T) *dataset.Nodes {
	data, err := generators.TreeDepth(t.Context(), generators.TreeDepthOptions{Depth: 5, Features: 7, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestGraphNetworksTrainAlikeAndMoveBetweenDevices(t *testing.T) {
	cuda.NeedGPU(t)
	measured, bare := tree(t), tree(t)
	bare.Features = nil
	for _, c := range []struct {
		data    *dataset.Nodes
		options hgcn.Options
	}{
		{measured, hgcn.Options{Model: "gcn", Preset: "light"}},
		{measured, hgcn.Options{Model: "mlp", Preset: "regular"}},
		{measured, hgcn.Options{Model: "hypgcn", Preset: "light"}},
		{bare, hgcn.Options{Model: "hypgcn", Preset: "thesis-citation"}},
		{measured, hgcn.Options{Model: "hypmlp", Preset: "light"}},
		{measured, hgcn.Options{Model: "hgcn", Preset: "light", Settings: hgcn.Settings{SelfWeight: "separate"}}},
		{measured, hgcn.Options{Model: "hgcn-flat", Preset: "regular"}},
		{bare, hgcn.Options{Model: "lorentz", Preset: "light", Task: "link"}},
		{measured, hgcn.Options{Model: "lorentz-flat", Preset: "regular"}},
		{measured, hgcn.Options{Model: "gcn", Preset: "light", Task: "link"}},
		{bare, hgcn.Options{Model: "hypgcn", Preset: "light", Task: "link"}},
	} {
		name, losses, models := fmt.Sprint(
			c.options.Model,
			" ",
			c.options.Preset,
			" ",
			c.options.Task,
		), map[string][]float64{}, map[string]*hgcn.Model{}
		for _, device := range []string{"cpu", "cuda"} {
			c.options.Device, c.options.Epochs, c.options.Dim = device, 5, 6
			c.options.Progress = func(p hgcn.Progress) { losses[device] = append(losses[device], p.Loss) }
			result, err := hgcn.Train(t.Context(), c.data, c.options)
			if err != nil || !strings.HasPrefix(result.Device, device) {
				t.Fatal(name, result, err)
			}
			models[device] = result.Model
		}
		expectClose(t, name+": losses", losses["cuda"], losses["cpu"], 1e-3)
		for trainedOn, model := range models {
			embed := func(device string) []float32 {
				prediction, err := model.Predict(t.Context(), c.data, hgcn.PredictOptions{Device: device})
				if err != nil {
					t.Fatal(err)
				}
				return slices.Concat(prediction.Probabilities, prediction.Embedding)
			}
			expectClose(t, name+", trained on "+trainedOn, embed("cuda"), embed("cpu"), 1e-4)
		}
	}
}

func TestImageNetworksTrainAlikeAndMoveBetweenDevices(t *testing.T) {
	cuda.NeedGPU(t)
	images := &dataset.Images{
		Height:  32,
		Width:   32,
		Pixels:  make([]uint8, 7*32*32*3),
		Labels:  []int32{0, 1, 0, 1, 0, 1, 0},
		Classes: []string{"a", "b"},
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for i := range images.Pixels {
		images.Pixels[i] = uint8(rng.Uint32())
	}
	split := dataset.Split{Train: []int32{0, 1, 2, 3}, Validation: []int32{4, 5}, Test: []int32{6}}
	for _, options := range []hvgg.Options{{Model: "vgg"}, {Model: "hypvgg"}, {Model: "hypvgg", NoBatchNorm: true}} {
		losses, probabilities := map[string][]float64{}, map[string][]float32{}
		var model *hvgg.Model
		for _, options.Device = range []string{"cpu", "cuda"} {
			options.WidthDivisor, options.Epochs, options.Warmup = 21, 3, new(0)
			result, err := hvgg.Train(t.Context(), images, split, options)
			if err != nil || !strings.HasPrefix(result.Device, options.Device) {
				t.Fatal(result, err)
			}
			for _, epoch := range result.History {
				losses[options.Device] = append(losses[options.Device], epoch.Loss)
			}
			model = result.Model
		}
		expectClose(t, options.Model+": losses", losses["cuda"], losses["cpu"], 1e-3)
		for device := range losses {
			prediction, err := model.Predict(t.Context(), images, hvgg.PredictOptions{Device: device})
			if err != nil {
				t.Fatal(err)
			}
			probabilities[device] = prediction.Probabilities
		}
		expectClose(t, options.Model+": probabilities", probabilities["cuda"], probabilities["cpu"], 1e-4)
	}
}

func TestRunsSideBySideGiveTheSameBytes(t *testing.T) {
	cuda.NeedGPU(t)
	var (
		data  = tree(t)
		files [4]strings.Builder
		runs  sync.WaitGroup
	)
	for i := range files {
		runs.Go(func() {
			result, err := hgcn.Train(
				t.Context(),
				data,
				hgcn.Options{Preset: "light", Device: "cuda", Settings: hgcn.Settings{Epochs: 3}},
			)
			if err == nil {
				err = result.Model.Save(&files[i])
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	for i := range files {
		if files[i].String() != files[0].String() {
			t.Errorf("run %d differs from the first", i)
		}
	}
}

func TestMemoryRunsOutCleanlyAndComesBack(t *testing.T) {
	card := cuda.NeedGPU(t)
	compile := func(floats uint64) error {
		model, err := nn.NewModel(nn.Options{Device: "cuda"})
		if err != nil {
			return err
		}
		defer model.Close()
		_, err = model.Compile(func(p *nn.Pass) []nn.Tensor {
			const rows = 1 << 16
			wide := nn.Linear{Name: "wide", Out: int(floats / rows)}.Apply(p.Constant(1, make([]float32, rows)))
			return []nn.Tensor{nn.Linear{Name: "narrow", Out: 1}.Apply(wide)}
		})
		return err
	}
	if err := compile(card.Bytes / 2); !errors.Is(err, nn.ErrOutOfMemory) ||
		!strings.Contains(err.Error(), "on cuda:0") {
		t.Errorf("twice the card's memory: got %v", err)
	}
	// Each takes a quarter of the card, and its function is never closed.
	for range 5 {
		if err := compile(card.Bytes / 32); err != nil {
			t.Fatal(err)
		}
	}
}
