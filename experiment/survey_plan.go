package experiment

import "math"

// surveySettings and surveyJob are stored in folders, which later releases must resume.
type surveySettings struct {
	MinNodes int `json:"min_nodes"`
	MaxNodes int `json:"max_nodes"`
	Runs     int `json:"runs"`
	// Seed is signed, as the command line takes it.
	Seed int64 `json:"seed"`
}

type surveyJob struct {
	Family    string  `json:"family"`
	Series    int     `json:"series"`
	Nodes     int     `json:"nodes"`
	Run       int     `json:"run"`
	Seed      uint64  `json:"seed"`
	Attach    int     `json:"attach,omitzero"`
	Neighbors int     `json:"neighbors,omitzero"`
	P         float64 `json:"p,omitzero"`
	Blocks    int     `json:"blocks,omitzero"`
	PIn       float64 `json:"p_in,omitzero"`
	POut      float64 `json:"p_out,omitzero"`
}

// family is a model with the settings of the thesis's §2.5.
type family struct {
	name, title string
	// varies says what tells the series apart, and legend has its value for each.
	varies string
	legend []string
	// parameters takes the series from 1.
	parameters func(nodes, series float64) surveyJob
}

var families = []family{
	{"ba", "Barabási–Albert", "edges of a new node", []string{"5", "10", "15", "20", "25"},
		func(_, series float64) surveyJob { return surveyJob{Attach: int(5 * series)} }},
	{"nws", "Newman–Watts–Strogatz", "neighbours", []string{"2 ln n", "3 ln n", "4 ln n", "5 ln n"},
		func(n, series float64) surveyJob {
			return surveyJob{Neighbors: int(math.Round((series + 1) * math.Log(n))), P: 0.15}
		}},
	// The thesis asks for dense blocks with sparse links, and gives no probabilities. With
	// these, a node has about two edges out of its block at every size.
	{"sbm", "Stochastic block model", "block size, in five equal steps", []string{"ln n", "2nd", "3rd", "4th", "15"},
		func(n, series float64) surveyJob {
			size := math.Log(n) + (15-math.Log(n))*(series-1)/4
			return surveyJob{Blocks: int(math.Round(n / size)), PIn: 0.8, POut: 2 / n}
		}},
	{"tree", "Random trees", "", []string{""}, func(_, _ float64) surveyJob { return surveyJob{} }},
}

// planSurvey puts small graphs first, so that a run cut short has whole sizes to show.
func planSurvey(o SurveyOptions) (settings surveySettings, plan []surveyJob) {
	for nodes := o.MinNodes; nodes <= o.MaxNodes; nodes *= 2 {
		settings = surveySettings{MinNodes: o.MinNodes, MaxNodes: nodes, Runs: o.Runs, Seed: int64(o.Seed)}
		for _, f := range families {
			for series := 1; series <= len(f.legend); series++ {
				for run := 1; run <= o.Runs; run++ {
					job := f.parameters(float64(nodes), float64(series))
					job.Family, job.Series, job.Nodes, job.Run = f.name, series, nodes, run
					job.Seed = jobSeed(o.Seed, f.name, series, nodes, run)
					plan = append(plan, job)
				}
			}
		}
	}
	return settings, plan
}
