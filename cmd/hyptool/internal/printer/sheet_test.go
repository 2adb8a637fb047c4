package printer

import (
	"strings"
	"testing"
)

func TestColumnsLineUpOnAScreen(t *testing.T) {
	var out strings.Builder
	err := New(&out, ForPeople).Print(Result{Show: func(s *Sheet) {
		s.Row("東京都", 1.0/3, "x")
		s.Row("  δ", 2)
		s.Row("", "rest")
		s.Text("")
		s.Line([]int{4, 3}, "a", "b", "c")
	}}, nil)
	want := "東京都  0.3333333  x\n  δ     2\n        rest\n\na     b    c\n"
	if err != nil || out.String() != want {
		t.Errorf("got, with %v:\n%s\nwant:\n%s", err, out.String(), want)
	}
}
