package experiment

import (
	"cmp"
	"context"
	"io"

	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/render/record"
	"github.com/hyptool/hyptool/internal/resume/jobs"
	"github.com/hyptool/hyptool/nn"
)

// SurveyOptions sizes a survey. The zero value gives that of the thesis.
type SurveyOptions struct {
	// MinNodes is the first size, which doubles for as long as it is at most MaxNodes.
	// They are from 32 to 2²⁰; 0 means 128 and 32,768.
	MinNodes, MaxNodes int
	// Runs is the number of graphs for each setting and size, at most 1000; 0 means 1.
	Runs int
	// Seed chooses the graphs. The command line's default is 1.
	Seed uint64
	// Threads and Memory are as in gromov.Options, for all jobs together. They change no
	// result, and may differ when a survey is resumed.
	Threads int
	Memory  int64
	// Slurm, if set, has the graphs measured on a cluster.
	Slurm Slurm
	// Progress, if set, is called at the start and after each graph. Calls do not overlap.
	Progress func(done, planned int)
}

// Validate reports an option that is out of range.
func (o SurveyOptions) Validate() error {
	// Below 32 nodes the densest settings are impossible, and a little past 2²⁰ the
	// smallest blocks, of ln n nodes, would outgrow the largest.
	const leastNodes, mostNodes, mostRuns = 32, 1 << 20, 1000
	o = o.withDefaults()
	switch {
	case o.MinNodes < leastNodes:
		return fault.Unusablef("min-nodes is %d: give %d or more", o.MinNodes, leastNodes)
	case o.MaxNodes < o.MinNodes || o.MaxNodes > mostNodes:
		return fault.Unusablef("max-nodes is %d: give from min-nodes, which is %d, up to %d", o.MaxNodes, o.MinNodes, mostNodes)
	case o.Runs < 0 || o.Runs > mostRuns:
		return fault.Unusablef("runs is %d: give 1 to %d", o.Runs, mostRuns)
	case o.Threads < 0 || o.Memory < 0:
		return fault.Unusablef("threads and memory are %d and %d: neither may be negative", o.Threads, o.Memory)
	}
	return nil
}

func (o SurveyOptions) withDefaults() SurveyOptions {
	o.MinNodes, o.MaxNodes, o.Runs = cmp.Or(o.MinNodes, 1<<7), cmp.Or(o.MaxNodes, 1<<15), cmp.Or(o.Runs, 1)
	return o
}

// SurveyResult holds the graphs that have been measured.
type SurveyResult struct {
	// Planned is the number of rows that a finished survey has.
	Planned int `json:"planned"`
	// Rows are in the order of nodes, family, series and run.
	Rows []SurveyRow `json:"rows"`
	// Notices are what a user should know of the results.
	Notices []string `json:"notices"`
}

// SurveyRow is one graph, and its exact δ.
type SurveyRow struct {
	// Family is "ba", "nws", "sbm" or "tree". Series numbers its settings from 1, by
	// rising Attach, Neighbors or size of block. Run counts from 1.
	Family string `json:"family"`
	Series int    `json:"series"`
	Nodes  int    `json:"nodes"`
	Run    int    `json:"run"`

	// With these, package generators gives the graph again. Those of other families are 0.
	Seed      uint64  `json:"seed"`
	Attach    int     `json:"attach,omitzero"`
	Neighbors int     `json:"neighbors,omitzero"`
	P         float64 `json:"p,omitzero"`
	Blocks    int     `json:"blocks,omitzero"`
	PIn       float64 `json:"p_in,omitzero"`
	POut      float64 `json:"p_out,omitzero"`

	Edges      int     `json:"edges"`
	Components int     `json:"components"`
	Delta      float64 `json:"delta"`

	// The rest describes the largest component. MeanDelta is the mean four-point value,
	// and MeanLow and MeanHigh are its 95% interval.
	Diameter      float64 `json:"diameter"`
	RelativeDelta float64 `json:"relative_delta"`
	MeanDelta     float64 `json:"mean_delta"`
	MeanLow       float64 `json:"mean_delta_low"`
	MeanHigh      float64 `json:"mean_delta_high"`
}

// WriteCSV writes the rows as results.csv has them.
func (r *SurveyResult) WriteCSV(w io.Writer) error { return record.WriteCSV(w, r.Rows) }

// Survey measures δ against size for scale-free, small-world and community graphs and for
// random trees, as in Figure 2.9 of Skliar's thesis (2019). Once every graph is measured,
// it writes results.csv, figure.svg and report.html into the folder.
//
// If ctx ends or a graph needs more memory, it returns the rows so far along with ctx's
// error or gromov.ErrMemoryLimit. If the options or the folder are refused, the result is nil.
func Survey(ctx context.Context, folder string, options SurveyOptions) (*SurveyResult, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	settings, plan := planSurvey(options.withDefaults())
	outcome, err := surveyKind.Run(ctx, folder, jobs.Plan[surveySettings, surveyJob]{Settings: settings, Jobs: plan}, jobs.Options{
		Machine: jobs.Machine{Threads: options.Threads, Memory: options.Memory}, Slurm: jobs.Slurm(options.Slurm), Progress: options.Progress,
	})
	if outcome == nil {
		return nil, err
	}
	result := &SurveyResult{Planned: len(plan), Rows: []SurveyRow{}, Notices: outcome.Notices}
	for i, m := range outcome.Results {
		if m != nil {
			result.Rows = append(result.Rows, plan[i].row(*m))
		}
	}
	if err != nil {
		return result, err
	}
	return result, result.publish(outcome.Folder, settings)
}

var surveyKind = jobs.Declare(jobs.Kind[surveySettings, surveyJob, graphMeasures]{
	Name:    "survey",
	Kernels: nn.CPUKernels(),
	Start:   startSurvey,
})

// startSurvey runs as many jobs at once as have room for a matrix of all distances, which
// is the quick way to δ of these graphs.
func startSurvey(_ context.Context, site jobs.Site[surveySettings]) (jobs.Worker[surveyJob, graphMeasures], error) {
	const bytesPerPair, besides = 2, 128 << 20
	nodes := int64(site.Settings.MaxNodes)
	atOnce := int(min(max(site.Memory/(bytesPerPair*nodes*nodes+besides), 1), int64(site.Threads)))
	search := gromov.Options{Threads: site.Threads / atOnce, Memory: site.Memory / int64(atOnce)}
	measure := func(ctx context.Context, job surveyJob) (graphMeasures, error) { return job.measure(ctx, search) }
	return jobs.Worker[surveyJob, graphMeasures]{AtOnce: atOnce, Do: measure}, nil
}
