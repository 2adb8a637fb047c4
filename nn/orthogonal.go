package nn

import (
	"math/rand/v2"

	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/nn/internal/compute"
	"github.com/hyptool/hyptool/nn/internal/gemm"
)

// orthogonal draws a matrix with orthonormal columns, or rows if there are fewer of
// those (Saxe, McClelland and Ganguli, 2014).
func orthogonal(rng *rand.Rand, shape compute.Shape, values []float32) {
	vectors := make([]float32, len(values))
	length := max(shape.Rows, shape.Columns)
	for i := range vectors {
		vectors[i] = float32(rng.NormFloat64())
	}
	orthonormalize(vectors, length)
	if shape.Rows < shape.Columns {
		copy(values, vectors)
		return
	}
	for i := range values {
		values[i] = vectors[i%shape.Columns*length+i/shape.Columns]
	}
}

// orthonormalize is Gram–Schmidt by halves, which makes most of the work matrix products.
func orthonormalize(vectors []float32, length int) {
	crew := parallel.NewCrew(1)
	defer crew.Close()
	// shadow is the projection of the second half onto the first.
	shadow := make([]float32, len(vectors))
	var halve func(vectors []float32)
	halve = func(vectors []float32) {
		count := len(vectors) / length
		if count == 1 {
			normalize(vectors)
			return
		}
		done, rest := vectors[:count/2*length], vectors[count/2*length:]
		halve(done)
		m, n := count-count/2, count/2
		dots := make([]float32, m*n)
		gemm.Plan(crew, gemm.Shape{M: m, N: n, K: length, TransposeB: true}, dots, rest, done)()
		gemm.Plan(crew, gemm.Shape{M: m, N: length, K: n}, shadow, dots, done)()
		for i := range rest {
			rest[i] -= shadow[i]
		}
		halve(rest)
	}
	// The second round removes what rounding left of the first.
	halve(vectors)
	halve(vectors)
}

func normalize(vector []float32) {
	scale := float32(1 / length(vector))
	for i := range vector {
		vector[i] *= scale
	}
}
