package search

import (
	"context"
	"fmt"

	"github.com/hyptool/hyptool/internal/resume/ledger"
)

// Key stands for the graph, the corners and the tuning in a subject of the ledger.
func (p *Problem) Key() ledger.Key {
	switch {
	case p.key != nil:
	case p.whole != nil:
		p.key = new(ledger.Hash(p.whole.Key(), p.Corners))
	default:
		p.key = new(ledger.Hash(p.Graph.Offsets, p.Graph.Targets, fmt.Sprint(*p.Tuning)))
		if p.Lengths != nil {
			p.key = new(ledger.Hash(*p.key, p.Lengths, p.Shift))
		}
	}
	return *p.key
}

// Step is ledger.Once for work that also moves the problem's bounds. A resumed search
// takes them over, and so skips the work's set-up as well as its parts.
func Step[R any](ctx context.Context, p *Problem, subject func() []any, work func() R) R {
	type outcome struct {
		Result   R
		Best     Candidate
		Upper    int
		Diameter Range
	}
	o := ledger.Once(ctx, p.Ledger, func() []any {
		return append(subject(), p.Key(), p.Best.Value, p.Upper, p.Elsewhere, p.Slack, p.Even, p.Diameter.Lower, p.Diameter.Upper)
	}, func() outcome {
		result := work()
		return outcome{result, p.Best, p.Upper, p.Diameter}
	})
	if ctx.Err() == nil {
		p.Offer(o.Best)
		p.NarrowDiameter(o.Diameter.Lower, o.Diameter.Upper)
		p.Cap(o.Upper)
	}
	return o.Result
}
