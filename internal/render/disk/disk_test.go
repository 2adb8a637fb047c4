package disk

import (
	"bytes"
	"encoding/xml"
	"image"
	"image/png"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/manifold"
)

var ball = manifold.Poincare{C: 1}

// inBall takes one of Scene.Points.
func inBall(z complex128) []float64 {
	z = cmplx.Rect(math.Tanh(cmplx.Abs(z)/2), cmplx.Phase(z))
	return []float64{real(z), imag(z)}
}

func scene(view View, points []complex128, edges ...[2]int32) Scene {
	return Scene{
		View: view, Points: points, Edges: edges, Ranking: adjacency.Identity(len(points)), MostLabels: 1000,
		Degrees:  make([]int, len(points)),
		Colours:  Colours{Groups: make([]int32, len(points))},
		Name:     func(node int32) string { return "node " + strconv.Itoa(int(node)) },
		Distance: func(a, b int32) float64 { return ball.Distance(inBall(points[a]), inBall(points[b])) },
	}
}

// missOf returns the distance on paper of a point from a line.
func missOf(l line, z complex128) float64 {
	least := math.Inf(1)
	for i, to := range l.corners[1:] {
		from := l.corners[i]
		share := 0.0
		if to != from {
			share = min(max(real((z-from)/(to-from)), 0), 1)
		}
		least = min(least, cmplx.Abs(from+scaled(to-from, share)-z))
	}
	return least
}

func TestEdgesAreGeodesics(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		const reach = 20
		angle := 7 * rng.Float64()
		z, w := cmplx.Rect(reach*rng.Float64(), angle), cmplx.Rect(reach, angle+4*math.Exp(-10*rng.Float64()))
		for _, view := range []View{Poincare, Native} {
			drawn := Draw(scene(view, []complex128{z, w}, [2]int32{0, 1})).lines[0]
			for range 10 {
				x := ball.Geodesic(nil, inBall(z), inBall(w), 0.5*rng.Float64())
				want := complex(x[0], x[1])
				if view == Native {
					want = cmplx.Rect(2*math.Atanh(cmplx.Abs(want))/reach, cmplx.Phase(want))
				}
				if miss := missOf(drawn, onPaper(want)); !(miss < 0.5) {
					t.Fatalf("in view %d, the line from %v to %v misses the geodesic by %v", view, z, w, miss)
				}
			}
		}
	}
}

// Far out, a geodesic is like the way through a tree: it turns at the distance (r + s − d)/2.
func TestGeodesicsPastTheRangeOfFloats(t *testing.T) {
	s := scene(Native, []complex128{5000, 4000}, [2]int32{0, 1})
	s.Distance = func(_, _ int32) float64 { return 5000 }
	nearest := math.Inf(1)
	for _, corner := range Draw(s).lines[0].corners {
		nearest = min(nearest, cmplx.Abs(corner-middle))
	}
	if want := radius * 2000.0 / 5000; !(math.Abs(nearest-want) < 0.2) {
		t.Errorf("the line turns at %v, want %v", nearest, want)
	}
}

func TestLabelsKeepApart(t *testing.T) {
	rng, points := rand.New(rand.NewPCG(2, 2)), make([]complex128, 1500)
	for i := range points {
		points[i] = cmplx.Rect(20*math.Sqrt(rng.Float64()), 7*rng.Float64())
	}
	s := scene(Native, points)
	s.Degrees[0] = 50
	labels := Draw(s).labels
	for i, a := range labels {
		for _, b := range labels[:i] {
			if max(a.left, b.left) < min(a.right, b.right) && math.Abs(a.top-b.top) < lineHeight {
				t.Fatalf("%v covers %v", a, b)
			}
		}
	}
	if len(labels) < 100 || !slices.ContainsFunc(labels, func(l label) bool { return l.text == "node 0" }) {
		t.Errorf("there are %d labels, perhaps without the first", len(labels))
	}
}

func TestNeighbouringGroupsDifferInColour(t *testing.T) {
	const count = 40
	// Their order round the circle has nothing to do with their numbers.
	order := rand.New(rand.NewPCG(3, 3)).Perm(count)
	points := make([]complex128, count)
	for position, group := range order {
		points[group] = cmplx.Rect(1, 2*math.Pi*float64(position)/count)
	}
	colours := shareColours(adjacency.Identity(count), points)
	for position, group := range order {
		if colours[group] == colours[order[(position+1)%count]] {
			t.Errorf("group %d has the colour of the next", group)
		}
	}
}

func TestScales(t *testing.T) {
	for want, values := range map[string][]float64{
		"0 1 0.2 0.4 0.6 0.8":             {0, 0.3, 1, math.NaN()},
		"2001 2019 2005 2010 2015":        {2001, 2010, 2019},
		"2 5000 10 100 1000":              {2, 3, 7, 5000},
		"7.5":                             {7.5, math.Inf(1)},
		"-1e+308 1e+308 -5e+307 0 5e+307": {-1e308, 1e308},
	} {
		s := newScale(values)
		var ticks []string
		for _, value := range s.ticks() {
			ticks = append(ticks, s.spell(value))
		}
		if got := strings.Join(ticks, " "); got != want {
			t.Errorf("%v has the ticks %s, want %s", values, got, want)
		}
	}
}

func TestFormats(t *testing.T) {
	s, names := scene(Poincare, []complex128{2, 2i}, [2]int32{0, 1}), []string{"<script>&\"", "猫\x00\xff"}
	s.Name = func(node int32) string { return names[node] }
	s.Colours = Colours{Groups: []int32{0, 0}, Names: []string{"</text>"}, Title: "<b>"}
	picture := Draw(s)
	var (
		file   bytes.Buffer
		parsed struct {
			Texts  []string `xml:"g>text"`
			Titles []string `xml:"g>circle>title"`
		}
	)
	if err := picture.WriteSVG(&file); err != nil || xml.Unmarshal(file.Bytes(), &parsed) != nil {
		t.Fatal(err, file.String())
	}
	if !slices.Equal(parsed.Texts, []string{names[0], "猫 \ufffd", "<b>", "</text>"}) ||
		!slices.Equal(parsed.Titles, []string{names[0], "猫\ufffd\ufffd"}) || !picture.LacksGlyphs() {
		t.Errorf("the SVG has %+v", parsed)
	}
	file.Reset()
	if err := picture.WritePNG(&file); err != nil {
		t.Fatal(err)
	}
	raster, err := png.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	redAt := func(z complex128) uint8 {
		at := onPaper(z) - complex(picture.frame.left, picture.frame.top)
		red, _, _, _ := raster.At(int(pixels*real(at)), int(pixels*imag(at))).RGBA()
		return uint8(red >> 8)
	}
	x := ball.Geodesic(nil, inBall(2), inBall(2i), 0.5)
	end := complex(math.Tanh(1), 0)
	onArc, onChord, onDot := redAt(complex(x[0], x[1])), redAt(end*(0.5+0.5i)), redAt(end)
	if onArc > 200 || onChord != paper.R || onDot != rgb(palette[0]).R {
		t.Errorf("the arc has the red %d, its chord %d, and its end %d", onArc, onChord, onDot)
	}
}

func TestClassesKeepThumbnailsApartAndTheLegendShort(t *testing.T) {
	c := Classes{
		Members: []Member{{At: 0.5i, Class: 1, Name: "<a>"}, {At: 0.51i}, {At: -0.5, Class: 44}},
		Image:   func(int) image.Image { return image.NewGray(image.Rect(0, 0, 2, 2)) },
	}
	for class := range 45 {
		c.Names = append(c.Names, strconv.Itoa(class))
	}
	var file bytes.Buffer
	var parsed struct {
		Dots       []string `xml:"g>circle>title"`
		Thumbnails []string `xml:"g>title"`
		Legend     []string `xml:"g>text"`
	}
	if err := c.WriteSVG(&file); err != nil || xml.Unmarshal(file.Bytes(), &parsed) != nil {
		t.Fatal(err, file.String())
	}
	if !slices.Equal(parsed.Dots, []string{"1: <a>", "0", "44"}) || !slices.Equal(parsed.Thumbnails, []string{"1: <a>", "44"}) ||
		!slices.Equal(parsed.Legend[39:], []string{"39", "and 5 more"}) || !bytes.Contains(file.Bytes(), []byte(`cx="550" cy="230"`)) {
		t.Errorf("the SVG has %+v", parsed)
	}
}

func TestOnlyMeasuredLabelsAreHeldToTheirRoom(t *testing.T) {
	// The digits of the Go font are 0.556 of its size wide.
	if got := fittedWidth(newLabel("0123456789", textInk)); !strings.Contains(got, `textLength="72.3"`) {
		t.Errorf("ten digits get %q", got)
	}
	if got := fittedWidth(newLabel("cat 猫", textInk)); got != "" {
		t.Errorf("a letter that the font lacks gets %q", got)
	}
}

func TestLabelsOfLooseAccentsAndBlanksAreThoseOfCleanText(t *testing.T) {
	if got, want := newLabel(" Zu\u0308rich \t HB\r\n", textInk), newLabel("Z\u00fcrich HB", textInk); got != want {
		t.Errorf("the label is %+v, want %+v", got, want)
	}
}
