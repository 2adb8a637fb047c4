package realvalued

import (
	"context"
	"math"

	coarsetofine "github.com/hyptool/hyptool/gromov/internal/coarse"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/space/metric"
)

// GraphDiameter returns the diameter of a problem's space, which is a graph, or NaN if ctx ends.
//
// Bounds on eccentricities settle most graphs in a few rows. Where all vertices are about
// as far out, as on a cycle or in a complete graph, they take a row for each, and it is
// far cheaper to find those rows together.
func GraphDiameter(ctx context.Context, p *Problem) float64 {
	g := p.Space.(*metric.Paths)
	// Shortcuts take as long to set up as some 50 rows.
	rows := 1 + p.Tuning.DenseVertices/32
	search := metric.NewDiameterSearch(g)
	if search.Narrow(ctx, rows) {
		return search.Lower
	}
	open := search.Open()
	switch {
	case len(open) <= 2*rows || ctx.Err() != nil:
	case p.isWide(g):
		whole, _ := p.inTicks(g, search)
		end, err := coarsetofine.Outermost(ctx, whole, open)
		if err == nil && ctx.Err() == nil {
			row := make([]float64, g.Len())
			g.Row(row, end)
			_, eccentricity := metric.Farthest(row)
			return max(search.Lower, eccentricity)
		}
	case g.IsDense() && metric.TableBytes(g.Len()) <= p.Memory:
		if table := g.Table(ctx, p.Team, adjacency.Identity(g.Len())); table != nil {
			if diameter := table.Diameter(ctx, p.Team); ctx.Err() == nil {
				return diameter
			}
		}
	}
	if !search.Narrow(ctx, math.MaxInt) {
		return math.NaN()
	}
	return search.Lower
}
