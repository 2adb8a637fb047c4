package experiment

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/hgcn"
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

func TestComparedRunsTakeTheSplitsOfLinksInTurn(t *testing.T) {
	nodes := &dataset.Nodes{Graph: ternaryTree(40, 1)}
	drawn := must(hgcn.Train(t.Context(), nodes, hgcn.Options{Task: link, Preset: "free", Runs: 2, Settings: hgcn.Settings{Epochs: 1}}))
	data := Data{Nodes: nodes, LinkSplits: []dataset.LinkSplit{drawn.Runs[0].LinkSplit, drawn.Runs[1].LinkSplit}}
	result := compare(t, t.TempDir(), data, CompareOptions{Dims: []int{2}, Runs: 3, Trials: 1})
	if result.Task != link || len(result.Rows) != 6 {
		t.Fatalf("the task is %s, with %d rows", result.Task, len(result.Rows))
	}
	for _, row := range result.Rows {
		options := layerTrials(link)[0].network(link, row.Model, 2)
		options.Seed, options.LinkSplits = row.Seed, data.LinkSplits[(row.Run-1)%2:][:1]
		if want := must(hgcn.Train(t.Context(), nodes, options)).Runs[0].Test.ROCAUC; row.Test != want {
			t.Errorf("run %d of the %s model scores %v, and %v on its split", row.Run, row.Model, row.Test, want)
		}
	}
}
