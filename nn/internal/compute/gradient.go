package compute

import "slices"

// Gradients returns the gradient of a 1×1 loss for each of the leaves, or no value
// where the loss does not depend on it.
func Gradients(loss Value, leaves []Value) []Value {
	Require(loss.Size() == 1, "the loss is a %v matrix, and must be one number", loss.Shape)
	steps := loss.Graph().stepsFor([]Value{loss})

	// Only a value that depends on a leaf needs a gradient.
	varies := map[*slot]bool{}
	for _, leaf := range leaves {
		varies[leaf.slot] = true
	}
	isWanted := func(v Value) bool { return varies[v.slot] }
	for _, s := range steps {
		if s.Backward != nil && slices.ContainsFunc(s.Inputs, isWanted) {
			for _, output := range s.outputs {
				varies[output.slot] = true
			}
		}
	}

	// Going backwards, each value collects what its readers pass back.
	sums := map[*slot]Value{loss.slot: loss.Graph().Constant(loss.Shape, []float32{1})}
	sumOf := func(v Value) Value { return sums[v.slot] }
	for _, s := range slices.Backward(steps) {
		given := each(s.outputs, sumOf)
		wanted := each(s.Inputs, isWanted)
		if s.Backward == nil || !slices.ContainsFunc(given, Value.Exists) || !slices.Contains(wanted, true) {
			continue
		}
		for i, gradient := range s.Backward(s.outputs, given, wanted) {
			if wanted[i] && gradient.Exists() {
				to := s.Inputs[i].slot
				gradient = gradient.Reshape(to.shape.Rows, to.shape.Columns)
				if before := sums[to]; before.Exists() {
					gradient = Add(before, gradient)
				}
				sums[to] = gradient
			}
		}
	}
	return each(leaves, sumOf)
}

func each[From, To any](items []From, f func(From) To) []To {
	results := make([]To, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}
