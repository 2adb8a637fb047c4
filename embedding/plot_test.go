package embedding

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"math"
	"math/cmplx"
	"slices"
	"strconv"
	"testing"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/render/disk"
	"github.com/hyptool/hyptool/loaders"
)

// mark is a node as an SVG shows it, with y pointing up from the middle.
type mark struct {
	at     complex128
	radius float64
	colour string
}

func plotted(t *testing.T, e *Embedding, options PlotOptions) map[string]mark {
	t.Helper()
	var file bytes.Buffer
	must(e.Plot(&file, options))(t)
	var parsed struct {
		Groups []struct {
			Fill    string `xml:"fill,attr"`
			Circles []struct {
				X     float64 `xml:"cx,attr"`
				Y     float64 `xml:"cy,attr"`
				R     float64 `xml:"r,attr"`
				Title string  `xml:"title"`
			} `xml:"circle"`
		} `xml:"g"`
	}
	if err := xml.Unmarshal(file.Bytes(), &parsed); err != nil {
		t.Fatal(err)
	}
	marks := map[string]mark{}
	for _, group := range parsed.Groups {
		for _, c := range group.Circles {
			if c.Title != "" {
				marks[c.Title] = mark{at: complex(c.X-550, 430-c.Y), radius: c.R, colour: group.Fill}
			}
		}
	}
	if len(marks) != e.graph.NodeCount() {
		t.Fatalf("%d of %d nodes have a title", len(marks), e.graph.NodeCount())
	}
	return marks
}

// ternaryRows is a tree of 40 nodes, whose root has the children 1, 2 and 3.
func ternaryRows() (rows [][2]int32) {
	for child := int32(1); child < 40; child++ {
		rows = append(rows, [2]int32{child, (child - 1) / 3})
	}
	return rows
}

func TestViewsShowThePolarCoordinates(t *testing.T) {
	for length, usual := range map[float64]string{0.02: "native", 0.5: "disk", 3: "native"} {
		e := embedRows(t, 40, ternaryRows(), Options{Method: "sarkar", EdgeLength: length})
		points, _, err := e.Coordinates("polar")
		if err != nil {
			t.Fatal(err)
		}
		for asked, view := range map[string]string{"": usual, "disk": "disk", "native": "native"} {
			for name, m := range plotted(t, e, PlotOptions{View: asked}) {
				x := points.RawRowView(int(must(e.Node(name))(t)))
				share := x[0] / e.Describe().Radius
				if view == "disk" {
					share = math.Tanh(x[0] / 2)
				}
				if want := cmplx.Rect(400*share, x[1]); cmplx.Abs(m.at-want) > 0.1 {
					t.Fatalf("edges of %v in the view %q: %s is at %v, want %v", length, asked, name, m.at, want)
				}
			}
		}
	}
}

func TestTheCentreSeesTrueDistancesAtAnyDepth(t *testing.T) {
	const centre = 39
	e := embedRows(t, 40, ternaryRows(), Options{Method: "sarkar", EdgeLength: 900})
	farthest := e.Nearest(centre, 40)[38].Distance
	for name, m := range plotted(t, e, PlotOptions{Center: strconv.Itoa(centre)}) {
		if want := 400 * e.Distance(centre, must(e.Node(name))(t)) / farthest; !(math.Abs(cmplx.Abs(m.at)-want) < 0.1) {
			t.Errorf("%s is %v from the middle, want %v", name, cmplx.Abs(m.at), want)
		}
	}
}

func TestBranchesAndCommunitiesHaveTheirColours(t *testing.T) {
	marks := plotted(t, embedRows(t, 40, ternaryRows(), Options{Method: "sarkar"}), PlotOptions{})
	for _, row := range ternaryRows() {
		child, parent := marks[strconv.Itoa(int(row[0]))], marks[strconv.Itoa(int(row[1]))]
		if (child.colour == parent.colour) != (row[1] != 0) {
			t.Errorf("%v has the colours %s and %s", row, child.colour, parent.colour)
		}
	}
	if marks["1"].colour == marks["2"].colour || marks["1"].radius <= marks["39"].radius {
		t.Errorf("the nodes 1, 2 and 39 are %v, %v and %v", marks["1"], marks["2"], marks["39"])
	}

	twoTriangles := must(csr.Numbered(6, [][2]int32{{0, 1}, {1, 2}, {2, 0}, {2, 3}, {3, 4}, {4, 5}, {5, 3}}))(t)
	marks = plotted(t, must(Embed(t.Context(), twoTriangles, Options{Method: "sarkar"}))(t), PlotOptions{})
	for node := range 6 {
		if (marks[strconv.Itoa(node)].colour == marks["0"].colour) != (node < 3) {
			t.Errorf("the triangles have the colours %v", marks)
		}
	}
}

func TestColoursOfAColumn(t *testing.T) {
	e := embedRows(t, 3, [][2]int32{{1, 0}, {2, 0}}, Options{Method: "sarkar"})
	marks := plotted(t, e, PlotOptions{Color: &loaders.NodeColumn{Values: []float64{-1, math.NaN(), 8}}})
	got := []string{marks["0"].colour, marks["1"].colour, marks["2"].colour}
	if !slices.Equal(got, []string{"#440154", "#bbbbbb", "#fde725"}) {
		t.Errorf("the ends of the scale and a gap have the colours %v", got)
	}
	for _, column := range []loaders.NodeColumn{{}, {Values: []float64{1}}, {Labels: []int32{0, 0, 0}}} {
		if _, err := e.Plot(io.Discard, PlotOptions{Color: &column}); !errors.Is(err, fault.ErrUnusable) {
			t.Errorf("%+v gives %v", column, err)
		}
	}

	// The last of too many classes is the largest.
	many := loaders.NodeColumn{Labels: []int32{-1, 39}}
	for class := range 40 {
		many.Classes = append(many.Classes, strconv.Itoa(class))
		many.Labels = append(many.Labels, int32(class))
	}
	c, notices, err := coloursOfColumn(&many, len(many.Labels))
	if err != nil || len(notices) != 1 || len(c.Names) != disk.MostNamed || c.Names[0] != "39" ||
		c.Groups[0] != disk.NoGroup || c.Groups[1] != 0 || c.Groups[40] != disk.OtherGroup {
		t.Errorf("40 classes give %+v, %q, %v", c, notices, err)
	}
}

func TestEveryPlaneCanBeDrawn(t *testing.T) {
	for e := range samples(t) {
		if e.Describe().Dim != 2 {
			continue
		}
		var file bytes.Buffer
		must(e.Plot(&file, PlotOptions{}))(t)
		if err := xml.Unmarshal(file.Bytes(), new(struct{})); err != nil || bytes.Contains(file.Bytes(), []byte("NaN")) {
			t.Errorf("%+v: the SVG is broken: %v", e.Describe(), err)
		}
	}
}
