// Package scores rates predictions against the truth.
package scores

import (
	"cmp"
	"math"
	"slices"
)

// Classification holds fractions from 0 to 1, which are NaN if there is nothing to rate.
type Classification struct {
	Accuracy float64
	// BalancedAccuracy is the mean recall of the classes that occur in the truth.
	BalancedAccuracy float64
	// MacroF1 is the mean F1 of the classes that occur in the truth or in the guesses.
	MacroF1 float64
	// MajorityAccuracy is the accuracy of the best constant guess.
	MajorityAccuracy float64
}

// OfClasses rates a guess for each item. Classes are numbered from 0.
func OfClasses(truth, guesses []int32, classes int) Classification {
	actual, guessed, right := make([]float64, classes), make([]float64, classes), make([]float64, classes)
	for i, class := range truth {
		actual[class]++
		guessed[guesses[i]]++
		if guesses[i] == class {
			right[class]++
		}
	}
	var hits, recalls, present, f1s, mentioned float64
	for class := range classes {
		hits += right[class]
		if actual[class] > 0 {
			recalls, present = recalls+right[class]/actual[class], present+1
		}
		if both := actual[class] + guessed[class]; both > 0 {
			f1s, mentioned = f1s+2*right[class]/both, mentioned+1
		}
	}
	items := float64(len(truth))
	return Classification{hits / items, recalls / present, f1s / mentioned, slices.Max(actual) / items}
}

// Guesses returns the first position of the largest value in each row.
func Guesses(logits []float32, classes int) []int32 {
	guesses := make([]int32, 0, len(logits)/classes)
	for row := range slices.Chunk(logits, classes) {
		guesses = append(guesses, int32(max(0, slices.Index(row, slices.Max(row)))))
	}
	return guesses
}

// Softmax turns each row of logits into probabilities.
func Softmax(logits []float32, classes int) {
	for row := range slices.Chunk(logits, classes) {
		top, sum := float64(slices.Max(row)), 0.0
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
