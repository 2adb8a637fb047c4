package stream

import (
	"strconv"
)

// Options has the fields of loaders.Options, which documents them.
type Options struct {
	Format       string
	Columns      []string
	Header       string
	Comments     string
	Weighted     bool
	WeightColumn string
	As           string
	KeepShortest bool
	Bipartite    bool
	Decimal      string
	Select       string

	Length    string
	Threshold *float64
	KNN       int
	Metric    string
	Memory    int64

	GroupBy            string
	Window, TimeColumn string
}

// IsMatrix reports whether the file is said to hold something other than a graph.
func (o Options) IsMatrix() bool { return o.As != "" && o.As != "graph" }

// ChoosesEdges reports whether only some of the file's pairs become edges.
func (o Options) ChoosesEdges() bool { return o.Threshold != nil || o.KNN > 0 }

// HasLengths is that of loaders.Options. Where edges are chosen, WeightColumn only names the strengths.
func (o Options) HasLengths() bool {
	return o.Weighted || o.Length != "" || o.WeightColumn != "" && !o.ChoosesEdges()
}

// HasGroups reports whether a table's rows are to be sorted into several graphs.
func (o Options) HasGroups() bool { return o.GroupBy != "" || o.Window != "" }

// Selection splits Select into its two meanings.
func (o Options) Selection() (graph int, name string) {
	if graph, err := strconv.Atoi(o.Select); err == nil {
		return graph, ""
	}
	return 0, o.Select
}
