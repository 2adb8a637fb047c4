package embedding

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/manifold"
)

// inBall turns polar coordinates into those of the Poincaré ball.
func inBall(x []float64, dim int) []float64 {
	direction := x[1:]
	if dim == 2 {
		direction = []float64{math.Cos(x[1]), math.Sin(x[1])}
	}
	return floats.ScaleTo(make([]float64, dim), math.Tanh(x[0]/2), direction)
}

func TestPolarCoordinatesGiveTheDistances(t *testing.T) {
	tried := 0
	for e := range samples(t) {
		about := e.Describe()
		if about.Space == "euclidean" || about.Radius > 15 {
			continue
		}
		tried++
		points, maxError, err := e.Coordinates("polar")
		if err != nil {
			t.Fatal(err)
		}
		dim := about.Dim / e.points.Shape().Factors()
		change := changeOverAllPairs(e, points, func(x, y []float64) float64 {
			if dim == 2 && !(0 <= x[1] && x[1] < 2*math.Pi) {
				t.Fatalf("%+v has the angle %v", about, x[1])
			}
			return manifold.Poincare{C: 1}.Distance(inBall(x, dim), inBall(y, dim))
		})
		if change > 1e-8 || maxError > 1e-8 {
			t.Errorf("%+v: distances change by %v, and %v is reported", about, change, maxError)
		}
	}
	if tried < 5 {
		t.Errorf("only %d samples are near enough to the origin", tried)
	}
}

func TestPolarCoordinatesOfFarTiles(t *testing.T) {
	const leaves, length = 7, 300
	var spokes [][2]int32
	for leaf := range int32(leaves) {
		spokes = append(spokes, [2]int32{0, 1 + leaf})
	}
	star := must(csr.Numbered(1+leaves, spokes))(t)
	for _, space := range []string{"ltiling", "htiling"} {
		e := must(Embed(t.Context(), star, Options{Method: "sarkar", Space: space, EdgeLength: length}))(t)
		points, maxError, err := e.Coordinates("polar")
		if err != nil || maxError > 1e-9 {
			t.Fatalf("%s: the error is %v, %v", space, maxError, err)
		}
		for leaf := 1; leaf <= leaves; leaf++ {
			// Sarkar's construction spaces them evenly.
			steps := (points.At(leaf, 1) - points.At(1, 1)) * leaves / (2 * math.Pi)
			if math.Abs(points.At(leaf, 0)-length) > 1e-9 || math.Abs(steps-math.Round(steps)) > 1e-9 {
				t.Errorf("%s: leaf %d is at %v", space, leaf, points.RawRowView(leaf))
			}
		}
	}
}
