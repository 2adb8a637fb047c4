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

	formatName = "hyptool-model"
	// Version 2 has the same layout as 1, but its descriptions may hold what a reader of version 1
	// would pass over, and so predict wrongly.
	formatVersion = 2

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
	metadata := map[string]string{formatKey: formatName, versionKey: strconv.Itoa(formatVersion)}
	notes := map[string]any{descriptionKey: description}
	if withState {
		notes[stateKey] = m.state
	}
	for key, note := range notes {
		text, err := json.Marshal(note)
		if err != nil {
			return err
		}
		metadata[key] = string(text)
	}
	views := map[string]safetensors.TensorView{}
	for name := range m.variables {
		if !withState && isTrainingState(name) {
			continue
		}
		view, err := m.view(name)
		if err != nil {
			return err
		}
		views[name] = view
	}
	metadata[checksumKey] = checksum(metadata, views)
	if text := metadata[descriptionKey]; len(text) > longDescription {
		view, err := safetensors.NewTensorView(safetensors.U8, []uint64{uint64(len(text))}, []byte(text))
		if err != nil {
			return err
		}
		views[descriptionTensor] = view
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
	variables, err := decode(views)
	if err != nil {
		return nil, err
	}
	m, err := NewModel(options)
	if err != nil {
		return nil, err
	}
	if err := m.restore(variables); err != nil {
		return nil, err
	}
	m.isLoaded = true
	m.state = state
	return m, nil
}

func decode(views map[string]safetensors.TensorView) (snapshot, error) {
	variables := snapshot{}
	for name, view := range views {
		if view.DType() != safetensors.F32 || len(view.Shape()) != 2 {
			return nil, fmt.Errorf("%w: %q is no float32 matrix", ErrNotAModel, name)
		}
		// The library has checked that the shape fits the data.
		shape := compute.Shape{Rows: int(view.Shape()[0]), Columns: int(view.Shape()[1])}
		values := make([]float32, len(view.Data())/int(safetensors.F32.Size()))
		if _, err := binary.Decode(view.Data(), binary.LittleEndian, values); err != nil {
			return nil, err
		}
		variables[name] = hostMatrix{Shape: shape, values: values}
	}
	return variables, nil
}

func readStored(r io.Reader) (metadata map[string]string, views map[string]safetensors.TensorView, err error) {
	// A safetensors file starts with a length of 8 bytes and a brace. Checking that first saves
	// reading some other large file.
	start := make([]byte, 9)
	_, err = io.ReadFull(r, start)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, nil, err
	}
	if start[8] != '{' {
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
	version, err := strconv.Atoi(metadata[versionKey])
	if err != nil || version < 1 || version > formatVersion {
		return nil, nil, fault.Unusablef(
			"the model has format version %.20q, and this release reads up to version %d: upgrade hyptool",
			metadata[versionKey], formatVersion)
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
