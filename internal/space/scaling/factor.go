// Package scaling finds coordinates for distances from eigenvectors, as classical scaling does (Torgerson,
// 1952). That is exact for points of the space, and a start for a descent otherwise.
package scaling

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Factor returns n vectors whose inner products are near those given, with their main axis first.
// product gives that of point i and landmarks[l]. Factor takes the eigenvectors among the landmarks, and
// extends them to all points (Nyström's method; Williams and Seeger, 2001).
func Factor(n, dim int, landmarks []int32, product func(i, l int) float64) [][]float64 {
	count := len(landmarks)
	toLandmarks, among := mat.NewDense(n, count, nil), mat.NewSymDense(count, nil)
	toLandmarks.Apply(func(i, l int, _ float64) float64 { return product(i, l) }, toLandmarks)
	for i, landmark := range landmarks {
		for l := range i + 1 {
			among.SetSym(i, l, toLandmarks.At(int(landmark), l))
		}
	}
	vectors := make([][]float64, n)
	for i := range vectors {
		vectors[i] = make([]float64, dim)
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(among, true) {
		return vectors
	}
	values := eigen.RawValues()
	for k := range min(dim, count) {
		value := values[count-1-k]
		if value <= 1e-12*values[count-1] {
			break // the rest is rounding, or has no real coordinates
		}
		axis := mat.Col(nil, count-1-k, eigen.RawQ())
		for i, vector := range vectors {
			vector[k] = floats.Dot(toLandmarks.RawRowView(i), axis) / math.Sqrt(value)
		}
	}
	return vectors
}
