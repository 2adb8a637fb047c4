package matrixfile

import (
	"cmp"
	"context"
	"errors"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/loaders/internal/graphfile"
	"github.com/hyptool/hyptool/loaders/internal/nearest"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// ReadGraph reads a file of a graph, or makes one of a matrix if the options say how.
func ReadGraph(s stream.Source) (*graphfile.Loaded, error) {
	if !s.Options.IsMatrix() || !s.Options.ChoosesEdges() {
		return graphfile.Read(s)
	}
	m, err := readChecked(s)
	if err != nil {
		return nil, err
	}
	notices := problem.Notices(m.Notices)
	g, err := m.Graph(s.Meter.Ctx, s.Options, &notices)
	if err != nil {
		return nil, err
	}
	return &graphfile.Loaded{Graph: g, Format: m.Format, Notices: notices}, nil
}

// Graph joins the rows that Options.Threshold and Options.KNN choose.
func (m *Matrix) Graph(ctx context.Context, options stream.Options, notices *problem.Notices) (*csr.Graph, error) {
	kind := nearest.Distance
	if options.As == "correlations" {
		kind = nearest.Correlation
	}
	chooser := nearest.New(options, kind)
	name := func(id int64) string { return m.Names[id] }
	edges, err := m.choose(ctx, chooser, options)
	if _, isFlaw := errors.AsType[*metric.Flaw](err); isFlaw {
		return nil, problem.At(0, "%v", metric.NameFlaw(err, name))
	}
	if err != nil {
		return nil, err
	}
	return chooser.Build(len(m.Names), name, edges, notices)
}

func (m *Matrix) choose(ctx context.Context, chooser *nearest.Chooser, options stream.Options) ([]nearest.Edge, error) {
	switch options.As {
	case "points":
		points, err := metric.NewPoints(m.Values, cmp.Or(metric.Geometry(options.Metric), metric.Euclidean))
		if err != nil {
			return nil, err
		}
		return chooser.OfPoints(ctx, points)
	case "distances":
		// A graph needs no triangle inequality.
		distances, err := metric.NewDistances(m.Values)
		if err != nil {
			return nil, err
		}
		return chooser.OfMatrix(ctx, len(m.Names), distances.At)
	}
	return chooser.OfMatrix(ctx, len(m.Names), m.Values.At)
}
