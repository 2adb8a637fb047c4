package report

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/hyptool/hyptool/internal/space/fourpoint"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/report/internal/rewiring"
)

// Rewiring compares an unweighted graph's mean four-point value with those of random
// graphs that have its degrees. It decides nothing: rewiring shortens distances, so most
// real networks have a larger mean than their copies, however tree-like they are.
type Rewiring struct {
	Copies   int     `json:"copies"`
	Observed float64 `json:"observed"`
	// Spread is that of the copies' means.
	Spread
	// Z is (Observed − Mean) / SD, and NaN if the copies do not vary.
	Z float64 `json:"z"`

	// pooled holds the values of all copies.
	pooled []Bin
}

func (a *analysis) rewire(ctx context.Context) {
	if a.NullModels < 0 || a.unweighted == nil {
		return
	}
	a.Stage("rewired copies")
	model := rewiring.Of(*a.unweighted)
	means, pooled := a.drawCopies(ctx, model, a.rewiredCopies(model))
	if len(means) < 2 {
		return
	}
	r := &Rewiring{Copies: len(means), Observed: a.report.Distribution.Mean, Spread: spreadOf(means), Z: math.NaN(), pooled: binsOf(pooled)}
	if r.SD > 0 {
		r.Z = (r.Observed - r.Mean) / r.SD
	}
	a.report.Rewiring = r
}

// rewiredCopies keeps a side figure from holding up the report, unless it was asked for.
func (a *analysis) rewiredCopies(model rewiring.Model) int {
	// The work is in the units of metric.Space.Cost. It takes some ten seconds, and the
	// most a minute, which is reached at about 20 million edges.
	const usual, least, usualWork, mostWork = 20, 5, 2e10, 1e11
	work := model.Work() + fourpoint.GlanceCost(a.space)
	switch {
	case a.NullModels > 0:
		return a.NullModels
	case least*work > mostWork:
		return 0
	}
	return min(max(int(usualWork/work), least), usual)
}

// drawCopies returns the means of the copies that are done before ctx ends.
func (a *analysis) drawCopies(ctx context.Context, model rewiring.Model, copies int) (means []float64, pooled *fourpoint.Histogram) {
	// Copies share the memory only if each gets all it can use, so threads change nothing.
	atOnce := int(min(max(a.memory/model.Bytes(), 1), int64(a.team.Size())))
	seed := a.random(forCopies).Uint64()
	parallel.Ordered(a.team, copies, atOnce, func(i int) *fourpoint.Histogram {
		rng := rand.New(rand.NewPCG(seed, uint64(i)))
		if space := model.Draw(ctx, rng, a.memory/int64(atOnce)); space != nil {
			return fourpoint.Glance(ctx, a.team, space, rng)
		}
		return nil
	}, func(i int, h *fourpoint.Histogram) bool {
		if h == nil {
			return false
		}
		means = append(means, h.Total().Mean())
		if pooled == nil {
			pooled = h
		} else {
			pooled.Merge(h)
		}
		a.Stage(fmt.Sprintf("rewired copies: %d of %d", i+1, copies))
		return ctx.Err() == nil
	})
	return means, pooled
}
