package report

import (
	"math"

	"github.com/hyptool/hyptool/internal/figure"
	"github.com/hyptool/hyptool/internal/fourpoint"
	"github.com/hyptool/hyptool/internal/page"
	"github.com/hyptool/hyptool/internal/plot"
)

// The plotting area, in the units of the page's SVG.
const chartWidth, chartHeight = 640, 240

// chart is the histogram of the data beside that of its copies.
type chart struct {
	Bars           []bar
	XTicks, YTicks []tick
	// Means marks the data's mean, and then the copies'.
	Means []bar
}

type bar struct {
	X, Y, Width, Height float64
	// Series is "data" or "null".
	Series, Values string
	Share          float64
}

type tick struct {
	At    float64
	Label string
}

func newChart(r *Report) *chart {
	d := r.Distribution
	if d == nil || len(d.Bins) == 0 {
		return nil
	}
	series, means := [][]Bin{d.Bins}, []float64{d.Mean}
	if r.NullModel != nil && len(r.NullModel.pooled) > 0 {
		series, means = append(series, r.NullModel.pooled), append(means, r.NullModel.Mean)
	}
	axis := newAxis(series, r.halves)
	shares, tallest := make([][]float64, len(series)), 0.0
	for s, bins := range series {
		shares[s] = make([]float64, axis.slots)
		for _, bin := range bins {
			slot := min(int(bin.Delta/axis.width), axis.slots-1)
			shares[s][slot] += bin.Share
			tallest = max(tallest, shares[s][slot])
		}
	}

	c := &chart{}
	step := plot.RoundStep(tallest / 5)
	steps := math.Ceil(tallest/step - 1e-9)
	for i := 0.0; i <= steps; i++ {
		c.YTicks = append(c.YTicks, tick{plot.Pixels(chartHeight * (1 - i/steps)), figure.Round(100*i*step, 3) + "%"})
	}
	for s, name := range []string{"data", "null"}[:len(series)] {
		slotWidth := chartWidth / float64(axis.slots)
		width := 0.84 * slotWidth / float64(len(series))
		for slot, share := range shares[s] {
			if share > 0 {
				// A rare value stays visible.
				height := max(chartHeight*share/(steps*step), 1)
				x := (float64(slot)+0.08)*slotWidth + float64(s)*width
				c.Bars = append(c.Bars, bar{plot.Pixels(x), plot.Pixels(chartHeight - height), plot.Pixels(width), plot.Pixels(height), name, axis.label(slot), share})
			}
		}
		c.Means = append(c.Means, bar{X: axis.place(means[s]), Series: name})
	}
	c.XTicks = axis.ticks()
	return c
}

// axis splits the values into slots, each of them some whole bins of every series.
type axis struct {
	slots int
	width float64
	// single says that a slot holds one value, which stands at its middle.
	single bool
}

func newAxis(series [][]Bin, halves bool) axis {
	const leastSlots, mostSlots = 4, 32
	largest := 0.0
	for _, bins := range series {
		largest = max(largest, bins[len(bins)-1].Delta)
	}
	a := axis{width: 0.5}
	if largest > 0 {
		a.width = fourpoint.WidthFor(largest, mostSlots)
	}
	if a.single = largest == 0 || halves && a.width <= 0.5; a.single {
		a.width = 0.5
	}
	a.slots = max(int(largest/a.width)+1, leastSlots)
	return a
}

func (a axis) place(value float64) float64 {
	if a.single {
		value += a.width / 2
	}
	return plot.Pixels(chartWidth * value / (a.width * float64(a.slots)))
}

func (a axis) label(slot int) string {
	from := figure.Round(float64(slot)*a.width, page.Digits)
	if a.single {
		return from
	}
	return from + " up to " + figure.Round(float64(slot+1)*a.width, page.Digits)
}

func (a axis) ticks() (ticks []tick) {
	end := a.width * float64(a.slots)
	step := plot.RoundStep(end / 10)
	if a.single {
		step = max(step, a.width)
	}
	for i := 0.0; i*step < end; i++ {
		ticks = append(ticks, tick{a.place(i * step), figure.Round(i*step, page.Digits)})
	}
	return ticks
}
