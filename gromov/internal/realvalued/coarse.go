package realvalued

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/hyptool/hyptool/internal/graph/sweep"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

const (
	// maxCell leaves room in 16 bits for the sums that the tests make.
	maxCell = 1<<14 - 1
	// roundingCells bounds the error of a value: four distances, each off by half.
	roundingCells = 2
	rowsInPiece   = 32
)

// coarse is the shifted table, rounded. Its points are numbered so that similar ones
// stand together, and its diagonal holds zeros.
type coarse struct {
	// points holds each one's number in the true table.
	points []int32
	// The rows lie in the order of the true table. diagonals is cells, with zeros for
	// the pairs that need not be tried as diagonals.
	cells, diagonals *sweep.Table[uint16]
	// top holds the largest diagonal of each point.
	top []int
	// scale is cells to a unit of distance. If whole, nothing was rounded.
	scale float64
	whole bool
}

func (c *coarse) row(x int) []uint16 { return c.cells.Row(int(c.points[x])) }

func (c *coarse) diagonalsAt(x int) []uint16 { return c.diagonals.Row(int(c.points[x])) }

// newCoarse returns the coarse table, and the true one seen from its centre. If ctx
// ends, they mean nothing.
func newCoarse(ctx context.Context, team *parallel.Team, table *metric.Table, space metric.Space) (*coarse, *metric.Rooted) {
	n := table.N
	c := &coarse{cells: sweep.NewTable[uint16](n, n), top: make([]int, n)}
	c.diagonals = c.cells
	if paths, isGraph := space.(*metric.Paths); isGraph {
		c.diagonals = sweep.NewTable[uint16](n, n)
		markFarApart(ctx, team, paths, table, c.diagonals)
	} else {
		all := slices.Repeat([]uint16{1}, n)
		table.EachRow(ctx, team, func(x int, _ []float64) { copy(c.diagonals.Row(x), all) })
	}
	shift := c.findShift(ctx, team, table)
	rooted := table.Root(ctx, slices.Index(shift, slices.Min(shift)))
	if rooted == nil {
		return nil, nil
	}
	c.points = rooted.Order()
	lowest := c.chooseScale(ctx, team, table, shift)
	team.Ranges(n, rowsInPiece, func(from, to int) {
		marks := make([]uint16, n)
		for x := from; x < to && ctx.Err() == nil; x++ {
			row, own := table.Row(int(c.points[x])), shift[c.points[x]]
			cells, diagonals := c.row(x), c.diagonalsAt(x)
			copy(marks, diagonals)
			for y, point := range c.points {
				cells[y] = uint16(int((row[point]-(own+shift[point])-lowest)*c.scale + 0.5))
				diagonals[y] = cells[y] * marks[point]
			}
			cells[x], diagonals[x] = 0, 0
			c.top[x] = int(slices.Max(diagonals))
		}
	})
	return c, rooted
}

// findShift averages r(x) a few times with the largest xy − r(y) of x's diagonals. At
// the limit, every row's longest diagonal is shifted to 0.
func (c *coarse) findShift(ctx context.Context, team *parallel.Team, table *metric.Table) []float64 {
	const rounds = 5
	shift, next := make([]float64, table.N), make([]float64, table.N)
	for range rounds {
		table.EachRow(ctx, team, func(x int, row []float64) {
			needed, marks := 0.0, c.diagonals.Row(x)
			for y, distance := range row {
				if rest := distance - shift[y]; rest > needed && marks[y] != 0 {
					needed = rest
				}
			}
			next[x] = (shift[x] + needed) / 2
		})
		shift, next = next, shift
	}
	return shift
}

// chooseScale fits the shifted distances into the cells, and returns the lowest. Small
// whole numbers keep their scale, and the shift is made whole too: they tie often, and
// only an exact table can prune ties.
func (c *coarse) chooseScale(ctx context.Context, team *parallel.Team, table *metric.Table, shift []float64) (lowest float64) {
	n := table.N
	lows, highs, fractional := make([]float64, n), make([]float64, n), make([]bool, n)
	table.EachRow(ctx, team, func(x int, row []float64) {
		// Each bound holds 0, which is about where the highest lies.
		low, high := 0.0, 0.0
		for y, distance := range row[:x] {
			if shifted := distance - (shift[x] + shift[y]); shifted < low {
				low = shifted
			} else if shifted > high {
				high = shifted
			}
		}
		lows[x], highs[x] = low, high
		fractional[x] = slices.ContainsFunc(row[:x], func(d float64) bool { return d != math.Floor(d) || d > 1<<40 })
	})
	lowest = slices.Min(lows)
	span := slices.Max(highs) - lowest
	// Rounding the shift moves a cell by 1 at most, either way.
	c.whole = !slices.Contains(fractional, true) && span+3 <= maxCell
	if c.whole {
		for x, r := range shift {
			shift[x] = math.Round(r)
		}
		c.scale = 1
		return math.Floor(lowest) - 1
	}
	// A span near the rounding of the shift itself must not be magnified.
	c.scale = (maxCell - 1) / max(span, 0x1p-30*slices.Max(shift))
	return lowest
}

// floor returns the least coarse value of a quadruple whose true one is above wanted.
func (c *coarse) floor(wanted float64) int {
	cells := int(min(wanted*c.scale, 4*maxCell))
	if c.whole {
		return cells + 1
	}
	return cells - roundingCells
}

// ceiling returns the most that a coarse value can stand for.
func (c *coarse) ceiling(cells int) float64 {
	if c.whole {
		return float64(cells)
	}
	return float64(cells+roundingCells+1) / c.scale
}

// reach bounds the coarse value of a quadruple with the given apex and one neighbouring
// corner, by the apex test.
func (c *coarse) reach(apex, corner int, side uint16) int {
	return c.top[apex] + c.top[corner] - 2*int(side)
}

// apex is a point, and a bound on the coarse values of which it is the apex.
type apex struct {
	point, bound int
}

// apexes returns all points, by falling bound.
func (c *coarse) apexes(ctx context.Context, team *parallel.Team) []apex {
	apexes := make([]apex, len(c.top))
	team.Ranges(len(apexes), rowsInPiece, func(from, to int) {
		for x := from; x < to && ctx.Err() == nil; x++ {
			// An apex has two neighbouring corners.
			first, second := math.MinInt32, math.MinInt32
			for y, side := range c.row(x) {
				if reach := c.reach(x, y, side); reach > second && y != x {
					first, second = max(first, reach), min(first, reach)
				}
			}
			apexes[x] = apex{x, second}
		}
	})
	slices.SortStableFunc(apexes, func(a, b apex) int { return cmp.Compare(b.bound, a.bound) })
	return apexes
}
