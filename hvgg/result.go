package hvgg

import (
	"io"
	"math"
	"slices"

	"github.com/hyptool/hyptool/internal/learning/scores"
	"github.com/hyptool/hyptool/internal/render/record"
)

// Result is the outcome of Train.
type Result struct {
	// Model has the weights of BestEpoch.
	Model *Model `json:"-"`
	// History has every finished epoch, those before resuming too.
	History []Epoch `json:"-"`

	// Kind is Options.Model, and Device names where training took place.
	Kind   string `json:"model"`
	Device string `json:"device"`
	// These are the Options with their defaults. Seed is signed, as on the command line.
	WidthDivisor int     `json:"width_divisor"`
	BatchNorm    bool    `json:"batch_norm"`
	LearningRate float64 `json:"lr"`
	Warmup       int     `json:"warmup"`
	Seed         int64   `json:"seed"`

	// Runs is 1, so that the keys are those of one run on a graph. Epochs counts the finished ones.
	Runs      int `json:"runs"`
	Epochs    int `json:"epochs"`
	BestEpoch int `json:"best_epoch"`
	// Curvature is c, for curvature −c. It is 0 for VGG.
	Curvature float64 `json:"curvature"`
	// Test has the scores of Model, and AccuracySD is 0. All are NaN if training ended early.
	Test       Scores  `record:"inline"`
	AccuracySD float64 `json:"accuracy_sd"`
	// ValidationAccuracy is that of BestEpoch.
	ValidationAccuracy float64 `json:"validation_accuracy"`

	// These are the sizes of the parts.
	TrainImages      int `json:"train_images"`
	ValidationImages int `json:"validation_images"`
	TestImages       int `json:"test_images"`
	// ImagesPerSecond is the pace of the steps of this call, augmentation included. It is
	// NaN if there were none.
	ImagesPerSecond float64 `json:"images_per_second"`
	// Kernels names the code that ran on the device: see nn.Model.
	Kernels string   `json:"kernels"`
	Notices []string `json:"notices,omitempty"`
}

// MarshalJSON implements json.Marshaler.
func (r Result) MarshalJSON() ([]byte, error) { return record.JSON(r) }

// Epoch is the record of one pass through the training images.
type Epoch struct {
	// Loss is the mean cross-entropy of its steps.
	Loss float64 `json:"loss"`
	// ValidationAccuracy is NaN if there were too few images to hold any out.
	ValidationAccuracy float64 `json:"validation_accuracy"`
}

// WriteHistory writes CSV with the columns epoch, loss and validation_accuracy.
func (r *Result) WriteHistory(w io.Writer) error {
	type row struct {
		Number int `json:"epoch"`
		Epoch
	}
	rows := make([]row, len(r.History))
	for i, epoch := range r.History {
		rows[i] = row{Number: i + 1, Epoch: epoch}
	}
	return record.WriteCSV(w, rows)
}

// result has all but the test scores.
func (t *trainer) result(bestEpoch int) (*Result, error) {
	model, err := newModel(t.parameters, t.about)
	if err != nil {
		return nil, err
	}
	var history []Epoch
	for _, stored := range t.history {
		history = append(history, t.epoch(stored))
	}
	return &Result{
		Model:              model,
		History:            history,
		Kind:               t.about.Model,
		WidthDivisor:       t.about.WidthDivisor,
		BatchNorm:          t.about.BatchNorm,
		LearningRate:       t.about.Recipe.LearningRate,
		Warmup:             t.about.Recipe.Warmup,
		Seed:               int64(t.about.Recipe.Seed),
		Curvature:          t.about.Curvature,
		Epochs:             len(history),
		BestEpoch:          bestEpoch,
		ValidationAccuracy: history[bestEpoch-1].ValidationAccuracy,
		Test:               scores.OfClasses(nil, nil, 0),
		Runs:               1,
		AccuracySD:         math.NaN(),
		TrainImages:        len(t.train.items),
		ValidationImages:   len(t.validation.items),
		TestImages:         len(t.test.items),
		ImagesPerSecond:    float64(t.steps*t.batches.size) / t.stepTime.Seconds(),
		Device:             t.parameters.Device(),
		Kernels:            t.parameters.Kernels(),
		Notices:            slices.Concat(t.notices, t.parameters.Notices()),
	}, nil
}
