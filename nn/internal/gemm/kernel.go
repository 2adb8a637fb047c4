package gemm

//go:generate go run -C ../../../tools/assembly ./gemm -pkg gemm -out ../../nn/internal/gemm/kernels_amd64.s -stubs ../../nn/internal/gemm/kernels_amd64.go

// Float is the type of the elements. Only float32 has vector kernels.
type Float interface{ float32 | float64 }

// panelWidth is the number of columns that the widest kernel computes at once.
const panelWidth = 64

// block describes the one computation to which this package reduces all others:
//
//	c[i·cRow + j] = Σ a[i·aRow + r·aRun + k·aStep] · b[r·bRun + k·bStep + j]
//
// for i < rows and j < columns, summed over r < runs and k < depth. The sum has two
// levels so that it can cover a rectangle of pixels. All four counts are positive.
type block struct {
	rows, columns, depth, runs int
	cRow                       int
	aRow, aStep, aRun          int
	bStep, bRun                int
	// add says that the sums are added to c.
	add      bool
	prefetch prefetch
}

// prefetch has the kernel fetch count elements into the cache as it goes, starting offset
// elements after the first of a. They need not exist.
type prefetch struct{ offset, count int }

func multiplyGo[T Float](k *block, c, a, b []T) {
	for i := range k.rows {
		row := c[i*k.cRow:][:k.columns]
		factors := a[i*k.aRow:]
		if !k.add {
			clear(row)
		}
		j := 0
		for ; j+4 <= len(row); j += 4 {
			s0, s1, s2, s3 := fourSums(k, factors, b[j:])
			row[j], row[j+1], row[j+2], row[j+3] = row[j]+s0, row[j+1]+s1, row[j+2]+s2, row[j+3]+s3
		}
		for ; j < len(row); j++ {
			row[j] += oneSum(k, factors, b[j:])
		}
	}
}

func fourSums[T Float](k *block, a, b []T) (s0, s1, s2, s3 T) {
	aStep, bStep := k.aStep, k.bStep
	for run := range k.runs {
		i, j := run*k.aRun, run*k.bRun
		for range k.depth {
			x, y := a[i], b[j:j+4:j+4]
			s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
			i, j = i+aStep, j+bStep
		}
	}
	return s0, s1, s2, s3
}

func oneSum[T Float](k *block, a, b []T) (sum T) {
	for run := range k.runs {
		for step := range k.depth {
			sum += a[run*k.aRun+step*k.aStep] * b[run*k.bRun+step*k.bStep]
		}
	}
	return sum
}

// transposeGo writes the rows of a matrix src as the columns of dst.
func transposeGo[T Float](dst, src []T, dstRow, srcRow, rows, columns int) {
	for i := range rows {
		for j := range columns {
			dst[j*dstRow+i] = src[i*srcRow+j]
		}
	}
}

// pieces returns how many pieces of a size it takes to cover n.
func pieces(n, size int) int { return (n + size - 1) / size }

// piece returns the start and the length of one of those pieces.
func piece(index, n, size int) (start, length int) { return index * size, min(size, n-index*size) }
