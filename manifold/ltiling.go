package manifold

import (
	"math"
	"math/big"
	"math/bits"
	"sync"
)

const root3 = 1.7320508075688772935274463415058723669428

// LPoint is a point of Yu and De Sa's L-tiling model of the plane: the point L·U·L⁻¹·u of [Lorentz],
// with L = diag(√3, 1, 1). U is the tile, and u a point of the central tile. Tangent vectors are
// those of Lorentz at u. The zero value is the origin.
type LPoint struct {
	Tile LTile
	// Offset is u₁ and u₂.
	Offset [2]float64
}

// NewLPoint returns the point of the hyperboloid with the coordinates x₁ and x₂, which are taken as
// exact. It panics if one is infinite.
func NewLPoint(x1, x2 *big.Float) LPoint {
	// The walk magnifies errors by as much as the point is large.
	size := max(x1.MantExp(nil), x2.MantExp(nil), 0)
	fractionBits := size + 80
	var y [3]big.Int
	var square big.Int
	y[0].Lsh(big.NewInt(1), uint(2*fractionBits))
	for i, x := range [2]*big.Float{x1, x2} {
		if x.IsInf() {
			panic("manifold: a coordinate is infinite")
		}
		new(big.Float).SetMantExp(x, fractionBits).Int(&y[i+1])
		y[0].Add(&y[0], square.Mul(&y[i+1], &y[i+1]))
	}
	y[0].Sqrt(y[0].Quo(&y[0], big.NewInt(3)))
	tile, _ := NewLTile(walkToCentre(&y, fractionBits))
	return LPoint{tile, [2]float64{bigFloat(&y[1], -fractionBits), bigFloat(&y[2], -fractionBits)}}
}

// local returns u.
func (p *LPoint) local() [3]float64 {
	return [3]float64{math.Sqrt(1 + p.Offset[0]*p.Offset[0] + p.Offset[1]*p.Offset[1]), p.Offset[0], p.Offset[1]}
}

// carry returns L·m·L⁻¹·u.
func carry(m *[3][3]float64, u [3]float64) (x [3]float64) {
	u[0] *= 1 / root3
	for i := range x {
		x[i] = m[i][0]*u[0] + m[i][1]*u[1] + m[i][2]*u[2]
	}
	x[0] *= root3
	return x
}

// carryBack is the inverse of carry.
func carryBack(m *[3][3]float64, x [3]float64) (u [3]float64) {
	x[0] *= -root3
	for i := range u {
		u[i] = m[0][i]*x[0] + m[1][i]*x[1] + m[2][i]*x[2]
	}
	u[0] *= -1 / root3
	return u
}

// Lorentz gives the nearest floats, which far out hold the point badly or not at all.
func (p LPoint) Lorentz(dst []float64) []float64 {
	dst = resultOfLength(dst, 3)
	m, exponent := p.Tile.floats()
	for i, x := range carry(&m, p.local()) {
		dst[i] = timesPowerOfTwo(x, exponent)
	}
	return dst
}

// Distance returns the length of the geodesic to q.
func (p LPoint) Distance(q LPoint) float64 {
	between, exponent := p.Tile.floatsTo(&q.Tile)
	_, distance := awayFrom(p.local(), carry(&between, q.local()), exponent)
	return distance
}

// Gradient returns the distance to q, and writes its gradients at p and at q to atP and atQ.
func (p LPoint) Gradient(atP, atQ []float64, q LPoint) float64 {
	between, exponent := p.Tile.floatsTo(&q.Tile)
	u, v := p.local(), q.local()
	seenFromP, seenFromQ := carry(&between, v), carryBack(&between, u)
	if between[0][0] == 1 {
		// Within a tile nothing need be rounded.
		seenFromP, seenFromQ = v, u
	}
	ofP, distance := awayFrom(u, seenFromP, exponent)
	ofQ, _ := awayFrom(v, seenFromQ, exponent)
	checkLengths(atP, ofP[:])
	checkLengths(atQ, ofQ[:])
	copy(atP, ofP[:])
	copy(atQ, ofQ[:])
	return distance
}

// awayFrom returns the distance of u, in the central tile, from z·2^exponent, and its gradient.
func awayFrom(u, z [3]float64, exponent int) (gradient [3]float64, distance float64) {
	if cosh := u[0]*z[0] - u[1]*z[1] - u[2]*z[2]; cosh > 0x1p30 {
		// Here sinh d and cosh d are equal floats.
		for i := range gradient {
			gradient[i] = u[i] - z[i]/cosh
		}
		return gradient, math.Log(2*cosh) + float64(exponent)*math.Ln2
	} else if cosh > 2 {
		sinh := math.Sqrt(cosh*cosh - 1)
		for i := range gradient {
			gradient[i] = (cosh*u[i] - z[i]) / sinh
		}
		return gradient, math.Log(cosh + sinh)
	}
	gap := [3]float64{0, u[1] - z[1], u[2] - z[2]}
	gap[0] = (gap[1]*(u[1]+z[1]) + gap[2]*(u[2]+z[2])) / (u[0] + z[0])
	separation := max(gap[1]*gap[1]+gap[2]*gap[2]-gap[0]*gap[0], 0) / 4
	scale := overSinh(separation)
	for i := range gradient {
		gradient[i] = scale * (gap[i] + 2*separation*u[i])
	}
	return gradient, distanceOf(separation)
}

// Move takes p along the tangent vector v, which is the exponential map. It ignores v₀. A step
// longer than some 350 overflows, and leaves NaN.
func (p *LPoint) Move(v []float64) {
	y := p.local()
	Lorentz{}.Exp(y[:], y[:], v)
	switch {
	case !(y[0] <= math.MaxFloat64):
		p.Offset = [2]float64{math.NaN(), math.NaN()}
	case y[0] > 8:
		// In floats, a long walk would lose twice the digits that it must.
		end := NewLPoint(big.NewFloat(y[1]), big.NewFloat(y[2]))
		p.Tile, p.Offset = p.Tile.Mul(end.Tile), end.Offset
	default:
		y[0] *= 1 / root3
		for letter, moved := stepToCentre(&y); moved; letter, moved = stepToCentre(&y) {
			if p.Tile.large == nil {
				p.Tile = tileOf(p.Tile.entries().times(&generators[letter]))
			} else {
				p.Tile = p.Tile.Mul(LTile{small: generators[letter]})
			}
		}
		p.Offset = [2]float64{y[1], y[2]}
	}
}

// HPoint returns the same point in the H-tiling, as accurately at any distance.
func (p LPoint) HPoint() *HPoint {
	const fractionBits = 60
	u := p.local()
	if !(u[0] < 4) {
		// The offset is outside its tile, or no number.
		p.Move(make([]float64, 3))
		if math.IsNaN(p.Offset[0]) {
			return NewHPoint(0, nil, p.Offset[:])
		}
		u = p.local()
	}
	u[0] *= 1 / root3
	var y [3]big.Int
	for i := range y {
		y[i].SetInt64(int64(u[i] * (1 << fractionBits)))
	}
	y = p.Tile.big().apply(&y)
	// The height is 1/(x₀ − x₂), and the position x₁ times that.
	precision := uint(2*p.Tile.bitLength() + 2*fractionBits)
	number := func(x *big.Int) *big.Float { return new(big.Float).SetPrec(precision).SetInt(x) }
	depth := number(&y[0])
	depth.Sub(depth.Mul(depth, bigRoot3(precision)), number(&y[2]))
	var mantissa big.Float
	level := fractionBits - depth.MantExp(&mantissa)
	inverseHeight, _ := mantissa.Float64()
	position := number(&y[1])
	position.SetMantExp(position.Quo(position, depth), -level)
	column, _ := position.Int(nil)
	rest, _ := position.Sub(position, number(column)).Float64()
	return NewHPoint(level, []*big.Int{column}, []float64{rest, 1 / inverseHeight})
}

var roots3 [bits.UintSize]struct {
	sync.Once
	value big.Float
}

// bigRoot3 returns √3 to at least that precision. It must not be changed.
func bigRoot3(precision uint) *big.Float {
	root := &roots3[bits.Len(precision)]
	root.Do(func() { root.value.SetPrec(1 << bits.Len(precision)).Sqrt(big.NewFloat(3)) })
	return &root.value
}

// LPoint returns the same point in the L-tiling, as accurately at any distance. It panics unless p
// is a point of the plane.
func (p *HPoint) LPoint() LPoint {
	checkLengths(p.offset, make([]float64, 2))
	if !(p.offset[0] < 1 && p.offset[1] < 2) {
		return LPoint{Offset: [2]float64{math.NaN(), math.NaN()}}
	}
	precision := uint(4*p.columns[0].bitLength() + 4*max(p.level, -p.level) + 160)
	number := func(x float64) *big.Float { return new(big.Float).SetPrec(precision).SetFloat64(x) }
	// In units of the tile, x₁ = x/y and x₂ = (x² + y² − 1)/2y.
	x, y := number(0).SetInt(p.columns[0].big()), number(p.offset[1])
	x.Add(x, number(p.offset[0]))
	x2 := number(0).Mul(x, x)
	x2.Add(x2, number(0).Mul(y, y))
	x2.Sub(x2, new(big.Float).SetMantExp(number(1), -2*p.level))
	return NewLPoint(x.Quo(x, y), x2.SetMantExp(x2.Quo(x2, y), p.level-1))
}
