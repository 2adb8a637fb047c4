package embedding

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// planePoints returns points in a square within the unit disk, and their Euclidean distances.
func planePoints(seed uint64, count int) (points *mat.Dense, paths [][]float64) {
	rng := rand.New(rand.NewPCG(seed, 15))
	points = mat.NewDense(count, 2, nil)
	points.Apply(func(int, int, float64) float64 { return 1.4 * (rng.Float64() - 0.5) }, points)
	paths = make([][]float64, count)
	for a := range count {
		for b := range count {
			paths[a] = append(paths[a], floats.Distance(points.RawRowView(a), points.RawRowView(b), 2))
		}
	}
	return points, paths
}

func TestPointsAndDistancesAreScoredAgainstThemselves(t *testing.T) {
	const count = 25
	points, paths := planePoints(1, count)
	isAmongNearest := func(a, b int) bool { return paths[a][b] <= slices.Sorted(slices.Values(paths[a]))[10] }
	options := Options{Epochs: 1, Name: func(id int64) string { return "p" + strconv.Itoa(int(id)) }}
	for against, e := range map[string]*Embedding{
		"points":    must(EmbedPoints(t.Context(), points, "", options))(t),
		"distances": must(EmbedDistances(t.Context(), mat.NewDense(count, count, slices.Concat(paths...)), options))(t),
	} {
		file := stored(t, e)
		back := must(Read(bytes.NewReader(file)))(t)
		got, want := scoreAll(t, back), bruteScores(e, isAmongNearest, paths)
		if !floats.EqualApprox([]float64{got.MAP, got.MeanRank, got.Distortion}, []float64{want.MAP, want.MeanRank, want.Distortion}, 1e-9) ||
			got.DistortionAgainst != against || !math.IsNaN(got.GreedySuccess) {
			t.Errorf("%s score %+v, not %+v", against, got, want)
		}
		if back.graph.Name(3) != "p3" || !bytes.Equal(stored(t, back), file) || !bytes.HasPrefix(file, []byte("hyptool embedding 3\n")) {
			t.Errorf("%s came back changed", against)
		}
	}
}

func TestPointsOfAPlaneAreFoundAgain(t *testing.T) {
	points, _ := planePoints(2, 60)
	// These lie some 8 from the origin, where a descent from a random start is stuck.
	far := mat.NewDense(60, 2, nil)
	for i := range 60 {
		x := points.RawRowView(i)
		floats.ScaleTo(far.RawRowView(i), (1-1e-3*math.Abs(x[0]))/floats.Norm(x, 2), x)
	}
	embeddings := []*Embedding{must(EmbedPoints(t.Context(), points, "euclidean", Options{Space: "euclidean"}))(t)}
	for _, options := range []Options{{}, {Space: "poincare", Dim: 3}, {Space: "lorentz"}, {Space: "ltiling"}} {
		embeddings = append(embeddings, must(EmbedPoints(t.Context(), far, "poincare", options))(t))
	}
	for _, e := range embeddings {
		if s := scoreAll(t, e); !(s.WorstDistortion < 1.001 && math.Abs(s.Scale-1) < 1e-4 && s.MAP == 1) {
			t.Errorf("%+v scores %+v", e.Describe(), s)
		}
	}
}

func TestRefusalsOfPoints(t *testing.T) {
	points, _ := planePoints(3, 5)
	for _, c := range []struct {
		points  *mat.Dense
		options Options
		want    string
	}{
		{options: Options{Loss: "ranking"}, want: "Options.KNN"},
		{options: Options{Method: "nested"}, want: "Options.KNN"},
		{options: Options{Negatives: 3}, want: "Options.KNN"},
		{options: Options{Holdout: 0.1}, want: "no edges to hold out"},
		{points: mat.NewDense(3, 2, nil), want: "one place"},
		{points: mat.NewDense(1, 2, []float64{1, 2}), want: "one place"},
		{points: mat.NewDense(2, 1, []float64{1, math.NaN()}), want: "NaN"},
	} {
		if _, err := EmbedPoints(t.Context(), cmp.Or(c.points, points), "", c.options); !errors.Is(err, ErrUnusable) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v gives %v, not %q", c.options, err, c.want)
		}
	}
}

func TestFormatVersion3HoldsItsData(t *testing.T) {
	for kind, want := range map[string][]float64{"points": {math.Sqrt(5), 1, 2, 0}, "distances": {1, 2, 1, 0}} {
		e := must(ReadFile("../testdata/embeddings/format3-" + kind + ".emb"))(t)
		row := make([]float64, 4)
		e.data.Row(row, 3)
		if s := scoreAll(t, e); !slices.Equal(row, want) || s.DistortionAgainst != kind || !(s.Distortion < 0.1) {
			t.Errorf("the last of the %s has the row %v, and they score %+v", kind, row, s)
		}
	}
}
