package experiment

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/hyptool/hyptool/internal/render/page"
	"github.com/hyptool/hyptool/internal/render/plot"
	"github.com/hyptool/hyptool/internal/render/record"
	"github.com/hyptool/hyptool/internal/resume/jobs"
)

//go:embed study.html
var studyPage string

var taskTitles = map[string]string{classify: "Node classification", link: "Link prediction", distortion: "Embedding"}

// studySection is the part of the page on one task.
type studySection struct {
	Task, Title, Score string
	Figure             template.HTML
	Dims               []studyLine
}

// studyLine sums up one dimension.
type studyLine struct {
	Dim                                 int
	Hyperbolic, NoDifference, Euclidean int
	Correlations, Skills                []string
}

// publish writes the summaries of a finished study.
func (r *StudyResult) publish(store *jobs.Folder, settings compareSettings) error {
	var sections []studySection
	overview := r.scatter("The hyperbolic advantage against δ, relative δ and mean δ, at the least dimension")
	for _, task := range settings.Tasks {
		section := studySection{Task: task, Title: taskTitles[task], Score: r.scoreName(task)}
		figure := r.scatter(section.Title + ": the hyperbolic advantage against δ, relative δ and mean δ")
		for _, dim := range settings.Dims {
			row, line := r.summarize(task, dim)
			figure.Rows, section.Dims = append(figure.Rows, row), append(section.Dims, line)
		}
		overview.Rows = append(overview.Rows, figure.Rows[0])
		var err error
		section.Figure, err = figure.SVG()
		if err != nil {
			return err
		}
		sections = append(sections, section)
	}
	figure, err := overview.SVG()
	if err != nil {
		return err
	}
	return errors.Join(
		store.WriteFile("results.csv", r.WriteCSV),
		store.WriteFile("advantages.csv", func(w io.Writer) error { return record.WriteCSV(w, r.advantages("", 0)) }),
		store.WriteFile("correlations.csv", func(w io.Writer) error { return record.WriteCSV(w, r.Correlations) }),
		store.WriteFile("forecasts.csv", func(w io.Writer) error { return record.WriteCSV(w, r.Forecasts) }),
		store.WriteFile("figure.svg", func(w io.Writer) error {
			_, err := io.WriteString(w, string(figure))
			return err
		}),
		store.WriteFile("report.html", func(w io.Writer) error {
			return page.Write(w, studyPage, map[string]any{
				"Settings": settings, "Graphs": r.Graphs, "Sources": r.Sources, "Sections": sections, "Notices": r.Notices,
			})
		}),
	)
}

func (r *StudyResult) scatter(title string) plot.Scatter {
	s := plot.Scatter{Title: title}
	for _, predictor := range deltaPredictors {
		s.Columns = append(s.Columns, predictor.label)
	}
	for _, g := range r.Graphs {
		if !slices.Contains(s.Groups, g.Family) {
			s.Groups = append(s.Groups, g.Family)
		}
	}
	return s
}

func (r *StudyResult) summarize(task string, dim int) (plot.ScatterRow, studyLine) {
	row := plot.ScatterRow{Title: fmt.Sprintf("%s, dimension %d", taskTitles[task], dim), YLabel: "advantage in " + r.scoreName(task)}
	verdicts := map[string]int{}
	for _, a := range r.advantages(task, dim) {
		dot := plot.Dot{Point: plot.Point{Y: a.Advantage, Low: a.Low, High: a.High}, Name: a.Graph, Group: a.Family, IsHollow: a.Degenerate}
		for _, predictor := range deltaPredictors {
			dot.Xs = append(dot.Xs, predictor.of(a))
		}
		row.Dots = append(row.Dots, dot)
		if !a.Degenerate {
			verdicts[a.Verdict]++
		}
	}
	line := studyLine{
		Dim:          dim,
		Hyperbolic:   verdicts[hyperbolic],
		NoDifference: verdicts[noDifference],
		Euclidean:    verdicts[euclidean],
	}
	for _, predictor := range deltaPredictors {
		text := "none"
		for _, c := range r.Correlations {
			if c.Task == task && c.Dim == dim && c.Statistic == predictor.key {
				text = fmt.Sprintf("%+.2f (%+.2f to %+.2f)", c.Rho, c.Low, c.High)
			}
		}
		row.Notes, line.Correlations = append(row.Notes, "ρ: "+text), append(line.Correlations, text)
	}
	for _, predictor := range allPredictors {
		text := "none"
		for _, f := range r.Forecasts {
			if f.Task == task && f.Dim == dim && f.Statistic == predictor.key {
				text = skillText(f.Skill) + " / " + skillText(f.SourceSkill)
			}
		}
		line.Skills = append(line.Skills, text)
	}
	return row, line
}

func skillText(skill float64) string {
	if math.IsNaN(skill) {
		return "none"
	}
	return fmt.Sprintf("%+.2f", skill)
}

// scoreName names a task's score, which depends on a graph's number of classes.
func (r *StudyResult) scoreName(task string) string {
	var names []string
	for _, row := range r.advantages(task, 0) {
		if !slices.Contains(names, row.Score) {
			names = append(names, row.Score)
		}
	}
	return cmp.Or(strings.Join(names, " or "), "score")
}
