package disk

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"
)

// line is an edge, as straight pieces.
type line struct {
	corners []complex128
	ink     ink
}

// curve gives the point of the unit disk at the share t of the way.
type curve func(t float64) complex128

// addLines gives an edge within a group the colour of that group, and lays it over the grey of the others.
func (l *layout) addLines(inks []ink) {
	length := 0.0
	for _, edge := range l.Edges {
		a, b := edge[0], edge[1]
		drawn := line{corners: l.geodesic(a, b), ink: betweenInk}
		if l.Colours.areTogether(a, b) {
			drawn.ink = inks[a]
		}
		for i, corner := range drawn.corners[1:] {
			length += cmplx.Abs(corner - drawn.corners[i])
		}
		l.lines = append(l.lines, drawn)
	}
	slices.SortStableFunc(l.lines, func(a, b line) int { return cmp.Compare(a.ink.layer, b.ink.layer) })
	// The longer they are together, the finer and fainter. The figures were chosen by eye.
	const sparseLength = 30_000
	crowding := max(length/sparseLength, 1)
	l.lineWidth = max(1.2*math.Pow(crowding, -0.17), 0.5)
	l.lineOpacity = 0.6 * math.Pow(crowding, -0.33)
	// However faint, enough lines add up to their full colour. That is made pale, so that the dots stand out.
	paleness := 0.75 * (1 - math.Pow(crowding, -0.22))
	for i := range l.lines {
		l.lines[i].ink.colour = mix(l.lines[i].ink.colour, paper, paleness)
	}
}

// geodesic returns the corners on paper of the shortest way between two nodes.
func (l *layout) geodesic(a, b int32) []complex128 {
	from, to := l.inDisk[a], l.inDisk[b]
	corners := []complex128{onPaper(from)}
	switch l.View {
	case Poincare:
		return follow(corners, arcBetween(from, to), 0, 1, onPaper(to))
	case Native:
		r, s, distance := cmplx.Abs(l.Points[a]), cmplx.Abs(l.Points[b]), l.Distance(a, b)
		if distance == 0 {
			break
		}
		way := nativeGeodesic(l.Points[a], l.Points[b], distance)
		shown := func(t float64) complex128 { return scaled(way(t), 1/l.reach) }
		// It runs inwards, turns at about this share of the way, and runs outwards. A short turn between
		// long legs would be missed by halving.
		turn := min(max((r-s+distance)/(2*distance), 0), 1)
		corners = follow(corners, shown, 0, turn, onPaper(shown(turn)))
		return follow(corners, shown, turn, 1, onPaper(to))
	}
	return append(corners, onPaper(to))
}

// follow adds the corners of a curve after the last one, which is at from, up to end, which is at to.
func follow(corners []complex128, c curve, from, to float64, end complex128) []complex128 {
	// In a figure 16 cm wide, the tolerance is 0.03 mm.
	const tolerance, leastShare = 0.15, 1.0 / 4096
	start := corners[len(corners)-1]
	half := (from + to) / 2
	halfway := onPaper(c(half))
	offChord := math.Abs(imag((halfway - start) * cmplx.Conj(directionOf(end-start))))
	if !(offChord > tolerance) || to-from < leastShare {
		return append(corners, end)
	}
	return follow(follow(corners, c, from, half, halfway), c, half, to, end)
}

// arcBetween is the geodesic of the Poincaré disk: an arc that leaves z along (w − z)/(1 − z̄w).
func arcBetween(z, w complex128) curve {
	bend := -cmplx.Phase(1 - cmplx.Conj(z)*w)
	return func(t float64) complex128 {
		if bend == 0 {
			return z + scaled(w-z, t)
		}
		return z + (w-z)*cmplx.Rect(math.Sin(t*bend)/math.Sin(bend), (1-t)*bend)
	}
}

// nativeGeodesic joins two of Scene.Points that are d apart, and gives points of the same kind.
//
// On the hyperboloid, where a point is (cosh r, direction · sinh r), the geodesic from x to y is
// (x sinh((1 − t)d) + y sinh(td))/sinh d. The largest exponential is taken out, so that nothing overflows.
func nativeGeodesic(z, w complex128, d float64) curve {
	r, s := cmplx.Abs(z), cmplx.Abs(w)
	// These are the ends over exp(r) and exp(s), and sinh d over exp(d)/2.
	coshZ, coshW := (1+math.Exp(-2*r))/2, (1+math.Exp(-2*s))/2
	sinhZ, sinhW := scaled(directionOf(z), 1-coshZ), scaled(directionOf(w), 1-coshW)
	whole := -math.Expm1(-2 * d)
	return func(t float64) complex128 {
		gone, left := t*d, (1-t)*d
		exponent := max(r-gone, s-left)
		ofZ := math.Exp(r-gone-exponent) * -math.Expm1(-2*left) / whole
		ofW := math.Exp(s-left-exponent) * -math.Expm1(-2*gone) / whole
		logCosh := max(exponent+math.Log(ofZ*coshZ+ofW*coshW), 0)
		fromMiddle := logCosh + math.Log1p(math.Sqrt(-math.Expm1(-2*logCosh)))
		return scaled(directionOf(scaled(sinhZ, ofZ)+scaled(sinhW, ofW)), fromMiddle)
	}
}
