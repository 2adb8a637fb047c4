package stream

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestNumberPairsSpellTheLinesThatTheyPass(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[rng.IntN(len(choices))] }
	number := func() string {
		if rng.IntN(10) == 0 {
			return pick("", "0", "00", "07", "-1", "+1", "1.0", "1:", "/1", "1é", "\xb1", "1\xff", "x")
		}
		return fmt.Sprint(rng.IntN(1 << rng.IntN(30)))
	}
	var text strings.Builder
	for range 50_000 {
		text.WriteString(number() + pick(" ", " ", " ", "\t", "\t", ",", "  ") + number())
		text.WriteString(pick("\n", "\n", "\n", "\r\n", "\r", " \n", " 1\n"))
	}
	spaced := strings.NewReplacer("\t", " ", "\r\n", "\n", "\r", "\n").Replace(text.String())
	want := strings.Split(strings.TrimSuffix(spaced, "\n"), "\n")

	var got []string
	shortcuts := 0
	lines := NewLines(strings.NewReader(text.String()))
	for {
		for _, pair := range lines.NextNumberPairs(' ', make([][2]int32, 3)) {
			got = append(got, fmt.Sprint(pair[0], pair[1]))
			shortcuts++
		}
		line, ok := lines.Next()
		if !ok {
			break
		}
		got = append(got, strings.ReplaceAll(string(line), "\t", " "))
	}
	if !slices.Equal(got, want) || lines.Number != len(want) {
		t.Errorf("the lines differ: read %d, counted %d, want %d", len(got), lines.Number, len(want))
	}
	if shortcuts < len(want)/5 {
		t.Errorf("only %d lines took the shortcut", shortcuts)
	}
}
