package experiment

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/space/graphmetric"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// Data is what is measured, or what the geometries are compared on. Give one of Nodes, Points and Distances.
type Data struct {
	// Name stands in pages and tables. It may change when an experiment is resumed.
	Name string
	// Nodes needs only its Graph, except to classify. Weighted takes the lengths of its
	// edges for δ and distortion; networks never do.
	Nodes    *dataset.Nodes
	Weighted bool
	// Points and Metric are as in gromov.DeltaOfPoints, and Distances as in DeltaOfDistances.
	Points    mat.Matrix
	Metric    gromov.Metric
	Distances mat.Matrix
}

// ErrUnusable marks data that does not suit the task.
var ErrUnusable = errors.New("unusable data")

type unusable struct{ error }

func (unusable) Is(target error) bool { return target == ErrUnusable }

func (u unusable) Unwrap() error { return u.error }

func unusablef(format string, args ...any) error { return unusable{fmt.Errorf(format, args...)} }

const dataFormat = 1

// storedData is the copy that a folder keeps: a graph, or a sample of points or distances.
type storedData struct {
	Format int `json:"format"`
	Size   int `json:"size"`

	Edges   [][2]int32 `json:"edges,omitempty"`
	Lengths []float64  `json:"lengths,omitempty"`

	// Columns is the number of features or of coordinates.
	Columns  int       `json:"columns,omitempty"`
	Features []float32 `json:"features,omitempty"`
	Offsets  []int32   `json:"feature_offsets,omitempty"`
	Indices  []int32   `json:"feature_indices,omitempty"`
	// FeaturesOfLabels marks features that were made from the whole graph, and so would give held-out edges away.
	FeaturesOfLabels bool `json:"features_of_labels,omitempty"`

	Classes    int     `json:"classes,omitempty"`
	Labels     []int32 `json:"labels,omitempty"`
	Train      []int32 `json:"train,omitempty"`
	Validation []int32 `json:"validation,omitempty"`
	Test       []int32 `json:"test,omitempty"`

	Metric      gromov.Metric `json:"metric,omitempty"`
	Coordinates []float64     `json:"coordinates,omitempty"`
	// Distances is the lower triangle, row by row, without the diagonal.
	Distances []float64 `json:"distances,omitempty"`

	// members are the rows that were sampled, out of so many.
	members []int32
	rows    int
}

func dataFile(number int) string { return fmt.Sprintf("data-%d.json", number) }

// store checks the data, and samples points and distances.
func (d Data) store(ctx context.Context, sample int, seed uint64) (*storedData, error) {
	if err := d.checkKind(); err != nil {
		return nil, err
	}
	s := &storedData{Format: dataFormat}
	draw := func(rows int) {
		s.rows, s.members = rows, metric.Sample(seed, rows, sample)
		s.Size = len(s.members)
	}
	switch {
	case d.Nodes != nil:
		return s, s.setNodes(d.Nodes, d.Weighted)
	case d.Points != nil:
		s.Metric = cmp.Or(d.Metric, gromov.Euclidean)
		points, err := metric.NewPoints(d.Points, metric.Geometry(s.Metric))
		if err != nil {
			return nil, err
		}
		s.Columns = points.Dimensions()
		draw(points.Len())
		for _, row := range s.members {
			s.Coordinates = append(s.Coordinates, mat.Row(nil, int(row), d.Points)...)
		}
		return s, nil
	default:
		distances, err := metric.NewDistances(d.Distances)
		if err != nil {
			return nil, err
		}
		draw(distances.Len())
		team := parallel.NewTeam(0)
		table := distances.Table(ctx, team, s.members)
		if table == nil {
			return nil, ctx.Err()
		}
		for i := range s.members {
			s.Distances = append(s.Distances, table.Row(i)[:i]...)
		}
		return s, table.CheckTriangles(ctx, team, s.members)
	}
}

func (d Data) checkKind() error {
	if (d.Nodes != nil) == (d.Points != nil || d.Distances != nil) || d.Points != nil && d.Distances != nil {
		return errors.New("give one of a graph, points and distances")
	}
	return nil
}

func (s *storedData) setNodes(nodes *dataset.Nodes, weighted bool) error {
	if err := nodes.Validate(); err != nil {
		return err
	}
	whole, err := graphmetric.From(nodes.Graph, weighted, nil)
	if err != nil {
		return err
	}
	s.Size, s.Edges = whole.Vertices(), whole.EdgeList()
	if whole.Lengths != nil {
		for _, edge := range s.Edges {
			s.Lengths = append(s.Lengths, whole.Length(edge[0], edge[1]))
		}
	}
	if f := nodes.Features; f != nil {
		s.Columns, s.Features, s.Offsets, s.Indices = f.Columns, f.Values, f.Offsets, f.Indices
	}
	s.Classes, s.Labels = len(nodes.Classes), nodes.Labels
	s.Train, s.Validation, s.Test = nodes.Split.Train, nodes.Split.Validation, nodes.Split.Test
	return nil
}

// jobData is the data as jobs see it, with numbers for names.
type jobData struct {
	Data
	featuresOfLabels bool
}

func readData(text []byte) (d *jobData, err error) {
	var s storedData
	switch err := json.Unmarshal(text, &s); {
	case err != nil:
		return d, err
	case s.Format != dataFormat:
		return d, fmt.Errorf("the data is in format %d, and this release reads format %d", s.Format, dataFormat)
	case s.Coordinates != nil:
		return &jobData{Data: Data{Points: mat.NewDense(s.Size, s.Columns, s.Coordinates), Metric: s.Metric}}, nil
	case s.Distances != nil:
		distances, rest := mat.NewSymDense(s.Size, nil), s.Distances
		for i := range s.Size {
			for j, distance := range rest[:i] {
				distances.SetSym(i, j, distance)
			}
			rest = rest[i:]
		}
		return &jobData{Data: Data{Distances: distances}}, nil
	}
	nodes := &dataset.Nodes{Labels: s.Labels, Split: dataset.Split{Train: s.Train, Validation: s.Validation, Test: s.Test}}
	for class := range s.Classes {
		nodes.Classes = append(nodes.Classes, strconv.Itoa(class))
	}
	if s.Columns > 0 {
		nodes.Features = &dataset.Features{Columns: s.Columns, Values: s.Features, Offsets: s.Offsets, Indices: s.Indices}
	}
	nodes.Graph, err = s.graph()
	return &jobData{Data{Nodes: nodes, Weighted: s.Lengths != nil}, s.FeaturesOfLabels}, err
}

func (s *storedData) graph() (*csr.Graph, error) {
	if s.Lengths == nil {
		return csr.Numbered(s.Size, s.Edges)
	}
	return graphmetric.WithLengths(s.Size, func(id int64) string { return strconv.FormatInt(id, 10) }, s.Edges, s.Lengths)
}

// space returns the distances of all points, or of a graph's largest component.
func (d *jobData) space() (metric.Space, error) {
	switch {
	case d.Points != nil:
		return metric.NewPoints(d.Points, metric.Geometry(cmp.Or(d.Metric, gromov.Euclidean)))
	case d.Distances != nil:
		return metric.NewDistances(d.Distances)
	}
	whole, err := graphmetric.From(d.Nodes.Graph, d.Weighted, nil)
	if err != nil {
		return nil, err
	}
	return whole.LargestComponent().Space(metric.HopsBytes(whole.Vertices())), nil
}
