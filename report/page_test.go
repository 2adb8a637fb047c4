package report

import (
	"encoding/base64"
	"encoding/xml"
	"html"
	"math"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hyptool/hyptool/internal/testkit/graphtest"
	"github.com/hyptool/hyptool/internal/testkit/metrictest"
)

var savedChart = regexp.MustCompile(`href="data:image/svg&#43;xml;base64,([^"]*)"`)

// pageOf checks what holds for every page, and returns it without the files that it offers.
func pageOf(t *testing.T, r *Report, name func(int64) string) string {
	t.Helper()
	var whole strings.Builder
	if err := r.WriteHTML(&whole, "<b>title</b>", name); err != nil {
		t.Fatal(err)
	}
	page, files := savedChart.ReplaceAllString(whole.String(), ""), savedChart.FindAllStringSubmatch(whole.String(), -1)
	if found := regexp.MustCompile(`NaN|Inf|ZgotmplZ|<b>|<script|<img|href=|url\(`).FindString(page); found != "" || !utf8.ValidString(page) {
		t.Errorf("the page holds %q, or is not UTF-8", found)
	}
	if charts := strings.Count(page, "<svg"); len(files) != charts {
		t.Errorf("%d of %d charts can be saved", len(files), charts)
	}
	for _, file := range files {
		svg := must(base64.StdEncoding.DecodeString(html.UnescapeString(file[1])))
		if err := xml.Unmarshal(svg, new(struct{})); err != nil || !strings.Contains(page, string(svg)) {
			t.Errorf("a saved chart is not that of the page, or no XML: %v", err)
		}
	}
	return page
}

func TestNamesStayText(t *testing.T) {
	r := must(OfGraph(t.Context(), graphOf(graphtest.Cycle(8)), Options{}))
	page := pageOf(t, r, func(int64) string { return "</td><script>x</script>\xff\x1b" })
	for _, text := range []string{"&lt;/td&gt;&lt;script&gt;", "&lt;b&gt;title", "AC &#43; BD = 8", "matched noise", "rewired copies"} {
		if !strings.Contains(page, text) {
			t.Errorf("%q is missing", text)
		}
	}
}

func TestThePageLeadsWithTheAnswer(t *testing.T) {
	page := pageOf(t, must(OfGraph(t.Context(), graphOf(graphtest.Grid(6, 6)), Options{})), nil)
	inOrder := `(?s)flat: less tree-like.*Error of each model.*bold">\s*<text[^>]*>flat 2D<.*against scale.*shortest paths.*Histogram`
	if !regexp.MustCompile(inOrder).MatchString(page) {
		t.Error(page)
	}
	pageOf(t, &Report{}, nil)
}

func TestBarsHoldEveryValue(t *testing.T) {
	options := Options{Samples: 10_000, NullModels: 2}
	for _, r := range []*Report{
		must(OfGraph(t.Context(), graphOf(graphtest.Grid(9, 1)), options)),
		must(OfGraph(t.Context(), graphOf(graphtest.Grid(7, 7)), options)),
		must(OfGraph(t.Context(), graphOf(graphtest.Cycle(900)), options)),
		must(OfPoints(t.Context(), metrictest.Gaussian(seeded(1), 40, 5, 2, 9), "", options)),
	} {
		chart := r.histogram()
		for _, trace := range chart.Traces {
			var percent, mean float64
			for _, bar := range trace.Points {
				percent += bar.Y
				mean += bar.X * bar.Y / 100
			}
			if math.Abs(percent-100) > 1e-9 || math.Abs(mean-trace.Marks[0]) > chart.BarWidth/2 {
				t.Errorf("the bars of %q add up to %v%%, with a mean of %v", trace.Name, percent, mean)
			}
		}
		pageOf(t, r, nil)
	}
}
