package metric

import (
	"context"

	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/graph/sweep"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// Landmarks fills dst with the distances from a point to some chosen ones. It is safe for concurrent use.
type Landmarks func(dst []float64, point int32)

// NewLandmarks chooses distinct members of a space. Distances in a graph with lengths, or in a wide one,
// keep seven digits. The result is of no use if ctx ends.
func NewLandmarks(ctx context.Context, team *parallel.Team, space Space, members []int32) Landmarks {
	switch space := space.(type) {
	case *Distances:
		return func(dst []float64, point int32) {
			for i, member := range members {
				dst[i] = space.At(int(point), int(member))
			}
		}
	case *Points:
		return space.landmarks(members)
	case *Hops:
		if space.sweeps() {
			return space.landmarks(ctx, team, members)
		}
	}
	return landmarksFromRows(ctx, team, space, members)
}

// LandmarkCost returns what each landmark takes, for all points together: work as in Space.Cost, and bytes.
func LandmarkCost(space Space) (work float64, bytes int64) {
	n := space.Len()
	row, _ := space.Cost(1)
	switch space := space.(type) {
	case *Distances:
		return row, 0
	case *Points:
		return float64(n) * (float64(space.Dimensions())/8 + 10), 8 * int64(space.Dimensions())
	case *Hops:
		if space.sweeps() {
			_, table := space.Cost(simd.Lanes)
			return table / simd.Lanes, sweep.Bytes(n, space.diameter) / simd.Lanes
		}
	}
	return row, 4 * int64(n)
}

func (p *Points) landmarks(members []int32) Landmarks {
	panels := make([][]simd.PanelRow, parallel.Chunks(len(members), PanelWidth))
	for i := range panels {
		panels[i] = p.panel(members[i*PanelWidth : min((i+1)*PanelWidth, len(members))])
	}
	return func(dst []float64, point int32) {
		position := p.position(point, make([]float64, p.Dimensions()))
		var squares simd.PanelRow
		for i, member := range members {
			if i%PanelWidth == 0 {
				simd.Squares(&squares, panels[i/PanelWidth], position)
			}
			dst[i] = p.distance(point, member, squares[i%PanelWidth])
		}
	}
}

func (h *Hops) landmarks(ctx context.Context, team *parallel.Team, members []int32) Landmarks {
	var batches []simd.Planes
	for first := 0; first < len(members) && ctx.Err() == nil; first += simd.Lanes {
		s := sweep.New(h.graph, h.diameter, team)
		s.Run(ctx, members[first:min(first+simd.Lanes, len(members))])
		batches = append(batches, s.Planes)
	}
	return func(dst []float64, point int32) {
		var steps [simd.Lanes]uint8
		for i := range members {
			if i%simd.Lanes == 0 {
				simd.Expand(steps[:], 64, simd.Lanes/64, &batches[i/simd.Lanes], int(point))
			}
			dst[i] = float64(steps[i%simd.Lanes])
		}
	}
}

func landmarksFromRows(ctx context.Context, team *parallel.Team, space Space, members []int32) Landmarks {
	// A row is kept as shares of its longest distance, which may be beyond the range of a float32.
	shares := make([][]float32, len(members))
	longest := make([]float64, len(members))
	team.Ranges(len(members), rowsInPiece/4, func(from, to int) {
		row := make([]float64, space.Len())
		for i := from; i < to && ctx.Err() == nil; i++ {
			space.Row(row, members[i])
			_, longest[i] = Farthest(row)
			scale := 1 / max(longest[i], Tiniest)
			shares[i] = make([]float32, len(row))
			for j, distance := range row {
				shares[i][j] = float32(distance * scale)
			}
		}
	})
	return func(dst []float64, point int32) {
		for i, row := range shares {
			dst[i] = float64(row[point]) * longest[i]
		}
	}
}
