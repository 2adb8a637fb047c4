// Package classifier has what the networks for nodes and for images share: the checks of
// their labels, and the tables and scores of their predictions.
package classifier

import (
	"fmt"
	"slices"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/fault"
)

// LabelsOf returns the labels of some items, in their order.
func LabelsOf(labels, items []int32) []int32 {
	picked := make([]int32, len(items))
	for i, item := range items {
		picked[i] = labels[item]
	}
	return picked
}

// HoldOut turns one in so many of each class's training items into the validation items.
func HoldOut(labels []int32, split dataset.Split, oneIn float64, seed uint64) dataset.Split {
	trainingLabels := slices.Repeat([]int32{-1}, len(labels))
	for _, item := range split.Train {
		trainingLabels[item] = labels[item]
	}
	held := dataset.SplitByClass(trainingLabels, dataset.SplitOptions{Train: oneIn - 1, Validation: 1, Seed: seed})
	held.Test = split.Test
	return held
}

// CheckSplit refuses a split from which nothing can be learned, and tells of classes and of a
// test set that it lacks. The noun is what the messages call an item, such as "node".
func CheckSplit(labels []int32, classes int, split dataset.Split, noun string) (notices []string, err error) {
	trained := LabelsOf(labels, split.Train)
	slices.Sort(trained)
	seen := len(slices.Compact(trained))
	if seen < 2 {
		return nil, fault.Unusablef("the training %ss must have two classes or more, and have %d", noun, seen)
	}
	if seen < classes {
		notices = append(notices, fmt.Sprintf("%d of the %d classes have no training %s", classes-seen, classes, noun))
	}
	if len(split.Test) == 0 {
		notices = append(notices, fmt.Sprintf("there are no test %ss, so there are no test scores", noun))
	}
	return notices, nil
}
