package hvgg

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/nn"
)

// checkpoint is the description of a model in training.
type checkpoint struct {
	description
	History []storedEpoch `json:"history"`
}

// ErrOtherRun says that Options.Resume is not from a run with these images and options. It is an ErrUnusable.
var ErrOtherRun = fault.Unusablef("this is another run")

// storedEpoch is an Epoch in a checkpoint.
type storedEpoch struct {
	Loss float64 `json:"loss"`
	// Correct counts the validation images that were classified correctly.
	Correct int `json:"validation_correct"`
}

// resume reads Options.Resume, which must be of the wanted model and have no more than Options.Epochs.
func resume(options Options, wanted *description, where nn.Options) (*nn.Model, []storedEpoch, error) {
	var stored checkpoint
	parameters, err := nn.Load(options.Resume, &stored, where)
	if err != nil {
		return nil, nil, err
	}
	// In checkpoints of format version 1, that was every model's default.
	if options.LearningRate == 0 && stored.Recipe.LearningRate == usualRate {
		wanted.Recipe.LearningRate = usualRate
	}
	if err := stored.leadsTo(*wanted, options.Epochs); err != nil {
		parameters.Close()
		return nil, nil, fmt.Errorf("%w: %w", ErrOtherRun, err)
	}
	return parameters, stored.History, nil
}

// leadsTo names the first way in which a run would differ from the one that was saved.
func (c checkpoint) leadsTo(d description, epochs int) error {
	if len(c.History) == 0 {
		return errors.New("the checkpoint is a finished model, without the state of training")
	}
	settings := []struct {
		name    string
		was, is any
	}{
		{name: "model", was: c.Model, is: d.Model},
		{name: "width divisor", was: c.WidthDivisor, is: d.WidthDivisor},
		{name: "batch norm", was: c.BatchNorm, is: d.BatchNorm},
		{name: "curvature", was: c.Curvature, is: d.Curvature},
		{name: "image height", was: c.Height, is: d.Height},
		{name: "image width", was: c.Width, is: d.Width},
		{name: "batch size", was: c.Recipe.BatchSize, is: d.Recipe.BatchSize},
		{name: "learning rate", was: c.Recipe.LearningRate, is: d.Recipe.LearningRate},
		{name: "weight decay", was: c.Recipe.WeightDecay, is: d.Recipe.WeightDecay},
		{name: "augmentation", was: c.Recipe.Augmentation, is: d.Recipe.Augmentation},
		{name: "warm-up", was: c.Recipe.Warmup, is: d.Recipe.Warmup},
		{name: "seed", was: c.Recipe.Seed, is: d.Recipe.Seed},
	}
	for _, s := range settings {
		if s.was != s.is {
			return fmt.Errorf("the checkpoint was trained with %s %v, and this run has %v", s.name, s.was, s.is)
		}
	}
	if c.Recipe.Data != d.Recipe.Data || !slices.Equal(c.Classes, d.Classes) {
		return errors.New("the checkpoint was trained on other images")
	}
	if len(c.History) > epochs {
		return fmt.Errorf("the checkpoint has %d epochs, and this run asks for %d", len(c.History), epochs)
	}
	return nil
}
