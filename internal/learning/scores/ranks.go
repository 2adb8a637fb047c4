package scores

import (
	"math"
	"slices"
	"sort"
)

// Ranks set each positive item against all the negative ones, as the Open Graph Benchmark does
// where the negatives are shared (Hu et al., 2020). They are NaN if there is nothing to rate.
type Ranks struct {
	// MRR is the mean of 1/rank. A tie takes the mean of its best and its worst rank.
	MRR float64 `json:"mrr"`
	// HitsAtK is the share that score above the Kth best negative. With fewer than K negatives it is 1.
	HitsAt1   float64 `json:"hits_at_1"`
	HitsAt3   float64 `json:"hits_at_3"`
	HitsAt10  float64 `json:"hits_at_10"`
	HitsAt20  float64 `json:"hits_at_20"`
	HitsAt50  float64 `json:"hits_at_50"`
	HitsAt100 float64 `json:"hits_at_100"`
}

// OfRanks rates the scores of some positive and some negative items.
func OfRanks(positives, negatives []float32) Ranks {
	rising := slices.Sorted(slices.Values(negatives))
	reciprocals := 0.0
	worstRanks := make([]int, len(positives))
	for i, score := range positives {
		above := len(rising) - sort.Search(len(rising), func(j int) bool { return rising[j] > score })
		atLeast := len(rising) - sort.Search(len(rising), func(j int) bool { return rising[j] >= score })
		reciprocals += 1 / (1 + float64(above+atLeast)/2)
		worstRanks[i] = 1 + atLeast
	}
	slices.Sort(worstRanks)
	count := float64(len(positives))
	hits := func(k int) float64 { return float64(sort.SearchInts(worstRanks, k+1)) / count }
	return Ranks{
		MRR:     reciprocals / count,
		HitsAt1: hits(1), HitsAt3: hits(3), HitsAt10: hits(10), HitsAt20: hits(20), HitsAt50: hits(50), HitsAt100: hits(100),
	}
}

// OfTwoClasses is OfRanking for rows of two logits, with the second class as the positive one.
// Both results are NaN unless there are just two classes, and each has an item.
func OfTwoClasses(truth []int32, logits []float32, classes int) (area, averagePrecision float64) {
	if classes != 2 || !slices.Contains(truth, 0) || !slices.Contains(truth, 1) || slices.Max(truth) > 1 {
		return math.NaN(), math.NaN()
	}
	var margins [2][]float32
	for i, class := range truth {
		margins[class] = append(margins[class], logits[2*i+1]-logits[2*i])
	}
	return OfRanking(margins[1], margins[0])
}
