//go:build !amd64 || purego

package gemm

func multiply[T Float](k *block, c, a, b []T) { multiplyGo(k, c, a, b) }

func transpose[T Float](dst, src []T, dstRow, srcRow, rows, columns int) {
	transposeGo(dst, src, dstRow, srcRow, rows, columns)
}
