package dataset

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// Split lists the items of each part, in rising order. An item is in one part at most.
type Split struct {
	Train, Validation, Test []int32
}

// IsEmpty reports whether no part has an item.
func (s Split) IsEmpty() bool { return len(s.Train)+len(s.Validation)+len(s.Test) == 0 }

func (s Split) validate(items int, labels []int32) error {
	isTaken := make([]bool, items)
	for _, part := range [][]int32{s.Train, s.Validation, s.Test} {
		if !risesWithin(part, items) {
			return fmt.Errorf("dataset: a part of the split does not rise from 0 to at most %d", items-1)
		}
		for _, item := range part {
			if isTaken[item] {
				return fmt.Errorf("dataset: item %d is in two parts of the split", item)
			}
			isTaken[item] = true
			if labels != nil && labels[item] < 0 {
				return fmt.Errorf("dataset: item %d is in the split, and has no label", item)
			}
		}
	}
	return nil
}

// SplitOptions says how to divide items. The zero value gives 60%, 20% and 20%.
type SplitOptions struct {
	// Train, Validation and Test are the sizes of the parts in proportion to one another,
	// such as 0.9, 0.1 and 0. One that is not finite and above 0 counts as 0.
	Train, Validation, Test float64
	Seed                    uint64
}

// heldOutShares returns the fractions for validation and for testing.
func (o SplitOptions) heldOutShares() (validation, test float64) {
	shares := [3]float64{o.Train, o.Validation, o.Test}
	for i, share := range shares {
		if !(share > 0) || math.IsInf(share, 1) {
			shares[i] = 0
		}
	}
	total := shares[0] + shares[1] + shares[2]
	if total == 0 {
		return 0.2, 0.2
	}
	return shares[1] / total, shares[2] / total
}

// SplitByClass divides the labelled items at random, each class in the same shares.
// Every class keeps an item for training, so with very small classes the other parts
// may fall short or be empty. Items with a negative label are in no part.
//
// The same labels and options give the same split on every machine and in every release.
func SplitByClass(labels []int32, options SplitOptions) Split {
	var split Split
	validationShare, testShare := options.heldOutShares()
	seen := 0
	for _, class := range shuffledClasses(labels, options.Seed) {
		seen += len(class)
		// A class rounds its share up or down, whichever keeps the part's total right.
		take := func(part []int32, share float64, from []int32) (longer, rest []int32) {
			own, due := share*float64(len(class)), math.Round(share*float64(seen))-float64(len(part))
			n := min(int(max(math.Floor(own), min(math.Ceil(own), due))), len(from)-1)
			return append(part, from[:n]...), from[n:]
		}
		var rest []int32
		split.Test, rest = take(split.Test, testShare, class)
		split.Validation, rest = take(split.Validation, validationShare, rest)
		split.Train = append(split.Train, rest...)
	}
	slices.Sort(split.Train)
	slices.Sort(split.Validation)
	slices.Sort(split.Test)
	return split
}

// shuffledClasses returns the items of each class. It sorts by PCG's raw numbers, which
// are specified, where the steps of a library's shuffle are not.
func shuffledClasses(labels []int32, seed uint64) (classes [][]int32) {
	const stream = 0x73706c6974 // "split"
	source := rand.NewPCG(seed, stream)
	keys, items := make([]uint64, len(labels)), make([]int32, 0, len(labels))
	for item, label := range labels {
		keys[item] = source.Uint64()
		if label >= 0 {
			items = append(items, int32(item))
		}
	}
	slices.SortFunc(items, func(a, b int32) int {
		return cmp.Or(cmp.Compare(labels[a], labels[b]), cmp.Compare(keys[a], keys[b]), cmp.Compare(a, b))
	})
	for start, end := 0, 1; end <= len(items); end++ {
		if end == len(items) || labels[items[end]] != labels[items[start]] {
			classes, start = append(classes, items[start:end]), end
		}
	}
	return classes
}
