package plot

import (
	"strings"
	"testing"
)

func TestScatterPlacesDotsBySquareRootsAndKeepsNamesAsText(t *testing.T) {
	svg, err := Scatter{Columns: []string{"x", "none"}, Groups: []string{"a", "b"}, Rows: []ScatterRow{{Notes: []string{"", ""}, Dots: []Dot{
		{Point: Point{Y: 0, Low: -9, High: 9}, Xs: []float64{1, 0}, Name: "<b>", Group: "a"},
		{Point: Point{Y: 1, Low: 1, High: 1}, Xs: []float64{4, 0}, Group: "b", IsHollow: true},
	}}}}.SVG()
	for _, want := range []string{`d="M110 160V0"`, `cx="110" cy="160" r="2.8" fill="#0072b2"`, `cx="212" cy="0" r="2.8" fill="#fff"`, "&lt;b&gt;"} {
		if err != nil || !strings.Contains(string(svg), want) || strings.Contains(string(svg), "NaN") {
			t.Errorf("want %s in %s (%v)", want, svg, err)
		}
	}
}
