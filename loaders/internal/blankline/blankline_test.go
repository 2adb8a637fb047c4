package blankline

import (
	"slices"
	"strings"
	"testing"
)

func decodeAll(text string) (names []string) {
	var decoder Decoder
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\r", "\n"), "\n") {
		name, found := decoder.Take([]byte(line))
		if found {
			names = append(names, string(name))
		}
	}
	return names
}

// Files hold this spelling, so it must never change.
func TestSpelling(t *testing.T) {
	var runs []int
	for run := range strings.SplitSeq(string(AppendNode(nil, "7")), "\r") {
		runs = append(runs, strings.Count(run, "\t"))
	}
	if want := []int{3, 12, 4, 8, 1, 11}; !slices.Equal(runs, want) {
		t.Errorf("runs of %v tabs, want %v", runs, want)
	}
}

func TestNamesComeBack(t *testing.T) {
	// The digits of "0\xa0" have those of a line feed across two bytes.
	names := []string{"0", "a b", "+", "#", "é", "0\xa0", "\xff\x00"}
	for _, before := range []string{"", Heading + "\n", "a b\n", "\t\t\t\n"} {
		text := []byte(before)
		for _, name := range names {
			text = AppendNode(text, name)
		}
		if got := decodeAll(string(text)); !slices.Equal(got, names) {
			t.Errorf("after %q: %q", before, got)
		}
	}
}

func TestTrailingSpacesLoseNoName(t *testing.T) {
	text := strings.ReplaceAll(string(AppendNode(nil, "a")), "\n", "  \n")
	if got := decodeAll(text); !slices.Equal(got, []string{"a"}) {
		t.Errorf("got %q", got)
	}
}

func TestEmptyRowsNameNothing(t *testing.T) {
	for width := range 20 {
		if got := decodeAll(strings.Repeat(strings.Repeat("\t", width)+"\n", 50)); got != nil {
			t.Errorf("rows of %d tabs name %q", width, got)
		}
	}
}
