// Package scores rates predictions against the truth.
package scores

import (
	"cmp"
	"math"
	"slices"
)

// Classification holds fractions from 0 to 1, which are NaN if there is nothing to rate.
type Classification struct {
	Accuracy float64 `json:"accuracy"`
	// BalancedAccuracy is the mean recall of the classes that occur in the truth.
	BalancedAccuracy float64 `json:"balanced_accuracy"`
	// MacroF1 is the mean F1 of the classes that occur in the truth or in the guesses.
	MacroF1 float64 `json:"macro_f1"`
	// MajorityAccuracy is that of always guessing the commonest class of the truth.
	MajorityAccuracy float64 `json:"majority_accuracy"`
}

// OfClasses rates a guess for each item. Classes are numbered from 0.
func OfClasses(truth, guesses []int32, classes int) Classification {
	counts := make([]struct{ actual, guessed, right float64 }, classes)
	for i, class := range truth {
		counts[class].actual++
		counts[guesses[i]].guessed++
		if guesses[i] == class {
			counts[class].right++
		}
	}
	var hits, commonest, recalls, present, f1s, mentioned float64
	for _, c := range counts {
		hits += c.right
		commonest = max(commonest, c.actual)
		if c.actual > 0 {
			recalls += c.right / c.actual
			present++
		}
		if c.actual+c.guessed > 0 {
			f1s += 2 * c.right / (c.actual + c.guessed)
			mentioned++
		}
	}
	items := float64(len(truth))
	return Classification{
		Accuracy:         hits / items,
		BalancedAccuracy: recalls / present,
		MacroF1:          f1s / mentioned,
		MajorityAccuracy: commonest / items,
	}
}

// AreFinite reports whether no value is NaN or infinite.
func AreFinite(values []float32) bool {
	return !slices.ContainsFunc(values, func(x float32) bool { return isNaN(x) || math.IsInf(float64(x), 0) })
}

// Guesses returns the first position of the largest value in each row.
func Guesses(logits []float32, classes int) []int32 {
	guesses := make([]int32, 0, len(logits)/classes)
	for row := range slices.Chunk(logits, classes) {
		// A row with a NaN has no largest value, and gets the first class.
		guesses = append(guesses, int32(max(0, slices.Index(row, slices.Max(row)))))
	}
	return guesses
}

// Softmax turns each row of logits into probabilities.
func Softmax(logits []float32, classes int) {
	for row := range slices.Chunk(logits, classes) {
		top := float64(slices.Max(row))
		sum := 0.0
		for _, logit := range row {
			sum += math.Exp(float64(logit) - top)
		}
		for i, logit := range row {
			row[i] = float32(math.Exp(float64(logit)-top) / sum)
		}
	}
}

// OfRanking returns the area under the ROC curve, in which a tie counts half, and the
// average precision of the scores of some positive and some negative items. It sorts both.
func OfRanking(positives, negatives []float32) (area, averagePrecision float64) {
	if slices.ContainsFunc(positives, isNaN) || slices.ContainsFunc(negatives, isNaN) {
		return math.NaN(), math.NaN()
	}
	falling := func(a, b float32) int { return cmp.Compare(b, a) }
	slices.SortFunc(positives, falling)
	slices.SortFunc(negatives, falling)
	// For each positive: the negatives above it, those at least as high, and the positives at least as high.
	above, atLeast, found := 0, 0, 0
	for _, score := range positives {
		for above < len(negatives) && negatives[above] > score {
			above++
		}
		for atLeast < len(negatives) && negatives[atLeast] >= score {
			atLeast++
		}
		for found < len(positives) && positives[found] >= score {
			found++
		}
		area += 1 - float64(above+atLeast)/2/float64(len(negatives))
		averagePrecision += float64(found) / float64(found+atLeast)
	}
	return area / float64(len(positives)), averagePrecision / float64(len(positives))
}

func isNaN(x float32) bool { return math.IsNaN(float64(x)) }
