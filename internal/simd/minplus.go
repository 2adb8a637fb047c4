package simd

// Strip is the number of searches that Relax advances at once.
const Strip = 128

// Infinite returns the largest cell that the kernels of this file take, so that no
// sum of two overflows.
func Infinite[T Cell]() T { return ^T(0) >> 1 }

// Pulls is a list of rows, each with the arcs that lead into it.
type Pulls struct {
	// Rows has each row's number and, as its Length, how many of the Arcs are its own.
	Rows, Arcs []Pair
}

// Relax lowers each listed row in turn to the least of its arcs' rows, each with the
// arc's length added. A row is Strip cells. It reports whether any cell has changed.
func Relax[T Cell](cells []T, p *Pulls) bool { return len(p.Arcs) > 0 && relax(cells, p) }

func relaxGo[T Cell](cells []T, p *Pulls) (changed bool) {
	arcs := p.Arcs
	for _, r := range p.Rows {
		row := (*[Strip]T)(cells[int(r.Vertex)*Strip:])
		before := *row
		for _, arc := range arcs[:r.Length] {
			for i, cell := range (*[Strip]T)(cells[int(arc.Vertex)*Strip:]) {
				row[i] = min(row[i], cell+T(arc.Length))
			}
		}
		arcs, changed = arcs[r.Length:], changed || before != *row
	}
	return changed
}

// KeepAbove clears each bit i of dst unless high[i] ≥ low[i]+margin. The rows have 64
// cells for each word.
func KeepAbove[T Cell](dst []uint64, high, low []T, margin T) {
	keepAbove(dst, high[:64*len(dst)], low[:64*len(dst)], margin)
}

func keepAboveGo[T Cell](dst []uint64, high, low []T, margin T) {
	for i := range Bits(dst) {
		if high[i] < low[i]+margin {
			dst[i>>6] &^= 1 << (i & 63)
		}
	}
}

// Sums is two rows that are added cell by cell.
type Sums[T Cell] [2][]T

// BothWithin returns, as a prefix of out, the cells at which both sums are at most limit.
// The rows have GroupCells cells for each element of out.
func BothWithin[T Cell](out []Hits, x, y Sums[T], limit T) []Hits {
	n := len(out) * GroupCells
	return out[:bothWithin(out, x[0][:n], x[1][:n], y[0][:n], y[1][:n], limit)]
}

func bothWithinGo[T Cell](out []Hits, x0, x1, y0, y1 []T, limit T) (count int) {
	for first := 0; first < len(x0); first += GroupCells {
		hits := Hits{First: uint32(first)}
		for bit := range GroupCells {
			if i := first + bit; x0[i]+x1[i] <= limit && y0[i]+y1[i] <= limit {
				hits.Bits |= 1 << bit
			}
		}
		if hits.Bits != 0 {
			out[count] = hits
			count++
		}
	}
	return count
}

// Crossing is a diagonal, as the rows of its two ends, and what it asks of another.
type Crossing[T Cell] struct {
	A, B []T
	// Slack is added to the length of the other diagonal, for its second end.
	Slack []T
	// Lead is added too.
	Lead T
}

// Find returns the first d, among those marked in both groups and partners, at which
// c[d] + Slack[d] + Lead is at least both A[d] + besideA and B[d] + besideB; or −1.
func (x *Crossing[T]) Find(groups []Hits, partners []uint64, c []T, besideA, besideB T) int {
	if len(groups) == 0 {
		return -1
	}
	return crossing(x, groups, partners, c, besideA, besideB)
}

func crossingGo[T Cell](x *Crossing[T], groups []Hits, partners []uint64, c []T, besideA, besideB T) int {
	for _, g := range groups {
		for bit := range Bits([]uint64{uint64(g.Bits) & (partners[g.First/64] >> (g.First % 64))}) {
			if d := int(g.First) + bit; c[d]+x.Slack[d]+x.Lead >= max(x.A[d]+besideA, x.B[d]+besideB) {
				return d
			}
		}
	}
	return -1
}
