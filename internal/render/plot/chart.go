package plot

import (
	"cmp"
	_ "embed"
	"html/template"

	"github.com/hyptool/hyptool/internal/render/display"
)

// Chart has lines or bars on one pair of linear axes, both of which take in 0.
type Chart struct {
	Title, XLabel, YLabel string
	Traces                []Trace
	// BarWidth, if not 0, makes bars of the traces. Those at one X share this width around it.
	BarWidth float64
	// LeastXStep keeps ticks off values that cannot occur.
	LeastXStep float64
}

// Trace is a line within a band from Low to High, or a set of bars.
type Trace struct {
	Name   string
	Points []Point
	// Marks are the X of dashed upright lines.
	Marks []float64
}

// The plotting area of a Chart. chart.svg has its size too.
const chartWidth, chartHeight = 600, 240

//go:embed chart.svg
var chartText string

type placedTrace struct {
	Name, Colour string
	KeyX         float64
	Line         []mark
	// Band is the outline of the band, from left to right and back.
	Band  []mark
	Bars  []box
	Marks []float64
}

type box struct {
	X, Y, Width, Height float64
	Text                string
}

// SVG returns the figure, which can stand alone or in a page. Its text is escaped.
func (c Chart) SVG() (template.HTML, error) {
	var points []Point
	for _, trace := range c.Traces {
		points = append(points, trace.Points...)
	}
	placeY, yTicks := verticalAxis(points, chartHeight)
	placeX, xTicks := c.horizontalAxis(points)

	var traces []placedTrace
	for i, trace := range c.Traces {
		const keyWidth = 170
		placed := placedTrace{Name: trace.Name, Colour: colour(i), KeyX: float64(i * keyWidth)}
		for _, x := range trace.Marks {
			placed.Marks = append(placed.Marks, placeX(x))
		}
		for _, p := range trace.Points {
			text := figure(p.X) + ": " + display.Round(p.Y, 3)
			if c.BarWidth == 0 {
				placed.Line = append(placed.Line, mark{X: placeX(p.X), Y: placeY(p.Y), Text: text})
				placed.Band = append([]mark{{X: placeX(p.X), Y: placeY(p.High)}}, placed.Band...)
				placed.Band = append(placed.Band, mark{X: placeX(p.X), Y: placeY(p.Low)})
				continue
			}
			// The bars leave a gap between one X and the next, and a rare value stays visible.
			width := 0.84 * c.BarWidth / float64(len(c.Traces))
			left := p.X + width*(float64(i)-float64(len(c.Traces))/2)
			height := pixels(max(chartHeight-placeY(p.Y), 1))
			placed.Bars = append(placed.Bars, box{
				X:      placeX(left),
				Y:      pixels(chartHeight - height),
				Width:  pixels(placeX(left+width) - placeX(left)),
				Height: height,
				Text:   text,
			})
		}
		traces = append(traces, placed)
	}
	return render(chartText, map[string]any{"Chart": c, "Traces": traces, "XTicks": xTicks, "YTicks": yTicks})
}

func (c Chart) horizontalAxis(points []Point) (place func(float64) float64, ticks []mark) {
	// A few bars would be too wide if they filled the chart.
	const leastBars = 4
	var low, high float64
	for _, p := range points {
		low, high = min(low, p.X-c.BarWidth/2), max(high, p.X+c.BarWidth/2)
	}
	high = cmp.Or(max(high, low+leastBars*c.BarWidth), 1)
	step := max(display.RoundStep(high/10), c.LeastXStep)
	if c.BarWidth == 0 {
		high = step * stepsTo(high, step)
	}
	place = func(x float64) float64 { return pixels(chartWidth * (x - low) / (high - low)) }
	for i := 0.0; i*step <= high*(1+slack); i++ {
		ticks = append(ticks, mark{X: place(i * step), Text: figure(i * step)})
	}
	return place, ticks
}
