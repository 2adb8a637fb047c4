package divide

import (
	"context"

	"github.com/hyptool/hyptool/gromov/internal/shortcuts"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/graph/sweep"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// searches finds the distances from several sources, one in each lane.
type searches interface {
	// Lanes is the most sources.
	Lanes() int
	From(ctx context.Context, sources []int32)
	// At returns the distances at a vertex. They are valid until the next call.
	At(v int32) []uint32
}

// searchesAround returns searches that reach the given vertices, and the memory that is left when each
// side of a cut has such. It returns nil if they do not fit.
func (d *divider) searchesAround(vertices []int32) (_ searches, spare int64) {
	// A pass over a core costs about as much as a sweep of so many times its vertices.
	const sweptPerCoreVertex = 16
	n, network := d.Graph.Vertices(), d.tools.Network()
	memory := (d.memory - network.Bytes()) / 2
	if network.CoreVertices()*sweptPerCoreVertex > n && d.Diameter.Upper <= d.Tuning.ShortDiameter {
		spare = memory - sweep.Bytes(n, d.Diameter.Upper)
		if spare <= 0 {
			return nil, 0
		}
		return &sweeps{sweeper: sweep.New(d.Graph, d.Diameter.Upper, d.Team)}, spare
	}
	region := network.Around(vertices, d.Diameter.Upper)
	spare = memory - shortcuts.SearchBytes[uint32](region)
	if spare <= 0 {
		return nil, 0
	}
	return strips{shortcuts.NewSearches[uint32](region)}, spare
}

type strips struct{ *shortcuts.Searches[uint32] }

func (strips) Lanes() int { return simd.Strip }

type sweeps struct {
	sweeper *sweep.Sweeper
	words   int
	cells   [simd.Lanes]uint32
	// short holds the cells first, since only so are they expanded by vectors.
	short [simd.Lanes]uint16
}

func (*sweeps) Lanes() int { return simd.Lanes }

func (s *sweeps) From(ctx context.Context, sources []int32) {
	s.words = parallel.Chunks(len(sources), 64)
	s.sweeper.Run(ctx, sources)
}

func (s *sweeps) At(v int32) []uint32 {
	simd.Expand(s.short[:], 64, s.words, &s.sweeper.Planes, int(v))
	for lane, distance := range s.short[:64*s.words] {
		s.cells[lane] = uint32(distance)
	}
	return s.cells[:]
}
