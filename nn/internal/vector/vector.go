// Package vector holds the loops over arrays from which the CPU builds the layers
// of a network. Matrices are row-major.
//
// The plain Go kernels define the meaning. For float32 on amd64, AVX2 or AVX-512
// versions are chosen at run time; they round differently, and check no bounds.
package vector

import "math"

//go:generate go run -C ../../../tools/assembly ./vector -pkg vector -out ../../nn/internal/vector/kernels_amd64.s -stubs ../../nn/internal/vector/kernels_amd64.go

// Float is the type of the values. Networks train in float32; float64 serves to check them.
type Float interface{ float32 | float64 }

// Kernels is one implementation of the loops. The length of dst says how much is
// done, and dst may be one of the other arguments unless that has another shape.
type Kernels[T Float] struct {
	// Name is that of the instruction set.
	Name string

	Add, Sub, Mul, Div func(dst, a, b []T)
	// Min and Max return a if either is NaN.
	Min, Max func(dst, a, b []T)
	// Exp and Expm1 are accurate for arguments from −87 to 88, and Log1p for finite ones above −1.
	Sqrt, Exp, Expm1, Log1p func(dst, a []T)
	// MulAdd gives a×b + c.
	MulAdd func(dst, a, b, c []T)
	// IfGreater gives c where a > b, and 0 elsewhere.
	IfGreater func(dst, a, b, c []T)

	// RowDots gives the dot product of each row of a with that of b.
	RowDots func(dst, a, b []T, width int)
	// PairDots gives the dot product of row first[i] of a with row second[i] of b, and
	// PairDistances their squared distance.
	PairDots, PairDistances func(dst []T, first, second []int32, a, b []T, width int)
	// Pick gives from[indices[i]].
	Pick func(dst []T, indices []int32, from []T)
	// ScaleRows multiplies each row of a by its scale.
	ScaleRows func(dst, scales, a []T, width int)
	// AddScaledRows is ScaleRows plus b.
	AddScaledRows func(dst, scales, a, b []T, width int)
	// SparseProduct multiplies len(offsets)−1 compressed rows by a dense matrix.
	// LongSparseProduct is quicker for rows of many entries, and rounds otherwise.
	SparseProduct, LongSparseProduct func(dst []T, offsets, indices []int32, values, dense []T, width int)
	// SparseColumn is SparseProduct with one column, for the rows that order lists.
	SparseColumn func(dst []T, order, offsets, indices []int32, values, dense []T)
	// Dropout gives a×scale where the mask keeps the position, counted from first, and 0 elsewhere.
	Dropout func(dst, a []T, scale T, first uint32, mask Mask)
	// DropoutAt is Dropout with a position given for each element.
	DropoutAt func(dst, a []T, positions []int32, scale T, mask Mask)
}

// Mask is a random choice of positions. It is a hash of the position, so that every
// device and any number of threads make the same choice.
type Mask struct {
	Key [2]uint32
	// Threshold is the share of positions dropped, times 2³¹.
	Threshold uint32
}

// Keeps reports whether a position is kept. The multipliers are the golden ratio
// and those of MurmurHash3's finaliser.
func (m Mask) Keeps(position uint32) bool {
	h := (position ^ m.Key[0]) * 0x9e3779b1
	h = (h ^ h>>16 + m.Key[1]) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return h>>1 >= m.Threshold
}

// Fastest returns the quickest kernels that this processor has.
func Fastest[T Float]() *Kernels[T] {
	if sets := accelerated(); len(sets) > 0 {
		if k, isFloat32 := any(sets[0]).(*Kernels[T]); isFloat32 {
			return k
		}
	}
	return portable[T]()
}

func portable[T Float]() *Kernels[T] {
	return &Kernels[T]{
		Name: "Go",
		Add:  addGo[T], Sub: subGo[T], Mul: mulGo[T], Div: divGo[T], Min: minGo[T], Max: maxGo[T],
		Sqrt: each[T](math.Sqrt), Exp: each[T](math.Exp), Expm1: each[T](math.Expm1), Log1p: each[T](math.Log1p),
		MulAdd: mulAddGo[T], IfGreater: ifGreaterGo[T],
		RowDots: rowDotsGo[T], ScaleRows: scaleRowsGo[T], AddScaledRows: addScaledRowsGo[T],
		PairDots: pairDotsGo[T], PairDistances: pairDistancesGo[T], Pick: pickGo[T],
		SparseProduct: sparseProductGo[T], LongSparseProduct: sparseProductGo[T], SparseColumn: sparseColumnGo[T],
		Dropout: dropoutGo[T], DropoutAt: dropoutAtGo[T],
	}
}
