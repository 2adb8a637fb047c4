// Package lists asks the small questions about slices that the readers share.
package lists

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// InMost reports whether something holds for over half of the items.
func InMost[T any](items []T, holds func(T) bool) bool {
	count := 0
	for _, item := range items {
		if holds(item) {
			count++
		}
	}
	return 2*count > len(items)
}

// InAll is true if there are no items.
func InAll[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

func IsAmong(word string, choices ...string) bool { return slices.Contains(choices, word) }

// IndexOf maps each name to its last position.
func IndexOf[Text string | []byte](names []Text) map[string]int {
	index := make(map[string]int, len(names))
	for i, name := range names {
		index[string(name)] = i
	}
	return index
}

// AppendInPieces grows a long list without copying it.
func AppendInPieces[T any](pieces [][]T, item T) [][]T {
	if last := len(pieces) - 1; last >= 0 && len(pieces[last]) < cap(pieces[last]) {
		pieces[last] = append(pieces[last], item)
		return pieces
	}
	return append(pieces, append(make([]T, 0, 64<<min(len(pieces), 10)), item))
}

// Permuted returns the names at the positions given.
func Permuted(names []string, order []int32) []string {
	result := make([]string, len(order))
	for i, position := range order {
		result[i] = names[position]
	}
	return result
}

// NaturalOrder returns the positions of names from first to last. The last number in a name
// counts by its value, so n9 comes before n10.
func NaturalOrder(names []string) []int32 {
	type key struct {
		stem             string
		number, position int
	}
	keys := make([]key, len(names))
	for i, name := range names {
		const digits = "0123456789"
		numbered := name[:strings.LastIndexAny(name, digits)+1]
		stem := strings.TrimRight(numbered, digits)
		if number, err := strconv.Atoi(numbered[len(stem):]); err == nil {
			keys[i] = key{stem: stem, number: number, position: i}
		} else {
			keys[i] = key{stem: name, number: -1, position: i}
		}
	}
	slices.SortFunc(keys, func(a, b key) int {
		if order := cmp.Or(strings.Compare(a.stem, b.stem), cmp.Compare(a.number, b.number)); order != 0 {
			return order
		}
		return strings.Compare(names[a.position], names[b.position])
	})
	order := make([]int32, len(keys))
	for i, key := range keys {
		order[i] = int32(key.position)
	}
	return order
}
