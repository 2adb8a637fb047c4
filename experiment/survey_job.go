package experiment

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/generators"
	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/space/fourpoint"
	"github.com/hyptool/hyptool/internal/space/graphmetric"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// graphMeasures is stored in folders, which later releases must resume.
type graphMeasures struct {
	Edges         int     `json:"edges"`
	Components    int     `json:"components"`
	Delta         float64 `json:"delta"`
	Diameter      float64 `json:"diameter"`
	RelativeDelta float64 `json:"relative_delta"`
	MeanDelta     float64 `json:"mean_delta"`
	MeanLow       float64 `json:"mean_delta_low"`
	MeanHigh      float64 `json:"mean_delta_high"`
}

func (j surveyJob) measure(ctx context.Context, search gromov.Options) (m graphMeasures, err error) {
	g, err := j.generate(ctx, generators.Options{Seed: j.Seed, Memory: search.Memory})
	if err != nil {
		// The plan's parameters are possible, so if ctx lasts it is the size that is refused.
		return m, fmt.Errorf("%s of %d nodes: %w", j.Family, j.Nodes, cmp.Or(ctx.Err(), gromov.ErrMemoryLimit))
	}
	m, err = measureGraph(ctx, g, j.Seed, search)
	if err != nil {
		return m, fmt.Errorf("%s of %d nodes: %w", j.Family, j.Nodes, err)
	}
	return m, nil
}

func (j surveyJob) generate(ctx context.Context, options generators.Options) (*csr.Graph, error) {
	switch j.Family {
	case "ba":
		return generators.BarabasiAlbert(ctx, j.Nodes, j.Attach, options)
	case "nws":
		return generators.NewmanWattsStrogatz(ctx, j.Nodes, j.Neighbors, j.P, options)
	case "sbm":
		g, _, err := generators.PlantedPartition(ctx, j.Nodes, j.Blocks, j.PIn, j.POut, options)
		return g, err
	}
	return generators.RandomTree(ctx, j.Nodes, 0, options)
}

// meanEffort is fixed, as is the memory of the sample's tables, since a result must not
// depend on the limits that it was computed under.
var meanEffort = fourpoint.Effort{CountUpTo: 256, Samples: 1_000_000, TableUpTo: 2048, Work: 2e9}

func measureGraph(ctx context.Context, g *csr.Graph, seed uint64, search gromov.Options) (m graphMeasures, err error) {
	r, err := gromov.Delta(ctx, g, search)
	if err != nil {
		return m, err
	}
	m = graphMeasures{Edges: r.Edges, Components: r.Components, Delta: r.Delta, Diameter: r.Largest.Diameter, RelativeDelta: r.Largest.RelativeDelta}
	if r.Largest.Delta == 0 {
		// No value is above δ, so the mean is 0 too.
		return m, nil
	}
	team := parallel.NewTeam(search.Threads)
	whole, err := graphmetric.From(g, false, team)
	if err != nil {
		return m, err
	}
	space := whole.LargestComponent().Space(metric.HopsBytes(g.NodeCount()))
	values := fourpoint.Take(ctx, team, space, meanEffort, rand.New(rand.NewPCG(seed, 0)))
	if ctx.Err() != nil {
		return m, ctx.Err()
	}
	m.MeanDelta = values.Total().Mean()
	m.MeanLow, m.MeanHigh = values.Interval(0.95, r.Largest.Delta)
	return m, nil
}

func (j surveyJob) row(m graphMeasures) SurveyRow {
	return SurveyRow{
		Family: j.Family, Series: j.Series, Nodes: j.Nodes, Run: j.Run, Seed: j.Seed,
		Attach: j.Attach, Neighbors: j.Neighbors, P: j.P, Blocks: j.Blocks, PIn: j.PIn, POut: j.POut,
		Edges: m.Edges, Components: m.Components, Delta: m.Delta, Diameter: m.Diameter,
		RelativeDelta: m.RelativeDelta, MeanDelta: m.MeanDelta, MeanLow: m.MeanLow, MeanHigh: m.MeanHigh,
	}
}
