package gemm

// toomCook returns the matrices of Winograd's F(tile, 3) in one dimension, each with
// a row for each point. Data d and a filter g give the output
//
//	outputsᵀ·((taps·g) ⊙ (inputs·d))
//
// which is Toom–Cook multiplication of polynomials, transposed: outputs and taps
// evaluate at the points, and the rows of inputs are the Lagrange polynomials.
func toomCook(tile int) (inputs, taps, outputs [][]float64) {
	// The last point is infinity. Points near ±1 in size round less than 0, ±1, ±2.
	points := map[int][]float64{2: {0, 1, -1}, 4: {0, 0.625, -0.625, 1.5, -1.5}}[tile]
	for i, x := range points {
		lagrange := withRoots(points, i)
		value := 0.0
		for degree, power := range powers(x, len(lagrange)) {
			value += lagrange[degree] * power
		}
		weights := powers(x, side)
		for degree := range weights {
			weights[degree] /= value
		}
		inputs = append(inputs, lagrange)
		taps = append(taps, weights)
		outputs = append(outputs, powers(x, tile))
	}
	return append(inputs, withRoots(points, -1)), append(taps, leading(side)), append(outputs, leading(tile))
}

func powers(x float64, n int) []float64 {
	all := []float64{1}
	for len(all) < n {
		all = append(all, x*all[len(all)-1])
	}
	return all
}

// leading picks the last of n coefficients: the value of a polynomial at infinity.
func leading(n int) []float64 { return append(make([]float64, n-1), 1) }

// withRoots returns the coefficients, lowest first, of the monic polynomial whose
// roots are the points but for one.
func withRoots(points []float64, omitted int) []float64 {
	coefficients := make([]float64, len(points)+1)
	coefficients[0] = 1
	for i, root := range points {
		if i == omitted {
			continue
		}
		lower := 0.0
		for degree, c := range coefficients {
			coefficients[degree] = lower - root*c
			lower = c
		}
	}
	return coefficients
}

// kronecker returns m⊗m, which applies m along both the height and the width.
func kronecker[T Float](m [][]float64) (product []T) {
	for _, vertical := range m {
		for _, horizontal := range m {
			for _, y := range vertical {
				for _, x := range horizontal {
					product = append(product, T(y*x))
				}
			}
		}
	}
	return product
}
