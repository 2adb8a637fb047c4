package classifier

import (
	"math"
	"strings"
	"testing"
)

func TestClassesAreMatchedByName(t *testing.T) {
	// The guesses are a, b, b, a and a. The items are a, b, a, c and unlabelled.
	logits := func() []float32 { return []float32{1, 0, 0, 1, 0, 1, 1, 0, 1, 0} }
	items := Items{Classes: []string{"c", "b", "a"}, Labels: []int32{2, 1, 2, 0, -1}}
	all := Predict(logits(), []string{"a", "b"}, items)
	if all.Scored != 4 || all.ScoredSet != "labelled" || all.Accuracy != 0.5 || len(all.Caveats) != 2 {
		t.Errorf("without a test set: %+v", all)
	}
	items.Test = []int32{4, 3, 1, 0}
	test := Predict(logits(), []string{"a", "b"}, items)
	if test.Scored != 3 || test.Accuracy != 2.0/3 || !strings.Contains(strings.Join(test.Caveats, ""), `no class ["c"]`) {
		t.Errorf("with one: %+v", test)
	}
}

func TestTheTableKeepsNamesAsText(t *testing.T) {
	var table strings.Builder
	// The odds are 1 to 3.
	p := Predict([]float32{0, float32(math.Log(3))}, []string{"a", "@b"}, Items{Name: func(int) string { return "=x,y" }})
	err := p.WriteCSV(&table)
	if want := "id,label,probability,p_a,p_@b\n\"'=x,y\",'@b,0.75,0.25,0.75\n"; err != nil || table.String() != want {
		t.Errorf("got %q, %v", table.String(), err)
	}
}
