// Package plot draws figures as SVG. It is our own because gonum/plot was measured to add about 0.8 ms
// of initialisation and 5 MB to every start of the command.
package plot

import (
	"cmp"
	_ "embed"
	"html/template"
	"math"
	"slices"
	"strings"

	"github.com/hyptool/hyptool/internal/render/display"
)

// Grid is a table of line charts. All share the horizontal axis, which is logarithmic,
// and those of a row share the vertical one, which takes in 0.
type Grid struct {
	Title, XLabel string
	// Rows labels the vertical axes.
	Rows    []string
	Columns []Column
}

// Column has the same series in every row.
type Column struct {
	Title, LegendTitle string
	Series             []Series
}

// Series has a line for each row of the grid, by rising X.
type Series struct {
	Name  string
	Lines [][]Point
}

// Point has a whisker from Low to High. Its numbers are finite, and in a Grid X is above 0.
type Point struct{ X, Y, Low, High float64 }

// The layout, in the units of the SVG. grid.svg has the panel's size too.
const (
	panelWidth, panelHeight = 220, 160
	gap                     = 18
	// The margins hold the labels of the axes, and the titles and legends.
	left  = 60
	top   = 72
	right = 14
	foot  = 50
	// inset keeps the first and last points off a panel's sides.
	inset = 16
	// dodge sets series side by side, since δ takes few values and lines often coincide.
	dodge = 2.5
)

// colours are those of Okabe and Ito, which stay apart for the colour-blind; the yellow is darker.
var colours = []string{"#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#b8a900", "#000000"}

func colour(series int) string { return colours[series%len(colours)] }

//go:embed grid.svg
var gridText string

// A mark is anything at a place: a label, a legend's key or a point.
type mark struct {
	X, Y, Low, High float64
	Text, Colour    string
}

type panel struct {
	X, Y                       float64
	Title, LegendTitle, YLabel string
	XTicks, YTicks, Legend     []mark
	Lines                      [][]mark
	IsLeftmost, IsLowest       bool
}

// SVG returns the figure, which can stand alone or in a page. Its text is escaped.
func (g Grid) SVG() (template.HTML, error) {
	var panels []panel
	placeX, xTicks := g.horizontalAxis()
	for row, label := range g.Rows {
		placeY, yTicks := verticalAxis(g.points(row), panelHeight)
		for i, column := range g.Columns {
			p := panel{
				X:          columnX(i),
				Y:          float64(top + row*(panelHeight+gap)),
				YLabel:     label,
				XTicks:     xTicks,
				YTicks:     yTicks,
				IsLeftmost: i == 0,
				IsLowest:   row == len(g.Rows)-1,
				Lines:      column.lines(row, placeX, placeY),
			}
			if row == 0 {
				p.Title = column.Title
				p.LegendTitle = column.LegendTitle
				p.Legend = column.legend()
			}
			panels = append(panels, p)
		}
	}
	height := top + len(g.Rows)*(panelHeight+gap) - gap + foot
	return render(gridText, map[string]any{
		"Title": g.Title, "XLabel": g.XLabel, "Width": widthOf(len(g.Columns)), "Height": height, "Panels": panels,
	})
}

// columnX is the left side of a column of panels.
func columnX(column int) float64 { return float64(left + column*(panelWidth+gap)) }

// widthOf is that of a figure with so many columns of panels.
func widthOf(columns int) int { return int(columnX(columns)) - gap + right }

func render(pattern string, data any) (template.HTML, error) {
	var text strings.Builder
	err := template.Must(template.New("figure").Parse(pattern)).Execute(&text, data)
	return template.HTML(text.String()), err
}

func (c Column) lines(row int, placeX, placeY func(float64) float64) (lines [][]mark) {
	for s, series := range c.Series {
		var line []mark
		shift := dodge * (float64(s) - float64(len(c.Series)-1)/2)
		for _, p := range series.Lines[row] {
			line = append(line, mark{
				X:      pixels(placeX(p.X) + shift),
				Y:      placeY(p.Y),
				Low:    placeY(p.Low),
				High:   placeY(p.High),
				Text:   figure(p.X) + ": " + figure(p.Y),
				Colour: colour(s),
			})
		}
		if line != nil {
			lines = append(lines, line)
		}
	}
	return lines
}

func (c Column) legend() (keys []mark) {
	for s, series := range c.Series {
		if series.Name != "" {
			x := pixels(float64(s) * panelWidth / float64(len(c.Series)))
			keys = append(keys, mark{X: x, Text: series.Name, Colour: colour(s)})
		}
	}
	return keys
}

func (g Grid) points(row int) (points []Point) {
	for _, column := range g.Columns {
		for _, series := range column.Series {
			points = append(points, series.Lines[row]...)
		}
	}
	return points
}

// horizontalAxis has its ticks at some of the values that occur.
func (g Grid) horizontalAxis() (place func(float64) float64, ticks []mark) {
	var values []float64
	for row := range g.Rows {
		for _, p := range g.points(row) {
			values = append(values, p.X)
		}
	}
	slices.Sort(values)
	values = slices.Compact(values)
	place = func(x float64) float64 {
		if len(values) == 1 {
			return panelWidth / 2
		}
		return pixels(inset + (panelWidth-2*inset)*math.Log(x/values[0])/math.Log(values[len(values)-1]/values[0]))
	}
	const labelWidth = 44
	for _, x := range values {
		if len(ticks) == 0 || place(x) >= ticks[len(ticks)-1].X+labelWidth {
			ticks = append(ticks, mark{X: place(x), Text: figure(x)})
		}
	}
	return place, ticks
}

// verticalAxis takes in 0 and every point, with about six round steps.
func verticalAxis(points []Point, height float64) (place func(float64) float64, ticks []mark) {
	var low, high float64
	for _, p := range points {
		low, high = min(low, p.Y, p.Low), max(high, p.Y, p.High)
	}
	step := display.RoundStep(cmp.Or(high-low, 1) / 6)
	first := math.Floor(low / step)
	last := max(stepsTo(high, step), first+1)
	place = func(y float64) float64 { return pixels(height * (last - y/step) / (last - first)) }
	for i := first; i <= last; i++ {
		ticks = append(ticks, mark{Y: place(i * step), Text: figure(i * step)})
	}
	return place, ticks
}
