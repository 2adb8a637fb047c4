package plot

import (
	"encoding/xml"
	"slices"
	"strings"
	"testing"
)

type drawing struct {
	Panels []struct {
		Texts []string `xml:"text"`
		Dots  []struct {
			X float64 `xml:"cx,attr"`
			Y float64 `xml:"cy,attr"`
		} `xml:"g>circle"`
	} `xml:"g"`
}

func draw(t *testing.T, name string, points ...Point) (d drawing) {
	t.Helper()
	text, err := Grid{Title: name, Rows: []string{"y"}, Columns: []Column{{Title: name, Series: []Series{{name, [][]Point{points}}}}}}.SVG()
	if err == nil {
		err = xml.Unmarshal([]byte(text), &d)
	}
	if err != nil || len(d.Panels) != 1 || len(d.Panels[0].Dots) != len(points) || strings.Contains(string(text), "NaN") {
		t.Fatalf("%v in %s", err, text)
	}
	return d
}

func TestPointsStandWhereTheAxesSay(t *testing.T) {
	panel := draw(t, "", Point{X: 10, Y: -1}, Point{X: 100, Y: 1}, Point{X: 1000, Y: 3}).Panels[0]
	for i, want := range [][2]float64{{16, 160}, {110, 80}, {204, 0}} {
		if dot := panel.Dots[i]; [2]float64{dot.X, dot.Y} != want {
			t.Errorf("point %d is at %v, want %v", i, dot, want)
		}
	}
	if want := []string{"-1", "0", "1", "2", "3", "10", "100", "1000", "y", ""}; !slices.Equal(panel.Texts, want) {
		t.Errorf("the labels are %q", panel.Texts)
	}
}

func TestTextStaysTextBesideALonePointOrNone(t *testing.T) {
	const name = `"><script>&`
	for _, points := range [][]Point{nil, {{X: 1}}} {
		if texts := draw(t, name, points...).Panels[0].Texts; !slices.Contains(texts, name) {
			t.Errorf("the labels are %q", texts)
		}
	}
}
