package hvgg

import (
	"fmt"
	"io"
	"slices"

	"github.com/hyptool/hyptool/nn"
)

// checkpoint is the description of a model in training.
type checkpoint struct {
	description
	History []record `json:"history"`
}

// ErrOtherRun says that Options.Resume is not from a run with these images and options. It is an ErrUnusable.
var ErrOtherRun = unusablef("this is another run")

// record is an Epoch as it is stored.
type record struct {
	Loss float64 `json:"loss"`
	// Correct counts the validation images that were classified correctly.
	Correct int `json:"validation_correct"`
}

func resume(r io.Reader, wanted description, epochs int, where nn.Options) (*nn.Model, []record, error) {
	var stored checkpoint
	parameters, err := nn.Load(r, &stored, where)
	if err != nil {
		return nil, nil, err
	}
	if err = stored.continues(wanted); err == nil && len(stored.History) > epochs {
		err = unusablef("the checkpoint has %d epochs, and this run asks for %d", len(stored.History), epochs)
	}
	if err != nil {
		parameters.Close()
		return nil, nil, fmt.Errorf("%w: %w", ErrOtherRun, err)
	}
	return parameters, stored.History, nil
}

// continues names the first way in which a run would differ from the one that was saved.
func (c checkpoint) continues(d description) error {
	if len(c.History) == 0 {
		return unusablef("the checkpoint is a finished model, without the state of training")
	}
	was, is := c.Recipe, d.Recipe
	for _, setting := range []struct {
		name    string
		was, is any
	}{
		{"model", c.Model, d.Model}, {"width divisor", c.WidthDivisor, d.WidthDivisor},
		{"batch norm", c.BatchNorm, d.BatchNorm}, {"curvature", c.Curvature, d.Curvature},
		{"image height", c.Height, d.Height}, {"image width", c.Width, d.Width},
		{"batch size", was.BatchSize, is.BatchSize}, {"learning rate", was.LearningRate, is.LearningRate},
		{"weight decay", was.WeightDecay, is.WeightDecay}, {"augmentation", was.Augmentation, is.Augmentation},
		{"warm-up", was.Warmup, is.Warmup}, {"seed", was.Seed, is.Seed},
	} {
		if setting.was != setting.is {
			return unusablef("the checkpoint was trained with %s %v, and this run has %v", setting.name, setting.was, setting.is)
		}
	}
	if was.Data != is.Data || !slices.Equal(c.Classes, d.Classes) {
		return unusablef("the checkpoint was trained on other images")
	}
	return nil
}
