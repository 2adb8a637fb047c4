package experiment

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/gromov"
)

func TestLabelledPointsAreClassifiedAndMeasuredAsPoints(t *testing.T) {
	const count, columns = 60, 3
	rng := rand.New(rand.NewPCG(1, 0))
	nodes := &dataset.Nodes{
		Graph: must(csr.Numbered(count, nil)), Classes: []string{"a", "b", "c"}, Features: &dataset.Features{Columns: columns},
	}
	points := mat.NewDense(count, columns, nil)
	for i := range count {
		nodes.Labels = append(nodes.Labels, int32(i%columns))
		for column := range columns {
			value := rng.Float32() / 10
			if column == i%columns {
				value += 0.5
			}
			nodes.Features.Values = append(nodes.Features.Values, value)
			points.Set(i, column, float64(value))
		}
	}
	for _, metric := range []gromov.Metric{"", gromov.Angular, gromov.Poincare} {
		options := CompareOptions{Dims: []int{4}, Runs: 1, Trials: 2, Sample: 20}
		got := compare(t, t.TempDir(), Data{Nodes: nodes, Metric: metric}, options)
		want := compare(t, t.TempDir(), Data{Points: points, Metric: metric}, options).Measurement
		if m := got.Measurement; m.Delta != want.Delta || !slices.Equal(m.Witness, want.Witness) || m.SampledFrom != count {
			t.Errorf("%q: with labels δ is %+v, and without them %+v", metric, m, want)
		}
		if d := got.ByDim[0]; got.Task != classify || d.Hyperbolic != 1 || d.Euclidean != 1 || len(got.Rows) != 2 {
			t.Errorf("%q: classes that lie far apart give %+v in %d rows", metric, d, len(got.Rows))
		}
	}
}

func TestSparsePointsAreMeasuredWithoutTheirEmptyColumns(t *testing.T) {
	// The corners of a square with sides of 1, whose δ is √2 − 1.
	nodes := &dataset.Nodes{Graph: must(csr.Numbered(4, nil)), Features: &dataset.Features{
		Columns: 1 << 20, Offsets: []int32{0, 0, 1, 2, 4}, Indices: []int32{7, 99999, 7, 99999}, Values: []float32{1, 1, 1, 1},
	}}
	points := compareSettings{Protocol: latestProtocol, Sample: 4}.measured(Data{Nodes: nodes})
	delta := must(Delta(t.Context(), points, DeltaOptions{})).Delta
	if _, columns := points.Points.Dims(); columns > 3 || math.Abs(delta-(math.Sqrt2-1)) > 1e-12 {
		t.Errorf("δ is %v, in %d columns", delta, columns)
	}
}
