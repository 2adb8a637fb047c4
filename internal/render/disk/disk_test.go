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
	"testing"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/manifold"
)

func scene(points []complex128, edges ...[2]int32) Scene {
	return Scene{
		Points: points, Edges: edges, Ranking: adjacency.Identity(len(points)), MostLabels: 1000, Marked: -1,
		Name: func(node int32) string { return "node " + strconv.Itoa(int(node)) },
	}
}

func TestEdgesAreGeodesics(t *testing.T) {
	rng, ball := rand.New(rand.NewPCG(1, 1)), manifold.Poincare{C: 1}
	for range 200 {
		z, w := cmplx.Rect(0.9*rng.Float64(), 7*rng.Float64()), cmplx.Rect(0.999, 7*rng.Float64())
		a := Draw(scene([]complex128{z, w}, [2]int32{0, 1})).arcs[0]
		x := ball.Geodesic(nil, []float64{real(z), imag(z)}, []float64{real(w), imag(w)}, 0.2*rng.Float64())
		least := math.Inf(1)
		for step := range 2000 {
			least = min(least, cmplx.Abs(a.at(float64(step)/2000)-place(complex(x[0], x[1]))))
		}
		if least > 0.6 {
			t.Fatalf("the arc from %v to %v misses the geodesic by %v", z, w, least)
		}
	}
}

func TestLabelsKeepApart(t *testing.T) {
	rng, points := rand.New(rand.NewPCG(2, 2)), make([]complex128, 3000)
	for i := range points {
		points[i] = cmplx.Rect(math.Sqrt(rng.Float64()), 7*rng.Float64())
	}
	labels := Draw(scene(points)).labels
	for i, a := range labels {
		for _, b := range labels[:i] {
			if max(a.left, b.left) < min(a.left+a.width, b.left+b.width) && math.Abs(a.top-b.top) < lineHeight {
				t.Fatalf("%v covers %v", a, b)
			}
		}
	}
	if len(labels) < 100 || labels[0].text != "node 0" {
		t.Errorf("there are %d labels, the first being %v", len(labels), labels[0])
	}
}

func TestFormats(t *testing.T) {
	s, names := scene([]complex128{0.8, 0.8i}, [2]int32{0, 1}), []string{"<script>&\"", "猫\x00\xff"}
	s.Name = func(node int32) string { return names[node] }
	picture := Draw(s)
	var (
		file   bytes.Buffer
		parsed struct {
			Texts []string `xml:"g>text"`
			Path  struct {
				D string `xml:"d,attr"`
			} `xml:"g>path"`
		}
	)
	if err := picture.WriteSVG(&file); err != nil || xml.Unmarshal(file.Bytes(), &parsed) != nil {
		t.Fatal(err, file.String())
	}
	// The circle through both points at right angles to the rim has its centre at 1.025·(1 + i).
	if !slices.Equal(parsed.Texts, []string{names[0], "猫 \ufffd"}) || parsed.Path.D != "M870 430A419.76 419.76 0 0 1 550 110" || !picture.LacksGlyphs() {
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
	redAt := func(z complex128) uint32 {
		x, y := inPixels(place(z))
		red, _, _, _ := raster.At(int(x), int(y)).RGBA()
		return red >> 8
	}
	if onArc := cmplx.Rect(1.025*math.Sqrt2-419.76/radius, math.Pi/4); redAt(onArc) > 200 || redAt(0.4+0.4i) != uint32(ground.R) {
		t.Errorf("the arc has the red %d, and its chord %d", redAt(onArc), redAt(0.4+0.4i))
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
