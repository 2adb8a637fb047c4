package hvgg

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/fault"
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
	return &Model{about: about, stored: stored.Bytes()}, err
}

// ErrOtherKind says that a file holds another kind of network, such as one that hgcn.Load reads.
// It is an nn.ErrNotAModel.
var ErrOtherKind = fmt.Errorf("%w: it describes no network of images", nn.ErrNotAModel)

// Load reads what Save wrote. Of a checkpoint it takes the last epoch's weights.
func Load(r io.Reader) (*Model, error) {
	var about description
	parameters, err := nn.Load(r, &about, nn.Options{Threads: 1, Device: "cpu"})
	if err != nil {
		return nil, err
	}
	defer parameters.Close()
	if about.Model != euclidean && about.Model != hyperbolic {
		return nil, ErrOtherKind
	}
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

// Kind returns "vgg" or "hypvgg".
func (m *Model) Kind() string { return m.about.Model }

// IsPartial reports whether the model is from before the end of its training.
func (m *Model) IsPartial() bool { return m.about.Partial }

// Classes returns the names of the classes.
func (m *Model) Classes() []string { return slices.Clone(m.about.Classes) }

// Curvature returns c, for curvature −c. It is 0 for VGG.
func (m *Model) Curvature() float64 { return m.about.Curvature }

// open puts the parameters on a device, if the images suit them.
func (m *Model) open(images *dataset.Images, where nn.Options) (*nn.Model, error) {
	if err := validateImages(images); err != nil {
		return nil, err
	}
	if images.Height != m.about.Height || images.Width != m.about.Width {
		return nil, fault.Unusablef("the images are %d by %d pixels, and the model takes %d by %d",
			images.Width, images.Height, m.about.Width, m.about.Height)
	}
	return nn.Load(bytes.NewReader(m.stored), nil, where)
}
