package hvgg

import (
	"cmp"
	"io"
	"math"
	"time"

	"github.com/hyptool/hyptool/internal/fault"
)

// Options describe a network and its training. The zero value gives HypVGG11 at its
// full width, with batch norm.
type Options struct {
	// Model is "hypvgg" (if empty) or "vgg".
	Model string
	// WidthDivisor, from 1 to 32, divides the number of channels of every layer. It is 1 if 0.
	WidthDivisor int
	// NoBatchNorm gives each convolution a bias in place of its batch norm.
	NoBatchNorm bool
	// Curvature is c, for HypVGG's ball of curvature −c: 1 if 0.
	Curvature float64

	// Epochs is 30 if 0, and BatchSize 128.
	Epochs, BatchSize int
	// LearningRate is Adam's. If 0, it is 0.005 for a VGG with batch norm and a WidthDivisor of 12 or more,
	// and else 0.001.
	LearningRate float64
	// Warmup is the number of epochs over which the learning rate rises from 0: 3 if nil.
	// Without it, HypVGG may collapse in its first steps.
	Warmup *int
	// WeightDecay is 0.001 if nil.
	WeightDecay *float64
	// NoAugmentation turns off the random crop and flip.
	NoAugmentation bool
	// Seed fixes the split, the initial parameters, the batches and their augmentation.
	Seed uint64

	// Threads, Device and Memory are those of nn.Options.
	Threads int
	Device  string
	Memory  int64

	// Prepared is given the notices about the images before the first step.
	Prepared func(notices []string)
	// Progress is called before each step, and after each epoch.
	Progress func(Progress)
	// AfterEpoch may save the state of training. An error ends the run.
	AfterEpoch func(Snapshot) error
	// Resume holds what Snapshot.SaveCheckpoint wrote. The images and the options must be
	// those of the first run, but for Epochs, Threads, Device, Memory and the hooks.
	Resume io.Reader
}

// Progress is where training stands. Epochs count from 1.
type Progress struct {
	Epoch, Epochs int
	// Step counts the finished steps of the epoch.
	Step, Steps int
	// Remaining estimates the time to the end. It is 0 before the first step.
	Remaining time.Duration
}

// ErrUnusable marks options, images or a stored file that cannot be used as they are.
var ErrUnusable = fault.ErrUnusable

// recipe is how a model was trained, less the number of epochs, which may grow.
type recipe struct {
	BatchSize    int     `json:"batch_size"`
	LearningRate float64 `json:"lr"`
	Warmup       int     `json:"warmup"`
	WeightDecay  float64 `json:"weight_decay"`
	Augmentation bool    `json:"augmentation"`
	Seed         uint64  `json:"seed"`
	// Data is a checksum of the images and of their split.
	Data string `json:"data_crc32"`
}

// usualRate suits all but a narrow VGG.
const usualRate = 1e-3

// defaultRate is the better of two rates on validation, as docs/images.md has them. The bound is
// halfway between the divisors 8 and 16, which were measured, and only with batch norm.
func (o Options) defaultRate() float64 {
	const narrow, narrowRate = 12, 5e-3
	if o.Model == euclidean && o.WidthDivisor >= narrow && !o.NoBatchNorm {
		return narrowRate
	}
	return usualRate
}

func (o Options) recipe() recipe {
	return recipe{
		BatchSize:    cmp.Or(o.BatchSize, 128),
		LearningRate: cmp.Or(o.LearningRate, o.defaultRate()),
		Warmup:       *cmp.Or(o.Warmup, new(3)),
		WeightDecay:  *cmp.Or(o.WeightDecay, new(1e-3)),
		Augmentation: !o.NoAugmentation,
		Seed:         o.Seed,
	}
}

// Validate reports the first option that is out of range. The error is ErrUnusable.
func (o Options) Validate() error {
	r := o.recipe()
	switch {
	case o.Model == euclidean && o.Curvature != 0:
		return fault.Unusablef("vgg is flat, and takes no curvature")
	case o.Epochs < 0:
		return fault.Unusablef("the number of epochs is %d, and must be positive", o.Epochs)
	case r.Warmup < 0 || r.Warmup > math.MaxInt32:
		return fault.Unusablef("the warm-up is %d epochs, and must be from 0 to %d", r.Warmup, math.MaxInt32)
	case r.BatchSize < 0:
		return fault.Unusablef("the batch size is %d, and must be positive", r.BatchSize)
	case !(r.LearningRate > 0 && r.LearningRate <= math.MaxFloat32):
		return fault.Unusablef("the learning rate is %v, and must be positive and finite", r.LearningRate)
	case !(r.WeightDecay >= 0 && r.WeightDecay <= math.MaxFloat32):
		return fault.Unusablef("the weight decay is %v, and must be finite and not negative", r.WeightDecay)
	}
	return o.architecture().validate()
}
