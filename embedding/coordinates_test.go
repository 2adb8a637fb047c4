package embedding

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/internal/learning/pointset"
	"github.com/hyptool/hyptool/manifold"
)

type distanceFormula func(x, y []float64) float64

var carefulFormulas = map[string]distanceFormula{
	"poincare":  manifold.Poincare{C: 1}.Distance,
	"lorentz":   manifold.Lorentz{}.Distance,
	"halfspace": manifold.HalfSpace{}.Distance,
	"euclidean": func(x, y []float64) float64 { return floats.Distance(x, y, 2) },
}

// changeOverAllPairs compares the distances between the rows with the embedding's own.
func changeOverAllPairs(e *Embedding, points *mat.Dense, distance distanceFormula) (largest float64) {
	rows, columns := points.Dims()
	width := columns / e.points.Shape().Factors()
	for a := range rows {
		for b := range a {
			sum := 0.0
			for at := 0; at < columns; at += width {
				sum += distance(points.RawRowView(a)[at:at+width], points.RawRowView(b)[at:at+width])
			}
			if math.IsNaN(sum) {
				return math.Inf(1)
			}
			largest = max(largest, math.Abs(sum-e.Distance(int64(a), int64(b))))
		}
	}
	return largest
}

func usualFormula[F float32 | float64](model string) distanceFormula {
	return func(x, y []float64) float64 { return usualDistance[F](pointset.Space(model), x, y) }
}

func isSameError(a, b float64) bool { return a == b || math.Abs(a-b) <= 1e-9 }

func TestCoordinatesGiveTheDistances(t *testing.T) {
	for e := range samples(t) {
		for model, distance := range carefulFormulas {
			points, maxError, err := e.Coordinates(model)
			isFlat := e.Describe().Space == "euclidean"
			if (err == nil) != (isFlat == (model == "euclidean")) {
				t.Fatalf("%+v in %s: %v", e.Describe(), model, err)
			} else if err != nil {
				continue
			}
			careful := changeOverAllPairs(e, points, distance)
			usual := changeOverAllPairs(e, points, usualFormula[float64](model))
			if e.Describe().Radius < 15 && careful > 1e-8 || !isSameError(maxError, max(careful, usual)) {
				t.Errorf("%+v in %s: distances change by %v or %v, and %v is reported", e.Describe(), model, careful, usual, maxError)
			}
		}
	}
}

func TestUsualFormulasAgreeNearTheOrigin(t *testing.T) {
	points := map[string][2][]float64{
		"poincare":  {{0.3, -0.4}, {-0.1, 0.7}},
		"lorentz":   {{3, 2, 2}, {9, -4, 8}},
		"halfspace": {{0.3, 2}, {-1, 0.25}},
		"euclidean": {{1, 2}, {4, 6}},
	}
	for model, pair := range points {
		got, want := usualFormula[float64](model)(pair[0], pair[1]), carefulFormulas[model](pair[0], pair[1])
		if !(math.Abs(got-want) < 1e-14) {
			t.Errorf("%s: %v, want %v", model, got, want)
		}
	}
}

func TestFloat32ErrorIsThatOfTheRoundedRows(t *testing.T) {
	for e := range samples(t) {
		model := "poincare"
		if e.Describe().Space == "euclidean" {
			model = "euclidean"
		}
		points, maxError, err := e.CoordinatesForFloat32(model)
		if err != nil {
			t.Fatal(err)
		}
		points.Apply(func(_, _ int, x float64) float64 { return float64(float32(x)) }, points)
		careful := changeOverAllPairs(e, points, carefulFormulas[model])
		usual := changeOverAllPairs(e, points, usualFormula[float32](model))
		if !isSameError(maxError, max(careful, usual)) {
			t.Errorf("%+v: distances change by %v or %v, and %v is reported", e.Describe(), careful, usual, maxError)
		}
	}
}
