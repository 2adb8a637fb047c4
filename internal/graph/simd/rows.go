package simd

// RowSlack is the spare capacity, in cells, that a row needs past its length:
// the kernels read whole vectors.
const RowSlack = 64

// Triangle is three vertices, as their rows of distances to all vertices and
// their distances to each other.
type Triangle[T Cell] struct {
	A, B, C    []T
	AB, AC, BC T
}

// Gap returns the four-point value of the triangle and d: the largest of the
// three sums of opposite distances, less the middle one.
func (t *Triangle[T]) Gap(d int) int {
	return Gap(int(t.AB)+int(t.C[d]), int(t.AC)+int(t.B[d]), int(t.BC)+int(t.A[d]))
}

// Gap returns the largest of three numbers less the middle one.
func Gap(x, y, z int) int {
	high := max(x, y)
	return max(high, z) - max(min(x, y), min(high, z))
}

// Fourth returns the first d ≥ from with Gap(d) ≥ atLeast, or −1.
func (t *Triangle[T]) Fourth(from, atLeast int) int {
	if uint64(atLeast) > uint64(^T(0)) {
		return -1
	}
	if d := fourth(t, from, atLeast); d < len(t.A) {
		return d
	}
	return -1
}

// BestFourth returns the first d with the largest gap, and that gap, provided
// that it is at least atLeast. Otherwise d is −1.
func (t *Triangle[T]) BestFourth(atLeast int) (d, gap int) {
	d = -1
	for next := t.Fourth(0, atLeast); next >= 0; next = t.Fourth(next+1, gap+1) {
		d, gap = next, t.Gap(next)
	}
	return d, gap
}

func fourthGo[T Cell](t *Triangle[T], from, atLeast int) int {
	a, b, c := t.A, t.B[:len(t.A)], t.C[:len(t.A)]
	ab, ac, bc := int(t.AB), int(t.AC), int(t.BC)
	for d := from; d < len(a); d++ {
		if Gap(ab+int(c[d]), ac+int(b[d]), bc+int(a[d])) >= atLeast {
			return d
		}
	}
	return len(a)
}

// Between sets bit c of dst where a[c]+b[c] ≤ longest[c] and |a[c]−b[c]| ≤
// spread, and clears the others. dst has a word for every 64 cells begun.
func Between[T Cell](dst []uint64, a, b, longest []T, spread T) {
	dst = dst[:(len(a)+63)/64]
	between(dst, a, b, longest, spread)
	clearFrom(dst, len(a))
}

// clearFrom clears the last word's bits from position n on.
func clearFrom(words []uint64, n int) {
	if used := n % 64; used > 0 {
		words[len(words)-1] &= 1<<used - 1
	}
}

func betweenGo[T Cell](dst []uint64, a, b, longest []T, spread T) {
	clear(dst)
	b, longest = b[:len(a)], longest[:len(a)]
	for c, x := range a {
		if y := b[c]; x+y <= longest[c] && max(x, y)-min(x, y) <= spread {
			dst[c>>6] |= 1 << (c & 63)
		}
	}
}
