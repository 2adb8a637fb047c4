// Package partition knows the words for the training, validation and test parts of a data set.
package partition

import (
	"slices"
	"strings"

	"github.com/hyptool/hyptool/dataset"
)

// Words has the words for training, validation and test nodes.
var Words = [...][]string{{"train", "training"}, {"val", "valid", "validation", "validate", "dev"}, {"test", "testing"}}

// These are positions in Words.
const Training, Test = 0, 2

// Named returns a position in Words, or -1.
func Named(word string) int {
	word = strings.ToLower(word)
	return slices.IndexFunc(Words[:], func(words []string) bool { return slices.Contains(words, word) })
}

// Members returns a split's parts in the order of Words.
func Members(split *dataset.Split) [3]*[]int32 {
	return [...]*[]int32{&split.Train, &split.Validation, &split.Test}
}
