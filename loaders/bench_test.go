package loaders

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hyptool/hyptool/loaders/internal/npy"
)

// benchFormats says how to write a random graph with a node for every five edges. The
// head takes the counts of nodes and edges, a node its number, and an edge its ends.
var benchFormats = []struct {
	name, head, node, middle, edge, tail string
	options                              Options
}{
	{name: "edgelist", edge: "%d %d\n"},
	{name: "csv-weighted", head: "source,target,weight\n", edge: "n%d,n%d,1.5\n", options: Options{Weighted: true}},
	{name: "mtx", head: "%%%%MatrixMarket matrix coordinate pattern symmetric\n%[1]d %[1]d %[2]d\n", edge: "%d %d\n"},
	{name: "dimacs", head: "p sp %d %d\n", edge: "a %d %d 1\n"},
	{name: "pajek", head: "*Vertices %[1]d\n", node: "%[1]d \"n%[1]d\"\n", middle: "*Edges\n", edge: "%d %d\n"},
	{name: "dot", head: "graph {\n", edge: "%d -- %d;\n", tail: "}"},
	{name: "gml", head: "graph [\n", node: "node [ id %d ]\n", edge: "edge [ source %d target %d ]\n", tail: "]"},
	{name: "node-link", head: `{"nodes": [0`, node: `, {"id": %d}`, middle: `], "links": [{"source": 0, "target": 1}`, edge: `, {"source": %d, "target": %d}`, tail: "]}"},
	{name: "graphml", head: "<graphml><graph>", node: "<node id=\"%d\"/>\n", edge: "<edge source=\"%d\" target=\"%d\"/>\n", tail: "</graph></graphml>"},
}

func BenchmarkReadGraph(b *testing.B) {
	for _, format := range benchFormats {
		for _, millions := range []int{1, 10} {
			b.Run(fmt.Sprintf("%s/%dM", format.name, millions), func(b *testing.B) {
				edges, nodes, rng := millions*1e6, millions*2e5, rand.New(rand.NewPCG(1, 1))
				text := []byte(format.head)
				if strings.Contains(format.head, "d\n") {
					text = fmt.Appendf(nil, format.head, nodes, edges)
				}
				for v := 1; v <= nodes && format.node != ""; v++ {
					text = fmt.Appendf(text, format.node, v)
				}
				text = append(text, format.middle...)
				for range edges {
					text = fmt.Appendf(text, format.edge, 1+rng.IntN(nodes), 1+rng.IntN(nodes))
				}
				text = append(text, format.tail...)
				for b.Loop() {
					if _, err := ReadGraph(b.Context(), bytes.NewReader(text), format.options); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func BenchmarkReadEmbedding(b *testing.B) {
	const rows, columns = 50_000, 768
	for _, itemBytes := range []int{2, 4} {
		b.Run(fmt.Sprint("float", 8*itemBytes), func(b *testing.B) {
			data := make([]byte, rows*columns*itemBytes)
			_, _ = rand.NewChaCha8([32]byte{}).Read(data)
			file := string(npy.Header(fmt.Sprint("<f", itemBytes), false, rows, columns)) + string(data)
			for b.Loop() {
				if _, err := ReadMatrix(b.Context(), strings.NewReader(file), Options{As: "points"}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
