package manifold

import (
	"math"
	"math/big"
	"slices"
)

// HPoint is a point of Yu and De Sa's H-tiling model, in any dimension n: the point 2ʲ(k + x) of
// [HalfSpace]. The level j and the n − 1 columns k are exact integers of any size, and name a tile.
// The offset x lies in [0, 1)ⁿ⁻¹ × [1, 2). Tangent vectors are those of HalfSpace.
//
// The zero value is no point: use [NewHPoint].
type HPoint struct {
	level   int
	columns []whole
	offset  []float64
}

// NewHPoint returns the point 2^level·(columns + offset). It copies its arguments. The offset may
// be any point of the half-space, and nil columns are 0, so NewHPoint(0, nil, x) converts x.
func NewHPoint(level int, columns []*big.Int, offset []float64) *HPoint {
	p := &HPoint{level, make([]whole, len(offset)-1), slices.Clone(offset)}
	if columns != nil && len(columns) != len(p.columns) {
		panic(lengthsDiffer)
	}
	for i, column := range columns {
		p.columns[i] = wholeOfBig(new(big.Int).Set(column))
	}
	p.normalize()
	return p
}

// Parts returns copies of the level, columns and offset.
func (p *HPoint) Parts() (level int, columns []*big.Int, offset []float64) {
	for _, column := range p.columns {
		columns = append(columns, new(big.Int).Set(column.big()))
	}
	return p.level, columns, slices.Clone(p.offset)
}

// HalfSpace gives the nearest floats, which far out hold the point badly or not at all.
func (p *HPoint) HalfSpace(dst []float64) []float64 {
	dst = resultLike(dst, p.offset)
	for i, x := range p.offset {
		dst[i] = timesPowerOfTwo(x, p.level)
	}
	for i, column := range p.columns {
		dst[i] += column.float(p.level)
	}
	return dst
}

// Distance returns the length of the geodesic to q.
func (p *HPoint) Distance(q *HPoint) float64 {
	distance, _, _, _ := p.separation(nil, q)
	return distance
}

// Gradient returns the distance to q, and writes its gradients at p and at q to atP and atQ.
func (p *HPoint) Gradient(atP, atQ []float64, q *HPoint) float64 {
	checkLengths(atP, p.offset)
	checkLengths(atQ, p.offset)
	if p.level > q.level {
		p, q, atP, atQ = q, p, atQ, atP
	}
	distance, squares, heightP, heightQ := p.separation(atP, q)
	halfSpaceGradients(atP, atQ, squares, heightP, heightQ)
	return distance
}

// separation subtracts the tiles exactly, and only then turns to floats, in a unit that lets
// nothing overflow. It writes the lower point less the higher to gaps, unless that is nil.
func (p *HPoint) separation(gaps []float64, q *HPoint) (distance, squares, lowHeight, highHeight float64) {
	checkLengths(p.offset, q.offset)
	if p.level > q.level {
		p, q = q, p
	}
	var room [16]whole
	rise, apart := q.level-p.level, room[:0]
	unit := rise
	for i, column := range p.columns {
		apart = append(apart, column.minus(q.columns[i].shifted(rise)))
		unit = max(unit, apart[i].bitLength())
	}
	low, high, last := timesPowerOfTwo(1, -unit), timesPowerOfTwo(1, rise-unit), len(p.columns)
	for i, x := range p.offset {
		gap := -high * q.offset[i]
		if i < last {
			gap += apart[i].float(-unit)
		}
		gap += low * x
		squares += gap * gap
		if gaps != nil {
			gaps[i] = gap
		}
	}
	// sinh²(d/2) is z·2^exponent.
	z, exponent := squares/(4*p.offset[last]*q.offset[last]), 2*unit-rise
	if exponent < 900 {
		distance = distanceOf(timesPowerOfTwo(z, exponent))
	} else {
		distance = math.Log(4*z) + float64(exponent)*math.Ln2
	}
	return distance, squares, low * p.offset[last], high * q.offset[last]
}

// Move takes p along the tangent vector v, which is the exponential map. A step longer than
// some 700 overflows, and leaves NaN.
func (p *HPoint) Move(v []float64) {
	HalfSpace{}.Exp(p.offset, p.offset, v)
	p.normalize()
}

// normalize moves to the tile that holds the point.
func (p *HPoint) normalize() {
	last, rise := len(p.columns), 0
	if height := p.offset[last]; !(1 <= height && height < 2) {
		if !(height > 0) || math.IsInf(height, 1) {
			p.offset[last] = math.NaN()
			return
		}
		fraction, exponent := math.Frexp(height)
		rise = exponent - 1
		p.level, p.offset[last] = p.level+rise, 2*fraction
	}
	for i, column := range p.columns {
		x := p.offset[i]
		if rise != 0 {
			coarse := column.shifted(-rise)
			rest := column.minus(coarse.shifted(rise)).float(-rise)
			if scaled := timesPowerOfTwo(x, -rise); math.IsInf(scaled, 0) && !math.IsInf(x, 0) {
				// So many tiles have no fraction, and are counted exactly.
				fraction, exponent := math.Frexp(x)
				column, x = coarse.plus(wholeOfFloat(fraction*0x1p53).shifted(exponent-53-rise)), rest
			} else {
				column, x = coarse, scaled+rest
			}
		}
		if carry := math.Floor(x); carry != 0 && !math.IsNaN(x-carry) {
			// Just below 0, the rest rounds to 1.
			x -= carry
			if x == 1 {
				x, carry = 0, carry+1
			}
			column = column.plus(wholeOfFloat(carry))
		}
		p.columns[i], p.offset[i] = column, x
	}
}
