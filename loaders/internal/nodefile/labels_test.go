package nodefile

import (
	"strings"
	"testing"
)

func TestOrderOfClasses(t *testing.T) {
	for spellings, want := range map[string]string{
		"10 9 1.5 -2 -1": "-2 -1 1.5 9 10", "1 -1": "-1 1", "0 -0.5 -1": "-1 -0.5 0", "1 -1 0 nan": "0 1", "01 1 1.0 1,0": "01 1",
		"c10 c9 b None": "b c9 c10", "EU NA AS": "AS EU NA", "cat NA": "cat",
	} {
		if classes, _ := findClasses(strings.Fields(spellings)); strings.Join(classes, " ") != want {
			t.Errorf("%s gives the classes %q, want %s", spellings, classes, want)
		}
	}
}

func TestBareFormulaStaysApartFromAGuardedOne(t *testing.T) {
	cells := []string{"'=a", "=a"}
	unguardLabels(cells)
	if cells[0] == cells[1] {
		t.Error("two classes were merged")
	}
}
