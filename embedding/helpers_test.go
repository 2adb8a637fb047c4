package embedding

import (
	"bytes"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/loaders"
)

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func embedRows(t testing.TB, nodes int, rows [][2]int32, options Options) *Embedding {
	t.Helper()
	return must(EmbedHierarchy(t.Context(), must(csr.Numbered(nodes, rows))(t), rows, options))(t)
}

func embedMammals(t testing.TB, file string, options Options) *Embedding {
	t.Helper()
	h := must(loaders.ReadHierarchyFile(t.Context(), "../testdata/wordnet/mammals_"+file+".csv.gz", loaders.Options{}, false))(t)
	return must(EmbedHierarchy(t.Context(), h.Graph, h.Rows, options))(t)
}

func scoreAll(t testing.TB, e *Embedding) Scores {
	t.Helper()
	return must(e.Score(t.Context(), ScoreOptions{}))(t)
}

func stored(t testing.TB, e *Embedding) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := e.Write(&file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// randomRows gives a forest, deep or flat, in which so many nodes have a further parent.
func randomRows(rng *rand.Rand, nodes, further int) (rows [][2]int32) {
	reach, rootShare := 1+rng.IntN(nodes), 0.1*float64(rng.IntN(2))
	for child := 1; child < nodes; child++ {
		if child == 1 || rng.Float64() >= rootShare {
			rows = append(rows, [2]int32{int32(child), int32(child - 1 - rng.IntN(min(child, reach)))})
		}
	}
	for range further {
		child := 1 + rng.Int32N(int32(nodes-1))
		rows = append(rows, [2]int32{child, rng.Int32N(child)})
	}
	return rows
}

func withLengths(t testing.TB, rng *rand.Rand, nodes int, edges [][2]int32) *csr.Graph {
	lengths := make([]float64, len(edges))
	for i := range lengths {
		lengths[i] = 0.5 + 2*rng.Float64()
	}
	return must(newGraph(nodes, func(id int64) string { return "n" + strconv.Itoa(int(id)) }, edges, lengths))(t)
}

// allPaths is Floyd and Warshall's algorithm, over the arcs that length gives.
func allPaths(nodes int, length func(a, b int64) (float64, bool)) [][]float64 {
	d := make([][]float64, nodes)
	for a := range d {
		for b := range nodes {
			step, isArc := length(int64(a), int64(b))
			if !isArc {
				step = math.Inf(1)
			}
			d[a] = append(d[a], step)
		}
	}
	for via := range d {
		for a := range d {
			for b := range d {
				d[a][b] = min(d[a][b], d[a][via]+d[via][b])
			}
		}
	}
	return d
}

// everyKind has each method in each space that it takes.
func everyKind(forHierarchy bool) []Options {
	kinds := []Options{{Method: "sarkar"}, {Method: "sarkar", Space: "htiling", EdgeLength: 3}, {Method: "rsgd", Loss: "distortion", Epochs: 3}}
	for _, space := range []string{"euclidean", "poincare", "lorentz", "halfspace", "ltiling", "htiling"} {
		kinds = append(kinds, Options{Method: "rsgd", Space: space, Dim: 2 + 2*(len(kinds)%2), Epochs: 20, BurnIn: 2, Negatives: 10, Rate: 0.5})
	}
	if forHierarchy {
		kinds = append(kinds, Options{Epochs: 10}, Options{Dim: 3, Epochs: 10}, Options{Method: "nested", Epochs: 10})
	}
	return kinds
}
