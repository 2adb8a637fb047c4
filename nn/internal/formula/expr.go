package formula

import "slices"

// Builder collects the steps of a formula, each only once.
type Builder struct {
	steps  []Step
	inputs []int
	known  map[Step]int
}

// Expr is a scalar or a vector. Where the two meet, the scalar applies to every element.
type Expr struct {
	b  *Builder
	at int
}

// Scalar declares an input with one value a row.
func (b *Builder) Scalar() Expr { return b.input(false) }

// Vector declares an input with a whole row of values.
func (b *Builder) Vector() Expr { return b.input(true) }

// Scalars declares an input for each place, in order, and stores it there. It lets a formula of
// many inputs keep them in the named fields of a struct.
func (b *Builder) Scalars(places []*Expr) {
	for _, place := range places {
		*place = b.Scalar()
	}
}

func (b *Builder) input(isVector bool) Expr {
	b.inputs = append(b.inputs, len(b.steps))
	b.steps = append(b.steps, Step{Op: Input, IsVector: isVector})
	return Expr{b, len(b.steps) - 1}
}

// Constant returns a scalar.
func (b *Builder) Constant(value float64) Expr { return b.constant(value, false) }

func (b *Builder) constant(value float64, isVector bool) Expr {
	return b.add(Step{Op: Constant, IsVector: isVector, Value: value})
}

func (b *Builder) add(step Step, args ...Expr) Expr {
	for i, arg := range args {
		step.args[i] = arg.at
	}
	step.arity = len(args)
	if _, isKnown := b.known[step]; !isKnown {
		b.known[step] = len(b.steps)
		b.steps = append(b.steps, step)
	}
	return Expr{b, b.known[step]}
}

func (e Expr) step() Step { return e.b.steps[e.at] }

func (e Expr) isVector() bool { return e.step().IsVector }

// spread turns a scalar into a vector of copies.
func (e Expr) spread() Expr {
	switch {
	case e.isVector():
		return e
	case e.step().Op == Constant:
		return e.b.constant(e.step().Value, true)
	}
	return e.Mul(e.b.constant(1, true))
}

func elementwise(op Op, args ...Expr) Expr {
	isVector := slices.ContainsFunc(args, Expr.isVector)
	if isVector {
		for i, arg := range args {
			args[i] = arg.spread()
		}
	}
	return args[0].b.add(Step{Op: op, IsVector: isVector}, args...)
}

// Add returns e + f.
func (e Expr) Add(f Expr) Expr { return elementwise(Add, e, f) }

// Sub returns e − f.
func (e Expr) Sub(f Expr) Expr { return elementwise(Sub, e, f) }

// Mul returns e × f.
func (e Expr) Mul(f Expr) Expr {
	if e.isVector() && !f.isVector() {
		e, f = f, e
	}
	if !e.isVector() && f.isVector() && e.step().Op != Constant {
		return e.b.add(Step{Op: Scale, IsVector: true}, e, f)
	}
	return elementwise(Mul, e, f)
}

// Div returns e / f.
func (e Expr) Div(f Expr) Expr {
	if e.isVector() && !f.isVector() {
		return e.Mul(f.Inverse())
	}
	return elementwise(Div, e, f)
}

// Dot returns the dot product of two vectors.
func (e Expr) Dot(f Expr) Expr { return e.b.add(Step{Op: Dot}, e.spread(), f.spread()) }

// Min returns the lesser; on a tie the gradient goes to f.
func (e Expr) Min(f Expr) Expr { return elementwise(Min, e, f) }

// Max returns the greater; on a tie the gradient goes to f.
func (e Expr) Max(f Expr) Expr { return elementwise(Max, e, f) }

// IfGreater returns e where a > b, and 0 elsewhere.
func (e Expr) IfGreater(a, b Expr) Expr { return elementwise(IfGreater, a, b, e) }

// WithSlopeOf returns e, whose gradient goes to f. It is for an e that is f with less rounding.
func (e Expr) WithSlopeOf(f Expr) Expr {
	return e.b.add(Step{Op: Max, IsVector: e.isVector(), slopeOf: f.at + 1}, e, e)
}

// Sqrt returns √e.
func (e Expr) Sqrt() Expr { return elementwise(Sqrt, e) }

// Exp returns the exponential of e, which must not pass 88.
func (e Expr) Exp() Expr { return elementwise(Exp, e) }

// Expm1 returns the exponential of e, less 1.
func (e Expr) Expm1() Expr { return elementwise(Expm1, e) }

// Log1p returns ln(1 + e).
func (e Expr) Log1p() Expr { return elementwise(Log1p, e) }

// Plus returns e + x.
func (e Expr) Plus(x float64) Expr { return e.Add(e.b.Constant(x)) }

// Times returns e × x.
func (e Expr) Times(x float64) Expr { return e.Mul(e.b.Constant(x)) }

// AtLeast returns the greater of e and x.
func (e Expr) AtLeast(x float64) Expr { return e.Max(e.b.Constant(x)) }

// AtMost returns the lesser of e and x.
func (e Expr) AtMost(x float64) Expr { return e.Min(e.b.Constant(x)) }

// Inverse returns 1 / e.
func (e Expr) Inverse() Expr { return e.b.Constant(1).Div(e) }

// Square returns e × e.
func (e Expr) Square() Expr { return e.Mul(e) }
