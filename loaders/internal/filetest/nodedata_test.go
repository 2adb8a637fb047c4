package filetest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/dataset"
	. "github.com/hyptool/hyptool/loaders"
	"github.com/hyptool/hyptool/loaders/internal/partition"
)

type files = map[string]string

// describeNodes gives each node's name, features, class and part in order, and then the edges.
func describeNodes(n *dataset.Nodes) string {
	var text strings.Builder
	for node := range int32(n.Graph.NodeCount()) {
		text.WriteString(n.Graph.Name(int64(node)))
		if n.Features != nil {
			row := make([]float32, n.Features.Columns)
			n.Features.Row(int(node), row)
			fmt.Fprint(&text, row)
		}
		if n.Labels != nil && n.Labels[node] >= 0 {
			text.WriteString("=" + n.Classes[n.Labels[node]])
		}
		for _, split := range n.Splits() {
			for part, members := range partition.Members(&split) {
				if slices.Contains(*members, node) {
					text.WriteString("/" + partition.Words[part][0])
				}
			}
		}
		text.WriteString(" ")
	}
	return text.String() + describe(n.Graph)
}

// readFolder wants valid data, or an InputError that names a file.
func readFolder(t *testing.T, content files, options NodeOptions) outcome {
	t.Helper()
	folder := t.TempDir()
	for name, text := range content {
		save(t, folder, name, text)
	}
	local := strings.NewReplacer(folder+string(filepath.Separator), "", folder, ".").Replace
	data, err := ReadNodeData(t.Context(), folder, options)
	if err != nil {
		_, isContent := errors.AsType[*InputError](err)
		if _, hasPath := errors.AsType[*fs.PathError](err); !isContent || !hasPath {
			t.Fatalf("untyped error %v", err)
		}
		return outcome{fault: local(err.Error())}
	}
	if err := data.Validate(); err != nil {
		t.Fatalf("%q: %v", content, err)
	}
	return outcome{content: describeNodes(&data.Nodes), notices: local(strings.Join(data.Notices, "\n"))}
}

var (
	bareFolder  = files{"edges.csv": "2,1\n0,1\n", "features.csv": "0.5,1\n2,0\n-3,4\n5,6\n", "labels.csv": "1\n0\n1\n0\n", "split.csv": "train\nval\ntest\ntrain\n"}
	namedFolder = files{"edges.csv": "source,target\nc,b\na,b\n", "features.csv": "node,x,y\nd,5,6\nb,2,0\na,0.5,1\nc,-3,4\n", "labels.csv": "node,label\nc,big cat\na,big cat\nd,dog\n"}
)

const (
	bareNodes  = "0[0.5 1]=1/train 1[2 0]=0/val 2[-3 4]=1/test 3[5 6]=0/train 0~1|1~2|3"
	namedNodes = "a[0.5 1]=big cat b[2 0] c[-3 4]=big cat d[5 6]=dog a~b|b~c|d"
	bareGap    = "0[0.5 1]=1/train 1[2 0] 2[-3 4]=1/test 3[5 6]=0/train 0~1|1~2|3"
)

// folderTest changes one file of a folder. Empty text removes it.
type folderTest struct {
	base          files
	name, text    string
	options       NodeOptions
	want          string
	notice, fault string
}

var folderTests = map[string]folderTest{
	"bare":                    {base: bareFolder, want: bareNodes, notice: `features.csv: added 1 node that no edge names, such as "3"`},
	"named":                   {base: namedFolder, want: namedNodes, notice: "no label for 1 of 4 nodes"},
	"edges alone":             {name: "edges.csv", text: "n10,n9\nn9,m\n", want: "m n9 n10 m~n9|n10~n9"},
	"hashtags":                {base: files{"edges.csv": "a,#b\na,#c\n"}, name: "labels.csv", text: "# A remark\nnode,label\na,x\n#b,y\n#another\n#c,x\n", want: "#b=y #c=x a=x #b~a|#c~a"},
	"only hashtags":           {base: files{"edges.csv": `"#a",#b` + "\n"}, name: "labels.csv", text: "#a x\n#b y\n", want: "#a=x #b=y #a~#b"},
	"features of hashtags":    {base: files{"edges.csv": `"#a",#b` + "\n"}, name: "features.csv", text: "node,x\n#b,2\n#a,1\n", want: "#a[1] #b[2] #a~#b"},
	"no features":             {base: namedFolder, name: "features.csv", want: "a=big cat b c=big cat d=dog a~b|b~c|d"},
	"odd edge headings":       {base: namedFolder, name: "edges.csv", text: "citing,cited\nc,b\na,b\n", want: namedNodes, notice: "first row as headings"},
	"edges as floats":         {base: bareFolder, name: "edges.csv", text: "2.0,1.0\n0.0,1.0\n", want: bareNodes},
	"counted from 1":          {base: files{"edges.csv": "1,2\n3,2\n"}, name: "labels.csv", text: "a\nb\na\n", want: "1=a 2=b 3=a 1~2|2~3", notice: "first row as node 1"},
	"pandas index":            {base: bareFolder, name: "features.csv", text: ",0,1\n1,2.0,0.0\n0,0.5,1.0\n2,-3.0,4.0\n3,5.0,6.0\n", want: bareNodes},
	"headings, no names":      {base: bareFolder, name: "features.csv", text: "x,y\n0.5,1\n2,0\n-3,4\n5,6\n", want: bareNodes},
	"numbers as names":        {base: bareFolder, name: "features.csv", text: "paper,x,y\n3,5,6\n1,2,0\n0,0.5,1\n2,-3,4\n", want: bareNodes},
	"counts, no names":        {base: files{"edges.csv": "0,1\n1,2\n"}, name: "features.csv", text: "age,size\n31,1\n45,2\n31,3\n", want: "0[31 1] 1[45 2] 2[31 3] 0~1|1~2", notice: "in the order of the nodes"},
	"numbered headings":       {base: files{"edges.csv": "0,1\n"}, name: "features.csv", text: "0,1,2\n1,0,0\n0,0,7\n", want: "0[1 0 0] 1[0 0 7] 0~1", notice: "line 1 as headings"},
	"identity":                {base: files{"edges.csv": "0,1\n"}, name: "features.csv", text: "1,0\n0,1\n", want: "0[1 0] 1[0 1] 0~1"},
	"one feature":             {base: files{"edges.csv": "0,1\n"}, name: "features.csv", text: "1\n0\n", want: "0[1] 1[0] 0~1"},
	"ids, no headings":        {base: files{"edges.csv": "35,1033\n"}, name: "features.csv", text: "1033\t0\t1\tAI\n35\t2\t0\tML\n", want: "35[2 0] 1033[0 1] 1033~35", notice: "left out 1 column"},
	"ids or ranks":            {base: files{"edges.csv": pathGraph(7)}, name: "features.csv", text: "1,5\n0,5\n2,5\n3,5\n4,5\n5,5\n6,5\n7,5\n", fault: "NodeOptions.Names=yes or no"},
	"told of no names":        {base: files{"edges.csv": "0,1\n"}, name: "features.csv", text: "a,b\n1,5\n0,6\n", options: NodeOptions{Names: "no"}, want: "0[1 5] 1[0 6] 0~1"},
	"German spreadsheet":      {base: namedFolder, name: "features.csv", text: "My nodes;;;\n\nnode;x;y;\nd;5;6;\nb;2;0;\n;;;\na;0,5;1;\nc;-3;4;\n", want: namedNodes, notice: "skipped 1 row"},
	"index, label, boolean":   {base: namedFolder, name: "features.csv", text: ",who,x,label,y\n0,d,5,1,6\n1,b,2,0,False\n2,a,0.5,1,True\n3,c,-3,1,4\n", want: namedNodes, notice: `4 ("label")`},
	"gap in features":         {base: namedFolder, name: "features.csv", text: "node,x,y\nd,5,6\nb,,0\na,1,1\nc,1,4\n", fault: `features.csv: line 3: column 2 ("x") has no value`},
	"NaN":                     {base: bareFolder, name: "features.csv", text: "1,1\nnan,0\n1,4\n5,6\n", fault: "line 2: column 1 has no value"},
	"past float32":            {base: bareFolder, name: "features.csv", text: "1,1\n2,1e39\n1,4\n5,6\n", fault: `line 2: "1e39" in column 2 is too large`},
	"word":                    {base: bareFolder, name: "features.csv", text: "1,1\n2,0\n1,4\n5,six\n1,1\n", fault: `line 4: "six" in column 2 is no number`},
	"short row":               {base: bareFolder, name: "features.csv", text: "1,1\n2,0\n1,4\n5\n", fault: "line 4: the row has 1 fields"},
	"too few rows":            {base: bareFolder, name: "features.csv", text: "0.5,1\n2,0\n", fault: "for the nodes 0 to 1, but edges.csv has a node 2"},
	"node twice":              {base: namedFolder, name: "features.csv", text: "node,x\na,1\nb,2\nc,3\nb,4\n", fault: `line 5: the node "b" is on line 3 already`},
	"node without a row":      {base: namedFolder, name: "features.csv", text: "node,x\na,1\nB,2\nc,3\n", fault: `no row for the node "b" of edges.csv (is "B" meant?)`},
	"bare, named edges":       {base: namedFolder, name: "features.csv", text: "1,2\n3,4\n5,6\n", fault: `row i is node i, but there is a node "c"`},
	"blanks in numbers":       {base: namedFolder, name: "features.csv", text: "node;x;y\na;1;4 031,5\nb;2;1 200\nc;3;9 000\n", fault: `line 2: "4 031,5" in column 3 ("y") is no number`},
	"column starts late":      {base: bareFolder, name: "features.csv", text: strings.Repeat("0.5,\n", 70) + "0.5,1\n", fault: "line 71: column 2 has a value here"},
	"vocabulary":              {base: files{"edges.csv": "0,1\n1,2\n"}, name: "features.csv", text: "paper,tree,name\n2,0,1\n1,1,1\n0,3,0\n", want: "0[3 0] 1[1 1] 2[0 1] 0~1|1~2"},
	"composed accents":        {base: files{"edges.csv": "a,ë\n"}, name: "features.csv", text: "node,x\na,1\ne\u0308,2\n", want: "a[1] ë[2] a~ë"},
	"a row for each spelling": {base: files{"edges.csv": "a,ë\n"}, name: "features.csv", text: "node,x\na,1\ne\u0308,2\në,3\n", want: "a[1] e\u0308[2] ë[3] a~ë|e\u0308"},
	"odd headings unsettled":  {name: "edges.csv", text: "citing,cited\nc,b\na,b\n", fault: "edges.csv: line 1: neither"},
	"first edge is named":     {base: files{"edges.csv": "Ann,Bob\nc,b\n"}, name: "labels.csv", text: "node,label\nAnn,x\n", want: "Ann=x Bob b c Ann~Bob|b~c"},
	"web page":                {base: bareFolder, name: "features.csv", text: "<html>", fault: "web page"},

	"lone heading":       {base: bareFolder, name: "labels.csv", text: "genre\n1\n0\n1\n0\n", want: bareNodes},
	"title, heading":     {base: bareFolder, name: "labels.csv", text: "My labels\n\nlabel\n1\n0\n1\n0\n", want: bareNodes},
	"heading of words":   {base: bareFolder, name: "split.csv", text: "use\nTrain\nvalidation\nTEST\ntrain\n", want: bareNodes},
	"title alone":        {base: bareFolder, name: "labels.csv", text: "My labels\nof May\n\n1\n0\n1\n0\n", want: bareNodes},
	"trailing commas":    {base: bareFolder, name: "split.csv", text: "train,\nval,\ntest,\ntrain,\n", want: bareNodes},
	"word among numbers": {base: files{"edges.csv": "0,1\n1,2\n"}, name: "labels.csv", text: "0\n#REF!\n1\n", want: "0=0 1=#REF! 2=1 0~1|1~2", notice: "though most are numbers"},
	"savetxt":            {base: bareFolder, name: "labels.csv", text: "1.000000000000000000e+00\n0.000000000000000000e+00\n1.0\n0\n", want: bareNodes},
	"series":             {base: bareFolder, name: "labels.csv", text: ",0\n3,0\n0,1\n1,0\n2,1\n", want: bareNodes},
	"R":                  {base: bareFolder, name: "labels.csv", text: "\"x\"\n\"0\" 1\n\"1\" NA\n\"2\" 1\n\"3\" 0\n", want: bareGap, notice: `took "NA", on 1 row, as no label`},
	"minus one":          {base: bareFolder, name: "labels.csv", text: "1\n-1\n1\n0\n", want: bareGap, notice: "left 1 node without a label out"},
	"empty quotes":       {base: bareFolder, name: "labels.csv", text: "1.0\n\"\"\n1.0\n0.0\n", want: bareGap},
	"empty line":         {base: bareFolder, name: "labels.csv", text: "1\n\n1\n0\n", want: bareGap, notice: "1 empty line"},
	"stray lines":        {base: bareFolder, name: "labels.csv", text: "\n1\n\n0\n1\n0\n\n", want: bareNodes},
	"words":              {base: files{"edges.csv": "0,1\n1,2\n"}, name: "labels.csv", text: "Case Based\nNeural Networks\nTheory\n", want: "0=Case Based 1=Neural Networks 2=Theory 0~1|1~2"},
	"no heading":         {base: namedFolder, name: "labels.csv", text: "d\tdog\nc\tbig cat\nb\t\na\tbig cat\n", want: namedNodes},
	"odd headings":       {base: namedFolder, name: "labels.csv", text: "Animals,\npet,kind\nd,dog\nc,big cat\na,big cat\n", want: namedNodes},
	"label first":        {base: namedFolder, name: "labels.csv", text: "Class,age,ID\ndog,1,d\nbig cat,2,c\nbig cat,3,a\n", want: namedNodes},
	"index before":       {base: namedFolder, name: "labels.csv", text: ",pet,kind\n0,d,dog\n1,c,big cat\n2,a,big cat\n", want: namedNodes},
	"unknown node":       {base: namedFolder, name: "labels.csv", text: "node,label\na,x\ne,y\n", fault: `labels.csv: line 3: there is no node "e" in features.csv`},
	"other names":        {base: files{"edges.csv": "1,2\n"}, name: "labels.csv", text: "node,label\nn1,x\nn2,y\n", fault: "only 0 of its 2 nodes"},
	"label too many":     {base: bareFolder, name: "labels.csv", text: "0\n1\n0\n1\n0\n", fault: "there are 5 rows, and features.csv has 4"},
	"told of heading":    {base: files{"edges.csv": "0,1\n"}, name: "labels.csv", text: "0\n1\n0\n", options: NodeOptions{Header: "yes"}, want: "0=1 1=0 0~1"},
	"label too few":      {base: bareFolder, name: "labels.csv", text: "0\n1\n0\n", fault: "there are 3 rows, and features.csv has 4"},
	"several columns":    {base: namedFolder, name: "labels.csv", text: "node,kind,size\na,x,1\n", fault: `head the one to read "label"`},
	"no label":           {base: namedFolder, name: "labels.csv", text: "node,label\na,\n", fault: "no node has a label"},
	"bad part":           {base: bareFolder, name: "split.csv", text: "train\ntrian\ntest\ntrain\n", fault: `split.csv: line 2: "trian" is no part`},
	"no edges":           {base: bareFolder, name: "edges.csv", fault: "no edges.csv among"},
	"two candidates":     {base: files{"edges.txt": "0 1\n"}, name: "edges.tsv", text: "0\t1\n", fault: "name one with NodeOptions.Edges"},
	"unread file":        {base: files{"edges.csv": "0,1\n"}, name: "classes.csv", text: "a\nb\n", want: "0 1 0~1", notice: `did not read ["classes.csv"]`},

	"arrays": {base: files{
		"g.edges.csv": bareFolder["edges.csv"], "split.csv": bareFolder["split.csv"], "g.labels.npy": floats("4,", 1, 0, 1, 0),
		"g.feats.npy": npyFile("<f4", true, "4, 2", []float32{0.5, 2, -3, 5, 1, 0, 4, 6}),
	}, want: bareNodes},
	"one-hot":       {base: bareFolder, name: "labels.csv", text: integers("4, 2", 0, 1, 0, 0, 0, 1, 1, 0), want: bareGap},
	"two-hot":       {base: bareFolder, name: "labels.csv", text: integers("4, 2", 0, 1, 1, 1, 0, 1, 1, 0), fault: "row 1 of an array of the shape (4, 2) is not one-hot"},
	"array of text": {base: files{"edges.csv": "0,1\n"}, name: "labels.npy", text: npyFile("<U2", false, "2,", []rune("né猫\x00")), want: "0=né 1=猫 0~1"},
	"infinite":      {base: files{"edges.csv": "0,1\n"}, name: "features.npy", text: floats("2, 1", 0, math.Inf(1)), fault: "[1, 0] is +Inf"},
	"stored twice": {base: files{"edges.csv": "0,3\n"}, name: "features.npz", text: scipyFile("coo", "row.npy", integers("2,", 1, 1), "col.npy", integers("2,", 2, 2)),
		want: "0[0 0 0 0] 1[0 0 3.5 0] 2[0 0 0 0] 3[0 0 0 0] 0~3|1|2"},
}

func TestDataSetFolders(t *testing.T) { checkFolders(t, folderTests) }

func checkFolders(t *testing.T, tests map[string]folderTest) {
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			content := files{}
			maps.Copy(content, test.base)
			if content[test.name] = test.text; test.text == "" {
				delete(content, test.name)
			}
			got := readFolder(t, content, test.options)
			if got.content != test.want || !strings.Contains(got.notices, test.notice) || !strings.Contains(got.fault, test.fault) {
				t.Fatalf("got %q", got)
			}
			for way, text := range resaved(test.text) {
				if content[test.name] = text; test.text != "" && readFolder(t, content, test.options) != got {
					t.Errorf("with %s: %q", way, readFolder(t, content, test.options))
				}
			}
		})
	}
}

func randomNodes(random *rand.Rand, nodes, columns int, density float64) *dataset.Nodes {
	var builder csr.Builder
	n := &dataset.Nodes{Features: &dataset.Features{Columns: columns}, Classes: []string{"#1", `a "b"`, "c d", "e,f"}}
	for node := range nodes {
		_, _ = builder.AddNode(strconv.Itoa(node))
		n.Labels = append(n.Labels, max(random.Int32N(5)-1, int32(-node)))
		for range columns {
			value := float32(random.NormFloat64())
			if random.Float64() > density {
				value = 0
			}
			n.Features.Values = append(n.Features.Values, value)
		}
	}
	_ = builder.AddEdge("0", "1")
	for range nodes {
		_ = builder.AddEdge(strconv.Itoa(random.IntN(nodes)), strconv.Itoa(random.IntN(nodes)))
	}
	n.Graph, n.Split = builder.Graph(), dataset.SplitByClass(n.Labels, dataset.SplitOptions{})
	return n
}

func TestFoldersReadBackBareOrShuffled(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 60 {
		folder, want := t.TempDir(), randomNodes(random, 2+random.IntN(120), 1+random.IntN(6), random.Float64())
		if err := WriteNodeData(t.Context(), folder, want); err != nil {
			t.Fatal(err)
		}
		bare, err := ReadNodeData(t.Context(), folder, NodeOptions{})
		if err != nil || describeNodes(&bare.Nodes) != describeNodes(want) {
			t.Fatalf("round %d: %v, %+v", round, err, bare)
		}
		if isSparse := 2*nonzeros(want.Features.Values) < len(want.Features.Values); isSparse != (bare.Features.Offsets != nil) {
			t.Fatalf("round %d: the features should be sparse: %v", round, isSparse)
		}
		for name, heading := range (files{"features.csv": strings.Repeat(",f", want.Features.Columns), "labels.csv": ",kind", "split.csv": ",use"}) {
			text, _ := os.ReadFile(filepath.Join(folder, name))
			var rows []string
			for line := range strings.Lines(string(text)) {
				rows = append(rows, fmt.Sprint(len(rows), ",", line))
			}
			random.Shuffle(len(rows), reflect.Swapper(rows))
			save(t, folder, name, "paper"+heading+"\n"+strings.Join(rows, ""))
		}
		if named, err := ReadNodeData(t.Context(), folder, NodeOptions{}); err != nil || describeNodes(&named.Nodes) != describeNodes(want) {
			t.Fatalf("round %d, shuffled: %v, %+v", round, err, named)
		}
	}
}

func TestFilesNamedSingly(t *testing.T) {
	folder := t.TempDir()
	table := save(t, folder, "nodes.csv", "id,x,label,split\nb,2,7,test\na,1,8,train\n")
	options := NodeOptions{Features: table, Labels: table, Split: table, Graph: weighted, Stdin: strings.NewReader("b a 1.5\n")}
	data, err := ReadNodeData(t.Context(), "-", options)
	if err != nil || describeNodes(&data.Nodes) != "a[1]=8/train b[2]=7/test a~b=1.5" || !slices.Equal(data.Features.Names, []string{"x"}) {
		t.Fatal(err, data)
	}
	ended, end := context.WithCancel(t.Context())
	end()
	if _, err := ReadNodeData(ended, table, NodeOptions{}); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if _, err := ReadNodeData(t.Context(), filepath.Join(folder, "none"), NodeOptions{}); !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
}

func referenceData(t *testing.T, path string) string {
	if os.Getenv("HYPTOOL_DATA") == "" {
		t.Skip("needs HYPTOOL_DATA")
	}
	return filepath.Join(os.Getenv("HYPTOOL_DATA"), path)
}

func TestDiseaseArraysEqualItsTables(t *testing.T) {
	folder := referenceData(t, "hgcn/disease_lp")
	tables, err := ReadNodeData(t.Context(), folder, NodeOptions{})
	if err != nil {
		t.Fatal(err)
	}
	arrays, err := ReadNodeData(t.Context(), folder, NodeOptions{Features: folder + "/disease_lp.feats.npz", Labels: folder + "/disease_lp.labels.npy"})
	if err != nil || tables.Graph.NodeCount() != 2665 || tables.Features.Columns != 11 || !slices.Equal(tables.Labels, arrays.Labels) {
		t.Fatal(err)
	}
	// The table has fewer digits.
	if !slices.EqualFunc(tables.Features.Values, arrays.Features.Values, func(a, b float32) bool { return math.Abs(float64(a-b)) <= 2e-7*math.Abs(float64(a)) }) {
		t.Fatal("the features differ")
	}
}

func fuzzFolder(f *testing.F, name string) {
	lowerMemory(f)
	for _, test := range folderTests {
		if strings.HasPrefix(test.name, name[:5]) {
			f.Add(test.text, uint8(len(test.text)))
		}
	}
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		answers := []string{"", "", "yes", "no"}
		content := maps.Clone([]files{bareFolder, namedFolder, {"edges.csv": "0,1\n"}, {"edges.csv": "u,v\na,b\n"}}[choice%4])
		content[name] = text
		readFolder(t, content, NodeOptions{Header: answers[choice/4%4], Names: answers[choice/16%4]})
	})
}

func FuzzFeatures(f *testing.F) { fuzzFolder(f, "features.csv") }
func FuzzLabels(f *testing.F)   { fuzzFolder(f, "labels.csv") }
func FuzzSplit(f *testing.F)    { fuzzFolder(f, "split.csv") }

func BenchmarkNodeData(b *testing.B) {
	for _, nodes := range []int{131_071, 1 << 20} {
		folder, data := b.TempDir(), randomNodes(rand.New(rand.NewPCG(1, 1)), nodes, 50, 1)
		for _, step := range []string{"write", "read"} {
			b.Run(fmt.Sprint(step, "/", nodes), func(b *testing.B) {
				for b.Loop() {
					var err error
					if step == "write" {
						err = WriteNodeData(b.Context(), folder, data)
					} else {
						_, err = ReadNodeData(b.Context(), folder, NodeOptions{})
					}
					if err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func nonzeros(values []float32) int {
	return len(slices.DeleteFunc(slices.Clone(values), func(value float32) bool { return value == 0 }))
}
