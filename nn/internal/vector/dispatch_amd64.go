//go:build !purego

package vector

import (
	"math"

	"golang.org/x/sys/cpu"
)

// accelerated returns the sets that this processor can run, the quickest first.
func accelerated() []*Kernels[float32] {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA || !cpu.X86.HasBMI2 {
		return nil
	}
	narrow := &Kernels[float32]{
		Name: "AVX2",
		Add:  addAVX2, Sub: subAVX2, Mul: mulAVX2, Div: divAVX2, Min: minAVX2, Max: maxAVX2,
		Sqrt: sqrtAVX2, Exp: expAVX2, Expm1: expm1AVX2, Log1p: log1pAVX2,
		MulAdd: mulAddAVX2, IfGreater: ifGreaterAVX2,
		Pick: pick, RowDots: rowDots, ScaleRows: scaleRows, AddScaledRows: addScaledRows,
		PairDots: inFours(fourPairDotsAVX2, pairDotsGo), PairDistances: inFours(fourPairDistancesAVX2, pairDistancesGo),
		SparseProduct: sparseProduct, SparseColumn: sparseColumnAVX2,
		LongSparseProduct: orLongColumn(longSparseProductAVX2),
		Dropout:           unpackMask(dropoutAVX2), DropoutAt: unpackMaskAt(dropoutAtAVX2),
	}
	if !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512DQ {
		return []*Kernels[float32]{narrow}
	}
	wide := &Kernels[float32]{
		Name: "AVX-512",
		Add:  addAVX512, Sub: subAVX512, Mul: mulAVX512, Div: divAVX512, Min: minAVX512, Max: maxAVX512,
		Sqrt: sqrtAVX512, Exp: expAVX512, Expm1: expm1AVX512, Log1p: log1pAVX512,
		MulAdd: mulAddAVX512, IfGreater: ifGreaterAVX512,
		Pick: pick, RowDots: wideRowDots, ScaleRows: wideScaleRows, AddScaledRows: wideAddScaledRows,
		PairDots: narrow.PairDots, PairDistances: narrow.PairDistances,
		SparseProduct: sparseProductAVX512, SparseColumn: sparseColumnAVX2,
		LongSparseProduct: orLongColumn(longSparseProductAVX512),
		Dropout:           unpackMask(dropoutAVX512), DropoutAt: unpackMaskAt(dropoutAtAVX512),
	}
	return []*Kernels[float32]{wide, narrow}
}

// rowDots and wideRowDots give the kernels whole groups of 4 or 16 rows, and the rest to a narrower one.
func rowDots(dst, a, b []float32, width int) {
	whole := len(dst) &^ 3
	fourRowDotsAVX2(dst[:whole], a, b, width)
	rowDotsGo(dst[whole:], a[whole*width:], b[whole*width:], width)
}

type pairKernel = func(dst []float32, first, second []int32, a, b []float32, width int)

// inFours gives one kernel the whole groups of four pairs, and another the rest.
func inFours(groups, rest pairKernel) pairKernel {
	return func(dst []float32, first, second []int32, a, b []float32, width int) {
		whole := len(dst) &^ 3
		groups(dst[:whole], first, second, a, b, width)
		rest(dst[whole:], first[whole:], second[whole:], a, b, width)
	}
}

func pick(dst []float32, indices []int32, from []float32) {
	whole := len(dst) &^ (narrowLanes - 1)
	pickEightsAVX2(dst[:whole], indices, from)
	pickGo(dst[whole:], indices[whole:], from)
}

type sparseKernel = func(dst []float32, offsets, indices []int32, values, dense []float32, width int)

// orLongColumn gives products with one column to a kernel of their own.
func orLongColumn(general sparseKernel) sparseKernel {
	return func(dst []float32, offsets, indices []int32, values, dense []float32, width int) {
		if width == 1 {
			longSparseColumnAVX2(dst, offsets, indices, values, dense)
		} else {
			general(dst, offsets, indices, values, dense, width)
		}
	}
}

const narrowLanes, wideLanes = 8, 16

// sparseProduct keeps back from the narrow kernel the last rows, into which that spills.
func sparseProduct(dst []float32, offsets, indices []int32, values, dense []float32, width int) {
	rows := 0
	if width < narrowLanes {
		rows = max(0, len(dst)-narrowLanes) / width
		narrowSparseProductAVX2(dst[:rows*width], offsets, indices, values, dense, width)
	}
	sparseProductAVX2(dst[rows*width:], offsets[rows:], indices, values, dense, width)
}

// ownersOfEight has, for each width below two vectors, the row of each float of eight rows.
var ownersOfEight = func() (rows [wideLanes][narrowLanes * wideLanes]int32) {
	for width := 1; width < len(rows); width++ {
		for i := range narrowLanes * width {
			rows[width][i] = int32(i / width)
		}
	}
	return rows
}()

// inEights returns how many rows of a narrow matrix are in whole groups of eight, and their owners.
func inEights(elements, width int) (rows int, owners []int32) {
	if width >= len(ownersOfEight) {
		return 0, nil
	}
	return elements / width &^ (narrowLanes - 1), ownersOfEight[width][:narrowLanes*width]
}

func scaleRows(dst, scales, a []float32, width int) {
	rows, owners := inEights(len(dst), width)
	scaleEightsAVX2(dst[:rows*width], scales, a, owners)
	scaleRowsAVX2(dst[rows*width:], scales[rows:], a[rows*width:], width)
}

func addScaledRows(dst, scales, a, b []float32, width int) {
	rows, owners := inEights(len(dst), width)
	addScaledEightsAVX2(dst[:rows*width], scales, a, b, owners)
	addScaledRowsAVX2(dst[rows*width:], scales[rows:], a[rows*width:], b[rows*width:], width)
}

func wideRowDots(dst, a, b []float32, width int) {
	whole := len(dst) &^ (wideLanes - 1)
	switch width {
	case 2:
		dotsOfWidth2AVX512(dst[:whole], a, b)
	case 4:
		dotsOfWidth4AVX512(dst[:whole], a, b)
	case 8:
		dotsOfWidth8AVX512(dst[:whole], a, b)
	case 16:
		dotsOfWidth16AVX512(dst[:whole], a, b)
	default:
		sixteenRowDotsAVX512(dst[:whole], a, b, width)
	}
	if whole < len(dst) {
		rowDots(dst[whole:], a[whole*width:], b[whole*width:], width)
	}
}

// owners has, for each width up to a vector's, the row to which each lane belongs.
var owners = func() (rows [wideLanes + 1][wideLanes]int32) {
	for width := 1; width < len(rows); width++ {
		for lane := range wideLanes {
			rows[width][lane] = int32(lane / width)
		}
	}
	return rows
}()

// grouped returns how many rows fit a vector, and how many rows are in whole groups of those.
func grouped(elements, width int) (group, rows int) {
	group = wideLanes / width
	if group > 0 {
		rows = elements / (group * width) * group
	}
	return group, rows
}

func wideScaleRows(dst, scales, a []float32, width int) {
	group, rows := grouped(len(dst), width)
	if rows > 0 {
		scaleGroupsAVX512(dst[:rows*width], scales, a, group, group*width, &owners[width][0])
	}
	scaleRowsAVX512(dst[rows*width:], scales[rows:], a[rows*width:], width)
}

func wideAddScaledRows(dst, scales, a, b []float32, width int) {
	group, rows := grouped(len(dst), width)
	if rows > 0 {
		addScaledGroupsAVX512(dst[:rows*width], scales, a, b, group, group*width, &owners[width][0])
	}
	addScaledRowsAVX512(dst[rows*width:], scales[rows:], a[rows*width:], b[rows*width:], width)
}

// unpackMask and unpackMaskAt adapt the assembly, which takes only whole numbers beside its slices.
func unpackMask(
	kernel func(dst, a []float32, scale, first, key0, key1, threshold uint32),
) func(dst, a []float32, scale float32, first uint32, mask Mask) {
	return func(dst, a []float32, scale float32, first uint32, mask Mask) {
		kernel(dst, a, math.Float32bits(scale), first, mask.Key[0], mask.Key[1], mask.Threshold)
	}
}

func unpackMaskAt(
	kernel func(dst, a []float32, positions []int32, scale, key0, key1, threshold uint32),
) func(dst, a []float32, positions []int32, scale float32, mask Mask) {
	return func(dst, a []float32, positions []int32, scale float32, mask Mask) {
		kernel(dst, a, positions, math.Float32bits(scale), mask.Key[0], mask.Key[1], mask.Threshold)
	}
}
