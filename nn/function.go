package nn

import (
	"errors"

	"github.com/hyptool/hyptool/nn/internal/compute"
)

// Function is a compiled pass. It uses the parameters as they are when it runs.
type Function struct {
	model    *Model
	describe func(p *Pass) []compute.Value
	training bool
	// runs is how often it has run.
	runs int
	compiled
}

// compiled is the part of a Function that belongs to one device. It is empty if the model has
// moved to another since the last run.
type compiled struct {
	pass    *Pass
	run     func() error
	outputs []compute.Value
	results [][]float32
}

// Compile prepares a pass for evaluation: without dropout, and with stored statistics. Once
// the model has been trained, the pass may ask only for parameters that it has.
//
// Under the device "auto", describe is called again if the model moves to another device.
func (m *Model) Compile(describe func(p *Pass) []Tensor) (*Function, error) {
	return m.compile(forEvaluation, func(p *Pass) (outputs []compute.Value) {
		for _, t := range describe(p) {
			outputs = append(outputs, t.dense())
		}
		return outputs
	})
}

// What a pass is compiled for.
const forTraining, forEvaluation = true, false

func (m *Model) compile(training bool, describe func(p *Pass) []compute.Value) (*Function, error) {
	if m.isClosed {
		return nil, errClosed
	}
	f := &Function{model: m, describe: describe, training: training}
	if err := f.prepare(); err != nil {
		return nil, err
	}
	m.functions[f] = true
	return f, nil
}

// prepare builds the pass. If it does not fit on a GPU that "auto" chose, the model returns to the CPU.
func (f *Function) prepare() error {
	m := f.model
	err := f.build()
	if !errors.Is(err, ErrOutOfMemory) || !m.options.isAuto() || m.Device() == cpuName {
		return err
	}
	variables, snapshotErr := m.snapshot()
	if snapshotErr != nil {
		return snapshotErr
	}
	if err := m.fallBack(variables, err); err != nil {
		return err
	}
	return f.build()
}

// build compiles the pass for the model's present device, unless that is done.
func (f *Function) build() error {
	if f.pass != nil {
		return nil
	}
	f.pass = &Pass{
		model:    f.model,
		graph:    compute.NewGraph(f.model.device),
		training: f.training,
		hops:     map[*Neighborhood]compute.Sparse{},
	}
	f.pass.graph.SumsInOrder = f.model.options.FirstRounding
	err := compute.Catch(func() {
		f.outputs = f.describe(f.pass)
		f.run = f.pass.graph.Compile(f.outputs)
	})
	if err != nil {
		f.release()
		return err
	}
	for _, output := range f.outputs {
		f.results = append(f.results, make([]float32, output.Size()))
	}
	return nil
}

// Run returns the values of the pass's tensors, row by row. The next run overwrites them.
func (f *Function) Run() ([][]float32, error) {
	if !f.model.functions[f] || f.model.isClosed {
		return nil, errClosed
	}
	if err := f.prepare(); err != nil {
		return nil, err
	}
	// Only training says how often it will run. Other functions are expected to run as often again.
	runs := float64(f.runs)
	if f.training {
		runs = f.model.plannedSteps
	}
	f.runs++
	if f.model.mayMove && f.gainsFromAGPU(runs) {
		return f.runAndTryGPU()
	}
	if f.training {
		// Training stays on the device of its first step.
		f.model.mayMove = false
	}
	return f.runHere()
}

func (f *Function) runHere() ([][]float32, error) {
	if err := f.build(); err != nil {
		return nil, err
	}
	for _, feed := range f.pass.feeds {
		if err := feed(); err != nil {
			return nil, err
		}
	}
	if err := f.run(); err != nil {
		return nil, err
	}
	for i, output := range f.outputs {
		if err := output.Buffer().Read(f.results[i]); err != nil {
			return nil, err
		}
	}
	return f.results, nil
}

// Close frees the function's memory on the device.
func (f *Function) Close() {
	f.release()
	delete(f.model.functions, f)
}

func (f *Function) release() {
	if f.pass != nil {
		f.pass.graph.Free()
	}
	f.compiled = compiled{}
}
