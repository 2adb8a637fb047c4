package device

import "time"

// Work returns roughly how long one core takes for some calls. It follows from their
// shapes alone, so that what it decides is the same on every run.
func Work(calls []Call) time.Duration {
	// These are nanoseconds, with AVX2. On the graph and image networks the total is within a
	// factor of two of the measured time.
	const (
		dense   = 0.025 // a multiply-add of a dense product
		sparse  = 0.3   // a multiply-add of a sparse product
		step    = 0.1   // an element of a step of a formula
		element = 1     // an element of any other call
	)
	convolution := func(c Convolution) float64 { return dense * 9 * float64(c.Size()) * float64(c.OutChannels) }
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
		case PairSums:
			total += sparse * float64(c.Pairs) * float64(c.Width)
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
		case interface{ Size() int }:
			total += element * float64(c.Size())
		}
	}
	return time.Duration(total)
}
