package report

import (
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"strconv"
	"strings"

	"github.com/hyptool/hyptool/internal/render/page"
)

//go:embed page.html
var pageText string

// PartialMark stands in the page of a report that IsPartial, and in no other.
const PartialMark = `<p id="partial">`

// view is what the template sees.
type view struct {
	*Report
	Title, BaseName string
	// Charts has "fits", "scale-curve", "histogram" and "witness", as far as the report does.
	Charts map[string]*chart
	// Corners has the names of A, B, C and D.
	Corners []string
	Pairs   []pairView
}

// chart is shown in the page, and offered as a file.
type chart struct {
	SVG      template.HTML
	FileName string
	File     template.URL
}

type pairView struct {
	Name     string
	Distance float64
	Path     []string
}

// Noun is what the page calls the members of a set.
func (v view) Noun() string { return v.noun() }

// WriteHTML writes the report as one page that needs no other file and runs no script.
// Each chart has a link that saves it as SVG. The name function gives the name of a node;
// if it is nil, nodes go by their IDs.
func (r *Report) WriteHTML(w io.Writer, title string, name func(id int64) string) error {
	text := func(id int64) string {
		if name == nil {
			return strconv.FormatInt(id, 10)
		}
		return strings.ToValidUTF8(name(id), "\uFFFD")
	}
	charts, err := r.charts(text)
	if err != nil {
		return err
	}
	v := view{Report: r, Title: strings.ToValidUTF8(title, "\uFFFD"), Charts: charts}
	if r.BasePoint != nil {
		v.BaseName = text(r.BasePoint.ID)
	}
	witness := r.Measurement.Witness
	if r.WitnessPairs != nil {
		witness = corners(r.WitnessPairs)
	}
	for _, id := range witness {
		v.Corners = append(v.Corners, text(id))
	}
	for i, pair := range r.WitnessPairs {
		shown := pairView{Name: pairName(i), Distance: pair.Distance}
		for _, id := range pair.Path {
			shown.Path = append(shown.Path, text(id))
		}
		v.Pairs = append(v.Pairs, shown)
	}
	return page.Write(w, pageText, v)
}

func (r *Report) charts(name func(id int64) string) (map[string]*chart, error) {
	draw := map[string]func() (template.HTML, error){}
	if len(r.Fits) > 0 {
		draw["fits"] = r.fitsChart().SVG
	}
	if len(r.ScaleCurve) > 0 {
		draw["scale-curve"] = r.curveChart().SVG
	}
	if r.Distribution != nil && len(r.Distribution.Bins) > 0 {
		draw["histogram"] = r.histogram().SVG
	}
	if r.WitnessPairs != nil {
		draw["witness"] = witnessMap(r.WitnessPairs, name).SVG
	}
	charts := map[string]*chart{}
	for key, svgOf := range draw {
		svg, err := svgOf()
		if err != nil {
			return nil, err
		}
		file := "data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString([]byte(svg))
		charts[key] = &chart{SVG: svg, FileName: key + ".svg", File: template.URL(file)}
	}
	return charts, nil
}
