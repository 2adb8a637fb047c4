package fourpoint

import (
	"math"

	"github.com/hyptool/hyptool/internal/space/metric"
)

// mostBins is for values that are any real numbers.
const mostBins = 64

// Bin holds some values.
type Bin struct {
	Count int64
	Sum   float64
}

// Histogram counts values in bins whose width is a power of two, so that any two
// histograms can be merged.
type Histogram struct {
	// Bins[i] covers i×Width up to (i+1)×Width. It ends with the bin of Max.
	Bins       []Bin
	Width, Max float64
	// Halves says that all values are multiples of ½, and each has its own bin.
	Halves bool
}

func newHistogram(halves bool) *Histogram {
	h := &Histogram{Bins: make([]Bin, 1), Width: 0x1p-1000, Halves: halves}
	if halves {
		h.Width = 0.5
	}
	return h
}

func hasHalves(space metric.Space) bool {
	_, countsEdges := space.(*metric.Hops)
	return countsEdges
}

// WidthFor returns the least power of two for which so many bins hold values up to largest.
func WidthFor(largest, bins float64) float64 {
	_, exponent := math.Frexp(largest / bins)
	return math.Ldexp(1, exponent)
}

func (h *Histogram) add(values []float64) (sum float64) {
	perUnit := 1 / h.Width
	for _, value := range values {
		if value > h.Max {
			h.reach(value)
			perUnit = 1 / h.Width
		}
		bin := &h.Bins[int(value*perUnit)]
		bin.Count++
		bin.Sum += value
		sum += value
	}
	return sum
}

// reach makes room for a new largest value.
func (h *Histogram) reach(value float64) {
	if !h.Halves && value >= mostBins*h.Width {
		narrow := *h
		h.Bins, h.Width = make([]Bin, len(h.Bins)), WidthFor(value, mostBins)
		h.pour(&narrow)
		h.Bins = h.Bins[:int(h.Max/h.Width)+1]
	}
	h.Max = value
	h.Bins = append(h.Bins, make([]Bin, int(value/h.Width)+1-len(h.Bins))...)
}

// pour adds the bins of a histogram that is no wider.
func (h *Histogram) pour(other *Histogram) {
	for i, bin := range other.Bins {
		into := &h.Bins[int(float64(i)*other.Width/h.Width)]
		into.Count += bin.Count
		into.Sum += bin.Sum
	}
}

// Merge adds the values of another histogram of the same kind.
func (h *Histogram) Merge(other *Histogram) {
	if other.Max > h.Max {
		h.reach(other.Max)
	}
	h.pour(other)
}

// Total returns all the bins as one.
func (h *Histogram) Total() (total Bin) {
	for _, bin := range h.Bins {
		total.Count += bin.Count
		total.Sum += bin.Sum
	}
	return total
}

// Mean returns the mean of the values, or 0 if there are none.
func (b Bin) Mean() float64 { return b.Sum / float64(max(b.Count, 1)) }
