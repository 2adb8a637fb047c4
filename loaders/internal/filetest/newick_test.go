package filetest

import (
	"strings"
	"testing"

	"github.com/hyptool/hyptool/csr"
	. "github.com/hyptool/hyptool/loaders"
)

func TestNewickIsWritten(t *testing.T) {
	for name, test := range map[string]struct {
		edges        string
		tips         int
		want, notice string
	}{
		"from the centre": {edges: "a b\nb c\nc d\nd e\n", want: "((a)b,(e)d)c;\n"},
		"lengths":         {edges: "a b 0.1\nb c 2e-9\n", want: "(a:0.1,c:2e-09)b;\n"},
		"a forest":        {edges: "z z\na b\nc d\nd e\n", want: "(c,e)d;\n(b)a;\nz;\n", notice: "wrote 3 trees"},
		"numbers":         {edges: "1 2\n2 3\n", want: "(1,3)2;\n", notice: "support value"},
		"tips":            {edges: "1 2 1\n3 x 2\n2 x 3\n", tips: 3, want: "(1:1,(3:2):3,2:0);\n"},
		"a lone tip":      {edges: "z z\na b\n", tips: 3, want: "(b:1,a:0);\n(z:0);\n", notice: "wrote 2 trees"},
	} {
		options := Options{Weighted: len(strings.Fields(test.edges)) == 3*strings.Count(test.edges, "\n")}
		read, err := Read(t.Context(), strings.NewReader(test.edges), options)
		if err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		result, err := WriteGraphAs(t.Context(), &out, read.Graph, WriteOptions{Name: "out.nwk", Tips: test.tips})
		notices := strings.Join(result.Notices, "\n")
		if err != nil || out.String() != test.want || !strings.Contains(notices, test.notice) || test.notice == "" && notices != "" {
			t.Errorf("%s: %q with %q (%v), want %q", name, out.String(), notices, err, test.want)
		}
	}
}

func checkNewickRoundTrip(t *testing.T, g *csr.Graph) {
	t.Helper()
	text, _, err := written(t, g, "newick")
	if err != nil {
		t.Fatal(err)
	}
	read, err := Read(t.Context(), strings.NewReader(text), Options{Weighted: g.Lengths() != nil})
	if err != nil || describe(read.Graph) != describe(g) {
		t.Errorf("%.200q does not read back (%v)", text, err)
	}
}

func TestNewickKeepsNames(t *testing.T) {
	for _, name := range []string{
		"a b", " a ", "a_b", "it's", "'", `"a"`, "(a)", "[a]", "a:1", "a,b", "a;", "a\nb", "a\tb", "a\r\nb", "x#H1", `a\`,
		`a \\`, "é😀", "node@1", "1.5", "{}",
	} {
		// The name comes first in the text, last, and inside it.
		for _, edges := range [][][2]string{{{name, "p"}, {"p", "q"}}, {{"p", name}, {name, "q"}}, {{"p", "q"}, {"q", name}}} {
			var builder csr.Builder
			for _, edge := range edges {
				_ = builder.AddEdgeWithLength(edge[0], edge[1], 1.0/3)
			}
			checkNewickRoundTrip(t, builder.Graph())
		}
	}
}

func TestNewickOfADeepTree(t *testing.T) {
	edges := make([][2]int32, 50_000)
	for v := range int32(len(edges)) {
		edges[v] = [2]int32{v, v + 1}
	}
	path, _ := csr.Numbered(len(edges)+1, edges)
	checkNewickRoundTrip(t, path)
}

func TestNewickRefuses(t *testing.T) {
	for want, edges := range map[string][][2]string{
		"has a cycle":       {{"a", "b"}, {"b", "c"}, {"c", "a"}, {"c", "d"}},
		"not UTF-8":         {{"a", "\xff"}},
		"control character": {{"a", "\x00"}},
		"backslash":         {{"a", `b c\`}},
	} {
		var builder csr.Builder
		for _, edge := range edges {
			_ = builder.AddEdge(edge[0], edge[1])
		}
		if _, _, err := written(t, builder.Graph(), "newick"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", edges, err, want)
		}
	}
}
