package generators

import (
	"math"
	"math/bits"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/hyptool/hyptool/dataset"
)

func TestTreeDepthMatchesTableB1(t *testing.T) {
	skipIfShort(t)
	data, err := TreeDepth(t.Context(), TreeDepthOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if err := data.Validate(); err != nil || data.Graph.NodeCount() != 131_071 || data.Features.Columns != 50 || len(data.Classes) != 17 {
		t.Fatalf("%d nodes, %d features, %d classes, error %v", data.Graph.NodeCount(), data.Features.Columns, len(data.Classes), err)
	}
	for v, label := range data.Labels {
		if int(label) != bits.Len(uint(v+1))-1 || v > 0 && !data.Graph.HasEdgeBetween(int64(v), int64(v-1)/2) {
			t.Fatalf("node %d has the label %d and the neighbours %v", v, label, neighborsOf(data.Graph, v))
		}
	}
	var got [3][17]int
	for part, nodes := range [][]int32{data.Split.Train, data.Split.Validation, data.Split.Test} {
		for _, v := range nodes {
			got[part][data.Labels[v]]++
		}
	}
	if want := [3][17]int{
		{1, 1, 1, 2, 5, 10, 21, 42, 85, 100, 100, 100, 100, 100, 100, 100, 100},
		{0, 0, 1, 2, 5, 10, 21, 42, 50, 50, 50, 50, 50, 50, 50, 50, 50},
		{0, 1, 2, 4, 6, 12, 22, 44, 121, 362, 874, 1898, 3946, 8042, 16234, 32618, 65386},
	}; got != want {
		t.Errorf("the split by depth is %v", got)
	}
}

func TestFeaturesAreAStandardisedRandomWalk(t *testing.T) {
	const columns = 4
	data, err := TreeDepth(t.Context(), TreeDepthOptions{Depth: 8, Branching: 3, Features: columns, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	nodes := data.Graph.NodeCount()
	noise := 4.5 / math.Sqrt(float64(nodes))
	var stepsBefore []float64
	for j := range columns {
		values, steps, parentSteps := make([]float64, nodes), make([]float64, nodes), make([]float64, nodes)
		for v := range nodes {
			values[v] = float64(data.Features.Values[v*columns+j])
			steps[v] = values[v] - values[(v-1)/3]
			parentSteps[v] = steps[(v-1)/3]
		}
		if mean, variance := stat.PopMeanVariance(values, nil); math.Abs(mean) > 1e-6 || math.Abs(variance-1) > 1e-6 {
			t.Errorf("feature %d has the mean %v and the variance %v", j, mean, variance)
		}
		if r := stat.Correlation(steps, parentSteps, nil); math.Abs(r) > noise {
			t.Errorf("feature %d: a step's correlation with the one before is %v", j, r)
		}
		if kurtosis := stat.ExKurtosis(steps, nil); math.Abs(kurtosis) > math.Sqrt(24)*noise {
			t.Errorf("feature %d: the steps are not normal, with an excess kurtosis of %v", j, kurtosis)
		}
		if j > 0 && math.Abs(stat.Correlation(steps, stepsBefore, nil)) > noise {
			t.Errorf("features %d and %d move together", j-1, j)
		}
		stepsBefore = steps
	}
}

func TestEveryNodeOfALevelIsAsLikelyToTrain(t *testing.T) {
	const seeds = 3000
	var times [7]int
	for i := range seeds {
		var split dataset.Split
		splitLevel(seed(i).random(""), &split, 0, len(times))
		for _, v := range split.Train {
			times[v]++
		}
	}
	for _, count := range times {
		wantBinomial(t, "times in training", count, seeds, 2.0/7)
	}
}
