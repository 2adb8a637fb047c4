package embedding

import (
	"context"

	"github.com/hyptool/hyptool/internal/render/record"
)

// NoSample, as ScoreOptions.Sample, makes Evaluate score nothing.
const NoSample = -1

// Scoring every node takes quadratic time: minutes for the 82,115 nouns of WordNet.
const (
	mostScoredInFull = 15_000
	defaultSample    = 2000
	// mostPointSteps is some ten seconds of measuring points with many coordinates.
	mostPointSteps = 2_500_000_000
	// sampleAfterStop is small, since whoever stopped the work is waiting.
	sampleAfterStop = 100
)

// DefaultSample returns the ScoreOptions.Sample that the command takes: 0, for every node, in a graph
// of up to 15,000 nodes, and 2,000 in a larger one, or of points with so many coordinates that all would be slow.
func (e *Embedding) DefaultSample() int {
	nodes := e.graph.NodeCount()
	if nodes > mostScoredInFull || e.data != nil && nodes*e.stepsPerRow() > mostPointSteps {
		return defaultSample
	}
	return 0
}

// Evaluation says what an embedding is and how good. Scores that were not asked for are NaN.
type Evaluation struct {
	Description
	Scores
	// Partial says that the training was cut short.
	Partial bool `json:"partial"`
	// Weighted says that the graph's edges have lengths.
	Weighted bool `json:"weighted"`
}

// MarshalJSON gives what "hyptool embedding score --json" prints.
func (v Evaluation) MarshalJSON() ([]byte, error) { return record.JSON(v) }

// Evaluate is Describe and Score in one result, which it always gives. If ctx ends, or has ended,
// it scores up to 100 nodes, and returns ctx's error too.
func (e *Embedding) Evaluate(ctx context.Context, options ScoreOptions) (Evaluation, error) {
	v := Evaluation{Description: e.Describe(), Partial: e.isPartial, Weighted: e.graph.Lengths() != nil}
	if options.Sample == NoSample {
		v.Scores = noScores()
		return v, nil
	}
	err := ctx.Err()
	if err == nil {
		v.Scores, err = e.Score(ctx, options)
	}
	if err != nil {
		if options.Sample <= 0 || options.Sample > sampleAfterStop {
			options.Sample = sampleAfterStop
		}
		v.Scores, _ = e.Score(context.WithoutCancel(ctx), options)
	}
	return v, err
}
