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
}

// Selection splits Select into its two meanings.
func (o Options) Selection() (graph int, name string) {
	if graph, err := strconv.Atoi(o.Select); err == nil {
		return graph, ""
	}
	return 0, o.Select
}
