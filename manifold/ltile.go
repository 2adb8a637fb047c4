package manifold

import (
	"fmt"
	"math/big"
	"math/bits"
	"strings"
)

// LTile is a tile of Yu and De Sa's L-tiling of the plane by squares. It is also the motion that
// takes the central tile there: an exact integer matrix U of any size, with UᵀMU = M for
// M = diag(3, −1, −1). It is immutable. The zero value is the central tile.
type LTile struct {
	// small holds the matrix unless large does. No entry is above √3 times the first.
	small matrix
	large *bigMatrix
}

type (
	matrix    [3][3]int64
	bigMatrix [3][3]big.Int
)

// letters name the generators, which lead to the four neighbours. Capitals are inverses, so
// that of letter i is letter i^1. They satisfy a⁶ = b⁶ = (ab)³ = I.
const letters = "aAbB"

var (
	identity   = matrix{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}
	generators = [len(letters)]matrix{
		{{2, 1, 0}, {0, 0, -1}, {3, 2, 0}},
		{{2, 0, -1}, {-3, 0, 2}, {0, -1, 0}},
		{{2, -1, 0}, {0, 0, -1}, {-3, 2, 0}},
		{{2, 0, 1}, {3, 0, 2}, {0, -1, 0}},
	}
)

// NewLTile returns the product, from left to right, of a word in the generators a and b and
// their inverses A and B.
func NewLTile(word string) (LTile, error) {
	var tile LTile
	piece := identity
	for _, letter := range word {
		at := strings.IndexRune(letters, letter)
		if at < 0 {
			return LTile{}, fmt.Errorf("manifold: a tile's word has the letter %q, and may have only a, b, A and B", letter)
		}
		// Small pieces save products of big integers.
		piece = piece.times(&generators[at])
		if bitLength(piece[0][0]) > 54 {
			tile, piece = tile.Mul(tileOf(piece)), identity
		}
	}
	return tile.Mul(tileOf(piece)), nil
}

// Word returns a word whose product is the tile, of about 1.07 letters to a unit of distance.
func (t LTile) Word() string {
	m := t.big()
	var centre [3]big.Int
	for i := range centre {
		centre[i].Set(&m[i][0])
	}
	return walkToCentre(&centre, 0)
}

// Matrix returns a copy of the matrix.
func (t LTile) Matrix() (entries [3][3]*big.Int) {
	m := t.big()
	for i := range 3 {
		for j := range 3 {
			entries[i][j] = new(big.Int).Set(&m[i][j])
		}
	}
	return entries
}

// Mul returns the product of the matrices: the tile that lies from t as u does from the centre.
func (t LTile) Mul(u LTile) LTile {
	if t.large == nil && u.large == nil && t.bitLength()+u.bitLength() <= 58 {
		return tileOf(t.entries().times(u.entries()))
	}
	a, b, product := t.big(), u.big(), new(bigMatrix)
	var term big.Int
	for i := range 3 {
		for j := range 3 {
			for k := range 3 {
				product[i][j].Add(&product[i][j], term.Mul(&a[i][k], &b[k][j]))
			}
		}
	}
	if product[0][0].BitLen() > smallBits {
		return LTile{large: product}
	}
	var small matrix
	for i := range 3 {
		for j := range 3 {
			small[i][j] = product[i][j].Int64()
		}
	}
	return tileOf(small)
}

// Inverse returns the tile whose product with t is the central one: M⁻¹UᵀM.
func (t LTile) Inverse() LTile {
	if t.large == nil {
		return tileOf(t.entries().inverse())
	}
	m, inverse, factor := t.large, new(bigMatrix), big.NewInt(-3)
	inverse[0][0].Set(&m[0][0])
	for i := 1; i < 3; i++ {
		inverse[0][i].Quo(&m[i][0], factor)
		inverse[i][0].Mul(&m[0][i], factor)
		inverse[i][1].Set(&m[1][i])
		inverse[i][2].Set(&m[2][i])
	}
	return LTile{large: inverse}
}

func tileOf(m matrix) LTile {
	switch {
	case m[0][0] == 1:
		return LTile{}
	case bitLength(m[0][0]) > smallBits:
		return LTile{large: m.big()}
	}
	return LTile{small: m}
}

// entries is for tiles that are not large.
func (t *LTile) entries() *matrix {
	if t.small[0][0] == 0 {
		return &identity
	}
	return &t.small
}

// big returns a value that must not be changed.
func (t *LTile) big() *bigMatrix {
	if t.large != nil {
		return t.large
	}
	return t.entries().big()
}

func (t *LTile) bitLength() int {
	if t.large != nil {
		return t.large[0][0].BitLen()
	}
	return bitLength(t.small[0][0])
}

// floats returns the matrix divided by 2^exponent.
func (t *LTile) floats() (m [3][3]float64, exponent int) {
	exponent = max(t.bitLength()-62, 0)
	for i := range 3 {
		for j := range 3 {
			if t.large != nil {
				m[i][j] = bigFloat(&t.large[i][j], -exponent)
			} else {
				m[i][j] = float64(t.entries()[i][j])
			}
		}
	}
	return m, exponent
}

// floatsTo is floats for t⁻¹u. The product is exact, since for nearby tiles nearly all of it cancels.
func (t *LTile) floatsTo(u *LTile) (m [3][3]float64, exponent int) {
	if t.large != nil || u.large != nil {
		between := t.Inverse().Mul(*u)
		return between.floats()
	}
	a, b := t.entries().inverse(), u.entries()
	fits := t.bitLength()+u.bitLength() <= 58
	for i := range 3 {
		for j := range 3 {
			if fits {
				m[i][j] = float64(a[i][0]*b[0][j] + a[i][1]*b[1][j] + a[i][2]*b[2][j])
			} else {
				m[i][j] = wideDot(a[i], [3]int64{b[0][j], b[1][j], b[2][j]})
			}
		}
	}
	return m, 0
}

// wideDot sums the products in 128 bits.
func wideDot(a, b [3]int64) float64 {
	var high, low uint64
	for k := range a {
		h, l := bits.Mul64(uint64(a[k]), uint64(b[k]))
		h -= uint64(a[k]>>63&b[k] + b[k]>>63&a[k])
		var carry uint64
		low, carry = bits.Add64(low, l, 0)
		high += h + carry
	}
	// With the low word taken as signed, a small sum has no high one.
	return float64(int64(high+low>>63))*0x1p64 + float64(int64(low))
}

func (m *matrix) times(n *matrix) (product matrix) {
	for i := range 3 {
		for j := range 3 {
			product[i][j] = m[i][0]*n[0][j] + m[i][1]*n[1][j] + m[i][2]*n[2][j]
		}
	}
	return product
}

func (m *matrix) inverse() matrix {
	return matrix{
		{m[0][0], -m[1][0] / 3, -m[2][0] / 3},
		{-3 * m[0][1], m[1][1], m[2][1]},
		{-3 * m[0][2], m[1][2], m[2][2]},
	}
}

func (m *matrix) big() *bigMatrix {
	large := new(bigMatrix)
	for i := range 3 {
		for j := range 3 {
			large[i][j].SetInt64(m[i][j])
		}
	}
	return large
}

func (m *bigMatrix) apply(y *[3]big.Int) (image [3]big.Int) {
	var term big.Int
	for i := range 3 {
		for k := range 3 {
			image[i].Add(&image[i], term.Mul(&m[i][k], &y[k]))
		}
	}
	return image
}

// stepToCentre takes y = L⁻¹x, for a point x of the hyperboloid and L = diag(√3, 1, 1). Unless it
// is in the central tile, where |y₁|, |y₂| ≤ y₀, it moves y a tile nearer and returns the letter
// that leads back. Every step lowers y₀, ties on the diagonals included.
func stepToCentre[T int64 | float64](y *[3]T) (letter int, moved bool) {
	size1, size2 := max(y[1], -y[1]), max(y[2], -y[2])
	switch isOutside := max(size1, size2) > y[0]; {
	case !isOutside:
		return 0, false
	case y[1] <= -size2:
		letter = 1
	case y[1] >= size2:
		letter = 3
	case y[2] < 0:
		letter = 2
	}
	old := *y
	for i, row := range &generators[letter^1] {
		y[i] = T(row[0])*old[0] + T(row[1])*old[1] + T(row[2])*old[2]
	}
	return letter, true
}

// walkToCentre moves y, which has so many bits of fraction, into the central tile, and returns the
// word that leads back. As in Lehmer's algorithm for divisors, the leading bits choose many
// steps, which are then taken at once and exactly.
func walkToCentre(y *[3]big.Int, fractionBits int) string {
	var (
		word    strings.Builder
		leading big.Int
	)
	for {
		dropped := max(y[0].BitLen()-58, 0)
		var guide [3]int64
		for i := range guide {
			guide[i] = int64(y[i].Sign()) * leading.Rsh(leading.Abs(&y[i]), uint(dropped)).Int64()
		}
		// The guide's error grows as it shrinks. Near the end only its first step is sure.
		floor := guide[0] >> 22
		if y[0].BitLen() < fractionBits+4 {
			floor = guide[0] - 1
		}
		back, before := identity, word.Len()
		for guide[0] > floor {
			letter, moved := stepToCentre(&guide)
			if !moved {
				break
			}
			word.WriteByte(letters[letter])
			back = generators[letter^1].times(&back)
		}
		if word.Len() == before {
			return word.String()
		}
		*y = back.big().apply(y)
	}
}
