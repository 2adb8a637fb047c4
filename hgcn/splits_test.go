package hgcn

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/hyptool/hyptool/dataset"
)

func TestRunsTakeTheSplitsInTurn(t *testing.T) {
	data := communities(t)
	splits := []dataset.Split{data.Split, dataset.SplitByClass(data.Labels, dataset.SplitOptions{Seed: 7})}
	data.MoreSplits = splits[1:]
	all := train(t, data, quick(Options{Model: "gcn", Runs: 3}))
	if !strings.Contains(strings.Join(all.Notices, "\n"), "from run 3 on they are used again") {
		t.Errorf("the notices are %q", all.Notices)
	}
	for run, split := range []dataset.Split{splits[0], splits[1], splits[0]} {
		alone := communities(t)
		alone.Split = split
		options := quick(Options{Model: "gcn"})
		options.Seed += uint64(run)
		want := train(t, alone, options)
		got := all.Runs[run]
		if got.Test.MacroF1 != want.Runs[0].Test.MacroF1 || got.Validation.MacroF1 != want.Runs[0].Validation.MacroF1 {
			t.Errorf("run %d gives %+v, and its split alone %+v", run, got, want.Runs[0])
		}
		if !slices.Equal(predict(t, want.Model, data, PredictOptions{}).Test, split.Test) {
			t.Errorf("the model of run %d does not find its split among the others", run)
		}
	}
}

func TestASavedModelKnowsItsSplit(t *testing.T) {
	data := communities(t)
	// The first split has too few training nodes to give the best model.
	data.MoreSplits = []dataset.Split{data.Split}
	data.Split = dataset.Split{Train: []int32{0, 1}, Validation: data.Split.Test[10:], Test: []int32{2}}
	result := train(t, data, quick(Options{Model: "gcn", Runs: 2}))
	var file bytes.Buffer
	if err := result.Model.Save(&file); err != nil {
		t.Fatal(err)
	}
	model, err := Load(&file)
	if err != nil || result.Best != 1 {
		t.Fatal(err, result.Best)
	}
	if own := predict(t, model, data, PredictOptions{}); !slices.Equal(own.Test, data.MoreSplits[0].Test) {
		t.Errorf("the test nodes are %v", own.Test)
	}
	other := predict(t, model, data.ForRun(0), PredictOptions{})
	if !strings.Contains(strings.Join(other.Notices, "\n"), "trained on another split") {
		t.Errorf("the notices are %q", other.Notices)
	}
}
