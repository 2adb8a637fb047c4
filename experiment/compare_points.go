package experiment

import (
	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/space/metric"
)

// takesAsPoints reports whether nodes are only their features, which MLPs then classify.
func (s compareSettings) takesAsPoints(nodes *dataset.Nodes) bool {
	return s.Protocol > firstProtocol && nodes != nil && nodes.Features != nil && nodes.Graph.EdgeCount() == 0
}

// sample lists those of so many points that δ and distortion are measured on.
func (s compareSettings) sample(points int) []int32 {
	return metric.Sample(uint64(s.Seed), points, s.Sample)
}

// measured returns the data that has the distances: of nodes that are taken as points, a sample of their features.
func (s compareSettings) measured(d Data) Data {
	if !s.takesAsPoints(d.Nodes) {
		return d
	}
	features, members := d.Nodes.Features, s.sample(d.Nodes.Graph.NodeCount())
	points := mat.NewDense(len(members), features.Columns, nil)
	row := make([]float32, features.Columns)
	for i, node := range members {
		features.Row(int(node), row)
		for column, value := range row {
			points.Set(i, column, float64(value))
		}
	}
	return Data{Points: points, Metric: d.Metric}
}
