package nn

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/hyptool/hyptool/nn/internal/device"
	"github.com/hyptool/hyptool/nn/internal/device/cuda"
)

// Under the device "auto", a model starts on the CPU. When it meets work that is large enough, it
// runs that once on the CPU and once on the GPU, and stays on the GPU if the two agree. It moves
// back if the card runs out of memory.

// Both thresholds are reasoned, and have not been measured on a card.
const (
	// leastWork repays starting a GPU, where compiling the kernels takes seconds. It is the time
	// of one core, as device.Work estimates it, so that the number of threads changes no result.
	leastWork = 20 * time.Second
	// leastWorkOfACall is several times the cost of launching a kernel. With less, a GPU would
	// spend its time on launches.
	leastWorkOfACall = 15 * time.Microsecond
)

// gainsFromAGPU reports whether so many runs of the function would be quicker on a GPU.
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
	// The error, of a broken driver, is no notice of each model: UnusableGPU gives it.
	card, _ := cuda.Offered()
	if card == nil {
		return f.runHere()
	}
	gpu, err := cuda.Open(card.Ordinal)
	if err != nil {
		m.noteCPU(err)
		return f.runHere()
	}
	before, snapshotErr := m.snapshot()
	onCPU, runErr := f.outcome()
	if err := cmp.Or(snapshotErr, runErr); err != nil {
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

// moveTo gives the model another device, with these variables. Functions are compiled
// anew when they next run. On an error the model stays as it was, and the device is closed.
func (m *Model) moveTo(to device.Device, variables snapshot) error {
	moved := newModel(to, m.options)
	if err := moved.restore(variables); err != nil {
		return err
	}
	for f := range m.functions {
		f.release()
	}
	m.closeDevice()
	m.device = to
	m.variables = moved.variables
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
	var o outcome
	for _, result := range results {
		o.results = append(o.results, slices.Clone(result))
	}
	o.variables, err = f.model.snapshot()
	return o, err
}

// agreesWith compares the results and, after a step of training, the gradients, which are in
// Adam's first moments. The parameters themselves would not do: Adam's first step has the
// same length for a gradient that is mere rounding.
func (o outcome) agreesWith(want outcome) bool {
	const (
		// Rounding moves a result by about 1e-6. In a gradient it also flips some ReLUs and maxima.
		ofResult   = 1e-3
		ofGradient = 0.03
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
	allGradients := 0.0
	for _, name := range slices.Sorted(maps.Keys(want.variables)) {
		if isGradient(name) {
			allGradients = math.Hypot(allGradients, length(want.variables[name].values))
		}
	}
	for name, wanted := range want.variables {
		tolerance := anyFinite
		if isGradient(name) {
			tolerance = ofGradient*length(wanted.values) + ofAllGradients*allGradients
		}
		if !isWithin(o.variables[name].values, wanted.values, tolerance) {
			return false
		}
	}
	return true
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
