package formula

// Gradient returns the backward formula of f. Its inputs are those of f, and then
// the gradient of each output that is given. Its outputs are the gradients of the
// wanted inputs. It computes f's values again, which costs less than storing them.
func (f *Formula) Gradient(given, wanted []bool) *Formula {
	backward := build(f.Name+" backward", func(b *Builder) []Expr {
		outputs := f.define(b)
		// These are f's own, before any of the backward pass are added.
		inputs, forward := b.inputs, len(b.steps)
		sums := gradients{}
		for i, output := range outputs {
			if given[i] {
				sums.add(output, b.input(output.isVector()))
			}
		}
		for at := forward - 1; at >= 0; at-- {
			if g, isReached := sums[at]; isReached {
				sums.passBack(Expr{b, at}, g)
			}
		}
		var results []Expr
		for i, at := range inputs {
			if !wanted[i] {
				continue
			}
			g, isReached := sums[at]
			if !isReached {
				g = b.constant(0, b.steps[at].IsVector)
			}
			results = append(results, g)
		}
		return results
	})
	backward.Given, backward.Wanted = given, wanted
	return backward
}

// WithGaps takes the given or the wanted gradients of a backward formula, and puts each in the
// place of its output or input. The other places are zero.
func WithGaps[T any](gradients []T, isPresent []bool) []T {
	all := make([]T, len(isPresent))
	next := 0
	for i := range all {
		if isPresent[i] {
			all[i] = gradients[next]
			next++
		}
	}
	return all
}

// gradients holds, for each step, the sum of what its readers have passed back.
type gradients map[int]Expr

func (sums gradients) add(to, g Expr) {
	if before, exists := sums[to.at]; exists {
		g = before.Add(g)
	}
	sums[to.at] = g
}

func (sums gradients) subtract(from, g Expr) {
	if before, exists := sums[from.at]; exists {
		sums[from.at] = before.Sub(g)
	} else {
		sums[from.at] = g.Times(-1)
	}
}

// passBack applies the chain rule to the step y, whose gradient is g.
func (sums gradients) passBack(y, g Expr) {
	step := y.step()
	if step.slopeOf > 0 {
		sums.add(Expr{y.b, step.slopeOf - 1}, g)
		return
	}
	a, b, c := Expr{y.b, step.args[0]}, Expr{y.b, step.args[1]}, Expr{y.b, step.args[2]}
	switch step.Op {
	case Add:
		sums.add(a, g)
		sums.add(b, g)
	case Sub:
		sums.add(a, g)
		sums.subtract(b, g)
	case Mul, Dot:
		if a == b {
			sums.add(a, g.Add(g).Mul(a))
		} else {
			sums.add(a, g.Mul(b))
			sums.add(b, g.Mul(a))
		}
	case Scale:
		sums.add(a, g.Dot(b))
		sums.add(b, g.Mul(a))
	case Div:
		sums.add(a, g.Div(b))
		sums.subtract(b, g.Div(b).Mul(y))
	case Min, Max:
		toA := g.IfGreater(a, b)
		if step.Op == Min {
			toA = g.IfGreater(b, a)
		}
		sums.add(a, toA)
		sums.add(b, g.Sub(toA))
	case IfGreater:
		sums.add(c, g.IfGreater(a, b))
	case Sqrt:
		sums.add(a, g.Div(y.Add(y)))
	case Exp:
		sums.add(a, g.Mul(y))
	case Expm1:
		sums.add(a, g.Mul(y.Plus(1)))
	case Log1p:
		sums.add(a, g.Div(a.Plus(1)))
	}
}
