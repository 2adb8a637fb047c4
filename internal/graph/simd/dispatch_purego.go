//go:build !amd64 || purego

package simd

func pull(l *Level, list, out []int32) (kept, changed int) { return pullGo(l, list, out) }

func push(l *Level, list, out []int32) int { return pushGo(l, list, out) }

func settle(l *Level, list []int32) int { return settleGo(l, list) }

func within(p *Planes, dst *Mask, v int, limits Limits) bool { return withinGo(p, dst, v, limits) }

func nearest(p *Planes, v int, lanes *Mask) int { return nearestGo(p, v, lanes) }

func overlapping(m *Mask, masks []Mask, pairs, out []Pair) int {
	return overlappingGo(m, masks, pairs, out)
}

func keepFarthest(p *Planes, dst *Mask, v int, neighbors, dominators []int32) bool {
	return keepFarthestGo(p, dst, v, neighbors, dominators)
}

func expand[T Cell](dst []T, stride, words int, p *Planes, v int) { expandGo(dst, stride, words, p, v) }

func transpose(tile *[64]Mask) { transposeGo(tile) }

func fourth[T Cell](t *Triangle[T], from, atLeast int) int { return fourthGo(t, from, atLeast) }

func between[T Cell](dst []uint64, a, b, longest []T, spread T) {
	betweenGo(dst, a, b, longest, spread)
}

func profile(dst, row, via []uint16) int { return profileGo(dst, row, via) }

func screen(out []Hits, a, b *Screened, via []uint16, limitA, limitB int) int {
	return screenGo(out, a, b, via, limitA, limitB)
}

func reaching(dst []uint64, row, x, y []uint16, floors Floors) { reachingGo(dst, row, x, y, floors) }

func realFourth(t *RealTriangle, from int, above float64) int { return realFourthGo(t, from, above) }

func violation(a, b []float64, ab, factor float64) int { return violationGo(a, b, 0, ab, factor) }

func squares(dst *PanelRow, panel []PanelRow, point []float64) { squaresGo(dst, panel, point) }

func minPlus(dst *PanelRow, panel []PanelRow, lengths []float64) { minPlusGo(dst, panel, lengths) }

func relax[T Cell](cells []T, p *Pulls[int32]) bool { return relaxGo(cells, p) }

func relaxLong(rows []LongRow, p *Pulls[int64]) bool { return relaxLongGo(rows, p) }

func keepAbove[T Cell](dst []uint64, high, low []T, margin T) { keepAboveGo(dst, high, low, margin) }

func bothWithin[T Cell](out []Hits, x0, x1, y0, y1 []T, limit T) int {
	return bothWithinGo(out, x0, x1, y0, y1, limit)
}

func leastSum[T Cell](m Marked, x0, x1 []T) int { return leastSumGo(m, x0, x1) }

func shortfall[T Cell](x *Contest[T], m Marked) (least T, cell int) { return shortfallGo(x, m) }

func keepWinners[T Cell](x *Contest[T], m Marked) int { return keepWinnersGo(x, m) }
