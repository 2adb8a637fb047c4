package compute

import (
	"slices"
	"time"

	"github.com/hyptool/hyptool/nn/internal/device"
)

// Buffer returns the memory of a leaf, or of an output once the graph is compiled.
func (v Value) Buffer() device.Floats { return v.slot.buffer }

// Work returns the device.Work of the compiled program, and its number of calls.
func (g *Graph) Work() (work time.Duration, calls int) { return device.Work(g.calls), len(g.calls) }

// Compile returns a program that computes the outputs, and then makes the graph's
// updates. A graph is compiled once.
func (g *Graph) Compile(outputs []Value) (run func() error) {
	kept := slices.Clone(outputs)
	for _, update := range g.updates {
		kept = append(kept, update.Inputs...)
	}
	steps := append(g.stepsFor(kept), g.updates...)

	// A buffer passes to a later value of its size once its last user has run. The values that are
	// kept count one user more, so theirs never do.
	users := map[*slot]int{}
	for _, s := range steps {
		for _, v := range slices.Concat(s.Inputs, s.outputs) {
			users[v.slot]++
		}
	}
	for _, v := range kept {
		users[v.slot]++
	}
	free := map[int][]device.Floats{}
	for _, s := range steps {
		if s.Call == nil {
			continue
		}
		for _, v := range s.outputs {
			spare := free[v.Size()]
			if len(spare) == 0 {
				v.slot.buffer = g.allocate(v.Size())
				continue
			}
			v.slot.buffer = spare[len(spare)-1]
			free[v.Size()] = spare[:len(spare)-1]
		}
		g.calls = append(g.calls, s.Call(each(s.Inputs, Value.Buffer), each(s.outputs, Value.Buffer)))
		for _, v := range slices.Concat(s.Inputs, s.outputs) {
			users[v.slot]--
			isLeaf := v.slot.producer.Call == nil
			if users[v.slot] == 0 && !isLeaf {
				free[v.Size()] = append(free[v.Size()], v.Buffer())
			}
		}
	}
	program, err := g.device.Record(g.calls)
	g.own(program, err)
	return program.Run
}
