package vector

func addGo[T Float](dst, a, b []T) {
	for i := range dst {
		dst[i] = a[i] + b[i]
	}
}

func subGo[T Float](dst, a, b []T) {
	for i := range dst {
		dst[i] = a[i] - b[i]
	}
}

func mulGo[T Float](dst, a, b []T) {
	for i := range dst {
		dst[i] = a[i] * b[i]
	}
}

func divGo[T Float](dst, a, b []T) {
	for i := range dst {
		dst[i] = a[i] / b[i]
	}
}

func choose[T Float](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func minGo[T Float](dst, a, b []T) {
	for i := range dst {
		dst[i] = choose(b[i] < a[i], b[i], a[i])
	}
}

func maxGo[T Float](dst, a, b []T) {
	for i := range dst {
		dst[i] = choose(b[i] > a[i], b[i], a[i])
	}
}

func each[T Float](f func(float64) float64) func(dst, a []T) {
	return func(dst, a []T) {
		for i := range dst {
			dst[i] = T(f(float64(a[i])))
		}
	}
}

func mulAddGo[T Float](dst, a, b, c []T) {
	for i := range dst {
		dst[i] = a[i]*b[i] + c[i]
	}
}

func ifGreaterGo[T Float](dst, a, b, c []T) {
	for i := range dst {
		dst[i] = choose(a[i] > b[i], c[i], 0)
	}
}

func rowDotsGo[T Float](dst, a, b []T, width int) {
	for row := range dst {
		var sum T
		for i := row * width; i < (row+1)*width; i++ {
			sum += a[i] * b[i]
		}
		dst[row] = sum
	}
}

func pairDotsGo[T Float](dst []T, first, second []int32, a, b []T, width int) {
	for pair := range dst {
		rowDotsGo(dst[pair:pair+1], a[int(first[pair])*width:], b[int(second[pair])*width:], width)
	}
}

func pairDistancesGo[T Float](dst []T, first, second []int32, a, b []T, width int) {
	for pair := range dst {
		var sum T
		other := b[int(second[pair])*width:]
		for i, x := range a[int(first[pair])*width:][:width] {
			sum += (x - other[i]) * (x - other[i])
		}
		dst[pair] = sum
	}
}

func pickGo[T Float](dst []T, indices []int32, from []T) {
	for i := range dst {
		dst[i] = from[indices[i]]
	}
}

func scaleRowsGo[T Float](dst, scales, a []T, width int) {
	for row, scale := range scales[:len(dst)/width] {
		for i := row * width; i < (row+1)*width; i++ {
			dst[i] = scale * a[i]
		}
	}
}

func addScaledRowsGo[T Float](dst, scales, a, b []T, width int) {
	for row, scale := range scales[:len(dst)/width] {
		for i := row * width; i < (row+1)*width; i++ {
			dst[i] = scale*a[i] + b[i]
		}
	}
}

func sparseProductGo[T Float](dst []T, offsets, indices []int32, values, dense []T, width int) {
	clear(dst)
	for row := range len(offsets) - 1 {
		sums := dst[row*width:][:width]
		for entry := offsets[row]; entry < offsets[row+1]; entry++ {
			value := values[entry]
			for i, x := range dense[int(indices[entry])*width:][:width] {
				sums[i] += value * x
			}
		}
	}
}

func sparseColumnGo[T Float](dst []T, order, offsets, indices []int32, values, dense []T) {
	for _, row := range order {
		sparseProductGo(dst[row:row+1], offsets[row:row+2], indices, values, dense, 1)
	}
}

func dropoutGo[T Float](dst, a []T, scale T, first uint32, mask Mask) {
	for i := range dst {
		dst[i] = choose(mask.Keeps(first+uint32(i)), a[i]*scale, 0)
	}
}

func dropoutAtGo[T Float](dst, a []T, positions []int32, scale T, mask Mask) {
	for i := range dst {
		dst[i] = choose(mask.Keeps(uint32(positions[i])), a[i]*scale, 0)
	}
}
