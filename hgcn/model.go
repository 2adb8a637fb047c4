package hgcn

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/learning/scores"
	"github.com/hyptool/hyptool/internal/learning/verbatim"
	"github.com/hyptool/hyptool/nn"
)

// Model is a trained network, with all that it needs to predict. It is on no device
// between calls, and is safe for concurrent use.
type Model struct {
	about description
	// curvatures has that of each layer, or is nil without a ball.
	curvatures []float64
	stored     []byte
}

// description is stored beside the parameters. docs/models.md gives the format.
type description struct {
	design
	Classes verbatim.Names `json:"classes,omitempty"`
	Inputs  inputs         `json:"inputs"`
	Partial bool           `json:"partial,omitempty"`
	// SplitSum is the splitSum of the fixed split that it was trained on, or 0.
	SplitSum uint32 `json:"split_crc32,omitempty"`
	// Calibration is that of a model of links. One of format version 1 has none.
	Calibration *scores.Calibration `json:"calibration,omitempty"`
}

// onHost is for parameters that are only read or written.
var onHost = nn.Options{Threads: 1, Device: "cpu"}

func (n *network) store(data *dataset.Nodes) (*Model, error) {
	d := description{design: n.design, Inputs: n.inputs, Calibration: n.calibration}
	if n.Task != link {
		d.Classes = data.Classes
		d.SplitSum = splitSum(data.Split)
	}
	var file bytes.Buffer
	if err := n.model.Save(&file, d); err != nil {
		return nil, err
	}
	return newModel(d, n.model, file.Bytes())
}

func newModel(d description, parameters *nn.Model, stored []byte) (*Model, error) {
	m := &Model{about: d, stored: stored}
	for layer := 0; d.hasBall() && layer < d.Layers; layer++ {
		c, err := parameters.Curvature(d.ballOf(layer))
		if err != nil {
			return nil, err
		}
		m.curvatures = append(m.curvatures, c)
	}
	return m, nil
}

func (m *Model) markAsPartial() error {
	parameters, err := nn.Load(bytes.NewReader(m.stored), nil, onHost)
	if err != nil {
		return err
	}
	defer parameters.Close()
	var file bytes.Buffer
	m.about.Partial = true
	err = parameters.Save(&file, m.about)
	m.stored = file.Bytes()
	return err
}

// Kind returns its Options.Model, such as "hypgcn".
func (m *Model) Kind() string { return m.about.Model }

// IsPartial reports whether the model's training was cut short.
func (m *Model) IsPartial() bool { return m.about.Partial }

// Save writes the model as a safetensors file.
func (m *Model) Save(w io.Writer) error {
	_, err := w.Write(m.stored)
	return err
}

// ErrOtherKind says that a file holds another kind of network, such as one that hvgg.Load reads.
// It is an nn.ErrNotAModel.
var ErrOtherKind = fmt.Errorf("%w: it describes no graph network", nn.ErrNotAModel)

// Load reads what Save wrote. For any other file, the error is nn.ErrNotAModel.
func Load(r io.Reader) (*Model, error) {
	var (
		d    description
		file bytes.Buffer
	)
	parameters, err := nn.Load(io.TeeReader(r, &file), &d, onHost)
	if err != nil {
		return nil, err
	}
	defer parameters.Close()
	if !slices.Contains(modelNames, d.Model) {
		return nil, ErrOtherKind
	}
	if !d.isWhole() {
		return nil, fmt.Errorf("%w: its description is incomplete", nn.ErrNotAModel)
	}
	return newModel(d, parameters, file.Bytes())
}

// isWhole reports whether a stored description has all that a pass relies on.
func (d *description) isWhole() bool {
	options := Options{Model: d.Model, Task: d.Task, Settings: d.Settings}
	hasSettings := d.Task != "" && d.Layers > 0 && d.Dropout != nil && d.LearnAlpha != nil && d.LearnCurvature != nil
	classesSuitTask := (d.Task == link) == (len(d.Classes) == 0)
	in := d.Inputs
	inputsFit := in.Columns > 0 &&
		(len(in.Names) == 0 || len(in.Names) == in.Columns) &&
		(in.Mean == nil || len(in.Mean) == in.Columns) &&
		(in.Deviation == nil || len(in.Deviation) == in.Columns)
	return options.Validate() == nil && hasSettings && classesSuitTask && inputsFit
}

// Classes returns the names of the classes; none, if the model predicts links.
func (m *Model) Classes() []string { return slices.Clone(m.about.Classes) }

// Curvature returns c, for curvature −c; 0 for a model without a ball. Of "hgcn" it is the last layer's.
func (m *Model) Curvature() float64 {
	if m.curvatures == nil {
		return 0
	}
	return m.curvatures[len(m.curvatures)-1]
}
