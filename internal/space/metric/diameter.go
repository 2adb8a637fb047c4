package metric

import (
	"context"
	"math"
	"slices"
)

// Rounding is the share of a space's size below which two sums of distances cannot
// be told apart: about a thousand units in the last place, since a path adds up many.
const Rounding = 0x1p-43

// DiameterSearch bounds each point's eccentricity through the rows seen so far, and takes
// in turn the point that may be the farthest out and the one that may be most central
// (Takes and Kosters, "Determining the diameter of small world networks", 2011).
type DiameterSearch struct {
	// Lower and Upper bound the diameter.
	Lower, Upper float64
	// Center has the least eccentricity of the rows seen.
	Center int32

	space Space
	// least and most bound the eccentricities.
	row, least, most []float64
	radius           float64
	next, turn       int
}

// NewDiameterSearch returns a search that has seen no row.
func NewDiameterSearch(space Space) *DiameterSearch {
	n := space.Len()
	return &DiameterSearch{
		Upper:  math.Inf(1),
		space:  space,
		row:    make([]float64, n),
		least:  make([]float64, n),
		most:   slices.Repeat([]float64{math.Inf(1)}, n),
		radius: math.Inf(1),
	}
}

func (s *DiameterSearch) isOpen(upper float64) bool { return upper > s.Lower*(1+Rounding) }

// Narrow takes up to so many more rows, until ctx ends. It reports whether Lower is the diameter.
func (s *DiameterSearch) Narrow(ctx context.Context, rows int) bool {
	for ; rows > 0 && s.isOpen(s.Upper) && ctx.Err() == nil; rows-- {
		s.space.Row(s.row, int32(s.next))
		_, eccentricity := Farthest(s.row)
		s.Lower = max(s.Lower, eccentricity)
		if eccentricity < s.radius {
			s.Center, s.radius = int32(s.next), eccentricity
		}
		// A point is taken for the centre only once.
		s.least[s.next] = math.Inf(1)
		outer, central := 0, 0
		for v, distance := range s.row {
			s.least[v] = max(s.least[v], distance, eccentricity-distance)
			s.most[v] = min(s.most[v], eccentricity+distance)
			if s.most[v] > s.most[outer] {
				outer = v
			}
			if s.least[v] < s.least[central] {
				central = v
			}
		}
		s.Upper = s.most[outer]
		s.next = [2]int{outer, central}[s.turn%2]
		s.turn++
	}
	return !s.isOpen(s.Upper)
}

// Open returns the points that may be farther than Lower from another. That other is then
// among them too.
func (s *DiameterSearch) Open() (points []int32) {
	for v, upper := range s.most {
		if s.isOpen(upper) {
			points = append(points, int32(v))
		}
	}
	return points
}
