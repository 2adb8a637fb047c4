package hvgg

import (
	"bytes"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/testkit/imagetest"
	"github.com/hyptool/hyptool/loaders"
	"github.com/hyptool/hyptool/nn"
)

// quick trains the smallest network on small batches.
func quick(epochs int) Options {
	return Options{WidthDivisor: 32, BatchSize: 8, Epochs: epochs, Seed: 1, Threads: 1}
}

func train(t *testing.T, images *dataset.Images, options Options) *Result {
	t.Helper()
	result, err := Train(t.Context(), images, dataset.Split{}, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestEveryNetworkLearns(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	for _, options := range []Options{{}, {NoBatchNorm: true}, {Model: "vgg"}, {Model: "vgg", NoBatchNorm: true}} {
		options.WidthDivisor, options.BatchSize, options.Epochs = 12, 12, 8
		result := train(t, imagetest.Tints(150), options)
		if result.Test.Accuracy < 0.9 || result.TrainImages != 120 || result.ValidationImages != 15 || result.TestImages != 15 {
			t.Errorf("%+v: %+v", options, result)
		}
	}
}

func TestBothModelsLearnCIFAR(t *testing.T) {
	if os.Getenv("HYPTOOL_DATA") == "" || testing.Short() {
		t.Skip("needs HYPTOOL_DATA, and is slow")
	}
	data, err := loaders.ReadImages(t.Context(), filepath.Join(os.Getenv("HYPTOOL_DATA"), "cifar10-subset"), loaders.ImageOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for _, model := range []string{"vgg", "hypvgg"} {
		t.Run(model, func(t *testing.T) {
			t.Parallel()
			result, err := Train(t.Context(), &data.Images, data.Split, Options{Model: model, WidthDivisor: 8, Epochs: 6, Seed: 1, Threads: 1})
			if err != nil || result.Test.Accuracy <= 0.42 {
				t.Errorf("%+v, %v", result, err)
			}
		})
	}
}

// withCheckpoints keeps what each epoch saves.
func withCheckpoints(options Options, checkpoints *[][]byte) Options {
	options.AfterEpoch = func(s Snapshot) error {
		var saved bytes.Buffer
		err := s.SaveCheckpoint(&saved)
		*checkpoints = append(*checkpoints, saved.Bytes())
		return err
	}
	return options
}

func TestResumingEndsAsAnUnbrokenRun(t *testing.T) {
	images := imagetest.Tints(30)
	for _, model := range []string{"vgg", "hypvgg"} {
		var checkpoints [][]byte
		options := quick(3)
		options.Model = model
		unbroken := train(t, images, withCheckpoints(options, &checkpoints))
		for epoch, checkpoint := range checkpoints {
			var later [][]byte
			options.Resume, options.Threads = bytes.NewReader(checkpoint), 3
			resumed := train(t, images, withCheckpoints(options, &later))
			if !bytes.Equal(resumed.Model.stored, unbroken.Model.stored) || !slices.Equal(resumed.History, unbroken.History) ||
				!slices.EqualFunc(later, checkpoints[epoch+1:], bytes.Equal) {
				t.Errorf("%s, resumed after epoch %d, differs", model, epoch+1)
			}
		}
	}
}

func TestResumingRefusesAnotherRun(t *testing.T) {
	var checkpoints [][]byte
	finished := train(t, imagetest.Tints(30), withCheckpoints(quick(1), &checkpoints))
	for want, change := range map[string]func(*Options, *dataset.Images){
		"model hypvgg, and this run has vgg": func(o *Options, _ *dataset.Images) { o.Model = "vgg" },
		"learning rate 0.001":                func(o *Options, _ *dataset.Images) { o.LearningRate = 0.1 },
		"seed 1":                             func(o *Options, _ *dataset.Images) { o.Seed = 2 },
		"other images":                       func(_ *Options, images *dataset.Images) { slices.Reverse(images.Pixels) },
		"finished model":                     func(o *Options, _ *dataset.Images) { o.Resume = bytes.NewReader(finished.Model.stored) },
	} {
		options, images := quick(2), imagetest.Tints(30)
		options.Resume = bytes.NewReader(checkpoints[0])
		change(&options, images)
		if _, err := Train(t.Context(), images, dataset.Split{}, options); !errors.Is(err, ErrUnusable) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheTestImagesChooseNothing(t *testing.T) {
	var models [2][]byte
	split := dataset.Split{Test: []int32{0, 1, 2}}
	for item := range int32(30) {
		split.Train = append(split.Train, 3+item)
	}
	for i := range models {
		images := imagetest.Tints(33)
		if i == 1 {
			clear(images.Pixels[:3*imageSize(images)])
			slices.Reverse(images.Labels[:3])
		}
		result, err := Train(t.Context(), images, split, quick(2))
		if err != nil || result.TrainImages != 27 || result.ValidationImages != 3 {
			t.Fatalf("%+v, %v", result, err)
		}
		models[i] = result.Model.stored
	}
	if !bytes.Equal(models[0], models[1]) {
		t.Error("other test images gave another model")
	}
}

func TestAnInterruptedRunKeepsItsBestEpoch(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var best bytes.Buffer
	options := quick(100)
	options.AfterEpoch = func(s Snapshot) error {
		if !s.IsBest {
			return nil
		}
		best.Reset()
		return s.SaveModel(&best)
	}
	options.Progress = func(p Progress) {
		if p.Epoch == 4 && p.Step == 1 {
			cancel()
		}
	}
	result, err := Train(ctx, imagetest.Tints(30), dataset.Split{}, options)
	if !errors.Is(err, context.Canceled) || len(result.History) != 3 || !math.IsNaN(result.Test.Accuracy) {
		t.Fatalf("%+v, %v", result, err)
	}
	if !bytes.Equal(result.Model.stored, best.Bytes()) {
		t.Error("the model is not that of the best epoch")
	}
	for _, epoch := range result.History {
		if epoch.ValidationAccuracy > result.History[result.BestEpoch-1].ValidationAccuracy {
			t.Errorf("epoch %d is not the best of %v", result.BestEpoch, result.History)
		}
	}
}

func TestStepsAllocateNothing(t *testing.T) {
	var before, after runtime.MemStats
	options := quick(1)
	options.BatchSize = 2
	options.Progress = func(p Progress) {
		switch p.Step {
		case 1:
			runtime.ReadMemStats(&before)
		case p.Steps - 1:
			runtime.ReadMemStats(&after)
		}
	}
	train(t, imagetest.Tints(60), options)
	// The runtime may allocate a few objects of its own.
	if count := after.Mallocs - before.Mallocs; count >= 22 {
		t.Errorf("22 steps made %d allocations", count)
	}
}

func TestRandomViewsReachEveryShiftAndFlip(t *testing.T) {
	rng, seen := rand.New(rand.NewPCG(1, 2)), map[nn.View]bool{}
	for range 5000 {
		view := randomView(rng, 7)
		if seen[view] = true; view.Picture != 7 || max(view.Down, -view.Down, view.Right, -view.Right) > 4 {
			t.Fatalf("got %+v", view)
		}
	}
	if len(seen) != 9*9*2 {
		t.Errorf("there are %d views", len(seen))
	}
}

func TestClassNamesSurviveAsTheyAre(t *testing.T) {
	images := imagetest.Tints(3)
	images.Classes = []string{"caf\xe9", "caf\xe8", "café"}
	model, err := Load(bytes.NewReader(train(t, images, quick(1)).Model.stored))
	if err != nil || !slices.Equal(model.Classes(), images.Classes) {
		t.Errorf("%v, %v", model.Classes(), err)
	}
}

func TestEachEpochDealsDistinctItemsInANewOrder(t *testing.T) {
	items := []int32{2, 3, 5, 7, 11, 13, 17, 19, 23, 29}
	var epochs [2][]int32
	dealer := newBatches(items, 3, 1)
	for i := range epochs {
		for step := range dealer.steps() {
			epochs[i] = append(epochs[i], dealer.next(i+1, step+1)...)
		}
		if distinct := slices.Compact(slices.Sorted(slices.Values(epochs[i]))); len(distinct) != 9 {
			t.Errorf("dealt %v", epochs[i])
		}
	}
	if slices.Equal(epochs[0], epochs[1]) {
		t.Error("two epochs have one order")
	}
}

func TestOddSizesAndTinySets(t *testing.T) {
	images := imagetest.Tints(5)
	images.Height, images.Width, images.Labels = 33, 70, []int32{0, 2}
	images.Pixels = images.Pixels[:2*imageSize(images)]
	result := train(t, images, quick(2))
	if result.BestEpoch != 2 || !math.IsNaN(result.Test.Accuracy) || len(result.Notices) != 4 {
		t.Errorf("%+v", result)
	}
	if _, err := result.Model.Predict(t.Context(), imagetest.Tints(1), PredictOptions{}); !errors.Is(err, ErrUnusable) {
		t.Errorf("another size gives %v", err)
	}
}

func TestMistakesAreErrors(t *testing.T) {
	type run struct {
		Options
		*dataset.Images
		dataset.Split
	}
	for want, change := range map[string]func(*run){
		"must be vgg or hypvgg": func(r *run) { r.Model = "gcn" },
		"width divisor is 33":   func(r *run) { r.WidthDivisor = 33 },
		"takes no curvature":    func(r *run) { r.Model, r.Curvature = "vgg", 2 },
		"curvature is NaN":      func(r *run) { r.Curvature = math.NaN() },
		"learning rate is -1":   func(r *run) { r.LearningRate = -1 },
		"weight decay is -1":    func(r *run) { r.WeightDecay = new(-1.0) },
		"batch size is -1":      func(r *run) { r.BatchSize = -1 },
		"no images":             func(r *run) { r.Images = nil },
		"no labels":             func(r *run) { r.Labels = nil },
		"two classes":           func(r *run) { clear(r.Labels) },
		"each side":             func(r *run) { r.Height, r.Width = 16, 64 },
		"image 9 of the split":  func(r *run) { r.Train = []int32{0, 1, 9} },
		"image 1 of the split":  func(r *run) { r.Train, r.Test = []int32{0, 1}, []int32{1} },
		nn.ErrNotFinite.Error(): func(r *run) { r.Model, r.NoBatchNorm, r.LearningRate = "vgg", true, 1e30 },
	} {
		r := run{Options: quick(2), Images: imagetest.Tints(9)}
		change(&r)
		if _, err := Train(t.Context(), r.Images, r.Split, r.Options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
