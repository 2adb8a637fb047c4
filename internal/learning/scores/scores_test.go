package scores

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func near(a, b float64) bool { return math.Abs(a-b) < 1e-7 }

func TestClassesByHand(t *testing.T) {
	// Class 2 is only guessed, and class 3 never occurs.
	got := OfClasses([]int32{0, 0, 0, 0, 1, 1}, []int32{0, 0, 0, 1, 1, 2}, 4)
	if !near(got.Accuracy, 4.0/6) || !near(got.BalancedAccuracy, (0.75+0.5)/2) || !near(got.MacroF1, (6.0/7+0.5+0)/3) || !near(got.MajorityAccuracy, 4.0/6) {
		t.Errorf("got %+v", got)
	}
	if none := OfClasses(nil, nil, 2); !math.IsNaN(none.Accuracy) || !math.IsNaN(none.MajorityAccuracy) {
		t.Errorf("no items give %+v", none)
	}
}

func TestLogitsByHand(t *testing.T) {
	logits := []float32{1000, 1000, 0, float32(math.Log(3))}
	if got := Guesses(logits, 2); !slices.Equal(got, []int32{0, 1}) {
		t.Errorf("guesses %v", got)
	}
	if Softmax(logits, 2); !slices.EqualFunc(logits, []float64{0.5, 0.5, 0.25, 0.75}, func(a float32, b float64) bool { return near(float64(a), b) }) {
		t.Errorf("probabilities %v", logits)
	}
}

func TestRankingAgainstAllPairs(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	draw := func() (values []float32) {
		for range 1 + rng.IntN(12) {
			values = append(values, float32(rng.IntN(6)))
		}
		return values
	}
	count := func(values []float32, holds func(float32) bool) float64 {
		return float64(len(values) - len(slices.DeleteFunc(slices.Clone(values), holds)))
	}
	for range 300 {
		positives, negatives := draw(), draw()
		var wins, precision float64
		for _, p := range positives {
			wins += count(negatives, func(n float32) bool { return n < p }) + count(negatives, func(n float32) bool { return n == p })/2
			reaches := func(x float32) bool { return x >= p }
			precision += count(positives, reaches) / (count(positives, reaches) + count(negatives, reaches))
		}
		n := float64(len(positives))
		if area, ap := OfRanking(positives, negatives); !near(area, wins/n/float64(len(negatives))) || !near(ap, precision/n) {
			t.Fatalf("%v against %v: got %v and %v", positives, negatives, area, ap)
		}
	}
}
