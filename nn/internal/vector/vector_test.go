package vector

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func normals(rng *rand.Rand, n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(rng.NormFloat64())
	}
	return values
}

// TestAssemblyEqualsGo also finds writes past the end, where both must leave the same values.
func TestAssemblyEqualsGo(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 400 {
		rows, width := rng.IntN(40), 1+rng.IntN(40)
		n := rows * width
		a, b, c, before := normals(rng, n), normals(rng, n), normals(rng, n), normals(rng, n+32)
		offsets, indices := []int32{0}, []int32{}
		for range rows {
			for range rng.IntN(11) {
				indices = append(indices, rng.Int32N(int32(rows)))
			}
			offsets = append(offsets, int32(len(indices)))
		}
		var order []int32
		for _, row := range rng.Perm(rows)[:rows*3/4] {
			order = append(order, int32(row))
		}
		values, first := normals(rng, len(indices)), rng.Uint32()
		mask := Mask{[2]uint32{rng.Uint32(), rng.Uint32()}, rng.Uint32() >> 1}
		// Sums of their squares stay near the size of the other results.
		small, smaller := make([]float32, n), make([]float32, n)
		for i := range n {
			small[i], smaller[i] = a[i]/4, b[i]/8
		}
		type kernels = *Kernels[float32]
		for name, call := range map[string]func(k kernels, dst []float32){
			"Add":           func(k kernels, dst []float32) { k.Add(dst, a, b) },
			"Sub":           func(k kernels, dst []float32) { k.Sub(dst, a, b) },
			"Mul":           func(k kernels, dst []float32) { k.Mul(dst, a, b) },
			"Div":           func(k kernels, dst []float32) { k.Div(dst, a, b) },
			"Min":           func(k kernels, dst []float32) { k.Min(dst, a, b) },
			"Max":           func(k kernels, dst []float32) { k.Max(dst, a, b) },
			"MulAdd":        func(k kernels, dst []float32) { k.MulAdd(dst, a, b, c) },
			"IfGreater":     func(k kernels, dst []float32) { k.IfGreater(dst, a, b, c) },
			"RowDots":       func(k kernels, dst []float32) { k.RowDots(dst[:rows], a, b, width) },
			"ScaleRows":     func(k kernels, dst []float32) { k.ScaleRows(dst, c, a, width) },
			"AddScaledRows": func(k kernels, dst []float32) { k.AddScaledRows(dst, c, a, b, width) },
			"SparseProduct": func(k kernels, dst []float32) {
				k.SparseProduct(dst, offsets, indices, values, a, width)
			},
			"LongSparseProduct": func(k kernels, dst []float32) {
				k.LongSparseProduct(dst, offsets, indices, values, a, width)
			},
			"SparseColumn": func(k kernels, dst []float32) { k.SparseColumn(dst, order, offsets, indices, values, a) },
			"Pick":         func(k kernels, dst []float32) { k.Pick(dst[:min(n, len(indices))], indices, a) },
			"PairDots": func(k kernels, dst []float32) {
				k.PairDots(dst[:min(n, len(indices)/2)], indices, indices[len(indices)/2:], a, b, width)
			},
			"PairDistances": func(k kernels, dst []float32) {
				k.PairDistances(dst[:min(n, len(indices)/2)], indices, indices[len(indices)/2:], small, smaller, width)
			},
			"DropoutAt": func(k kernels, dst []float32) {
				k.DropoutAt(dst[:min(n, len(indices))], a, indices, 1.5, mask)
			},
			"Dropout": func(k kernels, dst []float32) { k.Dropout(dst, a, 1.5, first, mask) },
		} {
			want := slices.Clone(before)
			call(portable[float32](), want[:n])
			for _, set := range accelerated() {
				got := slices.Clone(before)
				call(set, got[:n])
				if !slices.EqualFunc(got, want, func(x, y float32) bool { return math.Abs(float64(x-y)) < 1e-5 }) {
					t.Fatalf("%s %s, %d×%d: got %v, want %v", set.Name, name, rows, width, got, want)
				}
			}
		}
	}
}

func TestFunctionsAreAccurateAtEveryScale(t *testing.T) {
	for _, set := range append(accelerated(), portable[float32]()) {
		for name, c := range map[string]struct {
			kernel      func(dst, a []float32)
			exact       func(float64) float64
			least, most float32
		}{
			"Sqrt":  {set.Sqrt, math.Sqrt, 0, 1e38},
			"Exp":   {set.Exp, math.Exp, -87, 88},
			"Expm1": {set.Expm1, math.Expm1, -87, 88},
			"Log1p": {set.Log1p, math.Log1p, -0.9999, 1e38},
		} {
			arguments := []float32{float32(math.NaN()), 0, c.least, c.most}
			for x := float32(1e-30); x < 1e38; x *= 1.01 {
				arguments = append(arguments, min(x, c.most), max(-x, c.least))
			}
			got := make([]float32, len(arguments))
			c.kernel(got, arguments)
			for i, x := range arguments {
				want := c.exact(float64(x))
				if math.IsNaN(want) != math.IsNaN(float64(got[i])) ||
					math.Abs(float64(got[i])-want) > 4e-7*math.Abs(want) {
					t.Fatalf("%s %s(%v) = %v, want %v", set.Name, name, x, got[i], want)
				}
			}
		}
	}
}

func TestLimitsDoNotHideNaN(t *testing.T) {
	for _, set := range append(accelerated(), portable[float32]()) {
		for _, limit := range []func(dst, a, b []float32){set.Min, set.Max} {
			x := []float32{float32(math.NaN())}
			if limit(x, x, []float32{0}); !math.IsNaN(float64(x[0])) {
				t.Errorf("%s: got %v", set.Name, x[0])
			}
		}
	}
}

func TestMaskKeepsPositionsIndependently(t *testing.T) {
	const positions, kept = 1 << 18, 0.75
	rng := rand.New(rand.NewPCG(2, 2))
	draw := func() Mask { return Mask{[2]uint32{rng.Uint32(), rng.Uint32()}, (1 - kept) * (1 << 31)} }
	for _, lag := range []uint32{0, 1, 2, 16, 256, 1433, 1 << 16} {
		first := draw()
		second, both := first, 0.0
		if lag == 0 {
			second = draw()
		}
		for i := range uint32(positions) {
			if first.Keeps(i) && second.Keeps(i+lag) {
				both++
			}
		}
		if share := both / positions; math.Abs(share-kept*kept) > 0.005 {
			t.Errorf("lag %d: both kept at %.4f of the positions, want %.4f", lag, share, kept*kept)
		}
	}
}
