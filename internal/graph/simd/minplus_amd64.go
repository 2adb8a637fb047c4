//go:build !purego

package simd

import "unsafe"

// The kernels of minplus.go are vectorised for two-byte cells, and Relax for four-byte ones too.
func isVectorised[T Cell]() bool { return useAVX2 && cellBytes[T]() == 2 }

func firstShort[T Cell](cells []T) *uint16 { return (*uint16)(unsafe.Pointer(&cells[0])) }

func relax[T Cell](cells []T, p *Pulls[int32]) bool {
	switch {
	case useAVX2 && cellBytes[T]() == 4:
		lower := relaxHalf(cells, p)
		upper := relaxHalf(cells[Strip/2:], p)
		return lower || upper
	case !isVectorised[T]():
		return relaxGo(cells, p)
	case useAVX512:
		return relaxAVX512(firstShort(cells), &p.Rows[0].Vertex, len(p.Rows), &p.Arcs[0].Vertex)
	}
	return relaxAVX2(firstShort(cells), &p.Rows[0].Vertex, len(p.Rows), &p.Arcs[0].Vertex)
}

// relaxHalf relaxes the first half of each row of four-byte cells.
func relaxHalf[T Cell](cells []T, p *Pulls[int32]) bool {
	first := (*uint32)(unsafe.Pointer(&cells[0]))
	if useAVX512 {
		return relaxWideAVX512(first, &p.Rows[0].Vertex, len(p.Rows), &p.Arcs[0].Vertex)
	}
	return relaxWideAVX2(first, &p.Rows[0].Vertex, len(p.Rows), &p.Arcs[0].Vertex)
}

func relaxLong(rows []LongRow, p *Pulls[int64]) bool {
	switch {
	case useAVX512:
		return relaxLongAVX512(&rows[0][0], &p.Rows[0].Vertex, len(p.Rows), &p.Arcs[0].Vertex)
	case useAVX2:
		return relaxLongAVX2(&rows[0][0], &p.Rows[0].Vertex, len(p.Rows), &p.Arcs[0].Vertex)
	}
	return relaxLongGo(rows, p)
}

func keepAbove[T Cell](dst []uint64, high, low []T, margin T) {
	switch {
	case !isVectorised[T]():
		keepAboveGo(dst, high, low, margin)
	case useAVX512:
		keepAboveAVX512(&dst[0], firstShort(high), firstShort(low), len(high), int(margin))
	default:
		keepAboveAVX2(&dst[0], firstShort(high), firstShort(low), len(high), int(margin))
	}
}

func bothWithin[T Cell](out []Hits, x0, x1, y0, y1 []T, limit T) int {
	switch {
	case !isVectorised[T]():
		return bothWithinGo(out, x0, x1, y0, y1, limit)
	case useAVX512:
		return bothWithinAVX512(&out[0].Bits, firstShort(x0), firstShort(x1), firstShort(y0), firstShort(y1), len(x0), int(limit))
	}
	return bothWithinAVX2(&out[0].Bits, firstShort(x0), firstShort(x1), firstShort(y0), firstShort(y1), len(x0), int(limit))
}

func leastSum[T Cell](m Marked, x0, x1 []T) int {
	switch {
	case !isVectorised[T]():
		return leastSumGo(m, x0, x1)
	case useAVX512:
		return leastSumAVX512(&m[0].Bits, len(m), firstShort(x0), firstShort(x1))
	}
	return leastSumAVX2(&m[0].Bits, len(m), firstShort(x0), firstShort(x1))
}

func (x *Contest[T]) rows() (a, b, c, slack *uint16) {
	return firstShort(x.A), firstShort(x.B), firstShort(x.C), firstShort(x.Slack)
}

func shortfall[T Cell](x *Contest[T], m Marked) (_ T, cell int) {
	var least int
	switch a, b, c, slack := x.rows(); {
	case !isVectorised[T]():
		return shortfallGo(x, m)
	case useAVX512:
		least, cell = shortfallAVX512(&m[0].Bits, len(m), a, b, c, slack, int(x.BesideA), int(x.BesideB), int(x.Lead))
	default:
		least, cell = shortfallAVX2(&m[0].Bits, len(m), a, b, c, slack, int(x.BesideA), int(x.BesideB), int(x.Lead))
	}
	return T(least), cell
}

func keepWinners[T Cell](x *Contest[T], m Marked) int {
	switch a, b, c, slack := x.rows(); {
	case !isVectorised[T]():
		return keepWinnersGo(x, m)
	case useAVX512:
		return keepWinnersAVX512(&m[0].Bits, len(m), a, b, c, slack, int(x.BesideA), int(x.BesideB), int(x.Lead))
	default:
		return keepWinnersAVX2(&m[0].Bits, len(m), a, b, c, slack, int(x.BesideA), int(x.BesideB), int(x.Lead))
	}
}
