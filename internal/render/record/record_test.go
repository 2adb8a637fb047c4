package record

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
)

type spread struct {
	Mean float64 `json:"mean"`
	SD   float32 `json:"sd"`
}

type extra struct {
	Count int `json:"count"`
}

type sample struct {
	Name    string   `json:"name"`
	Names   []string `json:"names" record:"nocsv"`
	Spread  spread   `json:"spread"`
	Rare    int      `json:"rare,omitempty"`
	Verdict string   `json:"verdict" record:"nullzero"`
	Extra   *extra   `record:"inline"`
	Hidden  int      `json:"-"`
}

func TestJSONAndCSVShowTheSameValues(t *testing.T) {
	rows := []sample{
		{Name: "=1+1", Names: []string{"<a>"}, Spread: spread{Mean: 1e-7, SD: 0.1}, Rare: 2, Verdict: "flat", Extra: &extra{Count: 3}},
		{Name: "caf\xe9", Spread: spread{Mean: math.NaN(), SD: float32(math.Inf(1))}},
	}
	for i, want := range []string{
		`{"name":"=1+1","names":["<a>"],"spread":{"mean":0.0000001,"sd":0.1},"rare":2,"verdict":"flat","count":3}`,
		`{"name":"caf\ufffd","names":null,"spread":{"mean":null,"sd":null},"verdict":null,"count":null}`,
	} {
		if got, err := JSON(rows[i]); err != nil || string(got) != want || !json.Valid(got) {
			t.Errorf("got %s, %v\nwant %s", got, err, want)
		}
	}

	var table strings.Builder
	want := "name,spread_mean,spread_sd,rare,verdict,count\n'=1+1,0.0000001,0.1,2,flat,3\ncaf\xe9,,,,,\n"
	if err := WriteCSV(&table, rows); err != nil || table.String() != want {
		t.Errorf("got %q, %v\nwant %q", table.String(), err, want)
	}
}

func TestChosenColumns(t *testing.T) {
	var text strings.Builder
	table := NewTable(&text, []string{"names_2", "mean=spread_mean", "names_3", "error"})
	table.Add(Of(sample{Names: []string{"a", "b"}, Spread: spread{Mean: 2}}).With("error", "none"))
	if want := "names_2,mean,names_3,error\nb,2,,none\n"; table.Flush() != nil || text.String() != want {
		t.Errorf("got %q, want %q", text.String(), want)
	}
}
