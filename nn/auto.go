package nn

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/hyptool/hyptool/nn/internal/compute"
	"github.com/hyptool/hyptool/nn/internal/device"
	"github.com/hyptool/hyptool/nn/internal/device/cuda"
)

// Under the device "auto", a model starts on the CPU. It moves to the GPU at one run of a
// function, which it makes on both and compares. It moves back if the card runs out of memory.

const (
	// leastWork, by device.Work, is what repays starting a GPU, where compiling the kernels
	// takes seconds. It is of one core, so that the number of threads changes no result.
	leastWork = 20 * time.Second
	// leastWorkOfACall is several times the cost of a launch, which bounds small networks.
	leastWorkOfACall = 15 * time.Microsecond
)

// gainsFromAGPU reports whether so many runs of the function do.
func (f *Function) gainsFromAGPU(runs float64) bool {
	work, calls := f.pass.graph.Work()
	return runs*float64(work) >= float64(leastWork) && work >= time.Duration(calls)*leastWorkOfACall
}

// Notices says why the device "auto" did not use a GPU, where one would have been quicker.
func (m *Model) Notices() []string { return slices.Clone(m.notices) }

func (m *Model) noteCPU(reason error) {
	m.notices = append(m.notices, fmt.Sprint("using the CPU: ", reason))
}

// runAndTryGPU is Run. It leaves the model on the GPU if that gives what the CPU does.
func (f *Function) runAndTryGPU() ([][]float32, error) {
	m := f.model
	m.mayMove = false
	// A driver that is broken is for the program to report, once.
	card, _ := cuda.Offered()
	if card == nil {
		return f.runHere()
	}
	gpu, err := cuda.Open(card.Ordinal)
	if err != nil {
		m.noteCPU(err)
		return f.runHere()
	}
	before := m.snapshot()
	onCPU, err := f.outcome()
	if err != nil {
		gpu.Close()
		return nil, err
	}

	var onGPU outcome
	err = m.moveTo(gpu, before)
	if err == nil {
		onGPU, err = f.outcome()
	}
	if err == nil && !onGPU.agreesWith(onCPU) {
		err = fmt.Errorf("%v gives other numbers than the CPU for this network", card)
	}
	if err == nil {
		return onGPU.results, nil
	}
	return onCPU.results, m.fallBack(onCPU.variables, err)
}

// fallBack returns to the CPU for good.
func (m *Model) fallBack(variables snapshot, reason error) error {
	if errors.Is(reason, ErrOutOfMemory) {
		reason = errors.New("the GPU has too little free memory for this network")
	}
	m.noteCPU(reason)
	return m.moveTo(newCPU(m.options), variables)
}

// snapshot has the values of a model's variables on the host. Its error stands for all of them.
type snapshot struct {
	values map[string][]float32
	shapes map[string]compute.Shape
	err    error
}

func (m *Model) snapshot() snapshot {
	s := snapshot{values: map[string][]float32{}, shapes: map[string]compute.Shape{}}
	for name, v := range m.variables {
		values, err := m.Parameter(name)
		s.values[name], s.shapes[name], s.err = values, v.Shape, errors.Join(s.err, err)
	}
	return s
}

// moveTo gives the model another device, with these variables. Functions are compiled
// anew when they next run. On an error the model stays as it was, and the device is closed.
func (m *Model) moveTo(to device.Device, variables snapshot) error {
	moved := newModel(to, m.seed)
	err := compute.Catch(func() {
		compute.Check(variables.err)
		for name, values := range variables.values {
			compute.Check(moved.variable(name, variables.shapes[name], nil).buffer.Write(values))
		}
	})
	if err != nil {
		moved.Close()
		return err
	}
	for f := range m.functions {
		f.release()
	}
	m.removeVariables(func(string) bool { return true })
	m.device.Close()
	m.device, m.variables = to, moved.variables
	return nil
}

// outcome is what one run gives, and what it leaves.
type outcome struct {
	results   [][]float32
	variables snapshot
}

func (f *Function) outcome() (outcome, error) {
	results, err := f.runHere()
	if err != nil {
		return outcome{}, err
	}
	o := outcome{variables: f.model.snapshot()}
	for _, result := range results {
		o.results = append(o.results, slices.Clone(result))
	}
	return o, o.variables.err
}

// agreesWith compares the results and, after a step of training, the gradients, which are in
// Adam's first moments. The parameters themselves would not do: Adam's first step has the
// same length for a gradient that is mere rounding.
func (o outcome) agreesWith(want outcome) bool {
	const (
		// Rounding moves a result by about 1e-6. In a gradient it also flips some ReLUs and maxima.
		ofResult, ofGradient = 1e-3, 0.03
		// ofAllGradients allows for those that are 0 but for rounding, as a bias's before batch norm.
		ofAllGradients = 1e-3
		// The weights have had their step, so they only need to be numbers.
		anyFinite = math.MaxFloat64
	)
	for i, result := range want.results {
		if !isWithin(o.results[i], result, ofResult*length(result)) {
			return false
		}
	}
	isGradient := func(name string) bool { return strings.HasPrefix(name, statePrefix+firstMoment+"/") }
	names, all := slices.Sorted(maps.Keys(want.variables.values)), 0.0
	for _, name := range names {
		if isGradient(name) {
			all = math.Hypot(all, length(want.variables.values[name]))
		}
	}
	return !slices.ContainsFunc(names, func(name string) bool {
		values, tolerance := want.variables.values[name], anyFinite
		if isGradient(name) {
			tolerance = ofGradient*length(values) + ofAllGradients*all
		}
		return !isWithin(o.variables.values[name], values, tolerance)
	})
}

func length(values []float32) float64 {
	squares := 0.0
	for _, x := range values {
		squares += float64(x) * float64(x)
	}
	return math.Sqrt(squares)
}

// isWithin is false if there is a NaN.
func isWithin(got, want []float32, tolerance float64) bool {
	difference := slices.Clone(got)
	for i, x := range want {
		difference[i] -= x
	}
	return length(difference) <= tolerance
}
