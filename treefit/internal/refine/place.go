package refine

import (
	"math"

	"github.com/hyptool/hyptool/treefit/internal/kernel"
)

// Placer hangs further points on a fitted tree, which it leaves as it is. Each thread needs its own.
type Placer struct {
	*searcher
	objective Objective
	err       float64
}

// NewPlacer takes a result of Improve, and the masses of its points.
func NewPlacer(fit Fit, mass []float64, objective Objective) *Placer {
	return &Placer{searcher: newSearcher(newBinary(fit.Tree), mass), objective: objective, err: fit.Error}
}

// Place returns the graft for a point that has these distances to the tree's points.
func (p *Placer) Place(distances []float64) Graft {
	// Least squares find their best graft from any start. The other losses go on from there.
	graft := Graft{Stem: distances[0]}
	farthest := distances[0] + p.depths[0]
	p.loss = RMS.loss(max(farthest, p.err, math.SmallestNonzeroFloat32), 0)
	graft = p.improve(graft, distances)
	if p.objective == RMS || p.err == 0 {
		return graft
	}
	if p.objective == Max {
		// A new point can be further off than any of the sample, so the loss must not be too sharp.
		p.loss = Max.loss(p.err, 0)
		return p.improve(graft, distances)
	}
	// The weights depend on the graft, so a second try gains about a percent. A third does not.
	const stage = 0.75
	p.loss = Mean.loss(p.err, stage)
	return p.improve(p.improve(graft, distances), distances)
}

func (p *Placer) improve(graft Graft, distances []float64) Graft {
	p.reachFrom(p.columns.Reach, graft.Below, graft.Rise)
	p.columns.Clear()
	p.loss.add(p.columns, &kernel.Row{Data: distances, Reach: graft.Stem, Mass: 1}, 0, p.leaves)
	best, _ := p.search(graft, none)
	return best
}
