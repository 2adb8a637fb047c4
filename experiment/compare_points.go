package experiment

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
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
	columns := usedColumns(features, members)
	points := mat.NewDense(len(members), len(columns), nil)
	row := make([]float32, features.Columns)
	for i, node := range members {
		features.Row(int(node), row)
		for j, column := range columns {
			points.Set(i, j, float64(row[column]))
		}
	}
	return Data{Points: points, Metric: d.Metric}
}

// usedColumns leaves out those in which no member has a stored value. They add to no distance,
// and may be most of a large vocabulary.
func usedColumns(features *dataset.Features, members []int32) []int32 {
	if features.Offsets == nil {
		return adjacency.Identity(features.Columns)
	}
	// Even points that are all 0 need a column.
	used := []int32{0}
	for _, node := range members {
		used = append(used, features.Indices[features.Offsets[node]:features.Offsets[node+1]]...)
	}
	slices.Sort(used)
	return slices.Compact(used)
}
