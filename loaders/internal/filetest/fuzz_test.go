package filetest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/hyptool/hyptool/internal/fault"
	. "github.com/hyptool/hyptool/loaders"
	"github.com/hyptool/hyptool/loaders/internal/graphfile"
)

// fuzzReader wants a result or an InputError, and the same for either line end. It
// starts from the files of other tests. Half of the inputs are read as the format,
// and the others as whatever they seem to be.
func fuzzReader(f *testing.F, format string, seeds map[string]fileTest, choices ...Options) {
	lowerMemory(f)
	choices = append(choices, Options{}, weighted, Options{Bipartite: true}, Options{Select: "2"})
	for _, test := range seeds {
		for choice := 0; choice < 2*len(choices) && len(test.text) < 2000; choice += 3 {
			f.Add(test.text, uint8(choice))
		}
	}
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		options := choices[int(choice/2)%len(choices)]
		if choice%2 == 1 {
			options.Format = format
		}
		got := readAny(t, "", strings.NewReader(text), options)
		// A quoted name keeps its line ends.
		const smallerThanHead = 10_000
		if isUnixText(text) && !strings.ContainsAny(text, `"<`) && got.fault == "" && len(text) < smallerThanHead {
			if windows := readAny(t, "", strings.NewReader(strings.ReplaceAll(text, "\n", "\r\n")), options); windows != got {
				t.Fatalf("%q, but with CRLF %q", got, windows)
			}
		}
	})
}

func FuzzEdgeList(f *testing.F) {
	fuzzReader(f, "csv", edgeLists, Options{Header: "yes"}, Options{Header: "no"}, Options{Columns: []string{"3", "1"}}, Options{Columns: []string{"a", "b"}},
		Options{Columns: []string{"2", "6"}, Header: "yes"}, Options{Columns: []string{"4", "2"}, Weighted: true})
}

func FuzzWeights(f *testing.F) {
	fuzzReader(f, "edgelist", weightedFiles, Options{WeightColumn: "3"}, Options{WeightColumn: "km"}, Options{Weighted: true, Decimal: "comma"})
}

func FuzzAdjacencyMatrix(f *testing.F) {
	fuzzReader(f, "csv-matrix", adjacencyMatrices, Options{As: "graph"}, Options{Header: "yes"}, Options{Header: "no"})
}

func FuzzPoints(f *testing.F) {
	fuzzReader(f, "csv", pointFiles, points, Options{As: "points", Header: "yes"}, Options{As: "points", Header: "no"}, Options{As: "points", Columns: []string{"2-3", "x"}})
}

func FuzzDistances(f *testing.F) {
	fuzzReader(f, "text", distanceFiles, distances, Options{As: "distances", Header: "yes"}, Options{As: "distances", Header: "no"}, Options{As: "distances", Columns: []string{"2-3"}})
}

func FuzzArrays(f *testing.F) {
	fuzzReader(f, "", arrayFiles, points, distances, Options{As: "graph"}, Options{Columns: []string{"3", "1"}, Weighted: true})
}

func FuzzAdjacencyList(f *testing.F) { fuzzReader(f, "adjlist", adjacencyLists) }
func FuzzMatrixMarket(f *testing.F)  { fuzzReader(f, "mtx", matrixMarketFiles) }
func FuzzPajek(f *testing.F)         { fuzzReader(f, "pajek", pajekFiles) }
func FuzzMETIS(f *testing.F)         { fuzzReader(f, "metis", metisFiles) }
func FuzzDIMACS(f *testing.F)        { fuzzReader(f, "dimacs", dimacsFiles) }
func FuzzGraph6(f *testing.F)        { fuzzReader(f, "graph6", graph6Files) }
func FuzzGML(f *testing.F)           { fuzzReader(f, "gml", gmlFiles) }
func FuzzDOT(f *testing.F)           { fuzzReader(f, "dot", dotFiles) }
func FuzzXML(f *testing.F)           { fuzzReader(f, "graphml", xmlFiles) }
func FuzzNodeLink(f *testing.F)      { fuzzReader(f, "node-link", nodeLinkFiles) }
func FuzzArchives(f *testing.F)      { fuzzReader(f, "", packedFiles) }

// FuzzSparse makes the arrays itself, since a zip file's checksums stop most changes.
func FuzzSparse(f *testing.F) {
	f.Add(uint8(0), []byte{0, 0, 1, 2, 2}, []byte{2, 3})
	f.Add(uint8(2), []byte{1, 2}, []byte{2, 3})
	f.Fuzz(func(t *testing.T, choice uint8, first, second []byte) {
		a, b := npyFile("|i1", false, strconv.Itoa(len(first)), first), npyFile("|i1", false, strconv.Itoa(len(second)), second)
		file := scipyFile([]string{"csr", "csc", "coo"}[choice%3], "indptr.npy", a, "row.npy", a, "indices.npy", b, "col.npy", b)
		graph, matrix := readAny(t, "", strings.NewReader(file), Options{}), readAny(t, "", strings.NewReader(file), points)
		if graph.fault == "" && matrix.fault != "" {
			t.Fatalf("%q as a graph, but %q as points", graph, matrix)
		}
	})
}

// Random bytes seldom make a table, and the fuzz targets try few options.
func TestRandomTablesWithAnyOptions(t *testing.T) {
	lowerMemory(t)
	rng := rand.New(rand.NewPCG(1, 1))
	pick := func(choices ...string) string { return choices[rng.IntN(len(choices))] }
	cells := []string{"0", "1", "2", "3", "1.5", "", "a", "b", "source", "target", "weight", "id", "-", "NA", "#", "%", `"`, `""`, "1,5", "{}", "#N/A"}
	for range 3000 {
		var text strings.Builder
		separator, width, variety := pick(" ", "\t", ",", ";"), 1+rng.IntN(5), 2+rng.IntN(len(cells)-1)
		for i := range rng.IntN(7) + 70*(rng.IntN(20)/19) {
			fields := make([]string, max(0, width+rng.IntN(9)/8*(rng.IntN(5)-2)))
			for j := range fields {
				if fields[j] = pick(cells[:variety]...); i == 0 {
					fields[j] = pick(cells...)
				}
			}
			fmt.Fprintln(&text, strings.Join(fields, separator))
		}
		options := Options{
			Format: pick("", "", "", pick(graphfile.FormatNames()...)), Header: pick("", "", "yes", "no"), As: pick("", "", "graph", "points", "distances"),
			Columns: strings.Fields(pick("", "", "", "1 2", "3 1", "2 6", "a b")), WeightColumn: pick("", "", "", "", "3", "a"),
			Weighted: rng.IntN(4) == 0, Bipartite: rng.IntN(6) == 0,
		}
		got := readAny(t, "", strings.NewReader(text.String()), options)
		if marked := readAny(t, "", strings.NewReader("\ufeff"+text.String()), options); marked != got || got.content == "" && got.fault == "" {
			t.Fatalf("%q with %+v gives %q, and with a byte-order mark %q", text.String(), options, got, marked)
		}
	}
}

func TestBadOptions(t *testing.T) {
	for _, options := range []Options{{Format: "xls"}, {As: "tree"}, {Decimal: "."}, {Select: "0"}, {Columns: []string{"1", "1"}}} {
		if _, err := ReadGraph(t.Context(), strings.NewReader("1 2\n"), options); !errors.Is(err, fault.ErrUnusable) || options.Validate() == nil {
			t.Errorf("%+v was accepted", options)
		}
	}
}
