package cpu

import (
	"slices"

	"github.com/hyptool/hyptool/internal/system/hugepage"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/nn/internal/device"
	"github.com/hyptool/hyptool/nn/internal/formula"
	"github.com/hyptool/hyptool/nn/internal/vector"
)

// A formula runs on a block of rows at a time, each step as one vector kernel. These sizes decide
// how sums over the rows are split, and so their rounding.
const (
	// blockElements lets a block's values leave the first cache. With smaller blocks, starting
	// each step cost more than that does.
	blockElements = 4096
	// leastRows is the number of lanes of AVX-512, so that the scalars of a block fill whole vectors.
	leastRows = 16
	// mostRows keeps the many scalar steps of a narrow formula in cache.
	mostRows = 1024
	// blocksPerTask makes a task, of several steps, worth handing to another thread.
	blocksPerTask = 2
)

// place says where the values of a step lie.
type place[T vector.Float] struct {
	width int
	// matrix has the values of all rows.
	matrix []T
	// block has those of one block, which are the same for every block.
	block []T
	// offset is into the member's scratch space, where there is neither.
	offset int
}

// result is an output that its step does not write in place.
type result[T vector.Float] struct {
	step int
	out  []T
	// partial has a row for each task, if the output is a sum over the rows.
	partial []T
}

// tiling is an input of one row, and the block of its copies.
type tiling[T vector.Float] struct{ row, block []T }

type rowMap[T vector.Float] struct {
	*Device[T]
	steps           []formula.Step
	rows, blockRows int
	places          []place[T]
	tilings         []tiling[T]
	results         []result[T]
	// views has, for each member, the values of each step in its current block.
	views [][][]T
}

func (d *Device[T]) planRowMap(c device.RowMap) func() {
	m := &rowMap[T]{Device: d, steps: c.Formula.Steps, rows: c.Rows, places: make([]place[T], len(c.Formula.Steps))}
	fitting := min(mostRows, blockElements/c.Width) / leastRows * leastRows
	m.blockRows = max(1, min(c.Rows, max(leastRows, fitting)))
	tasks := parallel.Chunks(c.Rows, m.blockRows*blocksPerTask)
	m.placeOperands(c, tasks)
	m.placeTemporaries(c.Width)
	for range d.crew.Size() {
		m.views = append(m.views, make([][]T, len(m.steps)))
	}
	runTask := m.runTask
	return func() {
		for _, t := range m.tilings {
			filled := copy(t.block, t.row)
			for filled < len(t.block) {
				filled += copy(t.block[filled:], t.block[:filled])
			}
		}
		d.crew.Run(tasks, runTask)
		for _, r := range m.results {
			if r.partial != nil {
				clear(r.out)
				m.addRows(r.out, r.partial, r.partial)
			}
		}
	}
}

func (m *rowMap[T]) placeOperands(c device.RowMap, tasks int) {
	for at, step := range m.steps {
		p := &m.places[at]
		p.width = 1
		if step.IsVector {
			p.width = c.Width
		}
		if step.Op == formula.Constant {
			p.block = hugepage.Make[T](m.blockRows * p.width)
			for i := range p.block {
				p.block[i] = T(step.Value)
			}
		}
	}
	for i, input := range c.Inputs {
		p := &m.places[c.Formula.Inputs[i]]
		if input.OneRow {
			p.block = hugepage.Make[T](m.blockRows * p.width)
			m.tilings = append(m.tilings, tiling[T]{row: Values[T](input.Floats), block: p.block})
		} else {
			p.matrix = Values[T](input.Floats)
		}
	}
	for i, output := range c.Outputs {
		at := c.Formula.Outputs[i]
		p := &m.places[at]
		out := Values[T](output.Floats)
		switch {
		case output.OneRow:
			m.results = append(m.results, result[T]{step: at, out: out, partial: make([]T, tasks*p.width)})
		case c.InPlace || !p.isTemporary():
			m.results = append(m.results, result[T]{step: at, out: out})
		default:
			p.matrix = out
		}
	}
}

func (p *place[T]) isTemporary() bool { return p.matrix == nil && p.block == nil }

// placeTemporaries gives a step the space of one that is no longer read. The first
// block of the scratch space is left for addRows.
func (m *rowMap[T]) placeTemporaries(width int) {
	lastRead := make([]int, len(m.steps))
	for at := range m.steps {
		for _, arg := range m.steps[at].Args() {
			lastRead[arg] = at
		}
	}
	for _, r := range m.results {
		lastRead[r.step] = len(m.steps)
	}
	padded := func(width int) int { return parallel.Chunks(m.blockRows*width, leastRows) * leastRows }
	end := padded(width)
	free := map[int][]int{} // the offsets of unused spaces, by their width
	for at := range m.steps {
		p := &m.places[at]
		spaces := free[p.width]
		switch {
		case !p.isTemporary():
		case len(spaces) > 0:
			p.offset = spaces[len(spaces)-1]
			free[p.width] = spaces[:len(spaces)-1]
		default:
			p.offset = end
			end += padded(p.width)
		}
		for _, arg := range m.steps[at].Args() {
			read := &m.places[arg]
			if read.isTemporary() && lastRead[arg] == at && !slices.Contains(free[read.width], read.offset) {
				free[read.width] = append(free[read.width], read.offset)
			}
		}
	}
	m.reserveScratch(end)
}

func (m *rowMap[T]) runTask(task, member int) {
	views, scratch := m.views[member], m.scratch[member]
	first := task * blocksPerTask * m.blockRows
	for from := first; from < min(m.rows, first+blocksPerTask*m.blockRows); from += m.blockRows {
		rows := min(m.blockRows, m.rows-from)
		for at := range m.steps {
			p := &m.places[at]
			switch {
			case p.matrix != nil:
				views[at] = p.matrix[from*p.width:][:rows*p.width]
			case p.block != nil:
				views[at] = p.block[:rows*p.width]
			default:
				views[at] = scratch[p.offset:][:rows*p.width]
			}
			m.runStep(&m.steps[at], views[at], views, rows)
		}
		for _, r := range m.results {
			width := m.places[r.step].width
			if r.partial == nil {
				copy(r.out[from*width:], views[r.step])
				continue
			}
			sum := r.partial[task*width:][:width]
			if from == first {
				clear(sum)
			}
			m.addRows(sum, views[r.step], scratch)
		}
	}
}

func (m *rowMap[T]) runStep(step *formula.Step, dst []T, views [][]T, rows int) {
	var args [3][]T
	for i, at := range step.Args() {
		args[i] = views[at]
	}
	a, b, c := args[0], args[1], args[2]
	k := m.kernels
	switch step.Op {
	case formula.Add:
		k.Add(dst, a, b)
	case formula.Sub:
		k.Sub(dst, a, b)
	case formula.Mul:
		k.Mul(dst, a, b)
	case formula.Div:
		k.Div(dst, a, b)
	case formula.Min:
		k.Min(dst, a, b)
	case formula.Max:
		k.Max(dst, a, b)
	case formula.Sqrt:
		k.Sqrt(dst, a)
	case formula.Exp:
		k.Exp(dst, a)
	case formula.Expm1:
		k.Expm1(dst, a)
	case formula.Log1p:
		k.Log1p(dst, a)
	case formula.MulAdd:
		k.MulAdd(dst, a, b, c)
	case formula.IfGreater:
		k.IfGreater(dst, a, b, c)
	case formula.Scale:
		k.ScaleRows(dst, a, b, len(dst)/rows)
	case formula.AddScaled:
		k.AddScaledRows(dst, a, b, c, len(dst)/rows)
	case formula.Dot:
		k.RowDots(dst, a, b, len(a)/rows)
	}
}

// addRows adds the rows of x to sum. It folds x in half again and again, into spare,
// which keeps the kernel's vectors full and the rounding error small.
func (m *rowMap[T]) addRows(sum, x, spare []T) {
	width := len(sum)
	for rows := len(x) / width; rows > 0; rows /= 2 {
		if rows%2 == 1 {
			m.kernels.Add(sum, sum, x[(rows-1)*width:])
		}
		half := rows / 2 * width
		m.kernels.Add(spare[:half], x, x[half:])
		x = spare
	}
}
