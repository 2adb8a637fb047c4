package device

import "time"

// Work returns roughly how long one core takes for some calls. It follows from their
// shapes alone, so that what it decides is the same on every run.
func Work(calls []Call) time.Duration {
	// The nanoseconds of a multiply-add in a dense and in a sparse product, of a step of a
	// formula, and of an element of the other calls, with AVX2. On the graph and image networks
	// the total is within a factor of two of the measured time.
	const dense, sparse, step, element = 0.025, 0.3, 0.1, 1
	convolution := func(c Convolution) float64 { return dense * 9 * c.elements() * float64(c.OutChannels) }
	total := 0.0
	for _, call := range calls {
		switch c := call.(type) {
		case Product:
			total += dense * float64(c.M) * float64(c.N) * float64(c.K)
		case Convolution:
			total += convolution(c)
		case ConvolutionInputGradient:
			total += convolution(Convolution(c))
		case ConvolutionFilterGradient:
			total += convolution(Convolution(c))
		case SparseProduct:
			total += sparse * float64(c.Entries) * float64(c.Width)
		case RowMap:
			for _, s := range c.Formula.Steps {
				if s.IsVector {
					total += step * float64(c.Rows) * float64(c.Width)
				} else {
					total += step * float64(c.Rows)
				}
			}
		case Gather:
			total += element * float64(c.Rows) * float64(c.Width)
		case Dropout:
			total += element * float64(c.Count)
		case CrossEntropy:
			total += element * float64(c.Rows) * float64(c.Classes)
		case interface{ elements() float64 }:
			total += element * c.elements()
		}
	}
	return time.Duration(total)
}

func (i Images) elements() float64 {
	return float64(i.Count) * float64(i.Height) * float64(i.Width) * float64(i.Channels)
}
