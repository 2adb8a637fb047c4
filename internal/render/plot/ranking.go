package plot

import (
	"cmp"
	_ "embed"
	"html/template"

	"github.com/hyptool/hyptool/internal/render/display"
)

// Ranking is a column of named bars that start from 0.
type Ranking struct {
	Title, XLabel string
	Bars          []Bar
}

// Bar has a whisker from Low to High, and a note after it.
type Bar struct {
	Name, Note       string
	Value, Low, High float64
	IsChosen         bool
}

//go:embed ranking.svg
var rankingText string

// SVG returns the figure, which can stand alone or in a page. Its text is escaped.
func (r Ranking) SVG() (template.HTML, error) {
	// The width leaves room for names on the left and notes on the right.
	const width = 400
	const rowHeight, foot = 24, 62
	longest := 0.0
	for _, bar := range r.Bars {
		longest = max(longest, bar.Value, bar.High)
	}
	step := display.RoundStep(cmp.Or(longest, 1) / 6)
	steps := max(stepsTo(longest, step), 1)
	place := func(x float64) float64 { return pixels(width * x / (step * steps)) }

	var ticks []mark
	for i := 0.0; i <= steps; i++ {
		ticks = append(ticks, mark{X: place(i * step), Text: figure(i * step)})
	}
	type placedBar struct {
		Bar
		Y int
	}
	var bars []placedBar
	for i, bar := range r.Bars {
		bar.Value, bar.Low, bar.High = place(bar.Value), place(bar.Low), place(bar.High)
		bars = append(bars, placedBar{Bar: bar, Y: i*rowHeight + rowHeight/2})
	}
	bottom := len(bars) * rowHeight
	return render(rankingText, map[string]any{
		"Ranking": r, "Bars": bars, "Ticks": ticks, "Bottom": bottom, "Height": bottom + foot,
	})
}
