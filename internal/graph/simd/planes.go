package simd

// MaxPlanes is the most bits that a distance can have.
const MaxPlanes = 31

// Planes holds a distance for each lane of each vertex, bit-sliced: bit p of
// the distances at vertex v is Masks[p*Stride+v]. Count is at least 2.
type Planes struct {
	Masks         []Mask
	Stride, Count int
}

// Plane returns bit p of all distances.
func (p *Planes) Plane(bit int) []Mask { return p.Masks[bit*p.Stride:][:p.Stride] }

// At returns the distance in one lane of v.
func (p *Planes) At(v, lane int) int {
	word, shift := lane>>6&7, lane&63
	distance := uint64(0)
	for bit := p.Count - 1; bit >= 0; bit-- {
		distance = distance<<1 | p.Masks[bit*p.Stride+v][word]>>shift&1
	}
	return int(distance)
}

// Least returns the least distance in some lanes of one word of v, and the lanes
// that have it.
func (p *Planes) Least(v, word int, among uint64) (distance int, lanes uint64) {
	for bit := p.Count - 1; bit >= 0; bit-- {
		distance <<= 1
		if without := among &^ p.Masks[bit*p.Stride+v][word&7]; without != 0 {
			among = without
		} else {
			distance++
		}
	}
	return distance, among
}

// Nearest returns the least distance of v in the given lanes, of which there must
// be some.
func (p *Planes) Nearest(v int, lanes *Mask) int { return nearest(p, v, lanes) }

func nearestGo(p *Planes, v int, lanes *Mask) int {
	least := 1 << p.Count
	for word, among := range lanes {
		if among != 0 {
			distance, _ := p.Least(v, word, among)
			least = min(least, distance)
		}
	}
	return least
}

// Limits holds a range of distances for each lane, bit-sliced like Planes, with
// the planes of the low and high ends alternating.
type Limits []Mask

// Limits returns the ranges that bounds gives for the first lanes, both ends
// included. The ranges of the remaining lanes are empty.
func (p *Planes) Limits(lanes int, bounds func(lane int) (low, high int)) Limits {
	var first Mask
	for lane := range lanes {
		first.Set(lane)
	}
	return p.LimitsAmong(&first, bounds)
}

// Between returns the same range for all lanes.
func (p *Planes) Between(low, high int) Limits {
	limits := make(Limits, 2*p.Count)
	low, high = max(low, 0), min(high, 1<<p.Count-1)
	if low > high {
		low, high = 1, 0
	}
	for bit := range p.Count {
		for end, bound := range [2]int{low, high} {
			if bound>>bit&1 != 0 {
				limits[2*bit+end] = full
			}
		}
	}
	return limits
}

// LimitsAmong is Limits for any lanes.
func (p *Planes) LimitsAmong(lanes *Mask, bounds func(lane int) (low, high int)) Limits {
	limits := make(Limits, 2*p.Count)
	var filled Mask
	for lane := range Bits(lanes[:]) {
		low, high := bounds(lane)
		low, high = max(low, 0), min(high, 1<<p.Count-1)
		if low > high {
			continue
		}
		filled.Set(lane)
		for bit := range p.Count {
			limits[2*bit][lane>>6] |= uint64(low>>bit&1) << (lane & 63)
			limits[2*bit+1][lane>>6] |= uint64(high>>bit&1) << (lane & 63)
		}
	}
	// An empty range goes from 1 to 0.
	for i, word := range filled {
		limits[0][i] |= ^word
	}
	return limits
}

// Within sets dst to the lanes of v whose distance is within limits, and
// reports whether there are any.
func (p *Planes) Within(dst *Mask, v int, limits Limits) bool {
	return within(p, dst, v, limits[:2*p.Count])
}

func withinGo(p *Planes, dst *Mask, v int, limits Limits) bool {
	for i := range dst {
		// The borrows of distance − low and high − distance.
		var below, above uint64
		for bit := range p.Count {
			distance, low, high := p.Masks[bit*p.Stride+v][i], limits[2*bit][i], limits[2*bit+1][i]
			below = below&^(distance&^low) | low&^distance
			above = above&^(high&^distance) | distance&^high
		}
		dst[i] = ^(below | above)
	}
	return !dst.empty()
}

// KeepFarthest clears the lanes of dst in which a neighbour is one step farther
// than v, or a dominator is as far as v, and reports whether any remain. Both
// are within two steps of v, so comparing distances modulo 4 is enough.
func (p *Planes) KeepFarthest(dst *Mask, v int, neighbors, dominators []int32) bool {
	return keepFarthest(p, dst, v, neighbors, dominators)
}

func keepFarthestGo(p *Planes, dst *Mask, v int, neighbors, dominators []int32) bool {
	ones, twos := p.Plane(0), p.Plane(1)
	for i, keep := range dst {
		one, two := ones[v][i], twos[v][i]
		for _, w := range dominators {
			keep &= (ones[w][i] ^ one) | (twos[w][i] ^ two)
		}
		for _, w := range neighbors {
			if keep == 0 {
				break
			}
			keep &^= (ones[w][i] ^ one) &^ (twos[w][i] ^ two ^ one)
		}
		dst[i] = keep
	}
	return !dst.empty()
}

// Expand writes the distances in the first words words of v as cells: lane
// 64w+i goes to dst[w*stride+i].
func Expand[T Cell](dst []T, stride, words int, p *Planes, v int) {
	expand(dst[:(words-1)*stride+64], stride, words, p, v)
}

func expandGo[T Cell](dst []T, stride, words int, p *Planes, v int) {
	for w := range words {
		cells := (*[64]T)(dst[w*stride:])
		*cells = [64]T{}
		for bit := range p.Count {
			word, value := p.Masks[bit*p.Stride+v][w], T(1)<<bit
			for i := range cells {
				cells[i] |= value & -T(word&1)
				word >>= 1
			}
		}
	}
}

// Transposed returns the distances of up to Lanes vertices, with lanes and vertices exchanged.
// Its spare lanes are arbitrary.
func (p *Planes) Transposed(vertices []int32) *Planes {
	t := &Planes{Masks: make([]Mask, p.Count*Lanes), Stride: Lanes, Count: p.Count}
	var tile [64]Mask
	for bit := range p.Count {
		from, to := p.Plane(bit), t.Plane(bit)
		for first := 0; first < len(vertices); first += 64 {
			for i, v := range vertices[first:min(first+64, len(vertices))] {
				tile[i] = from[v]
			}
			Transpose(&tile)
			for lane := range to {
				to[lane][first/64] = tile[lane%64][lane/64]
			}
		}
	}
	return t
}

// Transpose treats each of the eight word positions of tile as a 64 × 64 bit
// matrix, and transposes it.
func Transpose(tile *[64]Mask) { transpose(tile) }

// transposeGo swaps ever smaller blocks (Warren, Hacker's Delight, §7-3).
func transposeGo(tile *[64]Mask) {
	keep := uint64(0x00000000FFFFFFFF)
	for step := 32; step > 0; step, keep = step/2, keep^keep<<(step/2) {
		for row := 0; row < 64; row = (row + step + 1) &^ step {
			upper, lower := &tile[row], &tile[row+step]
			for i := range upper {
				delta := (upper[i]>>step ^ lower[i]) & keep
				lower[i] ^= delta
				upper[i] ^= delta << step
			}
		}
	}
}
