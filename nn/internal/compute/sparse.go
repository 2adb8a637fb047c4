package compute

import (
	"cmp"
	"sync"

	"github.com/hyptool/hyptool/nn/internal/device"
)

// Pattern places the entries of a sparse matrix, in compressed rows. Its transpose,
// which gradients need, is made on first use.
type Pattern struct {
	Shape
	graph            *Graph
	offsets, indices []int32
	stored           device.Pattern
	transpose        *transpose
	// entryRows and entryColumns select each entry's row and column. They too are made on first use.
	entryRows, entryColumns *Pattern
}

type transpose struct {
	*Pattern
	// origins has, for each entry, its position in the original.
	origins       []int32
	storedOrigins device.Ints
}

// NewPattern keeps the slices, which must be valid.
func (g *Graph) NewPattern(columns int, offsets, indices []int32) *Pattern {
	rows := len(offsets) - 1
	stored := device.Pattern{
		Rows: rows, Entries: len(indices), Offsets: g.NewInts(offsets), Indices: g.NewInts(indices),
	}
	return &Pattern{Shape: Shape{rows, columns}, graph: g, offsets: offsets, indices: indices, stored: stored}
}

// Refresh reads the indices again, after a change. It does not reorder the values of the
// transpose, so it suits only Select, whose values are all 1.
func (p *Pattern) Refresh() error {
	err := p.stored.Indices.Write(p.indices)
	t := p.transpose
	if err != nil || t == nil {
		return err
	}
	p.sortByColumn(t.offsets, t.indices, t.origins)
	return cmp.Or(t.stored.Offsets.Write(t.offsets), t.stored.Indices.Write(t.indices))
}

func (p *Pattern) transposed() *transpose {
	if p.transpose == nil {
		offsets := make([]int32, p.Columns+1)
		rows := make([]int32, len(p.indices))
		origins := make([]int32, len(p.indices))
		p.sortByColumn(offsets, rows, origins)
		p.transpose = &transpose{
			Pattern:       p.graph.NewPattern(p.Rows, offsets, rows),
			origins:       origins,
			storedOrigins: p.graph.NewInts(origins),
		}
	}
	return p.transpose
}

// sortByColumn is a counting sort that fills each column from its end.
func (p *Pattern) sortByColumn(offsets, rows, origins []int32) {
	clear(offsets)
	for _, column := range p.indices {
		offsets[column]++
	}
	for column := range p.Columns {
		offsets[column+1] += offsets[column]
	}
	for row := int32(p.Rows - 1); row >= 0; row-- {
		for entry := p.offsets[row+1] - 1; entry >= p.offsets[row]; entry-- {
			next := &offsets[p.indices[entry]]
			*next--
			rows[*next] = row
			origins[*next] = entry
		}
	}
}

// Sparse is a matrix of mostly zeros. A gradient passes to its values only if Variable made it.
type Sparse struct {
	*Pattern
	// Values is a column with a row for each entry.
	Values Value
	// transposedValues returns Values in the order of the transpose.
	transposedValues func() Value
	isVariable       bool
}

// Constant returns the matrix with these values. They are transposed once, not in every step.
func (p *Pattern) Constant(values []float32) Sparse {
	column := Shape{len(values), 1}
	var transposed Value
	return Sparse{Pattern: p, Values: p.graph.Constant(column, values), transposedValues: func() Value {
		if !transposed.Exists() {
			reordered := each(p.transposed().origins, func(at int32) float32 { return values[at] })
			transposed = p.graph.Constant(column, reordered)
		}
		return transposed
	}}
}

// with returns the matrix with these values, for a product that needs no gradient.
func (p *Pattern) with(values Value) Sparse { return Sparse{Pattern: p, Values: values} }

// Dropout drops entries. Its transpose applies the mask anew, since reordering the result took over
// a quarter of an epoch on Pubmed.
func (s Sparse) Dropout(call device.Dropout) Sparse {
	return Sparse{Pattern: s.Pattern, Values: Dropout(s.Values, call), transposedValues: sync.OnceValue(func() Value {
		call.Positions = s.transposed().storedOrigins
		return Dropout(s.transposedValues(), call)
	})}
}

// Times returns s·dense.
func (s Sparse) Times(dense Value) Value {
	Require(s.Columns == dense.Rows, "a sparse %v matrix cannot multiply a %v one", s.Shape, dense.Shape)
	multiply := func(in []device.Floats, out device.Floats) device.Call {
		return device.SparseProduct{
			Pattern: s.stored, Width: dense.Columns, InOrder: s.graph.SumsInOrder, Dense: in[0], Values: in[1], Out: out,
		}
	}
	y := kernel("sparse product", Shape{s.Rows, dense.Columns}, multiply, dense, s.Values)
	return y.withGradient(func(g Value) []Value {
		gradients := []Value{s.transposeTimes(g)}
		if s.isVariable {
			gradients = append(gradients, s.pairSums(g, dense, false))
		}
		return gradients
	})
}

func (s Sparse) transposeTimes(dense Value) Value {
	return s.transposed().with(s.transposedValues()).Times(dense)
}

// Select returns the rows of x that a pattern with one entry a row names.
func (p *Pattern) Select(x Value) Value {
	return gather(x, p.Rows, p.stored.Indices).withGradient(func(g Value) []Value { return []Value{p.scatter(g)} })
}

func gather(x Value, rows int, indices device.Ints) Value {
	return kernel("gather", Shape{rows, x.Columns}, func(in []device.Floats, out device.Floats) device.Call {
		return device.Gather{Rows: rows, Width: x.Columns, Indices: indices, In: in[0], Out: out}
	}, x)
}

// scatter is the transpose of Select: it adds each row of x to the one that the pattern names.
func (p *Pattern) scatter(x Value) Value { return p.transposed().with(p.graph.ones(p.Rows)).Times(x) }
