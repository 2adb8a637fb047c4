package nn

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/nlpodyssey/safetensors"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/nn/internal/compute"
)

// A stored model is a safetensors file of float32 matrices, with these keys in its metadata.
const (
	formatKey      = "format"
	versionKey     = "format_version"
	descriptionKey = "description"
	stateKey       = "training" // only in a checkpoint
	checksumKey    = "crc32"

	formatName    = "hyptool-model"
	formatVersion = 1

	// A header may have only 100 MB, so a description past longDescription is a tensor of bytes.
	longDescription   = 1 << 20
	descriptionTensor = "description.json"
)

// ErrNotAModel says that a file is not one that Save wrote, or is damaged.
var ErrNotAModel = fault.Unusablef("not a whole hyptool model")

// Save writes the parameters as a safetensors file. The description, which must encode
// as JSON, holds whatever else is needed to use them.
func (m *Model) Save(w io.Writer, description any) error { return m.save(w, description, false) }

// SaveCheckpoint is Save with the state of training too. Call it from Training.AfterEpoch.
func (m *Model) SaveCheckpoint(w io.Writer, description any) error {
	return m.save(w, description, true)
}

func (m *Model) save(w io.Writer, description any, withState bool) error {
	if m.isClosed {
		return errClosed
	}
	names, notes := m.parameterNames(), map[string]any{descriptionKey: description}
	if withState {
		names, notes[stateKey] = slices.Collect(maps.Keys(m.variables)), m.state
	}
	metadata := map[string]string{formatKey: formatName, versionKey: strconv.Itoa(formatVersion)}
	for key, note := range notes {
		text, err := json.Marshal(note)
		if err != nil {
			return err
		}
		metadata[key] = string(text)
	}
	views := map[string]safetensors.TensorView{}
	for _, name := range names {
		var err error
		if views[name], err = m.view(name); err != nil {
			return err
		}
	}
	metadata[checksumKey] = checksum(metadata, views)
	if text := metadata[descriptionKey]; len(text) > longDescription {
		var err error
		if views[descriptionTensor], err = safetensors.NewTensorView(safetensors.U8, []uint64{uint64(len(text))}, []byte(text)); err != nil {
			return err
		}
		delete(metadata, descriptionKey)
	}
	return safetensors.SerializeToWriter(views, metadata, w)
}

func (m *Model) view(name string) (safetensors.TensorView, error) {
	values, err := m.Parameter(name)
	if err != nil {
		return safetensors.TensorView{}, err
	}
	data, err := binary.Append(nil, binary.LittleEndian, values)
	if err != nil {
		return safetensors.TensorView{}, err
	}
	shape := m.variables[name].Shape
	return safetensors.NewTensorView(safetensors.F32, []uint64{uint64(shape.Rows), uint64(shape.Columns)}, data)
}

// checksum covers the description, the state, and each tensor's name and data in the order of the names.
func checksum(metadata map[string]string, views map[string]safetensors.TensorView) string {
	sum := crc32.NewIEEE()
	sum.Write([]byte(metadata[descriptionKey] + metadata[stateKey]))
	for _, name := range slices.Sorted(maps.Keys(views)) {
		sum.Write([]byte(name))
		sum.Write(views[name].Data())
	}
	return fmt.Sprintf("%08x", sum.Sum32())
}

// Load reads what Save or SaveCheckpoint wrote, on any device, and decodes its description
// into the value that description points to, if any. A pass may ask only for the stored parameters.
// To resume training as if unbroken, give the seed that it began with.
func Load(r io.Reader, description any, options Options) (*Model, error) {
	metadata, views, err := readStored(r)
	if err != nil {
		return nil, err
	}
	var state trainingState
	if description != nil {
		err = json.Unmarshal([]byte(metadata[descriptionKey]), description)
	}
	if text, isCheckpoint := metadata[stateKey]; isCheckpoint && err == nil {
		err = json.Unmarshal([]byte(text), &state)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotAModel, err)
	}
	m, err := NewModel(options)
	if err != nil {
		return nil, err
	}
	err = compute.Catch(func() {
		for name, view := range views {
			m.loadVariable(name, view)
		}
	})
	if err != nil {
		m.Close()
		return nil, err
	}
	m.isLoaded, m.state = true, state
	return m, nil
}

func (m *Model) loadVariable(name string, view safetensors.TensorView) {
	compute.Require(view.DType() == safetensors.F32 && len(view.Shape()) == 2, "%w: %q is no float32 matrix", ErrNotAModel, name)
	v := m.variable(name, compute.Shape{Rows: int(view.Shape()[0]), Columns: int(view.Shape()[1])}, nil)
	values := make([]float32, v.Size())
	_, err := binary.Decode(view.Data(), binary.LittleEndian, values)
	compute.Check(err)
	compute.Check(v.buffer.Write(values))
}

func readStored(r io.Reader) (metadata map[string]string, views map[string]safetensors.TensorView, err error) {
	// A safetensors file starts with a length and a brace: some other large file need not be read.
	start := make([]byte, 9)
	if _, err := io.ReadFull(r, start); err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, nil, err
	} else if start[8] != '{' {
		return nil, nil, fmt.Errorf("%w: it is no safetensors file", ErrNotAModel)
	}
	rest, err := io.ReadAll(r)
	if err != nil {
		return nil, nil, err
	}
	data := append(start, rest...)
	_, header, err := safetensors.ReadMetadata(data)
	if err != nil {
		return nil, nil, fmt.Errorf("%w: it is cut short or damaged (%w)", ErrNotAModel, err)
	}
	metadata = header.Metadata()
	if metadata[formatKey] != formatName {
		return nil, nil, fmt.Errorf("%w: another program wrote this safetensors file", ErrNotAModel)
	}
	if version := metadata[versionKey]; version != strconv.Itoa(formatVersion) {
		return nil, nil, fault.Unusablef(
			"the model has format version %.20q, and this release reads version %d: upgrade hyptool", version, formatVersion)
	}
	tensors, err := safetensors.Deserialize(data)
	if err != nil {
		return nil, nil, fmt.Errorf("%w: %w", ErrNotAModel, err)
	}
	views = map[string]safetensors.TensorView{}
	for _, named := range tensors.Tensors() {
		views[named.Name] = named.TensorView
	}
	if _, isInHeader := metadata[descriptionKey]; !isInHeader {
		metadata[descriptionKey] = string(views[descriptionTensor].Data())
		delete(views, descriptionTensor)
	}
	if checksum(metadata, views) != metadata[checksumKey] {
		return nil, nil, fmt.Errorf("%w: its checksum is wrong", ErrNotAModel)
	}
	return metadata, views, nil
}
