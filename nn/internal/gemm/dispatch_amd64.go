//go:build !purego

package gemm

import "golang.org/x/sys/cpu"

var (
	useAVX2   = cpu.X86.HasAVX2 && cpu.X86.HasFMA
	useAVX512 = useAVX2 && cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ
)

const floatBytes, maxLanes = 4, 16

// masks[maxLanes−n:] selects the first n lanes of a vector.
var masks = [2 * maxLanes]int32{-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1}

type strip struct {
	// tileRows is how many rows the kernel takes at once. Here it only paces the prefetching.
	tileRows int
	kernel   func(c, a, b *float32, mask *int32,
		rows, depth, runs, cRow, aRow, aStep, aSkip, bStep, bSkip, add, ahead, aheadStep int)
}

// The kernels for strips of one vector, two, and so on.
var (
	stripsAVX2   = []strip{{12, strip1AVX2}, {6, strip2AVX2}}
	stripsAVX512 = []strip{{12, strip1AVX512}, {12, strip2AVX512}, {8, strip3AVX512}, {6, strip4AVX512}}
)

func isVectorized[T Float]() bool {
	_, isSingle := any(T(0)).(float32)
	return isSingle && useAVX2
}

func address[T Float](element *T) *float32 { return any(element).(*float32) }

func multiply[T Float](k *block, c, a, b []T) {
	if !isVectorized[T]() {
		multiplyGo(k, c, a, b)
		return
	}
	// The assembly checks no bounds.
	_ = c[(k.rows-1)*k.cRow+k.columns-1]
	_ = a[(k.rows-1)*k.aRow+(k.runs-1)*k.aRun+(k.depth-1)*k.aStep]
	_ = b[(k.runs-1)*k.bRun+(k.depth-1)*k.bStep+k.columns-1]

	// A vector has 1<<laneBits lanes.
	strips, laneBits := stripsAVX2, 3
	if useAVX512 {
		strips, laneBits = stripsAVX512, 4
	}
	add := 0
	if k.add {
		add = 1
	}
	aSkip, bSkip := k.aRun-k.depth*k.aStep, k.bRun-k.depth*k.bStep
	width := len(strips) << laneBits
	for j := 0; j < k.columns; j += width {
		columns := min(width, k.columns-j)
		// A strip has so many whole vectors, and then one whose lanes the mask selects.
		whole := (columns - 1) >> laneBits
		mask := &masks[maxLanes-(columns-whole<<laneBits)]
		aheadStep := 0
		if k.prefetch.count > 0 && j == 0 {
			aheadStep = pieces(k.prefetch.count*floatBytes, pieces(k.rows, strips[whole].tileRows)*k.depth*k.runs)
		}
		strips[whole].kernel(address(&c[j]), address(&a[0]), address(&b[j]), mask,
			k.rows, k.depth, k.runs, k.cRow*floatBytes,
			k.aRow*floatBytes, k.aStep*floatBytes, aSkip*floatBytes,
			k.bStep*floatBytes, bSkip*floatBytes,
			add, k.prefetch.offset*floatBytes, aheadStep)
	}
}

func transpose[T Float](dst, src []T, dstRow, srcRow, rows, columns int) {
	const side = 8
	if !isVectorized[T]() || rows < side || columns < side {
		transposeGo(dst, src, dstRow, srcRow, rows, columns)
		return
	}
	// The assembly checks no bounds.
	_, _ = dst[(columns-1)*dstRow+rows-1], src[(rows-1)*srcRow+columns-1]
	// The last squares overlap those before them.
	for i := 0; i < rows; i += side {
		i := min(i, rows-side)
		transposeAVX2(address(&dst[i]), address(&src[i*srcRow]), dstRow*floatBytes, srcRow*floatBytes, columns/side)
		if columns%side != 0 {
			j := columns - side
			transposeAVX2(address(&dst[j*dstRow+i]), address(&src[i*srcRow+j]), dstRow*floatBytes, srcRow*floatBytes, 1)
		}
	}
}
