package cpu

import (
	"math"
	"slices"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/nn/internal/device"
	"github.com/hyptool/hyptool/nn/internal/vector"
)

func (d *Device[T]) planSparseProduct(c device.SparseProduct) func() {
	offsets, indices := intValues(c.Offsets), intValues(c.Indices)
	values, dense, out := Values[T](c.Values), Values[T](c.Dense), Values[T](c.Out)
	entriesOfARow := 1 + c.Entries/max(1, c.Rows)
	// An entry's multiply-adds are vectorised, but finding its row costs a few elements at any width.
	costOfAnEntry := max(4, c.Width/4)
	// The processor overlaps the sums of shorter rows by itself.
	const longRow = 40
	kernel, cost := d.kernels.SparseProduct, entriesOfARow*costOfAnEntry
	switch {
	case entriesOfARow > longRow && !c.InOrder:
		kernel = d.kernels.LongSparseProduct
	case c.Width == 1:
		order := byLength(offsets[:c.Rows+1])
		return d.overRanges(c.Rows, cost, func(from, to int) {
			d.kernels.SparseColumn(out, order[from:to], offsets, indices, values, dense)
		})
	}
	return d.overRanges(c.Rows, cost, func(from, to int) {
		kernel(out[from*c.Width:to*c.Width], offsets[from:to+1], indices, values, dense, c.Width)
	})
}

// byLength lists the rows so that those of one length come together. With one column and a few
// entries in a row, mispredicting where each ends took nearly half of the time. Wider products gain
// nothing from it. No result depends on the order, so the offsets may change later.
func byLength(offsets []int32) (order []int32) {
	// Rows move only within a window, which stays in cache. Long ones count as equal.
	const window, longest = 512, 32
	lengths := make([]int32, len(offsets)-1)
	for row := range lengths {
		lengths[row] = min(offsets[row+1]-offsets[row], longest)
	}
	order = make([]int32, 0, len(lengths))
	for inWindow := range slices.Chunk(lengths, window) {
		first := int32(len(order))
		for _, row := range adjacency.SortByKey(inWindow) {
			order = append(order, first+row)
		}
	}
	return order
}

func (d *Device[T]) planPairSums(c device.PairSums) func() {
	first, second := intValues(c.First), intValues(c.Second)
	a, b, out := Values[T](c.A), Values[T](c.B), Values[T](c.Out)
	kernel := d.kernels.PairDots
	if c.IsDistance {
		kernel = d.kernels.PairDistances
	}
	return d.overRanges(c.Pairs, max(4, c.Width/4), func(from, to int) {
		kernel(out[from:to], first[from:to], second[from:to], a, b, c.Width)
	})
}

func (d *Device[T]) planMidpointGap(c device.MidpointGap) func() {
	offsets, indices := intValues(c.Offsets), intValues(c.Indices)
	weights, points := Values[T](c.Weights), Values[T](c.Points)
	times, sums, gaps := Values[T](c.T), Values[T](c.N), Values[T](c.Gaps)
	return d.overRanges(c.Rows, c.Width, func(from, to int) {
		d.kernels.RowDots(gaps[from:to], sums[from*c.Width:], sums[from*c.Width:], c.Width)
		for row := from; row < to; row++ {
			square, safe := gaps[row], times[row]*(1-device.SafeGap)
			gaps[row] = 0
			if square <= safe*safe || times[row] > device.MostTime || offsets[row+1]-offsets[row] < 2 {
				continue
			}
			axis := sums[row*c.Width:][:c.Width]
			perLength := T(1 / math.Sqrt(float64(square)))
			for entry := offsets[row]; entry < offsets[row+1]; entry++ {
				gaps[row] += weights[entry] * gapOf(points[int(indices[entry])*c.Width:], axis, perLength)
			}
		}
	})
}

// gapOf returns t − S·n for a point of the hyperboloid, and the unit vector n = axis × perLength.
func gapOf[T vector.Float](point, axis []T, perLength T) T {
	point = point[:len(axis)]
	var along, across T
	for i, x := range axis {
		along += point[i] * (x * perLength)
	}
	for i, x := range axis {
		rest := point[i] - along*(x*perLength)
		across += rest * rest
	}
	t := T(math.Sqrt(float64(1 + across + along*along)))
	if along < 0 {
		return t - along
	}
	return (1 + across) / (t + along)
}

func (d *Device[T]) planGather(c device.Gather) func() {
	indices, in, out := intValues(c.Indices), Values[T](c.In), Values[T](c.Out)
	if c.Width == 1 {
		return d.overRanges(c.Rows, 1, func(from, to int) { d.kernels.Pick(out[from:to], indices[from:to], in) })
	}
	return d.overRanges(c.Rows, c.Width, func(from, to int) {
		for row := from; row < to; row++ {
			copy(out[row*c.Width:][:c.Width], in[int(indices[row])*c.Width:])
		}
	})
}

func (d *Device[T]) planDropout(c device.Dropout) func() {
	key, in, out := intValues(c.Key), Values[T](c.In), Values[T](c.Out)
	scale := T(1 / (1 - c.Rate))
	return d.overRanges(c.Count, 1, func(from, to int) {
		mask := vector.Mask{Key: [2]uint32{uint32(key[0]) + c.Salt, uint32(key[1]) + c.Salt}, Threshold: c.Threshold()}
		if c.Positions == nil {
			d.kernels.Dropout(out[from:to], in[from:to], scale, uint32(from), mask)
		} else {
			d.kernels.DropoutAt(out[from:to], in[from:to], intValues(c.Positions)[from:to], scale, mask)
		}
	})
}

func (d *Device[T]) planCrossEntropy(c device.CrossEntropy) func() {
	labels, logits := intValues(c.Labels), Values[T](c.Logits)
	losses, counted, slopes := Values[T](c.Losses), Values[T](c.Counted), Values[T](c.Slopes)
	row := func(matrix []T, r int) []T { return matrix[r*c.Classes:][:c.Classes] }
	// A logit takes several passes and an exponential, so it counts as eight elements.
	return d.overRanges(c.Rows, 8*c.Classes, func(from, to int) {
		// Subtracting each row's largest logit keeps the powers from overflowing.
		for r := from; r < to; r++ {
			top := slices.Max(row(logits, r))
			shifted := row(slopes, r)
			for k, logit := range row(logits, r) {
				shifted[k] = logit - top
			}
			losses[r] = -shifted[max(labels[r], 0)]
		}
		block := slopes[from*c.Classes : to*c.Classes]
		d.kernels.Exp(block, block)
		for r := from; r < to; r++ {
			powers := row(slopes, r)
			if labels[r] < 0 {
				losses[r], counted[r] = 0, 0
				clear(powers)
				continue
			}
			var sum T
			for _, power := range powers {
				sum += power
			}
			for k := range powers {
				powers[k] /= sum
			}
			powers[labels[r]]--
			losses[r] += T(math.Log(float64(sum)))
			counted[r] = 1
		}
	})
}
