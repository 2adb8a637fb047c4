//go:build !purego

package simd

import "unsafe"

// The kernels of minplus.go are vectorised for two-byte cells.
func isVectorised[T Cell]() bool { return useAVX2 && cellBytes[T]() == 2 }

func firstShort[T Cell](cells []T) *uint16 { return (*uint16)(unsafe.Pointer(&cells[0])) }

func relax[T Cell](cells []T, p *Pulls) bool {
	switch {
	case !isVectorised[T]():
		return relaxGo(cells, p)
	case useAVX512:
		return relaxAVX512(firstShort(cells), &p.Rows[0].Vertex, len(p.Rows), &p.Arcs[0].Vertex)
	}
	return relaxAVX2(firstShort(cells), &p.Rows[0].Vertex, len(p.Rows), &p.Arcs[0].Vertex)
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

func crossing[T Cell](x *Crossing[T], groups []Hits, partners []uint64, c []T, besideA, besideB T) int {
	if !isVectorised[T]() {
		return crossingGo(x, groups, partners, c, besideA, besideB)
	}
	a, b, slack := firstShort(x.A), firstShort(x.B), firstShort(x.Slack)
	if useAVX512 {
		return crossingAVX512(&groups[0].Bits, len(groups), &partners[0], a, b, firstShort(c), slack, int(x.Lead), int(besideA), int(besideB))
	}
	return crossingAVX2(&groups[0].Bits, len(groups), &partners[0], a, b, firstShort(c), slack, int(x.Lead), int(besideA), int(besideB))
}
