package nn

import (
	"errors"
	"hash/fnv"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/nn/internal/compute"
	"github.com/hyptool/hyptool/nn/internal/device"
)

// Options say where a model runs. The zero value works.
type Options struct {
	// Seed fixes the initial parameters and dropout.
	Seed uint64
	// Threads is all cores if 0. It does not change any result.
	Threads int
	// Device is "cpu", "cuda" or "cuda:N". With "auto" or none, the model starts on the CPU. It
	// moves to the first GPU for work that is large enough to gain, if a run of that very work
	// gives the same there, and moves back if the card is full. Results differ between devices
	// by their rounding.
	Device string
	// Memory is how many bytes the parameters and the passes may take on the CPU. Past that, the
	// error is ErrOutOfMemory. 0 means half of what the process may use. A GPU has its own memory.
	Memory int64
	// FirstRounding rounds as the release of format version 1 did: far-out midpoints are inexact, and
	// long sums slower. It is only for finishing an experiment that began there.
	FirstRounding bool
}

// Model holds named parameters on a device. It is for one goroutine at a time.
type Model struct {
	device device.Device
	// variables are the parameters and, while it lasts, the state of training.
	variables map[string]*variable
	// A new parameter would be random among trained ones. So a loaded model refuses one in any
	// pass, and a trained model in a pass for evaluation.
	isLoaded, isTrained bool
	state               trainingState
	isClosed            bool
	// functions are those that are not closed.
	functions map[*Function]bool

	options Options

	// mayMove says that the device is "auto", and has not had its one try at a GPU.
	mayMove bool
	// plannedSteps is how many steps the present training may take.
	plannedSteps float64
	notices      []string
}

// role says how training treats a variable.
type role int

const (
	weight role = iota
	// undecayed is trained without weight decay.
	undecayed
	// untrained gets no gradient: a running statistic, or the optimiser's own.
	untrained
)

type variable struct {
	compute.Shape
	buffer device.Floats
}

// NewModel returns a model without parameters. It must be closed.
func NewModel(options Options) (*Model, error) {
	d, err := openDevice(options)
	if err != nil {
		return nil, err
	}
	m := newModel(d, options)
	m.mayMove = options.isAuto()
	return m, nil
}

func newModel(d device.Device, options Options) *Model {
	return &Model{device: d, options: options, variables: map[string]*variable{}, functions: map[*Function]bool{}}
}

// Device names where the model runs now. Its first word is a value of Options.Device.
func (m *Model) Device() string { return m.device.Name() }

// Kernels names the code that it runs there, such as "AVX2" or "sm_90 and cuBLAS", which decides the rounding.
func (m *Model) Kernels() string { return m.device.Kernels() }

var errClosed = errors.New("the model or function is closed")

// Close frees the model. Its functions no longer run.
func (m *Model) Close() {
	if !m.isClosed {
		m.closeDevice()
	}
	m.isClosed = true
}

func (m *Model) closeDevice() {
	m.removeVariables(func(string) bool { return true })
	m.device.Close()
}

func (m *Model) removeVariables(matches func(name string) bool) {
	for name, v := range m.variables {
		if matches(name) {
			v.buffer.Free()
			delete(m.variables, name)
		}
	}
}

// parameterNames returns the names of what a trained model consists of, sorted.
func (m *Model) parameterNames() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m.variables)), isTrainingState)
}

// Parameter returns a copy of a parameter, row by row. Each layer lists the names of its own.
func (m *Model) Parameter(name string) ([]float32, error) {
	v := m.variables[name]
	if v == nil {
		return nil, fault.Unusablef("the model has no parameter %q", name)
	}
	values := make([]float32, v.Size())
	return values, v.buffer.Read(values)
}

// initializer fills a new parameter.
type initializer func(rng *rand.Rand, shape compute.Shape, values []float32)

// zeros leaves a new parameter as the device made it.
var zeros initializer

func filled(value float64) initializer {
	return func(_ *rand.Rand, _ compute.Shape, values []float32) {
		for i := range values {
			values[i] = float32(value)
		}
	}
}

func uniform(limit float64) initializer {
	return func(rng *rand.Rand, _ compute.Shape, values []float32) {
		for i := range values {
			values[i] = float32(limit * (2*rng.Float64() - 1))
		}
	}
}

// glorot is the initialisation of Glorot and Bengio (2010).
func glorot(rng *rand.Rand, shape compute.Shape, values []float32) {
	uniform(math.Sqrt(6/float64(shape.Rows+shape.Columns)))(rng, shape, values)
}

// variable returns the named variable, and makes it if need be. Its initial values
// depend on the seed and its name alone.
func (m *Model) variable(name string, shape compute.Shape, initialize initializer) *variable {
	if v := m.variables[name]; v != nil {
		compute.Require(v.Shape == shape, "the parameter %q is a %v matrix, and a layer needs %v", name, v.Shape, shape)
		return v
	}
	compute.Require(!m.isLoaded || isTrainingState(name), "the stored model has no parameter %q", name)
	compute.Require(shape.Rows > 0 && shape.Columns > 0, "the parameter %q would be a %v matrix", name, shape)
	if shape.Rows > math.MaxInt/shape.Columns {
		compute.Check(ErrOutOfMemory)
	}
	buffer, err := m.device.NewFloats(shape.Size())
	compute.Check(err)
	v := &variable{Shape: shape, buffer: buffer}
	m.variables[name] = v
	if initialize != nil {
		stream := fnv.New64a()
		stream.Write([]byte(name))
		values := make([]float32, shape.Size())
		initialize(rand.New(rand.NewPCG(m.options.Seed, stream.Sum64())), shape, values)
		compute.Check(buffer.Write(values))
	}
	return v
}

// snapshot has the values of variables on the host, by their names.
type snapshot map[string]hostMatrix

type hostMatrix struct {
	compute.Shape
	values []float32
}

func (m *Model) snapshot() (snapshot, error) {
	s := snapshot{}
	for name, v := range m.variables {
		values, err := m.Parameter(name)
		if err != nil {
			return nil, err
		}
		s[name] = hostMatrix{Shape: v.Shape, values: values}
	}
	return s, nil
}

// restore gives a new model its variables. If that fails, it closes the model.
func (m *Model) restore(s snapshot) error {
	err := compute.Catch(func() {
		for name, matrix := range s {
			compute.Check(m.variable(name, matrix.Shape, zeros).buffer.Write(matrix.values))
		}
	})
	if err != nil {
		m.Close()
	}
	return err
}
