package scores

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRanksByHand(t *testing.T) {
	// The ranks are 1, from 1 to 2, 3, and from 4 to 6.
	got := OfRanks([]float32{9, 8, 6, 2}, []float32{2, 8, 7, 5, 2, 0, 0, 0, 0, 0})
	want := Ranks{MRR: got.MRR, HitsAt1: 0.25, HitsAt3: 0.75, HitsAt10: 1, HitsAt20: 1, HitsAt50: 1, HitsAt100: 1}
	if got != want || math.Abs(got.MRR-(1+1/1.5+1.0/3+1.0/5)/4) > 1e-15 {
		t.Errorf("got %+v", got)
	}
	if none := OfRanks(nil, nil); !math.IsNaN(none.MRR) || !math.IsNaN(none.HitsAt10) {
		t.Errorf("nothing gives %+v", none)
	}
}

func TestTwoClassesAreRankedByTheDifferenceOfTheirLogits(t *testing.T) {
	logits := []float32{100, 101, 0, 3, 50, 52, 7, 7}
	if area, _ := OfTwoClasses([]int32{1, 1, 0, 0}, logits, 2); area != 0.75 {
		t.Errorf("the area is %v", area)
	}
	if area, _ := OfTwoClasses([]int32{1, 1, 1, 1}, logits, 2); !math.IsNaN(area) {
		t.Errorf("one class gives %v", area)
	}
}

func TestCalibrationFindsTheTrueProbabilities(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, scale := range []float64{1e-3, 1, 1e4} {
		truth := &Calibration{Slope: 2 / scale, Intercept: 6}
		var positives, negatives []float32
		for range 20000 {
			logit := float32(scale * (rng.NormFloat64() - 3))
			if rng.Float64() < truth.Probability(logit) {
				positives = append(positives, logit)
			} else {
				negatives = append(negatives, logit)
			}
		}
		if got := Calibrate(positives, negatives); math.Abs(got.Slope/truth.Slope-1) > 0.05 || math.Abs(got.Intercept-6) > 0.3 {
			t.Errorf("got %+v, want %+v", got, truth)
		}
	}
}

func TestCalibrationKeepsTheOrderAndStaysFinite(t *testing.T) {
	for name, c := range map[string]struct {
		positives, negatives []float32
		atOne                float64
	}{
		"parted":   {[]float32{1, 1, 1}, []float32{-1, -1}, 0.8},
		"reversed": {[]float32{-1, -1}, []float32{1, 1}, 0.5},
		"equal":    {slices.Repeat([]float32{1}, 8), slices.Repeat([]float32{1}, 8), 0.5},
	} {
		got := Calibrate(c.positives, c.negatives)
		if !(got.Slope > 0) || !(math.Abs(got.Probability(1)-c.atOne) < 1e-3) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
