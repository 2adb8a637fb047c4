package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/internal/render/plot"
	"github.com/hyptool/hyptool/internal/space/fourpoint"
)

func (r *Report) fitsChart() plot.Ranking {
	chart := plot.Ranking{Title: "Error of each model", XLabel: "error, in percent of the mean distance"}
	for _, f := range r.Fits {
		bar := plot.Bar{Name: f.Name(), Value: 100 * f.Error, Low: 100 * f.Low, High: 100 * f.High}
		bar.IsChosen = f.Model == string(r.Geometry) && f.Dim == r.chosenDim
		bar.Note = fmt.Sprintf("%.1f", bar.Value)
		if f.Curvature != 0 && r.beatsFlat(f) {
			bar.Note += ", curvature " + display.Round(f.Curvature, 2)
		}
		chart.Bars = append(chart.Bars, bar)
	}
	return chart
}

// beatsFlat is false for a curved space that has all but flattened out, whose curvature would only distract.
func (r *Report) beatsFlat(curved Fit) bool {
	return slices.ContainsFunc(r.Fits, func(f Fit) bool {
		return f.Model == string(Flat) && f.Dim == curved.Dim && curved.Error < f.Error-0.005
	})
}

func (r *Report) curveChart() plot.Chart {
	var trace plot.Trace
	for _, scale := range r.ScaleCurve {
		trace.Points = append(trace.Points, plot.Point{X: scale.Size, Y: scale.Mean, Low: scale.Low, High: scale.High})
	}
	chart := plot.Chart{
		Title: "Four-point value against scale", Traces: []plot.Trace{trace},
		XLabel: "longest distance among the four", YLabel: "mean four-point value",
	}
	if r.halves {
		chart.LeastXStep = 1
	}
	return chart
}

// histogram sets the data's values beside those of its rewired copies, if it has any.
func (r *Report) histogram() plot.Chart {
	const mostBars = 32
	type series struct {
		name string
		bins []Bin
		mean float64
	}
	all := []series{{bins: r.Distribution.Bins, mean: r.Distribution.Mean}}
	if r.Rewiring != nil {
		all[0].name = "the graph"
		all = append(all, series{name: "rewired copies", bins: r.Rewiring.pooled, mean: r.Rewiring.Mean})
	}
	largest := 0.0
	for _, s := range all {
		largest = max(largest, s.bins[len(s.bins)-1].Delta)
	}
	chart := plot.Chart{Title: "Histogram of four-point values", XLabel: "four-point value", YLabel: "percent of the sets of four"}
	// A bar holds some whole bins of every series and stands at their middle, or else one
	// value and stands at that.
	chart.BarWidth = fourpoint.WidthFor(largest, mostBars)
	middle := 0.5
	if largest == 0 || r.halves && chart.BarWidth <= 0.5 {
		chart.BarWidth, chart.LeastXStep, middle = 0.5, 0.5, 0
	}
	for _, s := range all {
		trace := plot.Trace{Name: s.name, Marks: []float64{s.mean}}
		for _, bin := range s.bins {
			x := (math.Floor(bin.Delta/chart.BarWidth) + middle) * chart.BarWidth
			if len(trace.Points) == 0 || trace.Points[len(trace.Points)-1].X != x {
				trace.Points = append(trace.Points, plot.Point{X: x})
			}
			trace.Points[len(trace.Points)-1].Y += 100 * bin.Share
		}
		chart.Traces = append(chart.Traces, trace)
	}
	return chart
}
