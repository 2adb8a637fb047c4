package embedding

import (
	"context"
	"encoding/csv"
	"io"
	"strconv"

	"github.com/hyptool/hyptool/internal/render/spreadsheet"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// Pair is two nodes, by name, and the distance between their points.
type Pair struct {
	First    string  `json:"id1"`
	Second   string  `json:"id2"`
	Distance float64 `json:"distance"`
}

// Pairs is a list of them.
type Pairs []Pair

// Distances is Distance for many pairs of IDs, as loaders.ReadPairs gives them, on all cores.
// If ctx ends, it returns ctx's error.
func (e *Embedding) Distances(ctx context.Context, ids [][2]int32) (Pairs, error) {
	pairs := make(Pairs, len(ids))
	parallel.NewTeam(0).Ranges(len(ids), nodesPerTask, func(from, to int) {
		for i := from; i < to && ctx.Err() == nil; i++ {
			a, b := int64(ids[i][0]), int64(ids[i][1])
			pairs[i] = Pair{First: e.graph.Name(a), Second: e.graph.Name(b), Distance: e.Distance(a, b)}
		}
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return pairs, nil
}

// WriteCSV writes a table of id1, id2 and distance, with every digit. A name that a spreadsheet would
// run gets an apostrophe in front.
func (pairs Pairs) WriteCSV(w io.Writer) error {
	table := csv.NewWriter(w)
	// Error repeats the first error of any write.
	_ = table.Write([]string{"id1", "id2", "distance"})
	for _, pair := range pairs {
		distance := strconv.FormatFloat(pair.Distance, 'f', -1, 64)
		_ = table.Write([]string{spreadsheet.Guard(pair.First), spreadsheet.Guard(pair.Second), distance})
	}
	table.Flush()
	return table.Error()
}
