package inference

import (
	"math"
	"math/rand/v2"
	"testing"
)

func expect(t *testing.T, what string, got, want Estimate) {
	t.Helper()
	if !(math.Abs(got.Value-want.Value)+math.Abs(got.Low-want.Low)+math.Abs(got.High-want.High) < 1e-9) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// The values are those of ttest_rel and spearmanr in SciPy 1.18.
func TestAgainstSciPy(t *testing.T) {
	differences := []float64{.812 - .801, .797 - .799, .825 - .806, .804 - .790, .819 - .811}
	expect(t, "one interval", Paired(differences, 0.95, 0.001), Estimate{0.01, 0.0002626305763427702, 0.019737369423657156})
	expect(t, "one of four", Paired(differences, Bonferroni(0.95, 4), 0), Estimate{0.01, -0.005132083758967171, 0.025132083758967097})
	rho, _ := Spearman([]float64{0, 0, 1, 1.5, 1.5, 1.5, 3, 4, 7, 15}, []float64{.2, .25, .11, .2, -.01, .05, .07, 0, -.02, 0}, 0.95)
	expect(t, "ρ with ties", rho, Estimate{-0.7709310859368713, -0.9532608305022886, -0.17701687468155033})
}

func TestDegenerateSamplesStayFiniteAndModest(t *testing.T) {
	expect(t, "one run", Paired([]float64{0.3}, 0.95, 0), Estimate{0.3, -1, 1})
	expect(t, "no spread", Paired([]float64{0, 0, 0}, 0.95, 0), Estimate{})
	if e := Paired([]float64{0.1, 0.1, 0.1}, 0.95, 0.1); e.Low > 0 {
		t.Errorf("a lead of one item in ten, three times, has the interval %v", e)
	}
	rising := []float64{1, 2, 3, 4, 5}
	if e, _ := Spearman(rising, rising, 0.95); !(e.Low < 0.5 && e.High > 1-1e-9 && e.High <= 1) {
		t.Errorf("five pairs in order have %v", e)
	}
	for _, pair := range [][2][]float64{{rising, make([]float64, 5)}, {rising[:3], rising[:3]}, {}} {
		if e, exists := Spearman(pair[0], pair[1], 0.95); exists {
			t.Errorf("%v has the correlation %v", pair, e)
		}
	}
}

func TestIntervalsMissOneTimeInTwenty(t *testing.T) {
	const repeats, dims = 2000, 4
	rng := rand.New(rand.NewPCG(1, 2))
	noise := func(n int) (values []float64) {
		for range n {
			values = append(values, 0.01*rng.NormFloat64())
		}
		return values
	}
	misses := map[string]float64{}
	for range repeats {
		for range dims {
			if e := Paired(noise(5), Bonferroni(0.95, dims), 0); e.Low > 0 || e.High < 0 {
				misses["Paired"]++
				break
			}
		}
		if e, _ := Spearman(noise(30), noise(30), 0.95); e.Low > 0 || e.High < 0 {
			misses["Spearman"]++
		}
	}
	for _, name := range []string{"Paired", "Spearman"} {
		if share := misses[name] / repeats; share < 0.03 || share > 0.065 {
			t.Errorf("%s misses in %v of cases", name, share)
		}
	}
}

func TestSkillOnWhatWasLeftOut(t *testing.T) {
	each := []int{0, 1, 2, 3}
	// Left out, the four get the forecasts 1.5, 23/12, 37/12 and 3.5, and the others' means are 3, 8/3, 7/3 and 2.
	// For the second, the others' ranks are ½, 1½ and 2½, its own is 1, and the line is 5/12 + 1.5·rank.
	want := 1 - (2*0.25+2.0/144)/(2*4+2*4.0/9)
	if got := Skill([]float64{1, 2, 3, 1e9}, []float64{1, 2, 3, 4}, each); math.Abs(got-want) > 1e-12 {
		t.Errorf("a rising predictor has the skill %v, want %v", got, want)
	}
	if got := Skill([]float64{5, 5, 5, 5}, []float64{1, 2, 3, 4}, each); got != 0 {
		t.Errorf("a constant has the skill %v", got)
	}
	if got := Skill([]float64{1, 2, 3, 4}, []float64{1, 2, 3, 4}, []int{0, 0, 1, 1}); !math.IsNaN(got) {
		t.Errorf("two groups give the skill %v", got)
	}
	// One source alone bears the rule out, so its copies foretell each other, and nothing foretells it.
	x, y := []float64{0, 0, 0, 0, 1, 1, 1, 1}, []float64{1, 1, 1, 1, 0, 0.1, 0, 0.1}
	ofGraphs, ofSources := Skill(x, y, []int{0, 1, 2, 3, 4, 5, 6, 7}), Skill(x, y, []int{0, 0, 0, 0, 1, 1, 2, 2})
	if ofGraphs < 0.9 || ofSources > 0.35 {
		t.Errorf("the skills are %v and %v", ofGraphs, ofSources)
	}
}
