package dataset

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hyptool/hyptool/csr"
)

func TestSplitKeepsTheSharesOfEachClass(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for seed := range uint64(300) {
		labels, sizes := make([]int32, random.IntN(400)), map[int32]float64{}
		classes := 1 + random.Int32N(40)
		for i := range labels {
			labels[i] = random.Int32N(classes+1) - 1
			sizes[labels[i]]++
		}
		split := SplitByClass(labels, SplitOptions{Seed: seed})
		if err := split.validate(len(labels), labels); err != nil {
			t.Fatal(err)
		}
		counts := map[int32][3]float64{}
		for part, items := range [][]int32{split.Train, split.Validation, split.Test} {
			for _, item := range items {
				count := counts[labels[item]]
				count[part]++
				counts[labels[item]] = count
			}
		}
		delete(sizes, -1)
		for class, size := range sizes {
			if n := counts[class]; n[0] < 1 || n[0]+n[1]+n[2] != size || math.Abs(n[1]-size/5) >= 1 || math.Abs(n[2]-size/5) >= 1 {
				t.Fatalf("seed %d: a class of %v is split into %v", seed, size, n)
			}
		}
	}
}

func TestSplitTotals(t *testing.T) {
	threes := make([]int32, 300)
	for i := range threes {
		threes[i] = int32(i / 3)
	}
	for _, c := range []struct {
		labels  []int32
		options SplitOptions
		want    [3]int
	}{
		{threes, SplitOptions{}, [3]int{180, 60, 60}},
		{make([]int32, 100), SplitOptions{Train: 9, Validation: 1}, [3]int{90, 10, 0}},
		{make([]int32, 100), SplitOptions{Train: math.NaN(), Validation: -1, Test: 1}, [3]int{1, 0, 99}},
		{nil, SplitOptions{}, [3]int{}},
	} {
		if s := SplitByClass(c.labels, c.options); [3]int{len(s.Train), len(s.Validation), len(s.Test)} != c.want {
			t.Errorf("%+v gives %d, %d and %d, want %v", c.options, len(s.Train), len(s.Validation), len(s.Test), c.want)
		}
	}
}

func TestEveryItemIsAsLikelyToBeTested(t *testing.T) {
	const seeds = 5000
	var times [10]float64
	for seed := range uint64(seeds) {
		for _, item := range SplitByClass(make([]int32, len(times)), SplitOptions{Seed: seed}).Test {
			times[item]++
		}
	}
	for item, n := range times {
		if math.Abs(n-0.2*seeds) > 4*math.Sqrt(seeds*0.2*0.8) {
			t.Errorf("item %d was tested %v times of %d", item, n, seeds)
		}
	}
}

func TestValidateNamesTheFault(t *testing.T) {
	for want, spoil := range map[string]func(*Nodes){
		"no nodes":         func(n *Nodes) { n.Graph = nil },
		"0 columns":        func(n *Nodes) { n.Features.Columns = 0 },
		"1 names":          func(n *Nodes) { n.Features.Names = []string{"x"} },
		"2 values for 2":   func(n *Nodes) { n.Features.Offsets, n.Features.Indices = nil, nil },
		"offsets":          func(n *Nodes) { n.Features.Offsets = nil },
		"node 1 do not":    func(n *Nodes) { n.Features.Indices[1] = 2 },
		"NaN":              func(n *Nodes) { n.Features.Values[1] = float32(math.NaN()) },
		"1 labels":         func(n *Nodes) { n.Labels = n.Labels[:1] },
		"the label 2":      func(n *Nodes) { n.Labels[0] = 2 },
		"two classes":      func(n *Nodes) { n.Classes[1] = "a" },
		"splits is empty":  func(n *Nodes) { n.MoreSplits = []Split{{}} },
		"item 1 is in two": func(n *Nodes) { n.MoreSplits = []Split{{Train: []int32{1}, Test: []int32{1}}} },
		"two parts":        func(n *Nodes) { n.Split.Test = []int32{0} },
		"split does not r": func(n *Nodes) { n.Split.Train = []int32{1, 0} },
	} {
		var builder csr.Builder
		_ = builder.AddEdge("0", "1")
		features := &Features{Columns: 2, Values: []float32{1, 2}, Offsets: []int32{0, 1, 2}, Indices: []int32{0, 1}}
		nodes := &Nodes{
			Graph: builder.Graph(), Features: features,
			Labels: []int32{0, 1}, Classes: []string{"a", "b"}, Split: Split{Train: []int32{0}},
		}
		if err := nodes.Validate(); err != nil {
			t.Fatal(err)
		}
		spoil(nodes)
		if err := nodes.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for _, images := range []Images{{}, {Height: 1, Width: 1, Pixels: make([]uint8, 4)}, {Height: 1, Width: 1, Pixels: make([]uint8, 3), Names: []string{}}} {
		if images.Validate() == nil {
			t.Errorf("%+v passes", images)
		}
	}
}
