package embedding

import (
	"context"
	"math"

	"github.com/hyptool/hyptool/embedding/internal/nested"
	"github.com/hyptool/hyptool/internal/render/display"
)

const (
	// Refinement takes about a second an epoch for so many pairs of a node and an ancestor.
	mostRefinedPairs = 30_000_000
	// So many nodes decide whether refinement was a gain.
	judgingNodes = 1000
)

// nest lays out the deepest parents, and then refines that for the further ones.
func (e *Embedding) nest(ctx context.Context, options Options) error {
	line := nested.Line(e.hierarchy, options.Dim)
	// Scoring holds the tiles three times.
	err := checkMemory(3*line.Bytes(), options.Memory, "the tiles of so deep a hierarchy", "shorten its longest chains")
	if err != nil {
		return err
	}
	if e.graph.Lengths() != nil {
		e.noticef("the nested layout ignores the lengths of edges: sarkar and the distortion loss keep them")
	}
	e.points = line.Points()
	if e.hierarchy.IsForest() {
		if options.Epochs > 0 || options.Dim > 2 {
			e.noticef("no node has two parents, so the nested layout is perfect in 2 dimensions, without training")
		}
		return nil
	}
	closure, fits := e.hierarchy.Closure(mostRefinedPairs)
	if !fits {
		e.noticef("there are over %s pairs of a node and an ancestor, too many to refine: "+
			"only each node's deepest parent was used", display.Count(mostRefinedPairs))
		return nil
	}
	layout, deep, err := nested.Refine(ctx, line, closure, options.ancestrySettings())
	if deep > 0 {
		e.noticef("%s nodes lie too deep to refine: only the deepest parent of each was used", display.Count(deep))
	}
	// Refinement can cost a hierarchy that is nearly a tree more than it gains.
	refined := *e
	refined.points = layout.Points()
	if refined.cost(options) < e.cost(options) {
		e.points = refined.points
	}
	return err
}

// cost weighs a doubling of the mean rank like 0.014 of mean average precision.
func (e *Embedding) cost(options Options) float64 {
	s := e.newScorer(ScoreOptions{Sample: judgingNodes, Seed: options.Seed, Threads: options.Threads})
	defer s.crew.Close()
	total := s.total(context.Background(), s.rank)
	return 0.02*math.Log(total.meanRank()) - total.meanPrecision()
}
