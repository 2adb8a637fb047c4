package experiment

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/hyptool/hyptool/dataset"
)

func TestComparedRunsTakeTheSplitsInTurn(t *testing.T) {
	nodes := &dataset.Nodes{Graph: ternaryTree(12, 0), Labels: slices.Repeat([]int32{0, 1}, 6), Classes: []string{"a", "b"}}
	// The share of the commonest class among the test nodes tells the splits apart.
	nodes.Split = dataset.Split{Train: []int32{0, 1}, Validation: []int32{2, 3}, Test: []int32{4, 5}}
	if stored := string(must(json.Marshal(must(copyNodes(nodes, false))))); !strings.HasSuffix(stored, `"test":[4,5]}`) {
		t.Errorf("one split is stored as %s, which folders of earlier releases would not match", stored)
	}
	nodes.MoreSplits = []dataset.Split{{Train: []int32{4, 5}, Validation: []int32{0, 1}, Test: []int32{6, 7, 8, 10}}}
	options := CompareOptions{Task: classify, Dims: []int{2}, Runs: 3, Trials: 1}
	result := compare(t, t.TempDir(), Data{Nodes: nodes}, options)
	for _, row := range result.Rows {
		if want := []float64{0.5, 0.75, 0.5}[row.Run-1]; row.Majority != want {
			t.Errorf("run %d has a majority of %v, want %v", row.Run, row.Majority, want)
		}
	}
	if len(result.Rows) != 6 || !strings.Contains(strings.Join(result.Notices, "\n"), "from run 3 on") {
		t.Errorf("there are %d rows, and the notices %q", len(result.Rows), result.Notices)
	}
}
