package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const sparseParameters = "dst []float32, offsets, indices []int32, values, dense []float32"

// sparseRows walks over the rows of a sparse matrix.
type sparseRows struct {
	offsets, indices, values Register
	// chains is the number of sums among which a row's entries take turns. With one, each
	// multiply-add waits for the last.
	chains int
}

func newSparseRows(chains int) sparseRows {
	return sparseRows{offsets: base("offsets"), indices: base("indices"), values: base("values"), chains: chains}
}

// eachEntry emits the body for the entries of the present row. It is given the entry's column.
func (r sparseRows) eachEntry(body func(chain int, column Register, value Mem)) {
	entry, last := GP64(), GP64()
	MOVLQSX(Mem{Base: r.offsets}, entry)
	MOVLQSX(Mem{Base: r.offsets, Disp: floatBytes}, last)
	inGroupsOf := func(count int) {
		while(entry, last, func() {
			for chain := range count {
				column := GP64()
				MOVLQSX(at(r.indices, entry).Offset(chain*floatBytes), column)
				body(chain, column, at(r.values, entry).Offset(chain*floatBytes))
			}
			ADDQ(U8(count), entry)
		})
	}
	if r.chains > 1 {
		SUBQ(U8(r.chains-1), last)
		inGroupsOf(r.chains)
		ADDQ(U8(r.chains-1), last)
	}
	inGroupsOf(1)
}

func (r sparseRows) next() { ADDQ(U8(floatBytes), r.offsets) }

// strip returns so many vectors of the present row's result, from its column i on.
func (r sparseRows) strip(l lanes, vectors int, i, width Register) []VecVirtual {
	sums := make([][]VecVirtual, r.chains)
	for chain := range sums {
		for range vectors {
			sums[chain] = append(sums[chain], l.zero())
		}
	}
	columns := base("dense")
	advance(i, columns)
	r.eachEntry(func(chain int, place Register, value Mem) {
		IMULQ(width, place)
		factor := l.broadcast(value)
		for k, sum := range sums[chain] {
			from := at(columns, place).Offset(k * l.lanes * floatBytes)
			if l.mask == nil {
				VFMADD231PS(from, factor, sum)
			} else {
				VFMADD231PS(l.load(from), factor, sum)
			}
		}
	})
	for _, others := range sums[1:] {
		for k, sum := range sums[0] {
			VADDPS(others[k], sum, sum)
		}
	}
	return sums[0]
}

// sparseProduct passes over a row's entries once for every two vectors of columns.
func sparseProduct(s isa, name string, chains int) {
	s.kernel(name, sparseParameters+", width int", func() {
		dst, end := bounds("dst")
		rows, row := newSparseRows(chains), s.span(Load(Param("width"), GP64()))
		while(dst, end, func() {
			i := GP64()
			XORQ(i, i)
			strips := func(l lanes, vectors int, limit Register) {
				while(i, limit, func() {
					for k, sum := range rows.strip(l, vectors, i, row.length) {
						l.store(sum, at(dst, i).Offset(k*s.lanes*floatBytes))
					}
					ADDQ(U8(vectors*s.lanes), i)
				})
			}
			pairs := GP64()
			MOVQ(row.length, pairs)
			ANDQ(I8(-2*s.lanes), pairs)
			strips(lanes{isa: s}, 2, pairs)
			strips(lanes{isa: s}, 1, row.whole)
			strips(row.tail, 1, row.length)
			rows.next()
			advance(row.length, dst)
		})
	})
}

// narrowSparseProduct is for rows of less than a vector. It stores whole vectors, so the next row
// overwrites the rest of each, and the last ones spill past the end of dst.
func narrowSparseProduct(s isa) {
	s.kernel("narrowSparseProduct", sparseParameters+", width int", func() {
		dst, end := bounds("dst")
		rows, row, first := newSparseRows(1), s.span(Load(Param("width"), GP64())), GP64()
		XORQ(first, first)
		while(dst, end, func() {
			VMOVUPS(rows.strip(row.tail, 1, first, row.length)[0], Mem{Base: dst})
			rows.next()
			advance(row.length, dst)
		})
	})
}

// sum returns the present row's product with one column.
func (r sparseRows) sum(dense Register) VecVirtual {
	sums := make([]VecVirtual, r.chains)
	for chain := range sums {
		sums[chain] = XMM()
		VXORPS(sums[chain], sums[chain], sums[chain])
	}
	r.eachEntry(func(chain int, place Register, value Mem) {
		factor := XMM()
		VMOVSS(value, factor)
		VFMADD231SS(at(dense, place), factor, sums[chain])
	})
	for _, other := range sums[1:] {
		VADDSS(other, sums[0], sums[0])
	}
	return sums[0]
}

// longSparseColumn is the product with one column.
func longSparseColumn(s isa, chains int) {
	s.kernel("longSparseColumn", sparseParameters, func() {
		dst, end := bounds("dst")
		rows, dense := newSparseRows(chains), base("dense")
		while(dst, end, func() {
			VMOVSS(rows.sum(dense), Mem{Base: dst})
			rows.next()
			ADDQ(U8(floatBytes), dst)
		})
	})
}

// sparseColumn is that for the rows that a list names.
func sparseColumn(s isa) {
	s.kernel("sparseColumn", "dst []float32, order, offsets, indices []int32, values, dense []float32", func() {
		order, end := bounds("order")
		dst, offsets, dense := base("dst"), base("offsets"), base("dense")
		rows := newSparseRows(1)
		while(order, end, func() {
			row := GP64()
			MOVLQSX(Mem{Base: order}, row)
			LEAQ(at(offsets, row), rows.offsets)
			VMOVSS(rows.sum(dense), at(dst, row))
			ADDQ(U8(floatBytes), order)
		})
	})
}
