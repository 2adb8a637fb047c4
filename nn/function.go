package nn

import "github.com/hyptool/hyptool/internal/compute"

// Function is a compiled pass. It uses the parameters as they are when it runs.
type Function struct {
	pass    *Pass
	run     func() error
	outputs []compute.Value
	results [][]float32
}

// Compile prepares a pass for evaluation: without dropout, and with stored statistics. Once
// the model has been trained, the pass may ask only for parameters that it has.
func (m *Model) Compile(describe func(p *Pass) []Tensor) (*Function, error) {
	return m.compile(false, func(p *Pass) (outputs []compute.Value) {
		for _, t := range describe(p) {
			outputs = append(outputs, t.dense())
		}
		return outputs
	})
}

func (m *Model) compile(training bool, describe func(p *Pass) []compute.Value) (*Function, error) {
	if m.isClosed {
		return nil, errClosed
	}
	f := &Function{pass: &Pass{model: m, graph: compute.NewGraph(m.device), training: training, hops: map[*Neighborhood]compute.Sparse{}}}
	err := compute.Catch(func() {
		f.outputs = describe(f.pass)
		f.run = f.pass.graph.Compile(f.outputs)
	})
	if err != nil {
		f.Close()
		return nil, err
	}
	for _, output := range f.outputs {
		f.results = append(f.results, make([]float32, output.Size()))
	}
	return f, nil
}

// Run returns the values of the pass's tensors, row by row. The next run overwrites them.
func (f *Function) Run() ([][]float32, error) {
	if f.run == nil || f.pass.model.isClosed {
		return nil, errClosed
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
	f.pass.graph.Free()
	f.run = nil
}
