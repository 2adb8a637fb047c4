package experiment

import (
	_ "embed"
	"html/template"
	"io"

	"github.com/hyptool/hyptool/internal/render/page"
	"github.com/hyptool/hyptool/internal/render/plot"
)

//go:embed compare.html
var comparePage string

func (r *CompareResult) writePage(w io.Writer, s *subject, settings compareSettings) error {
	var curved, flat, advantage []plot.Point
	for _, d := range r.ByDim {
		at := func(y, low, high float64) plot.Point {
			return plot.Point{X: float64(d.Dim), Y: y, Low: low, High: high}
		}
		curved, flat = append(curved, at(d.Hyperbolic, d.Hyperbolic, d.Hyperbolic)), append(flat, at(d.Euclidean, d.Euclidean, d.Euclidean))
		advantage = append(advantage, at(d.Advantage.Value, d.Advantage.Low, d.Advantage.High))
	}
	line := func(name string, points []plot.Point) plot.Series {
		return plot.Series{Name: name, Lines: [][]plot.Point{points}}
	}
	var figures []template.HTML
	for _, column := range []plot.Column{
		{Title: "Test score", Series: []plot.Series{line("hyperbolic", curved), line("Euclidean", flat)}},
		{Title: "Hyperbolic advantage", LegendTitle: "with its 95% interval", Series: []plot.Series{line("", advantage)}},
	} {
		figure, err := plot.Grid{Title: column.Title, XLabel: "dimension", Rows: []string{r.Score}, Columns: []plot.Column{column}}.SVG()
		if err != nil {
			return err
		}
		figures = append(figures, figure)
	}
	return page.Write(w, comparePage, map[string]any{
		"Name": s.Name, "Title": taskTitles[r.Task], "Result": r, "Figures": figures,
		"Settings": settings, "Trials": settings.trials(r.Task), "IsGraph": s.isGraph(), "Notices": s.notices,
	})
}
