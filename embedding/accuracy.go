package embedding

import (
	"context"
	"io"
	"math"
	"math/rand/v2"

	"github.com/hyptool/hyptool/embedding/internal/accuracy"
	"github.com/hyptool/hyptool/internal/learning/pointset"
	"github.com/hyptool/hyptool/internal/render/plot"
)

// Accuracy has each space's worst error in a distance of 1, between points at a radius from the
// origin. An error of 1 means that nothing is left of the distance.
type Accuracy struct {
	Radius    float64 `json:"radius"`
	Poincare  float64 `json:"poincare"`
	Lorentz   float64 `json:"lorentz"`
	HalfSpace float64 `json:"halfspace"`
	LTiling   float64 `json:"ltiling"`
	HTiling   float64 `json:"htiling"`
}

// Accuracies are by rising radius.
type Accuracies []Accuracy

// MeasureAccuracy draws 100 pairs of points at each of 15 radii from 1 to 5,000, in arithmetic of
// ample precision, and holds them in each hyperbolic space. If ctx ends, it returns the radii that
// are done, and ctx's error.
func MeasureAccuracy(ctx context.Context, seed uint64) (Accuracies, error) {
	const pairs = 100
	rng := rand.New(rand.NewPCG(seed, 0))
	var rows Accuracies
	for _, radius := range []float64{1, 2, 5, 10, 15, 20, 25, 30, 35, 40, 50, 100, 300, 1000, 5000} {
		if ctx.Err() != nil {
			return rows, ctx.Err()
		}
		worst := accuracy.Errors(radius, pairs, rng)
		rows = append(rows, Accuracy{
			Radius:    radius,
			Poincare:  worst[pointset.Poincare],
			Lorentz:   worst[pointset.Lorentz],
			HalfSpace: worst[pointset.HalfSpace],
			LTiling:   worst[pointset.LTiling],
			HTiling:   worst[pointset.HTiling],
		})
	}
	return rows, nil
}

// WriteSVG draws the errors against the radius.
func (rows Accuracies) WriteSVG(w io.Writer) error {
	series := func(name string, errorOf func(Accuracy) float64) plot.Series {
		// An error of 0 has no logarithm, and is drawn at the last digit of a float.
		const leastShown = 1e-16
		var line []plot.Point
		for _, row := range rows {
			y := math.Log10(max(errorOf(row), leastShown))
			line = append(line, plot.Point{X: row.Radius, Y: y, Low: y, High: y})
		}
		return plot.Series{Name: name, Lines: [][]plot.Point{line}}
	}
	figure, err := plot.Grid{
		Title:  "Worst error in a distance of 1",
		XLabel: "distance from the origin",
		Rows:   []string{"log₁₀ error"},
		Columns: []plot.Column{{Title: "Plain floats", Series: []plot.Series{
			series("Poincaré", func(a Accuracy) float64 { return a.Poincare }),
			series("Lorentz", func(a Accuracy) float64 { return a.Lorentz }),
			series("half-space", func(a Accuracy) float64 { return a.HalfSpace }),
		}}, {Title: "Tiles", Series: []plot.Series{
			series("L-tiling", func(a Accuracy) float64 { return a.LTiling }),
			series("H-tiling", func(a Accuracy) float64 { return a.HTiling }),
		}}},
	}.SVG()
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, string(figure))
	return err
}
