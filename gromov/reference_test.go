package gromov

import (
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
	"github.com/hyptool/hyptool/loaders"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestSmallCasesMatchSageMath(t *testing.T) {
	file := must(os.Open("../testdata/small_cases.json.gz"))
	defer file.Close()
	var cases []struct {
		Name  string
		Nodes int
		Edges graphtest.Edges
		Delta float64
	}
	if err := json.NewDecoder(must(gzip.NewReader(file))).Decode(&cases); err != nil || len(cases) == 0 {
		t.Fatal(len(cases), err)
	}
	matrixFree := search.DefaultTuning()
	matrixFree.TinyVertices, matrixFree.DenseVertices, matrixFree.NoGuessing = 0, 0, true
	for _, c := range cases {
		rows := c.Edges.On(c.Nodes)
		g, diameter := union(rows), float64(graphtest.Distances(rows).Diameter())
		for _, tuning := range []search.Tuning{search.DefaultTuning(), matrixFree} {
			got := must(delta(t.Context(), g, Options{}, tuning))
			if !got.Exact || got.Delta != c.Delta || got.Largest.Diameter != diameter {
				t.Errorf("%s: %+v, want δ = %v and diameter %v", c.Name, got, c.Delta, diameter)
			}
			checkWitness(t, c.Name, g, got)
		}
	}
}

func TestCorpus(t *testing.T) {
	if os.Getenv("HYPTOOL_DATA") == "" || testing.Short() {
		t.Skip("needs HYPTOOL_DATA, and is not short")
	}
	folder := filepath.Join(os.Getenv("HYPTOOL_DATA"), "graphs")
	file := must(os.Open(filepath.Join(folder, "expected.tsv")))
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comma = '\t'
	rows := must(reader.ReadAll())
	sizeWeighted := map[string]float64{"cora": 9991.0 / 2708, "citeseer": 13993.5 / 3279, "pubmed": 4.5}
	for _, row := range rows[1:] {
		t.Run(row[0], func(t *testing.T) {
			if row[0] == "com-amazon" {
				t.Skip("takes minutes, so it is left to make bench")
			}
			g := must(loaders.ReadGraphFile(t.Context(), filepath.Join(folder, row[0]+".edgelist.gz"), loaders.Options{})).Graph
			got := must(Delta(t.Context(), g, Options{Threads: 3}))
			checkWitness(t, row[0], g, got)
			for column, value := range map[string]float64{
				"nodes": float64(got.Nodes), "edges": float64(got.Edges), "components": float64(got.Components),
				"lcc_nodes": float64(got.Largest.Nodes), "lcc_diameter": got.Largest.Diameter, "delta_lcc": got.Largest.Delta,
			} {
				if want := row[slices.Index(rows[0], column)]; want != "" && must(strconv.ParseFloat(want, 64)) != value {
					t.Errorf("%s = %v, want %s", column, value, want)
				}
			}
			if want, known := sizeWeighted[row[0]]; known && got.SizeWeightedDelta != want {
				t.Errorf("size-weighted δ = %v, want %v", got.SizeWeightedDelta, want)
			}
			if alone := must(Delta(t.Context(), g, Options{Threads: 1})); !got.Exact || !same(got, alone) {
				t.Errorf("three threads: %+v\n   one thread: %+v", got, alone)
			}
		})
	}
}

// BenchmarkFiles reads and solves each file that HYPTOOL_BENCH matches, for profiling.
func BenchmarkFiles(b *testing.B) {
	for _, path := range must(filepath.Glob(os.Getenv("HYPTOOL_BENCH"))) {
		b.Run(filepath.Base(path), func(b *testing.B) {
			for b.Loop() {
				must(Delta(b.Context(), must(loaders.ReadGraphFile(b.Context(), path, loaders.Options{})).Graph, Options{}))
			}
		})
	}
}
