package filetest

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hyptool/hyptool/generators"
	. "github.com/hyptool/hyptool/loaders"

	gonumdot "gonum.org/v1/gonum/graph/formats/dot"

	"github.com/hyptool/hyptool/csr"
)

func written(t *testing.T, g *csr.Graph, format string) (text, notices string, err error) {
	var out strings.Builder
	list, err := WriteGraph(t.Context(), &out, g, format)
	if _, isTyped := errors.AsType[*InputError](err); err != nil && (!isTyped || out.Len() > 0) {
		t.Fatalf("%s: %v, after %d bytes", format, err, out.Len())
	}
	return out.String(), strings.Join(list, "\n"), err
}

var holderIn = regexp.MustCompile(`: write (\w+), which holds every name of this graph$`)

// checkRoundTrip wants every format to give back the graph, or to refuse it and name one that takes it.
func checkRoundTrip(t *testing.T, g *csr.Graph) {
	t.Helper()
	want := describe(g)
	for _, format := range writtenFormats {
		text, _, err := written(t, g, format)
		if err != nil {
			holder := holderIn.FindStringSubmatch(err.Error())
			if holder == nil {
				t.Fatalf("%q: %v", want, err)
			}
			text, _, err = written(t, g, holder[1])
		}
		if err != nil {
			t.Fatalf("%q, refused as %s: %v", want, format, err)
		}
		if got := readAny(t, "", strings.NewReader(text), Options{Weighted: g.Lengths() != nil}); got.content != want {
			t.Fatalf("%q as %s is %q, which gives %q", want, format, text, got)
		}
	}
}

// awkwardNames could each pass for syntax in some format.
var awkwardNames = []string{
	"0", "1", "2", "3", "01", "1.0", "-1", "0.5", "1e3", "1.000000000000000000e+00", "NA", "nan", "a", "A", "é", "\xe9", "\ufeffa", "\ufffd",
	"source", "target", "weight", "graph", "node", "strict", "[", "{", "{}", "{'a': 1}", "(1, 2)", "(", "a b", " a", "a ", "a,b", "a;b", "a\tb", "a\nb",
	"a:", "#", "#a", "# isolated: x", "%", "#N/A", "```", `"`, `a"b`, `\`, `\\`, `a\"`, "'", "'=1", "=1", "+", "-", "--", "@a", "<a>", "&amp;", "*Vertices", "p", "c", ":A", "A_",
}

func TestRandomGraphsRoundTrip(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 1500 {
		names := make([]string, 2+rng.IntN(6))
		for i := range names {
			if names[i] = awkwardNames[rng.IntN(len(awkwardNames))]; trial%3 == 0 {
				names[i] = strconv.Itoa(trial%2 + i)
			}
		}
		var b csr.Builder
		for range 1 + rng.IntN(8) {
			from, to := names[rng.IntN(len(names))], names[rng.IntN(len(names))]
			if length := []float64{1, 3, 1.234, 1e21, 1e-7, rng.Float64()}[rng.IntN(6)]; trial%5 < 2 && from != to {
				_ = b.AddEdgeWithLength(from, to, length)
			} else {
				_ = b.AddEdge(from, to)
			}
		}
		if g := b.Graph(); g.EdgeCount() > 0 {
			checkRoundTrip(t, g)
		}
	}
}

func FuzzRoundTrip(f *testing.F) {
	for i, name := range awkwardNames {
		f.Add(name, awkwardNames[(i+1)%len(awkwardNames)], "x", "y", float64(i%3))
	}
	f.Fuzz(func(t *testing.T, hub, first, second, isolated string, length float64) {
		if slices.Contains([]string{hub, first, second, isolated}, "") || hub == first {
			return
		}
		var b csr.Builder
		if b.AddEdgeWithLength(hub, first, length) != nil {
			_ = b.AddEdge(hub, first)
		}
		_ = b.AddEdge(second, hub)
		_, _ = b.AddNode(isolated)
		checkRoundTrip(t, b.Graph())
	})
}

func star(hub string, others ...string) *csr.Graph {
	var b csr.Builder
	for _, other := range others {
		_ = b.AddEdge(hub, other)
	}
	return b.Graph()
}

func TestFormulasStayTextInCSV(t *testing.T) {
	text, notices, _ := written(t, star("-7", "=1+1", "+a", "-a", "@a", "\t=a", "a,b"), "csv")
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	want := [][]string{{"source", "target"}, {"-7", "'=1+1"}, {"-7", "'+a"}, {"-7", "'-a"}, {"-7", "'@a"}, {"-7", "'\t=a"}, {"-7", "a,b"}}
	if err != nil || !reflect.DeepEqual(rows, want) || !strings.Contains(notices, "5 names") {
		t.Errorf("%q, %q, %v", rows, notices, err)
	}
}

func TestGonumReadsOurDOT(t *testing.T) {
	text, _, _ := written(t, star("node", "a b", "é", "1a", "--"), "dot")
	file, err := gonumdot.ParseString(text)
	if err != nil || len(file.Graphs[0].Stmts) != 5+4 {
		t.Error(file, err)
	}
}

func TestWritingRefusesWhatItWouldLose(t *testing.T) {
	refused := map[string][]string{
		"edgelist": {"a\nb", "#a", "C#", "a b", "a\tb", "a\u00a0b", "a\x1fb", "a\x7f", "\xe9"},
		"csv":      {"a\rb"},
		"graphml":  {"\xe9", "a\x01", "\uffff"},
		"dot":      {`a\`, "a\\\nb", `a"b`, "%a", "a\rb", "\xe9", strings.Repeat("a", 20_000)},
		"mtx":      {""},
	}
	for format, names := range refused {
		for _, name := range names {
			if _, _, err := written(t, star("x", name), format); err == nil {
				t.Errorf("%s took %.20q", format, name)
			}
		}
	}
}

func TestWritingTakesWhatReadersHold(t *testing.T) {
	everywhere := []string{"a,b", "a;b", "é", `a\b`, `a\\`, "a%", "(a", "{}", "[a]", "```", "'", "-", "-1", "007", "<a>", "a&b", "node"}
	taken := map[string][]string{
		"edgelist": {"%a", `"a"`, `"`, "=a", "NA"},
		"csv":      {"#a", "%a", "a b", `"a"`, "na"},
		"graphml":  {"#a", "%a", " a b ", `"a"`, "=a", "NA", "a\r\nb", "\ufffd"},
		"dot":      {"#a", "a b", "=a", "NA", "a\nb"},
		"mtx":      {"a\x00\n\xe9"},
	}
	for format, names := range taken {
		if _, _, err := written(t, star("x", slices.Concat(everywhere, names)...), format); err != nil {
			t.Error(err)
		}
	}
}

// igraph knows neither comments nor quotes: to it, every line that is not blank is an edge.
func TestEdgeListsHaveOnlyEdgesAndBlankLines(t *testing.T) {
	var b csr.Builder
	want := [][]string{{"source", "target"}, {"%a", `"b"`}, {"(c", "d)"}, {"```", "{}"}}
	for _, ends := range want {
		_ = b.AddEdge(ends[0], ends[1])
	}
	_, _ = b.AddNode("# all alone")
	g := b.Graph()
	text, _, err := written(t, g, "edgelist")
	var rows [][]string
	for line := range strings.Lines(text) {
		// A space counts, since a reader may be told that it is the separator.
		if strings.Trim(line, "\t\r\n") != "" {
			rows = append(rows, strings.Fields(line))
		}
	}
	if err != nil || !reflect.DeepEqual(rows, want) {
		t.Errorf("%q, %v", rows, err)
	}
	for _, format := range []string{"", "edgelist"} {
		if got := readAny(t, "", strings.NewReader(text+"# a note\n"), Options{Format: format}); got.content != describe(g) {
			t.Errorf("as %q: %q", format, got)
		}
	}
}

func TestIsolatedNodesOutliveShellTools(t *testing.T) {
	var b csr.Builder
	for node := range 200 {
		_ = b.AddEdge(strconv.Itoa(node), strconv.Itoa(node+1))
		_, _ = b.AddNode(strconv.Itoa(1000 + node))
	}
	g := b.Graph()
	text, _, _ := written(t, g, "edgelist")
	for tool, changed := range map[string]string{
		"sort":     strings.Join(slices.Sorted(strings.Lines(text)), ""),
		"cat":      "# a title\n" + text + text,
		"unix2dos": strings.ReplaceAll(text, "\n", "\r\n"),
		"mac2unix": strings.ReplaceAll(text, "\r", "\n"),
	} {
		if got := readAny(t, "", strings.NewReader(changed), Options{}); got.content != describe(g) {
			t.Errorf("after %s: %.200q", tool, got)
		}
	}
}

func TestGraphMLRepeatsNamesThatIgraphMisreadsAsIDs(t *testing.T) {
	text, _, _ := written(t, star("R&D", "b"), "graphml")
	for _, name := range []string{"R&amp;D", "b"} {
		if !strings.Contains(text, `<data key="name">`+name+"</data>") {
			t.Errorf("no data names %s in %s", name, text)
		}
	}
}

func TestDOTSuitsPydot(t *testing.T) {
	var b csr.Builder
	_ = b.AddEdgeWithLength("a", "b", 1e-7)
	if text, _, _ := written(t, b.Graph(), "dot"); !strings.Contains(text, "[weight=0.0000001]") {
		t.Error(text)
	}
	var alone csr.Builder
	_, _ = alone.AddNode("graph")
	if _, _, err := written(t, alone.Graph(), "dot"); err == nil {
		t.Error("took an isolated node that networkx drops")
	}
}

func TestWritingStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, format := range writtenFormats {
		if _, err := WriteGraph(ctx, io.Discard, star("a", "b"), format); !errors.Is(err, context.Canceled) {
			t.Error(format, err)
		}
	}
}

// The writer spells IDs or looks names up, and works in pieces. The plain loop here does neither.
func TestEdgeListsInPiecesEqualAPlainLoop(t *testing.T) {
	for _, size := range [][2]int{{1, 0}, {2, 1}, {40, 9}, {1000, 1 << 14}, {100_000, 50_000}, {900, 300_000}} {
		g, err := generators.Gnm(t.Context(), size[0], size[1], generators.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var want strings.Builder
		offsets, neighbors := g.Adjacency()
		for u := range g.NodeCount() {
			for _, v := range neighbors[offsets[u]:offsets[u+1]] {
				if u < int(v) {
					fmt.Fprintln(&want, u, v)
				}
			}
		}
		named, _ := g.Renamed(g.Name)
		byID, _, _ := written(t, g, "edgelist")
		byName, _, _ := written(t, named, "edgelist")
		if byID != byName || strings.TrimSpace(byID) != strings.TrimSpace(want.String()) {
			t.Errorf("%v: %d bytes by ID and %d by name; the edges take %d", size, len(byID), len(byName), want.Len())
		}
	}
}

var writtenFormats = []string{"edgelist", "csv", "graphml", "dot", "mtx", "npz"}
