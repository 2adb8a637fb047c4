package simd

import "math"

// GroupCells is the number of cells that one cell of a profile stands for.
const GroupCells = 32

// Never is a cell that is above every limit. Sums stop at it.
const Never = math.MaxUint16

// Profile sets each cell of dst to the least row[i]+via[i] of a group, and returns the
// least of all. The rows are whole groups.
func Profile(dst, row, via []uint16) int {
	return profile(dst, row[:len(dst)*GroupCells], via[:len(dst)*GroupCells])
}

func profileGo(dst, row, via []uint16) int {
	overall := Never
	for group := range dst {
		least := Never
		for i := group * GroupCells; i < (group+1)*GroupCells; i++ {
			least = min(least, int(row[i])+int(via[i]))
		}
		dst[group], overall = uint16(least), min(overall, least)
	}
	return overall
}

// Screened is a row, and a profile that is nowhere above the one it has with some via.
// The profile is padded with Never to a multiple of GroupCells.
type Screened struct{ Row, Profile []uint16 }

// Hits marks the cells of one group.
type Hits struct{ Bits, First uint32 }

// Screen returns, as a prefix of out, the cells at which both rows with via added are
// within their limits, which are below Never. It looks only into the groups that both
// profiles leave open. out has room for every group.
func Screen(out []Hits, a, b *Screened, via []uint16, limitA, limitB int) []Hits {
	return out[:screen(out, a, b, via, limitA, limitB)]
}

func screenGo(out []Hits, a, b *Screened, via []uint16, limitA, limitB int) (count int) {
	for group, least := range a.Profile {
		if int(least) > limitA || int(b.Profile[group]) > limitB {
			continue
		}
		hits := Hits{First: uint32(group * GroupCells)}
		for bit := range GroupCells {
			if i := group*GroupCells + bit; int(a.Row[i])+int(via[i]) <= limitA && int(b.Row[i])+int(via[i]) <= limitB {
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

// Floors are the least values for a cell alone, and with each of two others added.
type Floors struct{ Alone, WithX, WithY uint16 }

// Reaching sets bit i of dst where row[i], row[i]+x[i] and row[i]+y[i] all reach
// their floors, and clears the others. dst has a word for every 64 cells begun.
func Reaching(dst []uint64, row, x, y []uint16, floors Floors) {
	dst = dst[:(len(row)+63)/64]
	reaching(dst, row, x, y, floors)
	clearFrom(dst, len(row))
}

func reachingGo(dst []uint64, row, x, y []uint16, floors Floors) {
	clear(dst)
	for i, cell := range row {
		if cell >= floors.Alone && cell+x[i] >= floors.WithX && cell+y[i] >= floors.WithY {
			dst[i>>6] |= 1 << (i & 63)
		}
	}
}
