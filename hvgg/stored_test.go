package hvgg

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/hyptool/hyptool/internal/testkit/imagetest"
)

// The stored files are of format version 1, and must stay as they are. They were trained
// on so many Tints, with quick(storedEpochs).
const storedImages, storedEpochs = 60, 20

func stored(t *testing.T, name string) []byte {
	t.Helper()
	content, err := os.ReadFile("../testdata/images/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func storedModel(t *testing.T, name string) *Model {
	t.Helper()
	model, err := Load(bytes.NewReader(stored(t, name+"-v1.safetensors")))
	if err != nil {
		t.Fatal(err)
	}
	return model
}

// The wanted values come from the networks of bench/peers/torch_vgg.py, given the stored weights.
func TestStoredModelsPredictAsPyTorchDoes(t *testing.T) {
	var wanted map[string][]float64
	if err := json.Unmarshal(stored(t, "probabilities.json"), &wanted); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"vgg", "hypvgg"} {
		got, err := storedModel(t, name).Predict(t.Context(), imagetest.Tints(6), PredictOptions{})
		if err != nil {
			t.Fatal(err)
		}
		isClose := func(p float32, q float64) bool { return math.Abs(math.Log(float64(p)/q)) < 1e-4 }
		if !slices.EqualFunc(got.Probabilities, wanted[name], isClose) || !slices.Equal(got.Labels, []int32{0, 1, 2, 0, 1, 2}) {
			t.Errorf("%s: got %v, want %v", name, got, wanted[name])
		}
	}
}

func TestTheStoredCheckpointResumes(t *testing.T) {
	options := quick(storedEpochs + 1)
	options.LearningRate, options.WeightDecay, options.Warmup = 1e-3, new(1e-3), new(3)
	options.Resume = bytes.NewReader(stored(t, "hypvgg-v1.safetensors.checkpoint"))
	result := train(t, imagetest.Tints(storedImages), options)
	if history := result.History; len(history) != storedEpochs+1 || history[storedEpochs].Loss > history[0].Loss/2 || result.Test.Accuracy != 1 {
		t.Errorf("%+v", result)
	}
}

func TestANarrowVGGHasItsOwnRateButResumesAtTheStoredOne(t *testing.T) {
	for rate, options := range map[float64][]Options{
		1e-3: {{WidthDivisor: 32}, {Model: euclidean, WidthDivisor: 8}, {Model: euclidean, WidthDivisor: 32, NoBatchNorm: true}},
		5e-3: {{Model: euclidean, WidthDivisor: 16}, {Model: euclidean, WidthDivisor: 32}},
	} {
		for _, o := range options {
			if got := o.recipe().LearningRate; got != rate {
				t.Errorf("%+v has the rate %v", o, got)
			}
		}
	}
	var checkpoint bytes.Buffer
	options := quick(1)
	options.Model, options.LearningRate = euclidean, 1e-3
	options.AfterEpoch = func(s Snapshot) error { return s.SaveCheckpoint(&checkpoint) }
	train(t, imagetest.Tints(storedImages), options)
	options.Epochs, options.LearningRate, options.AfterEpoch, options.Resume = 2, 0, nil, &checkpoint
	if got := train(t, imagetest.Tints(storedImages), options).Model.about.Recipe.LearningRate; got != 1e-3 {
		t.Errorf("the run went on at the rate %v", got)
	}
}
