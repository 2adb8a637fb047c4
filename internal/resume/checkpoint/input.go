package checkpoint

import (
	"fmt"

	"github.com/hyptool/hyptool/internal/resume/ledger"
	"github.com/hyptool/hyptool/internal/space/graphmetric"
	"github.com/hyptool/hyptool/internal/space/metric"
)

// Input tells what is measured from all else. It does not depend on names, or on how a file
// spelled the data. Stored files hold it, so its hashes must never change.
type Input struct {
	Kind        string `json:"kind"`
	Size        int    `json:"size"`
	Fingerprint string `json:"fingerprint"`
}

const ofDistances = "distances"

func (i Input) String() string { return fmt.Sprintf("%.40s, size %d", i.Kind, i.Size) }

func newInput(kind string, size int, data ...any) Input {
	return Input{kind, size, fmt.Sprintf("%x", ledger.Hash(data...))}
}

// OfGraph describes a graph and its lengths.
func OfGraph(g graphmetric.Network) Input {
	kind := "graph"
	if len(g.Lengths) > 0 {
		kind = "weighted graph"
	}
	return newInput(kind, g.Vertices(), g.Offsets, g.Targets, g.Lengths)
}

// OfSpace describes some members of a *metric.Points or *metric.Distances, just as it
// would a copy of only those.
func OfSpace(space metric.Space, members []int32) Input {
	rows := make([]ledger.Key, len(members))
	if points, ok := space.(*metric.Points); ok {
		for i, member := range members {
			rows[i] = ledger.Hash(points.Coordinates.RawRowView(int(member)))
		}
		return newInput(string(points.Geometry)+" points", len(members), rows)
	}
	distances, row := space.(*metric.Distances), make([]float64, len(members))
	for i, member := range members {
		for j, other := range members[:i] {
			row[j] = distances.At(int(member), int(other))
		}
		rows[i] = ledger.Hash(row[:i])
	}
	return newInput(ofDistances, len(members), rows)
}
