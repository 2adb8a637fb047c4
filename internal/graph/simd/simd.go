// Package simd holds the hot loops of the δ search.
//
// Each kernel has a plain Go twin, named with the suffix Go, which defines its
// meaning. On amd64 the AVX2 or AVX-512 version is chosen at run time; the
// purego build tag and other processors select the twins. The assembly does not
// check bounds: vertices must be valid for the arrays that they index.
package simd

import (
	"iter"
	"math/bits"
)

//go:generate go run -C ../../../tools/assembly . -pkg simd -out ../../internal/graph/simd/kernels_amd64.s -stubs ../../internal/graph/simd/kernels_amd64.go

// Lanes is the number of bits in a Mask.
const Lanes = 512

// Mask has one bit, or lane, for each source of a sweep.
type Mask [Lanes / 64]uint64

// Set sets the given lane.
func (m *Mask) Set(lane int) { m[lane>>6] |= 1 << (lane & 63) }

// Has reports whether the given lane is set.
func (m *Mask) Has(lane int) bool { return m[lane>>6]>>(lane&63)&1 != 0 }

// Count returns the number of lanes that are set.
func (m *Mask) Count() int { return Count(m[:]) }

// Count returns the number of bits that are set in words.
func Count(words []uint64) (count int) {
	for _, word := range words {
		count += bits.OnesCount64(word)
	}
	return count
}

// Length is a distance in edges, or in the ticks of a graph with lengths.
type Length interface{ int32 | int64 }

// Arc is a vertex and its distance from some other.
type Arc[L Length] struct {
	Vertex int32
	Length L
}

// Pair is an Arc whose distance counts edges.
type Pair = Arc[int32]

// Overlapping returns, as a prefix of out, the pairs whose vertex's mask shares a
// lane with m. out is at least as long as pairs, and may start where they do.
func (m *Mask) Overlapping(masks []Mask, pairs, out []Pair) []Pair {
	return out[:overlapping(m, masks, pairs, out[:len(pairs)])]
}

func overlappingGo(m *Mask, masks []Mask, pairs, out []Pair) (count int) {
	for _, p := range pairs {
		o := &masks[p.Vertex]
		if m[0]&o[0]|m[1]&o[1]|m[2]&o[2]|m[3]&o[3]|m[4]&o[4]|m[5]&o[5]|m[6]&o[6]|m[7]&o[7] != 0 {
			out[count] = p
			count++
		}
	}
	return count
}

// And returns the lanes that both masks have.
func (m *Mask) And(other *Mask) (both Mask) {
	for i, word := range m {
		both[i] = word & other[i]
	}
	return both
}

// KeepCommon clears the lanes that one of the chosen masks lacks, and reports whether any remain.
// If none do, m is left as it was.
func (m *Mask) KeepCommon(masks []Mask, chosen []int) bool {
	// Separate words stay in registers; an array would not.
	m0, m1, m2, m3, m4, m5, m6, m7 := m[0], m[1], m[2], m[3], m[4], m[5], m[6], m[7]
	for _, i := range chosen {
		o := &masks[i]
		m0, m1, m2, m3 = m0&o[0], m1&o[1], m2&o[2], m3&o[3]
		m4, m5, m6, m7 = m4&o[4], m5&o[5], m6&o[6], m7&o[7]
		if m0|m1|m2|m3|m4|m5|m6|m7 == 0 {
			return false
		}
	}
	*m = Mask{m0, m1, m2, m3, m4, m5, m6, m7}
	return !m.empty()
}

// Fold returns the lanes modulo 32. Masks whose folds share no bit share no lane.
func (m *Mask) Fold() uint32 {
	word := m[0] | m[1] | m[2] | m[3] | m[4] | m[5] | m[6] | m[7]
	return uint32(word | word>>32)
}

// Not returns the lanes that m lacks.
func (m *Mask) Not() (others Mask) {
	for i, word := range m {
		others[i] = ^word
	}
	return others
}

// Bits yields the positions of the set bits in words, in rising order.
func Bits(words []uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range words {
			for ; word != 0; word &= word - 1 {
				if !yield(i<<6 | bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// Cell is a stored distance. It must be wide enough for the sum of two.
type Cell interface {
	uint8 | uint16 | uint32 | uint64
}
