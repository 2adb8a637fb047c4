package filetest

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/hyptool/hyptool/loaders"
)

var lglFiles = map[string]fileTest{
	"plain":                {text: "# a\nb\n\n#b\nc\n# d\n", format: "lgl", want: letters + "|d"},
	"weights":              {text: "# a\nb 2\n# b\nc 3\n", options: weighted, want: "a~b=2|b~c=3"},
	"numbers":              {text: "# 1\n2 5\n# 2\n3 7\n", format: "lgl", want: numbered, notice: "ignored the weights"},
	"two kinds of node":    {text: "# a\nx 0.5\n# b\nx 2\n", options: weighted, want: "a~x=0.5|b~x=2"},
	"or comments":          {text: "# a\nx 1\n# b\nx 2\n# c\nx 1\n", fault: "Options.Format=lgl", remedy: &Options{Format: "lgl"}, want: "a~x|b~x|c~x"},
	"a list of names":      {text: "# names\nada\nbo\n", fault: "one name on each line"},
	"a star by its name":   {name: "a.lgl", text: "# b\na\nc\n", want: letters},
	"edges below comments": {text: "# train\n1 2\n# valid\n2 3\n# test\n1 3\n", format: "edgelist", want: "1~2|1~3|2~3"},
	"edges node by node":   {text: "# 1\n1 2\n# 2\n2 3\n", format: "edgelist", want: numbered},
	"edges below counts":   {text: "# 3\n# 2\n1 2\n2 3\n", format: "edgelist", want: numbered},
	"CSV below comments":   {text: "# one\na,b\n# two\nb,c\n", format: "csv", want: letters},
	"a bad line":           {name: "a.lgl", text: "# a\nb c d\n", options: Options{Format: "lgl"}, fault: "line 2"},
}

var tgfFiles = map[string]fileTest{
	"labels":           {text: "1 New York\n2 b\n3 c\n4 d\n#\n1 2 goes to\n2 3\n", format: "tgf", want: "New York~b|b~c|d"},
	"no labels":        {text: "1\n2\n3\n#\n1 2\n2 3\n", format: "tgf", want: numbered},
	"a shared label":   {text: "1 a\n2 a\n3 b\n#\n1 2\n2 3\n", want: numbered, notice: "share a label"},
	"lengths":          {text: "1 a\n2 b\n#\n1 2 0.5\n", options: weighted, want: "a~b=0.5"},
	"edges around a #": {text: "a b\n#\nb c\n", format: "edgelist", want: letters},
	"half an edge":     {text: "1\n2\n#\n1 2\n2 1\n1\n", fault: "line 6"},
	"no edges":         {text: "1 a\n2 b\n", options: Options{Format: "tgf"}, fault: "cut short"},
}

var gdfFiles = map[string]fileTest{
	"quotes": {
		text:   "nodedef> name VARCHAR,label VARCHAR,color VARCHAR\nn0,'O'Neil, J','1,2,3'\nn1,\"b\"\nn2,it's\nedgedef> node1,node2\nn0, 'n1'\n",
		format: "gdf", want: "O'Neil, J~b|it's",
	},
	"lengths": {
		text:    "NODEDEF>name\n#a\nb\nc\nedgedef>color,node1 VARCHAR,node2 VARCHAR,weight DOUBLE default 7\n'1,2,3',#a,b,2.5\nred,b,c\n",
		options: weighted, want: "#a~b=2.5|b~c=7",
	},
	"directed":     {text: "edgedef>node1,node2,directed BOOLEAN\na,b,true\nb,c,false\n", want: letters, notice: "directions"},
	"a bare comma": {text: "edgedef>node1,node2\na,b,c\n", fault: "line 2: the edge has 3 values"},
	"half an edge": {text: "edgedef>node1,node2\na\n", fault: "line 2"},
}

var sifFiles = map[string]fileTest{
	"one target each":   {text: "a pp b\nb pd c\nd\n", format: "sif", want: letters + "|d"},
	"other relations":   {text: "b binds a c\nc binds d\n", format: "sif", want: letters + "|c~d"},
	"tabs":              {text: "a 1\tinteracts with\tb 2\tc\nd e\n", want: "a 1~b 2|a 1~c|d e"},
	"signs":             {name: "a.sif", text: "1 1 2\n2 -1 3\n", want: numbered},
	"headings":          {name: "a.sif", text: "source\tinteraction\ttarget\na\tpp\tb\nb\tpp\tc\n", want: letters, notice: "headings"},
	"misnamed edges":    {name: "a.sif", text: "a b\nb c\n", format: "edgelist", want: letters},
	"a score":           {text: "a pp b 0.5\nb pp c 0.7\n", fault: "Options.Columns=1,3", remedy: &Options{Columns: []string{"1", "3"}}, want: letters},
	"tabs and blanks":   {text: "a\tpp\tb\nb pp c\n", fault: "line 2"},
	"adjacency, not it": {text: "a b c d\nb c d\n", fault: "adjlist"},
}

var newickFiles = map[string]fileTest{
	"named":          {text: "(a,c)b;\n", format: "newick", want: letters},
	"lengths":        {text: "[&R] ((a:1,'it''s, [b]':2e-1[&x=1])95:3,\n c_d : 0)r:9;", options: weighted, want: "95~a=1|95~it's, [b]=0.2|95~r=3|c_d~r=0"},
	"support values": {text: "((a,b)100,(c,a)100);", want: "100@2~a@3|100@2~b|100@2~node@1|100@5~a@7|100@5~c|100@5~node@1", notice: "numbered 5 nodes"},
	"no names":       {text: "(,);", want: "node@1~node@2|node@1~node@3", notice: "numbered 3 nodes"},
	"a network":      {text: "(((a)h#H1::0.3)x,(#H1)y)r;", want: "#H1~a|#H1~x|#H1~y|r~x|r~y"},
	"several":        {text: "(x,y)z;\n(a,c)b;\n", fault: "Options.Select=1", remedy: &Options{Select: "2"}, want: letters},
	"no semicolon":   {text: "(a:1,c:2)b\n", want: letters, notice: "ignored the weights"},
	"cut":            {text: "((a,b),(c", fault: "cut short"},
	"unpaired":       {text: "(a:1,b:1));", fault: "out of place"},
	"lacks a length": {text: "(a:1,\nb)c;", options: weighted, fault: "line 2: the edge has no weight"},
	"tuples":         {text: "(0, 1) (0, 2)\n", format: "edgelist", want: "(0, 1)~(0, 2)"},
	"NEXUS": {
		text:   "#nexus\nbegin taxa; taxlabels 'tree; x' c; end;\n[tree t = (p,q);]\nBEGIN TREES;\n translate\n 1 a,\n 2 'c'\n;\n tree * one [&l=1] = [&U] (1,2)b;\nend;\n",
		format: "nexus", want: letters,
	},
	"NEXUS without trees": {text: "#NEXUS\nbegin data; matrix a ACGT; end;\n", fault: "NEXUS file has no tree"},
}

var dlFiles = map[string]fileTest{
	"matrix":          {text: "DL N = 4\nData:\n0 1 0 0 1 0\n1 0\n0 1 0 0\n0 0 0 0\n", format: "dl", want: numbered + "|4"},
	"labels":          {text: "dl n=3 format=fullmatrix\nlabels:\ndata,\"b 2\"\nn\ndata:\n0 2 0\n2 0 3\n0 3 0\n", options: weighted, want: "b 2~data=2|b 2~n=3"},
	"embedded":        {text: "dl\nn=3\nlabels embedded\ndata:\na b c\nc 0 1 0\na 0 1 0\nb 1 0 1\n", want: letters},
	"embedded rows":   {text: "dl n=3\nrow labels embedded\ndata:\na 0 1 0\nb 1 0 1\nc 0 1 0\n", want: numbered},
	"as exported":     {text: "DL\nN=3\nFORMAT = FULLMATRIX DIAGONAL PRESENT\nROW LABELS:\n\"a\"\n\"b\"\n\"c\"\nCOLUMN LABELS:\n\"a\"\n\"b\"\n\"c\"\nLEVEL LABELS:\n\"x\"\nDATA:\n0 1 0\n1 0 1\n0 1 0\n", want: letters},
	"lower half":      {text: "dl n=3 format=lh diagonal=absent\ndata:\n1\n0 1\n", want: numbered},
	"upper half":      {text: "dl n=3, format=upperhalf\ndata:\n0 1 0\n0 1\n0\n", want: numbered},
	"edges":           {text: "dl n=3 format=edgelist1\nlabels: a,b,c\ndata:\n1 2 4\n2,3\n1 3 0\n", options: weighted, want: "a~b=4|b~c=1", notice: "gave length 1"},
	"embedded edges":  {text: "dl n=4\nformat = edgelist1\nlabels embedded:\ndata:\na b\nb c\n", want: letters + "|node@4"},
	"embedded number": {text: "dl n=2 format=el1 labels embedded data:\n70 30\n", want: "30~70"},
	"node lists":      {text: "dl n=4 format=nodelist1\nlabels embedded\ndata:\nb a c\nd\n", want: letters + "|d"},
	"two modes":       {text: "dl nr=1 nc=2 format=edgelist2\ndata:\n1 1\n", want: "left:1~right:1|right:2", notice: "two sides"},
	"two matrices":    {text: "dl n=3 nm=2 format=el1\ndata:\n1 3\n!\n1 2\n2 3\n", fault: "Options.Select=1", remedy: &Options{Select: "2"}, want: numbered},
	"cut":             {text: "dl n=3\ndata:\n0 1 0\n1 0\n", fault: "cut short"},
	"too long":        {text: "dl n=2\ndata:\n0 1 0\n1 0 1\n", fault: "more data"},
	"a label more":    {text: "dl n=2 format=el1\nlabels embedded\ndata:\na b\nA b\n", fault: "line 5"},
	"blocks":          {text: "dl n=2 format=blockmatrix\ndata:\n", fault: "blockmatrix"},
	"a large count":   {text: "dl n=900000000 format=el1 labels embedded\ndata:\na b\n", fault: "past the limit"},
	"a node named dl": {text: "dl n\nn x\n", format: "edgelist", want: "dl~n|n~x"},
}

var cytoscapeFiles = map[string]fileTest{
	"from the desktop": {
		text: `{"format_version": "1.0", "data": {"name": "n"}, "elements": {"nodes": [{"data": {"id": "61", "SUID": 61, "name": "a", "source": "x", "target": "y"},
			"position": {"x": 1}}, {"data": {"id": "62", "name": "b"}}, {"data": {"id": "63", "name": "c"}}],
			"edges": [{"data": {"id": "70", "SUID": 70, "source": "61", "target": "62", "name": "a (pp) b", "weight": 2}}]}}`,
		options: weighted, format: "cyjs", want: "a~b=2|c",
	},
	"networkx's numbers": {text: `{"elements": {"nodes": [{"data": {"id": "1", "value": 1}}, {"data": {"id": "2"}}], "edges": [{"data": {"source": 1, "target": 2}}]}}`, want: "1~2"},
	"one list":           {text: `[{"data": {"source": "a", "target": "b"}}, {"group": "nodes", "data": {"id": "a"}}, {"data": {"id": "b"}}]`, format: "cyjs", want: "a~b"},
	"a stray end":        {text: `{"elements": [{"data": {"id": "a"}}, {"data": {"source": "a", "target": "b"}}]}`, fault: "none of the nodes"},
	"other records":      {text: `[{"x": 1}]`, fault: "no graph"},
}

const tntpHead = "<NUMBER OF ZONES> 1\t\n<NUMBER OF NODES> 4\n<FIRST THRU NODE> 1\n<NUMBER OF LINKS> 3\n<END OF METADATA>\n\n"

var tntpFiles = map[string]fileTest{
	"the shorter direction": {
		text:    tntpHead + "~ \tInit node \tTerm node \tCapacity \tLength (ft)\tFree Flow Time\t;\n\t1\t2\t90\t5\t1\t;\n\t2\t1\t90\t4\t1\t;\n\t2\t3\t90\t0\t2;\n",
		options: weighted, format: "tntp", want: "1~2=4|2~3=0|4", notice: "the shorter",
	},
	"times":       {text: tntpHead + "~ a note\n1 2 9 5 1\n2 1 9 4 1\n2 3 9 1 2\n", options: Options{WeightColumn: "free_flow_time"}, want: "1~2=1|2~3=2|4", notice: "free_flow_time"},
	"gaps":        {text: tntpHead + "10 20 ;\n20 30 ;\n30 40 ;\n", want: "10~20|20~30|30~40", notice: "directions"},
	"no lengths":  {text: tntpHead + "~ tail head volume cost\n1 2 9 5\n", options: weighted, fault: "Options.WeightColumn"},
	"cut":         {text: tntpHead + "1 2 9 5 ;\n", fault: "promises 3"},
	"trip tables": {text: "<NUMBER OF ZONES> 2\n<TOTAL OD FLOW> 5\n<END OF METADATA>\nOrigin 1\n2 : 5;\n", fault: "holds trips"},
}

func TestLGL(t *testing.T)       { checkFiles(t, lglFiles) }
func TestTGF(t *testing.T)       { checkFiles(t, tgfFiles) }
func TestGDF(t *testing.T)       { checkFiles(t, gdfFiles) }
func TestSIF(t *testing.T)       { checkFiles(t, sifFiles) }
func TestNewick(t *testing.T)    { checkFiles(t, newickFiles) }
func TestDL(t *testing.T)        { checkFiles(t, dlFiles) }
func TestCytoscape(t *testing.T) { checkFiles(t, cytoscapeFiles) }
func TestTNTP(t *testing.T)      { checkFiles(t, tntpFiles) }

func FuzzLGL(f *testing.F)       { fuzzReader(f, "lgl", lglFiles) }
func FuzzTGF(f *testing.F)       { fuzzReader(f, "tgf", tgfFiles) }
func FuzzGDF(f *testing.F)       { fuzzReader(f, "gdf", gdfFiles) }
func FuzzSIF(f *testing.F)       { fuzzReader(f, "sif", sifFiles) }
func FuzzNewick(f *testing.F)    { fuzzReader(f, "newick", newickFiles) }
func FuzzNEXUS(f *testing.F)     { fuzzReader(f, "nexus", newickFiles) }
func FuzzDL(f *testing.F)        { fuzzReader(f, "dl", dlFiles) }
func FuzzCytoscape(f *testing.F) { fuzzReader(f, "cyjs", cytoscapeFiles) }
func FuzzTNTP(f *testing.F)      { fuzzReader(f, "tntp", tntpFiles, Options{WeightColumn: "5"}) }

func TestFormatsAreKnownPastTheUsualHead(t *testing.T) {
	const nodes = 9000
	var tgf, lgl, newick strings.Builder
	for i := range nodes {
		fmt.Fprintf(&tgf, "%d name%d\n", i, i)
		fmt.Fprintf(&lgl, "name%d\n", i)
		fmt.Fprintf(&newick, "name%d,", i)
	}
	for format, test := range map[string]struct {
		text         string
		nodes, edges int
	}{
		"tgf":      {text: tgf.String() + "#\n1 2\n", nodes: nodes, edges: 1},
		"edgelist": {text: tgf.String(), nodes: 2 * nodes, edges: nodes},
		"lgl":      {text: "# hub\n" + lgl.String() + "# name1\nname2\n", nodes: nodes + 1, edges: nodes + 1},
		"newick":   {text: "(" + newick.String() + "last);", nodes: nodes + 2, edges: nodes + 1},
	} {
		got, err := ReadGraph(t.Context(), strings.NewReader(test.text), Options{})
		if err != nil || got.Format != format || got.Graph.NodeCount() != test.nodes || got.Graph.EdgeCount() != test.edges {
			t.Errorf("%s: %v, %v", format, got, err)
		}
	}
}

// The counts and the sums of the shorter directions are by pandas.
func TestRoadNetworks(t *testing.T) {
	data := os.Getenv("HYPTOOL_DATA")
	if data == "" {
		t.Skip("HYPTOOL_DATA is not set")
	}
	for name, want := range map[string]struct {
		nodes, edges int
		length       float64
	}{
		"Anaheim_net.tntp":            {nodes: 416, edges: 634, length: 1607826.0},
		"ChicagoRegional_net.tntp.gz": {nodes: 12982, edges: 20627, length: 14328.74},
		"Philadelphia_net.tntp.gz":    {nodes: 13389, edges: 21246, length: 9422.52},
	} {
		got, err := ReadGraphFile(t.Context(), filepath.Join(data, "roads", name), weighted)
		if err != nil {
			t.Fatal(err)
		}
		length := 0.0
		for _, half := range got.Graph.Lengths() {
			length += half / 2
		}
		if got.Graph.NodeCount() != want.nodes || got.Graph.EdgeCount() != want.edges || math.Abs(length-want.length) > 1e-6 {
			t.Errorf("%s: %d nodes, %d edges, length %v", name, got.Graph.NodeCount(), got.Graph.EdgeCount(), length)
		}
	}
}
