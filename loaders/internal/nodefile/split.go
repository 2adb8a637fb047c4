package nodefile

import (
	"slices"
	"strings"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/partition"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// isSplitWord reports whether a cell names a part of a split, or says in a word that the node is in none.
func isSplitWord(cell []byte) bool {
	word := strings.ToLower(strings.TrimSpace(string(cell)))
	return partition.Named(word) >= 0 || lists.IsAmong(word, "none", "unused", "unlabeled", "unlabelled")
}

// isSplitCell also allows a gap.
func isSplitCell(cell []byte) bool {
	return isSplitWord(cell) || table.IsMissing(cell) ||
		lists.IsAmong(strings.ToLower(strings.TrimSpace(string(cell))), "", "nan", "-")
}

// addSplits adds a file's splits to those that the nodes have.
func addSplits(f *nodeFile, nodes *dataset.Nodes) error {
	unlabelled := map[int32]bool{}
	for _, cells := range append([][]string{f.cells}, f.moreCells...) {
		var split dataset.Split
		parts := partition.Members(&split)
		for row, node := range f.nodes {
			switch part := partition.Named(strings.TrimSpace(cells[row])); {
			case part >= 0 && nodes.Labels != nil && nodes.Labels[node] < 0:
				unlabelled[node] = true
			case part >= 0:
				*parts[part] = append(*parts[part], node)
			case !isSplitCell([]byte(cells[row])):
				return problem.At(f.line(row), "%.40q is no part of a split: write train, val, test or none", cells[row])
			}
		}
		for _, part := range parts {
			slices.Sort(*part)
		}
		switch {
		case split.IsEmpty() && f.moreCells != nil:
			return problem.At(0, "split %d has no labelled node: fill it, or remove it", len(nodes.Splits())+1)
		case split.IsEmpty():
			return problem.At(0, "the split has no labelled node: write train, val or test for some, or remove the file")
		case nodes.Split.IsEmpty():
			nodes.Split = split
		default:
			nodes.MoreSplits = append(nodes.MoreSplits, split)
		}
	}
	if len(unlabelled) > 0 {
		f.Notice("left %s without a label out of the split", problem.Count(len(unlabelled), "node"))
	}
	return nil
}
