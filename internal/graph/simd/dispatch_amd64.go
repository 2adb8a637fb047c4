//go:build !purego

package simd

import (
	"math"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// The kernels are called through switches, not function values, so that their
// arguments stay on the stack.
var (
	useAVX512 = cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX2
	useAVX2   = cpu.X86.HasAVX2
)

const maskBytes = Lanes / 8

func firstWord(masks []Mask) *uint64 { return &masks[0][0] }

func planeWords(planes [][]Mask, buffer *[MaxPlanes]*uint64) []*uint64 {
	for i, plane := range planes {
		buffer[i] = firstWord(plane)
	}
	return buffer[:len(planes)]
}

func cellBytes[T Cell]() int { return int(unsafe.Sizeof(T(0))) }

func firstByte[T Cell](cells []T) *byte { return (*byte)(unsafe.Pointer(&cells[0])) }

// rowBytes is firstByte for a row, and panics unless n cells and the slack fit.
func rowBytes[T Cell](row []T, n int) *byte { return firstByte(row[:n+RowSlack]) }

func pull(l *Level, list, out []int32) (kept, changed int) {
	if !useAVX2 || len(list) == 0 || len(l.Neighbors) == 0 {
		return pullGo(l, list, out)
	}
	var buffer [MaxPlanes]*uint64
	seen, next, planes := firstWord(l.Seen), firstWord(l.Next), planeWords(l.Planes, &buffer)
	if useAVX512 {
		return pullAVX512(seen, next, &l.Offsets[0], &l.Neighbors[0], len(l.Neighbors), planes, list, &out[0])
	}
	return pullAVX2(seen, next, &l.Offsets[0], &l.Neighbors[0], len(l.Neighbors), planes, list, &out[0])
}

func push(l *Level, list, out []int32) int {
	switch {
	case !useAVX2 || len(l.Neighbors) == 0:
		return pushGo(l, list, out)
	case useAVX512:
		return pushAVX512(firstWord(l.Seen), firstWord(l.Next), &l.Offsets[0], &l.Neighbors[0], &l.Queued[0], list, &out[0])
	}
	return pushAVX2(firstWord(l.Seen), firstWord(l.Next), &l.Offsets[0], &l.Neighbors[0], &l.Queued[0], list, &out[0])
}

func settle(l *Level, list []int32) int {
	var buffer [MaxPlanes]*uint64
	switch {
	case useAVX512:
		return settleAVX512(firstWord(l.Seen), firstWord(l.Next), &l.Queued[0], planeWords(l.Planes, &buffer), list)
	case useAVX2:
		return settleAVX2(firstWord(l.Seen), firstWord(l.Next), &l.Queued[0], planeWords(l.Planes, &buffer), list)
	}
	return settleGo(l, list)
}

func within(p *Planes, dst *Mask, v int, limits Limits) bool {
	switch {
	case useAVX512:
		return withinAVX512(&dst[0], &p.Masks[v][0], p.Stride*maskBytes, p.Count, firstWord(limits))
	case useAVX2:
		return withinAVX2(&dst[0], &p.Masks[v][0], p.Stride*maskBytes, p.Count, firstWord(limits))
	}
	return withinGo(p, dst, v, limits)
}

func nearest(p *Planes, v int, lanes *Mask) int {
	switch top := &p.Masks[(p.Count-1)*p.Stride+v][0]; {
	case useAVX512:
		return nearestAVX512(&lanes[0], top, p.Stride*maskBytes, p.Count)
	case useAVX2:
		return nearestAVX2(&lanes[0], top, p.Stride*maskBytes, p.Count)
	}
	return nearestGo(p, v, lanes)
}

func overlapping(m *Mask, masks []Mask, pairs, out []Pair) int {
	switch {
	case !useAVX2 || len(pairs) == 0:
		return overlappingGo(m, masks, pairs, out)
	case useAVX512:
		return overlappingAVX512(&m[0], firstWord(masks), &pairs[0].Vertex, len(pairs), &out[0].Vertex)
	}
	return overlappingAVX2(&m[0], firstWord(masks), &pairs[0].Vertex, len(pairs), &out[0].Vertex)
}

func keepFarthest(p *Planes, dst *Mask, v int, neighbors, dominators []int32) bool {
	switch {
	case useAVX512:
		return keepFarthestAVX512(&dst[0], firstWord(p.Masks), &p.Masks[p.Stride][0], v, neighbors, dominators)
	case useAVX2:
		return keepFarthestAVX2(&dst[0], firstWord(p.Masks), &p.Masks[p.Stride][0], v, neighbors, dominators)
	}
	return keepFarthestGo(p, dst, v, neighbors, dominators)
}

func expand[T Cell](dst []T, stride, words int, p *Planes, v int) {
	size, top := cellBytes[T](), &p.Masks[(p.Count-1)*p.Stride+v][0]
	switch {
	case useAVX512 && size == 1:
		expand8AVX512(firstByte(dst), stride, words, top, p.Stride*maskBytes, p.Count)
	case useAVX512 && size == 2:
		expand16AVX512(firstByte(dst), 2*stride, words, top, p.Stride*maskBytes, p.Count)
	case useAVX2 && size == 1:
		expand8AVX2(firstByte(dst), stride, words, top, p.Stride*maskBytes, p.Count)
	case useAVX2 && size == 2:
		expand16AVX2(firstByte(dst), 2*stride, words, top, p.Stride*maskBytes, p.Count)
	default:
		expandGo(dst, stride, words, p, v)
	}
}

func transpose(tile *[64]Mask) {
	switch {
	case useAVX512:
		transposeAVX512(&tile[0][0])
	case useAVX2:
		transposeAVX2(&tile[0][0])
	default:
		transposeGo(tile)
	}
}

func fourth[T Cell](t *Triangle[T], from, atLeast int) int {
	size, n := cellBytes[T](), len(t.A)
	a, b, c := rowBytes(t.A, n), rowBytes(t.B, n), rowBytes(t.C, n)
	ab, ac, bc := int(t.AB), int(t.AC), int(t.BC)
	switch {
	case useAVX512 && size == 1:
		return fourth8AVX512(a, b, c, from, n, ab, ac, bc, atLeast)
	case useAVX512 && size == 2:
		return fourth16AVX512(a, b, c, from, n, ab, ac, bc, atLeast)
	case useAVX2 && size == 1:
		return fourth8AVX2(a, b, c, from, n, ab, ac, bc, atLeast)
	case useAVX2 && size == 2:
		return fourth16AVX2(a, b, c, from, n, ab, ac, bc, atLeast)
	}
	return fourthGo(t, from, atLeast)
}

func between[T Cell](dst []uint64, a, b, longest []T, spread T) {
	size, n := cellBytes[T](), len(a)
	rowA, rowB, limit := rowBytes(a, n), rowBytes(b, n), rowBytes(longest, n)
	switch {
	case useAVX512 && size == 1:
		between8AVX512(&dst[0], rowA, rowB, limit, n, int(spread))
	case useAVX512 && size == 2:
		between16AVX512(&dst[0], rowA, rowB, limit, n, int(spread))
	case useAVX2 && size == 1:
		between8AVX2(&dst[0], rowA, rowB, limit, n, int(spread))
	case useAVX2 && size == 2:
		between16AVX2(&dst[0], rowA, rowB, limit, n, int(spread))
	default:
		betweenGo(dst, a, b, longest, spread)
	}
}

func rowWords(row []uint16, n int) *uint16 { return &row[:n+RowSlack][0] }

func profile(dst, row, via []uint16) int {
	switch {
	case useAVX512:
		return profileAVX512(dst, &row[0], &via[0])
	case useAVX2:
		return profileAVX2(dst, &row[0], &via[0])
	}
	return profileGo(dst, row, via)
}

func screen(out []Hits, a, b *Screened, via []uint16, limitA, limitB int) int {
	switch words := (*uint64)(unsafe.Pointer(&out[0])); {
	case useAVX512:
		return screenAVX512(words, &a.Row[0], &b.Row[0], &via[0], &a.Profile[0], &b.Profile[0], len(a.Profile), limitA, limitB)
	case useAVX2:
		return screenAVX2(words, &a.Row[0], &b.Row[0], &via[0], &a.Profile[0], &b.Profile[0], len(a.Profile), limitA, limitB)
	}
	return screenGo(out, a, b, via, limitA, limitB)
}

func reaching(dst []uint64, row, x, y []uint16, floors Floors) {
	n, alone, withX, withY := len(row), int(floors.Alone), int(floors.WithX), int(floors.WithY)
	switch {
	case useAVX512:
		reachingAVX512(&dst[0], rowWords(row, n), rowWords(x, n), rowWords(y, n), n, alone, withX, withY)
	case useAVX2:
		reachingAVX2(&dst[0], rowWords(row, n), rowWords(x, n), rowWords(y, n), n, alone, withX, withY)
	default:
		reachingGo(dst, row, x, y, floors)
	}
}

// Rows of reals have no slack. The kernels stop at a hit or before the last whole
// vector ends, and the twins go on from there.
const realsInVector = 8

func realFourth(t *RealTriangle, from int, above float64) int {
	if n := len(t.A); useAVX2 && from+realsInVector <= n {
		a, b, c, end := &t.A[0], &t.B[:n][0], &t.C[:n][0], n-realsInVector+1
		ab, ac, bc, floor := math.Float64bits(t.AB), math.Float64bits(t.AC), math.Float64bits(t.BC), math.Float64bits(above)
		if useAVX512 {
			from = realFourthAVX512(a, b, c, from, end, ab, ac, bc, floor)
		} else {
			from = realFourthAVX2(a, b, c, from, end, ab, ac, bc, floor)
		}
	}
	return realFourthGo(t, from, above)
}

func violation(a, b []float64, ab, factor float64) int {
	from, end := 0, len(a)-realsInVector+1
	switch {
	case useAVX512 && end > 0:
		from = violationAVX512(&a[0], &b[0], end, math.Float64bits(ab), math.Float64bits(factor))
	case useAVX2 && end > 0:
		from = violationAVX2(&a[0], &b[0], end, math.Float64bits(ab), math.Float64bits(factor))
	}
	return violationGo(a, b, from, ab, factor)
}

func squares(dst *PanelRow, panel []PanelRow, point []float64) {
	switch {
	case useAVX512:
		squaresAVX512(&dst[0], &panel[0][0], point)
	case useAVX2:
		squaresAVX2(&dst[0], &panel[0][0], point)
	default:
		squaresGo(dst, panel, point)
	}
}

func minPlus(dst *PanelRow, panel []PanelRow, lengths []float64) {
	switch {
	case useAVX512:
		minPlusAVX512(&dst[0], &panel[0][0], lengths)
	case useAVX2:
		minPlusAVX2(&dst[0], &panel[0][0], lengths)
	default:
		minPlusGo(dst, panel, lengths)
	}
}
