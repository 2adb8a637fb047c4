package filetest

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/graph/encoding/graph6"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/hyptool/hyptool/csr"
	. "github.com/hyptool/hyptool/loaders"
)

// These formats are read line by line, and most number their nodes.

const patternBanner = "%%MatrixMarket matrix coordinate pattern symmetric\n"

var matrixMarketFiles = map[string]fileTest{
	"pattern":                {text: patternBanner + "% note\n\n4 4 2\n2 1\n3 2\n", format: "mtx", want: numbered + "|4"},
	"one percent sign":       {text: "%matrixmarket MATRIX Coordinate Pattern General\n3 3 4\n1 2\n2 1\n2 3\n3 2\n", format: "mtx", want: numbered},
	"values":                 {text: "%%MatrixMarket matrix coordinate real symmetric\n3 3 3\n1 1 4\n2 1 -1e3\n3 2 .5\n", want: numbered, notice: "1 loop"},
	"lengths":                {text: "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 1.5\n3 2 2\n", options: weighted, want: "1~2=1.5|2~3=2"},
	"stored zero":            {text: "%%MatrixMarket matrix coordinate integer general\n3 3 3\n1 2 1\n2 3 1\n1 3 0\n", want: numbered, notice: "1 stored zero"},
	"complex":                {text: "%%MatrixMarket matrix coordinate complex hermitian\n3 3 2\n2 1 0 1\n3 2 1 0\n", want: numbered},
	"commented size":         {text: patternBanner + "% 4 4 2\n1 2\n2 3\n", want: numbered + "|4"},
	"commented size, values": {text: "%%MatrixMarket matrix coordinate integer general\n% 4 4 2\n1 2 1\n2 3 1\n", want: numbered + "|4"},
	"no size":                {text: patternBanner + "1 2\n2 3\n", want: numbered, notice: "no size line"},
	"too many":               {text: patternBanner + "3 3 1\n1 2\n2 3\n", want: numbered, notice: "but 2 follow"},
	"dense":                  {text: "%%MatrixMarket matrix array real general\n3 3\n0\n1\n0\n1\n0\n1\n0\n1\n0\n", want: numbered},
	"dense triangle":         {text: "%%MatrixMarket matrix array real symmetric\n3 3\n0\n1\n0\n0\n1\n0\n", want: numbered},
	"dense, skew":            {text: "%%MatrixMarket matrix array real skew-symmetric\n3 3\n1\n0\n1\n", want: numbered},
	"cut":                    {text: patternBanner + "3 3 3\n2 1\n3 2\n", fault: "line 2: this line promises 3 entries, and only 2"},
	"cut in a line":          {text: "%%MatrixMarket matrix coordinate real general\n3 3 2\n2 1 1\n3 2", fault: "line 4:"},
	"node 0":                 {text: patternBanner + "3 3 1\n0 1\n", fault: `line 3: "0" is no node number from 1 to 3`},
	"banner alone":           {text: patternBanner, fault: "no edges"},
	"rectangle":              {text: "%%MatrixMarket matrix coordinate pattern general\n1 2 1\n1 1\n", fault: "Options.Bipartite", remedy: &Options{Bipartite: true}, want: "left:1~right:1|right:2"},
}

var pajekFiles = map[string]fileTest{
	"edges":                  {text: "My network\n*VERTICES 4\n1 \"a\" 0.1 0.2 ic Red\n2 b\n3 \"c\"\n4 \"d e\"\n*Arcs\n*edges\n1 2 1 c Blue\n2 3 c Red\n", format: "pajek", want: letters + "|d e"},
	"no labels":              {text: "*Vertices 4\n*Arcs\n1 2\n2 3\n", want: numbered + "|4", notice: "directions"},
	"edge lists":             {text: "*Vertices 3\n*Edgeslist\n2 1 3\n", want: numbered},
	"arc lists":              {text: "*Vertices 3\n*Arcslist\n2 1 3\n1\n", want: numbered, notice: "directions"},
	"matrix":                 {text: "*Vertices 3\n*Matrix\n0 1 0\n1 0 -1\n0 -1 0\n", want: numbered, notice: "ignored the weights"},
	"two modes":              {text: "*Vertices 3 1\n*Matrix\n1 1\n", want: "1~2|1~3"},
	"shared label":           {text: "*Vertices 3\n1 x\n2 x\n3 y\n*Edges\n1 2\n2 3\n", want: numbered, notice: "share a label"},
	"label that is a number": {text: "*Vertices 3\n1 3\n*Edges\n1 2\n2 3\n", want: numbered, notice: "share a label"},
	"project":                {text: "*Network n\n*Vertices 3\n*Edges\n1 2\n2 3\n*Partition p\n*Vertices 3\n1\n1\n2\n", want: numbered},
	"default length":         {text: "*Vertices 3\n*Edges\n1 2 1.5\n2 3\n", options: weighted, want: "1~2=1.5|2~3=1", notice: "the format's default"},
	"no lengths":             {text: "*Vertices 2\n*Edges\n1 2\n", options: weighted, fault: "drop Options.Weighted"},
	"two networks":           {text: "*Vertices 9\n*Edges\n1 9\n*Vertices 3\n*Edges\n1 2\n2 3\n", fault: "line 4: the file holds several graphs", remedy: &Options{Select: "2"}, want: numbered},
	"cut matrix":             {text: "*Vertices 2\n*Matrix\n0 1\n", fault: "line 2: this line promises 4"},
	"cut edge":               {text: "*Vertices 2\n*Edges\n1 2\n2", fault: "line 4: an edge needs two nodes"},
	"node past the count":    {text: "*Vertices 2\n*Edges\n1 3\n", fault: "line 3:"},
	"no edges":               {text: "*Vertices 2\n1 a\n", fault: "no edges"},
}

var metisFiles = map[string]fileTest{
	"plain":                  {text: "% note\n3 2\n2\n1 3\n2\n", format: "metis", want: numbered},
	"empty lines":            {text: "5 2\n\n3\n2 4\n3\n\n", format: "metis", want: "1|2~3|3~4|5"},
	"even lines":             {text: "3 3\n2 3\n1 3\n1 2\n", format: "metis", want: "1~2|1~3|2~3"},
	"edge weights":           {text: "3 2 1\n2 5\n1 5 3 6\n2 6\n", options: weighted, want: "1~2=5|2~3=6"},
	"all weights":            {text: "3 2 111 2\n9 8 8 2 5\n9 8 8 1 5 3 6\n9 8 8 2 6\n", want: numbered, notice: "ignored the weights"},
	"edge list of that name": {name: "a.graph", text: "1 2\n2 3\n", format: "edgelist", want: numbered},
	"cut":                    {name: "a.graph", text: "4 3\n2\n1 3\n", fault: "line 1: this line promises 6"},
	"cut stream":             {text: "4 3\n2\n1 3\n", fault: "Options.Format"},
	"empty line lost":        {text: "4 2\n3\n2 4\n3\n", options: Options{Format: "metis"}, fault: "put back any empty lines"},
	"line too many":          {text: "2 1\n2\n1\n1\n", options: Options{Format: "metis"}, fault: "line 4: there are more lines"},
}

var dimacsFiles = map[string]fileTest{
	"arcs":                   {text: "c roads\np sp 4 4\nc\na 1 2 5\na 2 1 5\na 2 3 6\na 3 2 6\n", format: "dimacs", want: numbered + "|4", notice: "ignored the weights"},
	"lengths":                {text: "p sp 3 2\na 1 2 5\na 2 3 6\n", options: weighted, want: "1~2=5|2~3=6"},
	"edges":                  {text: "p edge 3 2\ne 1 2\ne 2 3\n", want: numbered},
	"PACE":                   {text: "p tw 3 2\n1 2\n2 3\n", want: numbered},
	"colouring counts twice": {name: "a.col", text: "p edge 3 4\ne 1 2\ne 2 3\n", want: numbered},
	"cut":                    {text: "p sp 3 3\na 1 2 5\n", fault: "line 1: this line promises 3"},
	"node past the count":    {text: "p sp 3 1\na 1 4 5\n", fault: "line 2:"},
	"flow":                   {text: "p min 2 1\nn 1 4\na 1 2 0 4 7\n", options: weighted, fault: "Options.WeightColumn=5", remedy: &Options{WeightColumn: "5"}, want: "1~2=7"},
}

// "DQc" and ":Fa@x^" are the examples in the definition of the formats.
var graph6Files = map[string]fileTest{
	"graph6":                    {text: "DQc\n", format: "graph6", want: "0~2|0~4|1~3|3~4"},
	"graph6 with its prefix":    {text: ">>graph6<<DQc", format: "graph6", want: "0~2|0~4|1~3|3~4"},
	"sparse6":                   {text: ":Fa@x^\n", format: "sparse6", want: "0~1|0~2|1~2|3|4|5~6"},
	"sparse6 with its prefix":   {text: ">>sparse6<<:Fa@x^\n", format: "sparse6", want: "0~1|0~2|1~2|3|4|5~6"},
	"title of a fitting length": {text: "Data\n1 2\n2 3\n", want: numbered, notice: "1 row above"},
	"two graphs":                {text: "A_\nDQc\n", fault: "line 2: the file holds several graphs", remedy: &Options{Select: "2"}, want: "0~2|0~4|1~3|3~4"},
	"too few graphs":            {text: "DQc\n", options: Options{Select: "2"}, fault: "only 1 graph"},
	"cut":                       {text: ">>graph6<<DQ\n", fault: "line 1: the line is no whole graph"},
	"too long":                  {name: "a.g6", text: "DQcc\n", fault: "line 1: the line is no whole graph"},
}

var adjacencyLists = map[string]fileTest{
	"networkx":               {text: "#a.py\n# GMT Fri Dec 25 15:27:34 2026\n# \nb a c\na\nc\nd\n", format: "adjlist", want: letters + "|d"},
	"tuples":                 {text: "# GMT x\n(0, 0) (0, 1) (1, 0)\n(0, 1)\n", want: "(0, 0)~(0, 1)|(0, 0)~(1, 0)"},
	"by name":                {name: "a.adjlist", text: "b a c\na b\nc b\n", want: letters},
	"commas":                 {name: "a.adjlist", text: "b,a,c\nd e\n", want: letters + "|d e"},
	"colons":                 {text: "b: a, c\na:\tb\nc: b\nd:\n", format: "adjlist", want: letters + "|d"},
	"edge list of that name": {name: "a.adjlist", text: "b a\nb c\n", format: "edgelist", want: letters},
	"multiline":              {text: "# GMT x\na 1\nb {}\n", fault: "line 3: an adjacency list has no attributes"},
	"names with spaces":      {text: "# GMT x\nNew York Rome\nNew Delhi\n", fault: `line 3: "New" starts a second line`},
}

var adjacencyMatrices = map[string]fileTest{
	"Gephi":                  {text: ";a;b;c;d\na;0;1;0;0\nb;1;0;2,5;0\nc;0;2,5;0;0\nd;0;0;0;0\n", format: "csv-matrix", want: letters + "|d", notice: "ignored the weights"},
	"lengths":                {text: ",a,b,c\na,0,1.5,\nb,1.5,0,2\nc,,2,0\n", options: weighted, want: withLengths, notice: "as headings"},
	"columns reordered":      {text: ",c,a,b\na,0,0,1\nb,1,1,0\nc,0,0,1\n", want: letters, notice: "as headings"},
	"names last":             {text: "a,b,c,\n0,1,0,a\n1,0,1,b\n0,1,0,c\n", want: letters, notice: "as headings"},
	"rows in capitals":       {text: ",a,b,c\nA,0,1,0\nB,1,0,1\nC,0,1,0\n", want: letters, notice: "as headings"},
	"case tells names apart": {text: ",a,A,c\nA,1,0,1\na,0,1,0\nc,0,1,0\n", want: "A~a|A~c", notice: "as headings"},
	"quoted with spaces":     {text: "\" \",\"a\",\"b\",\"c\"\n\"a\",\"0\",\" 1 \",\"0\"\n\"b\",\"1\",\"0\",\"1\"\n\"c\",\"0\",\"1\",\"0\"\n", want: letters, notice: "as headings"},
	"remarks":                {text: ",a,b,c,d,note\na,0,1,0,0,x\nb,1,0,1,0,y\nc,0,1,0,0,x\nd,0,0,0,0,z\n", want: letters + "|d", notice: "left out 1 column"},
	"numbered":               {text: ",1,2,3\n1,0,1,0\n2,1,0,1\n3,0,1,0\n", want: numbered, notice: "as headings"},
	"unlabelled":             {text: "0 1 0\n1 0 1\n0 1 0\n", fault: "Options.As=graph if it is an adjacency matrix, Options.As=distances, Options.As=correlations, or Options.As=points", remedy: &Options{As: "graph"}, want: "0~1|1~2"},
	"rectangle":              {text: "1,0,0,0,0\n0,0,0,0,1\n", options: Options{As: "graph"}, fault: "Options.Bipartite", remedy: &Options{Bipartite: true}, want: "left:0~right:0|left:1~right:4|right:1|right:2|right:3"},
	"distances":              {text: ",a,b,c,d\na,0,1,2,3\nb,1,0,1,2\nc,2,1,0,1\nd,3,2,1,0\n", fault: "Options.As=distances", remedy: &Options{As: "graph"}, want: "a~b|a~c|a~d|b~c|b~d|c~d"},
	"cut":                    {text: ",a,b,c,d\na,0,1,0,0\nb,1,0,1,0\nc,0,1,0,0\n", fault: "3 by 4"},
	"NaN":                    {text: ",a,b,c\na,0,NA,0\nb,1,0,1\nc,0,1,0\n", fault: "line 2: the entry for"},
	"infinity":               {text: ",a,b,c\na,0,inf,1\nb,inf,0,1\nc,1,1,0\n", fault: `line 2: the entry for "a" and "b" is infinite`},
}

func TestMatrixMarket(t *testing.T)      { checkFiles(t, matrixMarketFiles) }
func TestPajek(t *testing.T)             { checkFiles(t, pajekFiles) }
func TestMETIS(t *testing.T)             { checkFiles(t, metisFiles) }
func TestDIMACS(t *testing.T)            { checkFiles(t, dimacsFiles) }
func TestGraph6(t *testing.T)            { checkFiles(t, graph6Files) }
func TestAdjacencyLists(t *testing.T)    { checkFiles(t, adjacencyLists) }
func TestAdjacencyMatrices(t *testing.T) { checkFiles(t, adjacencyMatrices) }

func TestReadsGonumsGraph6(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{2, 7, 49, 62, 63, 130} {
		var ours csr.Builder
		theirs := simple.NewUndirectedGraph()
		for v := range n {
			theirs.AddNode(simple.Node(v))
			for u := range v {
				if u == 0 || rng.IntN(4) == 0 {
					theirs.SetEdge(simple.Edge{F: simple.Node(u), T: simple.Node(v)})
					_ = ours.AddEdge(strconv.Itoa(u), strconv.Itoa(v))
				}
			}
		}
		if got := readAny(t, "", strings.NewReader(string(graph6.Encode(theirs))), Options{}); got.content != describe(ours.Graph()) {
			t.Errorf("%d nodes: got %.200q", n, got)
		}
	}
}
