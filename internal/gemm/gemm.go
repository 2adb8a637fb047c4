// Package gemm multiplies dense matrices.
//
// Work is planned once and run many times. Matrices are row-major and have no gaps
// between their rows.
package gemm

import "github.com/hyptool/hyptool/internal/parallel"

// Shape describes the product of an M×K matrix and a K×N matrix. A transposed
// factor is stored as K×M, or as N×K.
type Shape struct {
	M, N, K                int
	TransposeA, TransposeB bool
}

// Plan returns a function that overwrites c with op(a)·op(b). It allocates nothing,
// and gives the same bits for every size of crew.
func Plan[T float32 | float64](crew *parallel.Crew, shape Shape, c, a, b []T) func() {
	const rowsPerTask = 256
	aRow, aStep, bStep, bColumn := shape.K, 1, shape.N, 1
	if shape.TransposeA {
		aRow, aStep = 1, shape.M
	}
	if shape.TransposeB {
		bStep, bColumn = 1, shape.K
	}
	body := func(task, _ int) {
		for i := task * rowsPerTask; i < min(shape.M, (task+1)*rowsPerTask); i++ {
			row := c[i*shape.N:][:shape.N]
			clear(row)
			for k := range shape.K {
				factor := a[i*aRow+k*aStep]
				for j := range row {
					row[j] += factor * b[k*bStep+j*bColumn]
				}
			}
		}
	}
	return func() { crew.Run((shape.M+rowsPerTask-1)/rowsPerTask, body) }
}
