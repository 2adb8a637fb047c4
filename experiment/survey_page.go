package experiment

import (
	_ "embed"
	"errors"
	"io"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/hyptool/hyptool/internal/render/page"
	"github.com/hyptool/hyptool/internal/render/plot"
	"github.com/hyptool/hyptool/internal/resume/jobs"
)

//go:embed survey.html
var surveyPage string

// statistics are the rows of the figure.
var statistics = []struct {
	label string
	of    func(SurveyRow) float64
}{
	{"δ", func(r SurveyRow) float64 { return r.Delta }},
	{"relative δ", func(r SurveyRow) float64 { return r.RelativeDelta }},
	{"mean δ", func(r SurveyRow) float64 { return r.MeanDelta }},
}

// publish writes the summaries of a finished survey.
func (r *SurveyResult) publish(store *jobs.Folder, settings surveySettings) error {
	grid := r.grid(settings.Runs)
	figure, err := grid.SVG()
	if err != nil {
		return err
	}
	return errors.Join(
		store.WriteFile("results.csv", r.WriteCSV),
		store.WriteFile("figure.svg", func(w io.Writer) error {
			_, err := io.WriteString(w, string(figure))
			return err
		}),
		store.WriteFile("report.html", func(w io.Writer) error {
			return page.Write(w, surveyPage, map[string]any{
				"Settings": settings, "Graphs": len(r.Rows), "Grid": grid, "Figure": figure, "Effort": meanEffort,
			})
		}),
	)
}

func (r *SurveyResult) grid(runs int) plot.Grid {
	grid := plot.Grid{Title: "δ, relative δ and mean δ against the number of nodes", XLabel: "nodes, n"}
	for _, statistic := range statistics {
		grid.Rows = append(grid.Rows, statistic.label)
	}
	for _, f := range families {
		column := plot.Column{Title: f.title, LegendTitle: f.varies}
		for i, name := range f.legend {
			rows := slices.DeleteFunc(slices.Clone(r.Rows), func(row SurveyRow) bool { return row.Family != f.name || row.Series != i+1 })
			series := plot.Series{Name: name}
			for _, statistic := range statistics {
				series.Lines = append(series.Lines, overRuns(rows, runs, statistic.of))
			}
			column.Series = append(column.Series, series)
		}
		grid.Columns = append(grid.Columns, column)
	}
	return grid
}

// overRuns gives the mean and the range at each size of one series.
func overRuns(rows []SurveyRow, runs int, statistic func(SurveyRow) float64) (line []plot.Point) {
	for ofOneSize := range slices.Chunk(rows, runs) {
		var values []float64
		for _, row := range ofOneSize {
			values = append(values, statistic(row))
		}
		line = append(line, plot.Point{X: float64(ofOneSize[0].Nodes), Y: stat.Mean(values, nil), Low: slices.Min(values), High: slices.Max(values)})
	}
	return line
}
