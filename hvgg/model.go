package hvgg

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/learning/scores"
	"github.com/hyptool/hyptool/nn"
)

// Model is a trained network. It belongs to no device, and is safe for concurrent use.
type Model struct {
	about  description
	stored []byte
}

// description is stored with the parameters.
type description struct {
	network
	Recipe  recipe `json:"recipe"`
	Partial bool   `json:"partial,omitempty"`
}

func (d description) asPartial() description {
	d.Partial = true
	return d
}

func newModel(parameters *nn.Model, about description) (*Model, error) {
	var stored bytes.Buffer
	err := parameters.Save(&stored, about)
	return &Model{about, stored.Bytes()}, err
}

// Load reads what Save wrote. Of a checkpoint it takes the last epoch's weights.
func Load(r io.Reader) (*Model, error) {
	var about description
	parameters, err := nn.Load(r, &about, nn.Options{Threads: 1, Device: "cpu"})
	if err != nil {
		return nil, err
	}
	defer parameters.Close()
	if err := about.validate(); err != nil {
		return nil, err
	}
	return newModel(parameters, about)
}

// Save writes the model as a safetensors file. Equal models give equal bytes.
func (m *Model) Save(w io.Writer) error {
	_, err := w.Write(m.stored)
	return err
}

// IsPartial reports whether the model is from before the end of its training.
func (m *Model) IsPartial() bool { return m.about.Partial }

// Classes returns the names of the classes.
func (m *Model) Classes() []string { return slices.Clone(m.about.Classes) }

// Curvature returns c, for curvature −c. It is 0 for VGG.
func (m *Model) Curvature() float64 { return m.about.Curvature }

// PredictOptions has a zero value that works. Its fields are those of Options.
type PredictOptions struct {
	Threads int
	Device  string
}

// Prediction is the classes of some images.
type Prediction struct {
	// Labels has the likeliest class of each image, as a position in the model's Classes.
	Labels []int32
	// Probabilities has a row for each image, and a column for each class.
	Probabilities []float32
	Notices       []string
}

// Predict classifies images of the size that the model was trained on.
func (m *Model) Predict(ctx context.Context, images *dataset.Images, options PredictOptions) (*Prediction, error) {
	parameters, err := m.open(images, options)
	if err != nil {
		return nil, err
	}
	defer parameters.Close()
	logits, err := evaluate(ctx, parameters, whole(images), m.about.logits)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(logits, func(x float32) bool { return x-x != 0 }) {
		return nil, errors.New("the model's output is not finite: its training had diverged")
	}
	labels := scores.Guesses(logits, len(m.about.Classes))
	scores.Softmax(logits, len(m.about.Classes))
	return &Prediction{Labels: labels, Probabilities: logits, Notices: parameters.Notices()}, nil
}

// open puts the parameters on a device, if the images suit them.
func (m *Model) open(images *dataset.Images, options PredictOptions) (*nn.Model, error) {
	if err := validateImages(images); err != nil {
		return nil, err
	}
	if images.Height != m.about.Height || images.Width != m.about.Width {
		return nil, unusablef("the images are %d by %d pixels, and the model takes %d by %d", images.Width, images.Height, m.about.Width, m.about.Height)
	}
	return nn.Load(bytes.NewReader(m.stored), nil, nn.Options{Threads: options.Threads, Device: options.Device})
}
