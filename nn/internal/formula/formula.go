// Package formula describes fused kernels that treat each row of some matrices alone.
//
// Within a row, a value is a scalar or a vector. Hyperbolic geometry takes this
// form throughout: dot products, functions of them, and sums of scaled vectors. A
// formula is written once; its gradient is derived from it, and a device runs
// either in one pass over memory.
package formula

import (
	"slices"
	"strings"
	"sync"

	"github.com/hyptool/hyptool/internal/system/lazy"
)

// Op is what a step does. All but Scale, AddScaled and Dot work element by element.
type Op uint8

// The operations, on the arguments a, b and c.
const (
	Input Op = iota
	Constant
	Add
	Sub
	Mul
	Div
	Min // a if either is NaN
	Max // a if either is NaN
	Sqrt
	Exp
	Expm1
	Log1p
	MulAdd    // a×b + c
	IfGreater // c where a > b, else 0
	Scale     // the scalar a times the vector b
	AddScaled // the same, plus the vector c
	Dot
)

// Step computes one value from those of earlier steps.
type Step struct {
	Op       Op
	IsVector bool
	// Value is that of a Constant.
	Value float64
	args  [3]int
	arity int
	// slopeOf, if not 0, is one more than the position of the step that gets this one's gradient.
	slopeOf int
}

// Args returns the positions of the steps that this one reads.
func (s *Step) Args() []int { return s.args[:s.arity] }

// Formula is a straight-line program.
type Formula struct {
	Name  string
	Steps []Step
	// Inputs and Outputs are positions in Steps.
	Inputs, Outputs []int
	// Given and Wanted are the arguments of Gradient, for a formula that it made.
	Given, Wanted []bool
	define        func(b *Builder) []Expr
}

// Definition returns a formula, which it builds on first use so that start-up does not pay for it.
type Definition func() *Formula

// New defines the formula whose outputs define computes. Its inputs are in the
// order in which define declares them. It is for the initialisers of package
// variables, so that All can list the formula for those who compile kernels ahead.
func New(name string, define func(b *Builder) []Expr) Definition {
	definition := sync.OnceValue(func() *Formula { return build(name, define) })
	definitions = append(definitions, definition)
	return definition
}

var definitions []Definition

// All returns the formulas of the packages in the program, sorted by name.
func All() []*Formula {
	var all []*Formula
	for _, definition := range definitions {
		all = append(all, definition())
	}
	slices.SortFunc(all, func(a, b *Formula) int { return strings.Compare(a.Name, b.Name) })
	return all
}

var notInIdentifier = lazy.Regexp(`[^a-z0-9]+`)

// Identifier is a name for the formula's kernel.
func (f *Formula) Identifier() string {
	return "map_" + notInIdentifier().ReplaceAllString(strings.ToLower(strings.ReplaceAll(f.Name, "ö", "o")), "_")
}

func build(name string, define func(b *Builder) []Expr) *Formula {
	b := &Builder{known: map[Step]int{}}
	f := &Formula{Name: name, define: define}
	for _, output := range define(b) {
		f.Outputs = append(f.Outputs, output.at)
	}
	f.Steps, f.Inputs = b.steps, b.inputs
	f.fuseProducts()
	f.dropUnused()
	return f
}

// uses counts how often the outputs need each step.
func (f *Formula) uses() []int {
	uses := make([]int, len(f.Steps))
	for _, at := range f.Outputs {
		uses[at]++
	}
	for at := len(f.Steps) - 1; at >= 0; at-- {
		if uses[at] > 0 {
			for _, arg := range f.Steps[at].Args() {
				uses[arg]++
			}
		}
	}
	return uses
}

// fuseProducts moves a product into the sum that alone reads it.
func (f *Formula) fuseProducts() {
	fused := map[Op]Op{Mul: MulAdd, Scale: AddScaled}
	uses := f.uses()
	for at := range f.Steps {
		sum := &f.Steps[at]
		for side := 0; side < 2 && sum.Op == Add; side++ {
			product := f.Steps[sum.args[side]]
			if op, isProduct := fused[product.Op]; isProduct && uses[sum.args[side]] == 1 {
				sum.Op = op
				sum.args = [3]int{product.args[0], product.args[1], sum.args[1-side]}
				sum.arity = 3
			}
		}
	}
}

func (f *Formula) dropUnused() {
	uses := f.uses()
	kept := f.Steps[:0]
	moved := make([]int, len(f.Steps)) // the new position of each step
	renumber := func(positions []int) {
		for i, at := range positions {
			positions[i] = moved[at]
		}
	}
	for at, step := range f.Steps {
		if uses[at] > 0 || step.Op == Input {
			renumber(step.Args())
			moved[at] = len(kept)
			kept = append(kept, step)
		}
	}
	f.Steps = kept
	renumber(f.Inputs)
	renumber(f.Outputs)
}
