package embedding

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/space/metric"
)

// EmbedPoints is Embed for points, one a row, as gromov.DeltaOfPoints takes them. It fits their distances:
// by "rsgd" with the distortion loss, which is the default, or by "sarkar". The embedding keeps the points,
// to be scored against, and its graph has their names and no edges.
func EmbedPoints(ctx context.Context, points mat.Matrix, distance gromov.Metric, options Options) (*Embedding, error) {
	data, err := metric.NewPoints(points, metric.Geometry(cmp.Or(distance, gromov.Euclidean)))
	if err != nil {
		return nil, metric.NameFlaw(err, options.Name)
	}
	return embedData(ctx, data, options)
}

// EmbedDistances is EmbedPoints for a symmetric matrix of distances. They may break the triangle inequality.
func EmbedDistances(ctx context.Context, distances mat.Matrix, options Options) (*Embedding, error) {
	data, err := metric.NewDistances(distances)
	if err != nil {
		return nil, metric.NameFlaw(err, options.Name)
	}
	return embedData(ctx, data, options)
}

func embedData(ctx context.Context, data metric.Space, options Options) (*Embedding, error) {
	options, err := options.settledForData()
	if err != nil {
		return nil, err
	}
	row := make([]float64, data.Len())
	data.Row(row, 0)
	if slices.Max(row) == 0 {
		return nil, fault.Unusablef("there are no distances to embed: all points lie in one place")
	}
	g, err := csr.Numbered(data.Len(), nil)
	if err == nil && options.Name != nil {
		g, err = g.Renamed(options.Name)
	}
	if err != nil {
		return nil, err
	}
	return (&Embedding{graph: g, data: data}).place(ctx, options)
}

// settledForData is settled for points and distances, which have no neighbours to rank or to map.
func (o Options) settledForData() (Options, error) {
	fitsDistances := o.Method == methodSarkar || cmp.Or(o.Method, methodRSGD) == methodRSGD && o.Loss != lossRanking
	switch {
	case !fitsDistances || o.tunesRanking():
		return o, fault.Unusablef("points and distances are embedded by rsgd with the distortion loss, or by sarkar: " +
			"for another way, make a graph of them with Options.KNN")
	case o.Holdout != 0:
		return o, fault.Unusablef("points and distances have no edges to hold out: make a graph of them with " +
			"Options.KNN, or let compare hold out distances")
	case o.Method != methodSarkar:
		o.Method = methodRSGD
		o.Loss = cmp.Or(o.Loss, lossDistortion)
	}
	return o.settled(false)
}

// dataKind says what was embedded.
func (e *Embedding) dataKind() string {
	switch e.data.(type) {
	case *metric.Points:
		return "points"
	case *metric.Distances:
		return "distances"
	}
	return "graph"
}

// nearestPoints returns the relatives of a point, given its row. Among equals, the first in the data count.
func nearestPoints(row []float64, point int32) []int32 {
	const count = 10
	nearest := make([]int32, 0, count+1)
	for other := range int32(len(row)) {
		if other == point || len(nearest) == count && row[other] >= row[nearest[count-1]] {
			continue
		}
		at := len(nearest)
		for at > 0 && row[nearest[at-1]] > row[other] {
			at--
		}
		nearest = slices.Insert(nearest, at, other)
		nearest = nearest[:min(len(nearest), count)]
	}
	return nearest
}

// encodeData writes the name of the points' metric, their number of columns and their coordinates;
// or else "distances", and the matrix below its diagonal.
func (e *Embedding) encodeData(out *encoder) {
	var values []float64
	switch data := e.data.(type) {
	case *metric.Points:
		out.text(string(data.Geometry))
		out.count(data.Dimensions())
		for point := range data.Len() {
			values = append(values, data.Coordinates.RawRowView(point)...)
		}
	case *metric.Distances:
		out.text("distances")
		for a := range data.Len() {
			for b := range a {
				values = append(values, data.At(a, b))
			}
		}
	}
	out.floats(values)
}

func decodeData(in *decoder, points int) (metric.Space, error) {
	geometry := in.text()
	if geometry != "distances" {
		columns := in.count(len(in.rest) / points)
		values := in.floats(points * columns)
		if len(values) == 0 {
			return nil, fault.Unusablef("its points are missing")
		}
		return metric.NewPoints(mat.NewDense(points, columns, values), metric.Geometry(geometry))
	}
	values := in.floats(min(points*(points-1)/2, len(in.rest)+1))
	if in.err != nil {
		return nil, in.err
	}
	matrix := mat.NewDense(points, points, nil)
	for a := range points {
		for b, distance := range values[:a] {
			matrix.Set(a, b, distance)
			matrix.Set(b, a, distance)
		}
		values = values[a:]
	}
	return metric.NewDistances(matrix)
}
