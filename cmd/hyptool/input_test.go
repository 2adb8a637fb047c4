package main

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/loaders"
)

func deltaOfSample(t *testing.T, file string, weighted bool) gromov.Result {
	t.Helper()
	loaded, err := load(t.Context(), file, loaders.Options{Weighted: weighted})
	if err != nil {
		t.Fatal(file, err)
	}
	result, err := gromov.Delta(t.Context(), loaded.graph, gromov.Options{Weighted: weighted})
	if err != nil {
		t.Fatal(file, err)
	}
	return result
}

func TestOneGraphInFifteenFiles(t *testing.T) {
	files, _ := filepath.Glob("../../testdata/formats/ring*")
	if len(files) != 15 {
		t.Fatal(files)
	}
	withWeights := []string{"ring-nx-weight.edgelist", "ring-node-link.json", "ring.dot", "ring-excel.csv", "ring-pandas.csv", "ring-csr.npz"}
	for _, file := range files {
		if got := deltaOfSample(t, file, false); got.Nodes != 14 || got.Edges != 16 || got.Delta != 2 {
			t.Errorf("%s: %+v", file, got)
		}
		if slices.Contains(withWeights, filepath.Base(file)) {
			if got := deltaOfSample(t, file, true); got.Delta != 4 {
				t.Errorf("%s, weighted: %+v", file, got)
			}
		}
	}
}

func TestFilesAsUsersHaveThem(t *testing.T) {
	if os.Getenv("HYPTOOL_DATA") == "" {
		t.Skip("needs HYPTOOL_DATA")
	}
	folder := filepath.Join(os.Getenv("HYPTOOL_DATA"), "formats")
	table, err := os.Open(filepath.Join(folder, "expected.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	defer table.Close()
	reader := csv.NewReader(table)
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	if err != nil || len(rows) < 2 {
		t.Fatal(rows, err)
	}
	for _, row := range rows[1:] {
		file, counts, delta := row[0], row[2:5], row[5]
		got := deltaOfSample(t, filepath.Join(folder, file), false)
		if fmt.Sprint([]int{got.Nodes, got.Edges, got.Components}) != fmt.Sprint(counts) ||
			delta != "NA" && strconv.FormatFloat(got.Delta, 'g', -1, 64) != delta {
			t.Errorf("%s: got %+v, want the counts %s and δ %s", file, got, counts, delta)
		}
	}
}
