package nodefile

import (
	"math"
	"slices"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// featureLists holds a list of numbers for each node, until it is clear what they are: the
// values of its features, or the indices of those that are 1.
type featureLists struct {
	file  *nodeFile
	lists [][]float32
	spare []float32
	held  int64
}

// add copies a node's list. The line may be 0.
func (l *featureLists) add(line int, name string, list []float32) error {
	l.file.names = append(l.file.names, name)
	l.file.lines = append(l.file.lines, line)
	l.lists = append(l.lists, append(carve(&l.spare, len(list)), list...))
	// The numbers are copied twice more.
	const bytesPerNumber, bytesPerRow, step = 3 * 4, 256, 1 << 20
	before := l.held
	l.held += int64(bytesPerRow + len(name) + bytesPerNumber*len(list))
	if l.held/step == before/step {
		return nil
	}
	return stream.CheckMemory(l.held)
}

// usualLength returns the commonest length, and whether most of the lists have it.
func (l *featureLists) usualLength() (usual int, isOfMost bool) {
	counts := map[int]int{}
	for _, list := range l.lists {
		counts[len(list)]++
		if counts[len(list)] > counts[usual] {
			usual = len(list)
		}
	}
	return usual, usual > 0 && 2*counts[usual] > len(l.lists)
}

func isIndex(number float32) bool {
	return number >= 0 && float64(number) == math.Trunc(float64(number))
}

// looksLikeValues reports whether most lists are equally long, and hold what indices do
// not: fractions, or the same number again and again.
func (l *featureLists) looksLikeValues() bool {
	_, areEven := l.usualLength()
	areIndices := lists.InAll(l.lists, func(list []float32) bool { return lists.InAll(list, isIndex) })
	areBits := lists.InAll(l.lists, func(list []float32) bool { return len(list) == 0 || slices.Max(list) <= 1 })
	return areEven && (!areIndices || areBits || lists.InMost(l.lists, func(list []float32) bool {
		return len(distinct(list)) < len(list)
	}))
}

// distinct returns the different numbers in rising order.
func distinct(list []float32) []float32 { return slices.Compact(slices.Sorted(slices.Values(list))) }

// finish makes the features of the lists.
func (l *featureLists) finish(areValues bool) error {
	l.file.isListed = true
	switch {
	case len(l.lists) == 0:
		return problem.At(0, "no node has features: check that this is the right file, and all of it")
	case areValues:
		return l.takeAsValues()
	}
	return l.takeAsIndices()
}

func (l *featureLists) takeAsValues() error {
	f := l.file
	columns, _ := l.usualLength()
	f.features = &featureRows{columns: columns}
	for row, list := range l.lists {
		if len(list) != columns {
			return problem.At(f.line(row), "the node %.60q has %s, and most have %d: mend its list",
				f.names[row], problem.Count(len(list), "feature"), columns)
		}
		f.features.rows = append(f.features.rows, featureRow{values: list})
	}
	return nil
}

// takeAsIndices counts an index once, however often it is listed, as the publishers do.
func (l *featureLists) takeAsIndices() error {
	f := l.file
	f.features = &featureRows{}
	for row, list := range l.lists {
		list = distinct(list)
		indices := make([]int32, len(list))
		for i, number := range list {
			if !isIndex(number) || number >= stream.MaxImplied {
				return problem.At(f.line(row), "the lists are of the indices of features, and the node %.60q has %v: "+
					"give whole numbers from 0 to below %d, or the values of all features in a CSV file",
					f.names[row], number, stream.MaxImplied)
			}
			indices[i] = int32(number)
			list[i] = 1
			f.features.columns = max(f.features.columns, int(number)+1)
		}
		f.features.rows = append(f.features.rows, featureRow{values: list, indices: indices})
	}
	if f.features.columns == 0 {
		return problem.At(0, "every list of features is empty: fill some, or remove the file")
	}
	f.Notice("took each list as the indices of the features that are 1, of %d", f.features.columns)
	return nil
}
