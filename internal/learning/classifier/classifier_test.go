package classifier

import (
	"strings"
	"testing"
)

func TestClassesAreMatchedByName(t *testing.T) {
	guessed := Labelling{Classes: []string{"a", "b"}, Labels: []int32{0, 1, 1, 0, 0}}
	// The items are a, b, a, c and unlabelled.
	truth := Labelling{Classes: []string{"c", "b", "a"}, Labels: []int32{2, 1, 2, 0, -1}}
	var all, test Summary
	Score(&all, guessed, truth, nil)
	if all.Scored != 4 || all.ScoredSet != "labelled" || all.Accuracy != 0.5 || len(all.Caveats) != 2 {
		t.Errorf("without a test set: %+v", all)
	}
	Score(&test, guessed, truth, []int32{4, 3, 1, 0})
	if test.Scored != 3 || test.Accuracy != 2.0/3 || !strings.Contains(strings.Join(test.Caveats, ""), `no class ["c"]`) {
		t.Errorf("with one: %+v", test)
	}
}

func TestTheTableKeepsNamesAsText(t *testing.T) {
	var table strings.Builder
	guessed := Labelling{Classes: []string{"a", "@b"}, Labels: []int32{1}}
	err := guessed.WriteCSV(&table, []float32{0.1, 0.9}, func(int) string { return "=x,y" })
	if want := "id,label,probability,p_a,p_@b\n\"'=x,y\",'@b,0.9,0.1,0.9\n"; err != nil || table.String() != want {
		t.Errorf("got %q, %v", table.String(), err)
	}
}
