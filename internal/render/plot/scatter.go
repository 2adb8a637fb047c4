package plot

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"math"
	"slices"

	"github.com/hyptool/hyptool/internal/render/display"
)

// Scatter is a table of scatter plots. A row shows the same dots against each column's
// quantity, on an axis that is spaced by square roots.
type Scatter struct {
	Title string
	// Columns labels the horizontal axes, and Groups the colours.
	Columns, Groups []string
	Rows            []ScatterRow
}

// ScatterRow has a note for each column.
type ScatterRow struct {
	Title, YLabel string
	Notes         []string
	Dots          []Dot
}

// Dot has an X for each column, none below 0. The vertical axis takes in every Y, and cuts whiskers off.
type Dot struct {
	Point
	Xs          []float64
	Name, Group string
	IsHollow    bool
}

//go:embed scatter.svg
var scatterText string

type scatterPanel struct {
	panel
	Note, XLabel string
	Zero         float64
	Dots         []placedDot
}

type placedDot struct {
	mark
	IsHollow bool
}

// SVG returns the figure, which can stand alone or in a page. Its text is escaped.
func (s Scatter) SVG() (template.HTML, error) {
	const (
		legendHeight = 30
		keyWidth     = 86
		// A row has its title and notes in its head, and its axis below the panel.
		head      = 42
		rowHeight = panelHeight + 88
	)
	var legend []mark
	for i, group := range s.Groups {
		legend = append(legend, mark{X: float64(left + i*keyWidth), Text: group, Colour: colour(i)})
	}
	var panels []scatterPanel
	for r, row := range s.Rows {
		var heights []Point
		for _, dot := range row.Dots {
			heights = append(heights, Point{Y: dot.Y})
		}
		placeY, yTicks := verticalAxis(heights, panelHeight)
		within := func(y float64) float64 { return min(max(placeY(y), 0), panelHeight) }
		for c, label := range s.Columns {
			placeX, xTicks := s.rootAxis(c)
			p := scatterPanel{Note: row.Notes[c], XLabel: label, Zero: placeY(0), panel: panel{
				X:          columnX(c),
				Y:          float64(legendHeight + head + r*rowHeight),
				Title:      row.Title,
				YLabel:     row.YLabel,
				XTicks:     xTicks,
				YTicks:     yTicks,
				IsLeftmost: c == 0,
			}}
			for _, dot := range row.Dots {
				p.Dots = append(p.Dots, placedDot{IsHollow: dot.IsHollow, mark: mark{
					X:      placeX(dot.Xs[c]),
					Y:      placeY(dot.Y),
					Low:    within(dot.Low),
					High:   within(dot.High),
					Text:   fmt.Sprintf("%s: %+.3f", dot.Name, dot.Y),
					Colour: legend[slices.Index(s.Groups, dot.Group)].Colour,
				}})
			}
			panels = append(panels, p)
		}
	}
	return render(scatterText, map[string]any{
		"Title": s.Title, "Legend": legend, "Panels": panels,
		"Width": widthOf(len(s.Columns)), "Height": legendHeight + len(s.Rows)*rowHeight,
	})
}

// rootAxis spreads out small values, and still shows 0.
func (s Scatter) rootAxis(column int) (place func(float64) float64, ticks []mark) {
	const labelWidth = 30
	largest := 0.0
	for _, row := range s.Rows {
		for _, dot := range row.Dots {
			largest = max(largest, dot.Xs[column])
		}
	}
	largest = cmp.Or(largest, 1)
	place = func(x float64) float64 { return pixels(inset/2 + (panelWidth-inset)*math.Sqrt(x/largest)) }
	ticks = []mark{{X: place(0), Text: "0"}}
	for x := display.RoundStep(largest / 100); x <= largest; x = display.RoundStep(1.5 * x) {
		if place(x) >= ticks[len(ticks)-1].X+labelWidth {
			ticks = append(ticks, mark{X: place(x), Text: figure(x)})
		}
	}
	return place, ticks
}
