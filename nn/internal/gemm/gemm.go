// Package gemm multiplies dense matrices, and convolves images by such products.
//
// Work is planned once and run many times. A planned function allocates nothing,
// and gives the same bits for every size of crew, because the shapes alone decide
// how a sum is split. Matrices are row-major and have no gaps between their rows.
//
// Everything rests on one kernel, described by the type block. On amd64 its AVX2
// or AVX-512 version is chosen at run time; float64, the purego build tag and other
// processors take its plain Go twin.
package gemm

import "github.com/hyptool/hyptool/internal/system/parallel"

// Shape describes the product of an M×K matrix and a K×N matrix. A transposed
// factor is stored as K×M, or as N×K.
type Shape struct {
	M, N, K                int
	TransposeA, TransposeB bool
}

const (
	// blockDepth rows of a panel of B, which are 48 KiB, stay in cache while the rows of A pass by.
	blockDepth = 192
	// lookAhead is how far, in elements, fetching runs ahead of use. Without it, tall products and
	// wide convolutions waited for memory.
	lookAhead = 2048
	// taskRows is a multiple of the height of every kernel's tile.
	taskRows = 384
	// A product with fewer than enoughTasks is also split along K, to keep many cores busy. The
	// number is fixed, and not that of the cores, since the split decides the rounding.
	enoughTasks = 32
	// partDepth is the least depth of such a part, so that adding the parts up costs little.
	partDepth = 4 * blockDepth
)

// Plan returns a function that overwrites c with op(a)·op(b). Any dimension may be 0.
func Plan[T float32 | float64](crew *parallel.Crew, shape Shape, c, a, b []T) func() {
	c = c[:shape.M*shape.N]
	if len(c) == 0 || shape.K == 0 {
		return func() { clear(c) }
	}
	p := &product[T]{Shape: shape, a: a, b: b}
	panels := pieces(shape.N, panelWidth)
	tasks := pieces(shape.M, taskRows) * panels
	depth := max(partDepth, pieces(shape.K, pieces(enoughTasks, tasks)))
	parts := pieces(shape.K, depth)
	if shape.TransposeB || panels > 1 {
		for range crew.Size() {
			p.packed = append(p.packed, make([]T, min(shape.K, blockDepth)*min(shape.N, panelWidth)))
		}
	}
	partials := c
	addUp := func() {}
	if parts > 1 {
		partials = make([]T, parts*len(c))
		sum := planSum(crew, c, parts)
		addUp = func() { sum(partials) }
	}
	body := func(index, member int) {
		part, task := index/tasks, index%tasks
		from, length := piece(part, shape.K, depth)
		p.compute(partials[part*len(c):], task/panels, task%panels, from, from+length, member)
	}
	return func() {
		crew.Run(parts*tasks, body)
		addUp()
	}
}

type product[T Float] struct {
	Shape
	a, b []T
	// packed has, for each member, room for a block of B. It is nil if B serves as it is.
	packed [][]T
}

// compute overwrites a panel of a band of rows with its sums over from ≤ k < to.
func (p *product[T]) compute(c []T, band, panel, from, to, member int) {
	i, rows := piece(band, p.M, taskRows)
	j, columns := piece(panel, p.N, panelWidth)
	k := block{rows: rows, columns: columns, runs: 1, cRow: p.N, aRow: p.K, aStep: 1, bStep: columns}
	if p.TransposeA {
		k.aRow, k.aStep = 1, p.M
	}
	for start := from; start < to; start += blockDepth {
		k.add = start > from
		k.depth = min(blockDepth, to-start)
		// The kernel reads several rows of a narrow A in turn, which the processor's own
		// prefetching does not foresee.
		if p.TransposeA && rows == p.M {
			k.prefetch = prefetch{offset: k.depth * p.M, count: k.depth * p.M}
		} else if !p.TransposeA && k.depth == p.K {
			k.prefetch = prefetch{offset: lookAhead, count: rows * p.K}
		}
		multiply(&k, c[i*p.N+j:], p.a[i*k.aRow+start*k.aStep:], p.blockOfB(start, k.depth, j, columns, member))
	}
}

// blockOfB returns a block of op(B), with no gaps between its rows.
func (p *product[T]) blockOfB(k, depth, j, columns, member int) []T {
	if p.packed == nil {
		return p.b[k*p.N:]
	}
	packed := p.packed[member]
	if p.TransposeB {
		transpose(packed, p.b[j*p.K+k:], columns, p.K, columns, depth)
		return packed
	}
	for row := range depth {
		copy(packed[row*columns:][:columns], p.b[(k+row)*p.N+j:])
	}
	return packed
}

// planSum returns a function that overwrites total with the sum of several arrays
// of its length, which lie one after another.
func planSum[T Float](crew *parallel.Crew, total []T, parts int) func(partials []T) {
	// A task's share of the total, 8 KiB, stays in the first cache.
	const taskLength = 2048
	var terms []T
	one := []T{1}
	body := func(task, _ int) {
		start, length := piece(task, len(total), taskLength)
		// The sum is the product with a row of ones: aStep is 0, so one element serves for all.
		k := block{rows: 1, columns: length, depth: parts, runs: 1, bStep: len(total)}
		multiply(&k, total[start:], one, terms[start:])
	}
	return func(partials []T) {
		terms = partials
		crew.Run(pieces(len(total), taskLength), body)
	}
}
