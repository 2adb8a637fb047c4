package report

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/hyptool/hyptool/internal/figure"
	"github.com/hyptool/hyptool/internal/fourpoint"
	"github.com/hyptool/hyptool/internal/nullmodel"
	"github.com/hyptool/hyptool/internal/parallel"
)

const (
	// confidence is how often pure chance should be called so.
	confidence = 0.99
	// leastDifference, a share of the copies' mean, is too little to matter, however
	// well a large data set pins it down.
	leastDifference = 0.02
)

func (a *analysis) compare(ctx context.Context) error {
	if a.NullModels < 0 {
		return nil
	}
	a.Stage("random copies")
	model, err := a.null()
	if err != nil {
		return err
	}
	observed := a.survey
	if model.Original != nil {
		// It is sampled as finely as the whole, and need not be counted.
		effort := fourpoint.EffortFor(a.Samples, a.memory)
		effort.CountUpTo = 0
		if observed = fourpoint.Take(ctx, a.team, model.Original, effort, a.random(forSurvey)); observed == nil {
			return nil
		}
	}
	means, pooled := a.drawCopies(ctx, model)
	if len(means) < 2 {
		return nil
	}
	null := &NullModel{model.Method, len(means), observed.Total().Mean(), spreadOf(means), binsOf(pooled)}
	low, high := observed.Interval(confidence, a.bound)
	a.report.NullModel, a.report.Verdict = null, null.judge(low, high, means)
	a.report.Explanation = null.explain(a.report.Verdict, model, high == 0)
	return nil
}

// drawCopies returns the means of the copies that are done before ctx ends.
func (a *analysis) drawCopies(ctx context.Context, model nullmodel.Model) (means []float64, pooled *fourpoint.Histogram) {
	const usual, least, work = 20, 5, 3e10
	copies := a.NullModels
	if copies == 0 {
		copies = min(max(int(work/(model.Work+fourpoint.GlanceCost(a.space))), least), usual)
	}
	// Copies share the memory only if each gets all it can use, so threads change nothing.
	atOnce := int(min(max(a.memory/model.Bytes, 1), int64(a.team.Size())))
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
		if means = append(means, h.Total().Mean()); pooled == nil {
			pooled = h
		} else {
			pooled.Merge(h)
		}
		a.Stage(fmt.Sprintf("random copies: %d of %d", i+1, copies))
		return ctx.Err() == nil
	})
	return means, pooled
}

// judge asks whether the data could be one more copy: whether its mean lies within
// Student's prediction interval, widened by its own limits low and high.
func (n *NullModel) judge(low, high float64, means []float64) Verdict {
	copies, withCycles := float64(n.Copies), 0
	for _, mean := range means {
		if mean > 0 {
			withCycles++
		}
	}
	reach := distuv.StudentsT{Sigma: 1, Nu: copies - 1}.Quantile((1+confidence)/2) * n.SD * math.Sqrt(1+1/copies)
	margin := func(limit float64) float64 { return max(math.Hypot(reach, limit-n.Observed), leastDifference*n.Mean) }
	switch {
	// Copies of a tree vary so widely that the interval can reach below 0.
	case n.Observed < n.Mean-margin(high), high == 0 && 2*withCycles > n.Copies:
		return MoreTreeLike
	case n.Observed > n.Mean+margin(low):
		return LessTreeLike
	}
	return LikeChance
}

// outlook must agree with docs/findings.md.
const outlook = "This does not say whether a hyperbolic model will do better: in hyptool's study of graphs, a low mean went with " +
	"gains in embedding distances, small ones in predicting links, and none in classifying nodes. hyptool compare tests it on your data."

func (n *NullModel) explain(verdict Verdict, model nullmodel.Model, isTree bool) string {
	var conclusion string
	switch {
	case verdict != LikeChance && isTree:
		conclusion = "So the data is more tree-like than chance would make it: it fits a tree exactly."
	case verdict != LikeChance:
		conclusion = strings.TrimSpace(fmt.Sprintf("So the data is %s than chance would make it. %s", verdict, model.Caveat))
	case isTree:
		conclusion = "So the data fits a tree exactly, but such copies mostly do too."
	default:
		conclusion = "That is too close to count as a difference: chance alone could make the data about this tree-like."
	}
	return fmt.Sprintf("The mean four-point value is %s, against %s ± %s in %d %s. %s %s",
		figure.Round(n.Observed, 3), figure.Round(n.Mean, 3), figure.Round(n.SD, 2), n.Copies, model.Copies, conclusion, outlook)
}
