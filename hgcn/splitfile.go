package hgcn

import (
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/render/spreadsheet"
)

var partNames = [3]string{"train", "val", "test"}

// WriteSplits writes the split of each run as a column of a CSV file, with the names of the graph
// that was trained on. For classes a row is a node, as loaders.NodeOptions.Split reads it. For
// links it is a pair, as loaders.ReadLinkSplits does.
func (r Result) WriteSplits(w io.Writer, g *csr.Graph) error {
	headings := []string{"split"}
	if len(r.Runs) > 1 {
		headings = nil
		for run := range r.Runs {
			headings = append(headings, "split"+strconv.Itoa(run+1))
		}
	}
	if r.Model.about.Task == link {
		return r.writeLinkSplits(w, g, headings)
	}
	return spreadsheet.WriteTable(w, append([]string{"id"}, headings...), g.NodeCount(),
		func(node int) ([]string, []float32) {
			cells := []string{g.Name(int64(node))}
			for _, run := range r.Runs {
				cells = append(cells, partOf(run.Split, int32(node)))
			}
			return cells, nil
		})
}

func partOf(split dataset.Split, node int32) string {
	for part, nodes := range [][]int32{split.Train, split.Validation, split.Test} {
		if _, isIn := slices.BinarySearch(nodes, node); isIn {
			return partNames[part]
		}
	}
	return none
}

func (r Result) writeLinkSplits(w io.Writer, g *csr.Graph, headings []string) error {
	// A row is a pair's two nodes, and 1 if it is an edge.
	type row = [3]int32
	partsOf := map[row][]string{}
	for i, run := range r.Runs {
		for part, listed := range run.LinkSplit.Parts() {
			for isEdge, pairs := range [][][2]int32{listed.Negatives, listed.Edges} {
				for _, pair := range pairs {
					pair = dataset.OrderedPair(pair)
					key := row{pair[0], pair[1], int32(isEdge)}
					if partsOf[key] == nil {
						partsOf[key] = slices.Repeat([]string{none}, len(r.Runs))
					}
					partsOf[key][i] = partNames[part]
				}
			}
		}
	}
	rows := slices.SortedFunc(maps.Keys(partsOf), func(a, b row) int { return slices.Compare(a[:], b[:]) })
	return spreadsheet.WriteTable(w, append([]string{"id1", "id2", "edge"}, headings...), len(rows),
		func(i int) ([]string, []float32) {
			pair := []string{g.Name(int64(rows[i][0])), g.Name(int64(rows[i][1])), strconv.Itoa(int(rows[i][2]))}
			return append(pair, partsOf[rows[i]]...), nil
		})
}
