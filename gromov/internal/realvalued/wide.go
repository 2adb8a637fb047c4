package realvalued

import (
	"context"
	"math"

	coarsetofine "github.com/hyptool/hyptool/gromov/internal/coarse"
	"github.com/hyptool/hyptool/gromov/internal/probe"
	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/space/metric"
)

// isWide reports whether a graph suits the coarse-to-fine solver better than a table. As
// for hops, that goes by how many edges its paths have, which also tells whether it has
// the small separators that the shortcuts need.
func (p *Problem) isWide(g *metric.Paths) bool {
	// A table is dearer here than for hops, so it stops paying at fewer vertices.
	return g.Len() > p.Tuning.DenseVertices/4 && probe.Spread(g.Graph) >= p.Tuning.WideSpread
}

// inTicks returns a graph as the coarse-to-fine solver takes it, and the length of a tick.
//
// A tick is a power of two, so that sums which were equal stay so. It is at most 2⁻⁵⁶ of
// the bound on the diameter: rounding an edge to it loses less than adding one does in float64.
func (p *Problem) inTicks(g *metric.Paths, diameter *metric.DiameterSearch) (*search.Problem, float64) {
	// This is above what the roundings of any path add up to.
	longest := diameter.Upper * (1 + 0x1p-16)
	_, exponent := math.Frexp(longest)
	tick := math.Ldexp(1, exponent-coarsetofine.LengthBits)
	lengths := make([]int64, len(g.Lengths))
	for i, length := range g.Lengths {
		// The solver takes no length of 0, and no shortest path has an edge that is cut down.
		lengths[i] = max(int64(math.Round(min(length, longest)/tick)), 1)
	}
	return &search.Problem{
		Graph:    g.Graph,
		Lengths:  lengths,
		Diameter: search.Range{Upper: int(longest / tick)},
		Center:   diameter.Center,
		Team:     p.Team,
		Memory:   p.Memory - 8*int64(len(lengths)),
		Tuning:   p.Tuning,
		Ledger:   p.Ledger,
	}, tick
}

// solveWide is Solve without a table.
func (p *Problem) solveWide(ctx context.Context, g *metric.Paths) error {
	// These find a centre, and bring the bound within a few percent on road networks.
	const rows = 8
	diameter := metric.NewDiameterSearch(g)
	if diameter.Narrow(ctx, rows) {
		p.Diameter = diameter.Lower
	}
	if ctx.Err() != nil {
		return nil
	}
	p.noise = metric.Rounding * diameter.Lower
	// No value exceeds the diameter.
	p.cap(diameter.Upper)
	if p.Settled() {
		return nil
	}

	whole, tick := p.inTicks(g, diameter)
	ticks := func(value float64) int { return int(min(value/tick, float64(whole.Diameter.Upper))) }
	whole.Bounds = search.Bounds{
		Best:      search.Candidate{Value: ticks(p.Best.Value)},
		Upper:     ticks(p.Upper + p.noise),
		Elsewhere: ticks(p.Elsewhere),
		// The other half of the noise is for the rounding to ticks.
		Slack: ticks(p.Slack + p.noise/2),
	}
	var measured search.Quad
	whole.Changed = func() {
		if whole.Best.Quad != measured {
			measured = whole.Best.Quad
			p.offer(p.measure(measured))
		}
		p.cap(max(float64(whole.Upper)*tick, p.good()))
	}
	err := coarsetofine.SolveLengths(ctx, whole)
	if whole.Settled() {
		p.cap(p.good())
	}
	return err
}

// measure returns a quadruple with its value in the true lengths.
func (p *Problem) measure(quad search.Quad) Candidate {
	var rows [3][]float64
	p.Team.For(len(rows), func(i int) {
		rows[i] = make([]float64, p.Space.Len())
		p.Space.Row(rows[i], quad[i])
	})
	t := newTriangle([3]int32(quad[:3]), rows[0], rows[1], rows[2])
	return Candidate{Value: t.Gap(int(quad[3])), Quad: quad}
}
