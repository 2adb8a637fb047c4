package filetest

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	. "github.com/hyptool/hyptool/loaders"
)

// describeGroups gives each group's name and content, or its error. Any error must be an InputError.
func describeGroups(t *testing.T, contents *Contents, err error) string {
	t.Helper()
	explain := func(err error) string {
		if !errors.As(err, new(*InputError)) {
			t.Fatalf("untyped error %v", err)
		}
		return "error: " + err.Error()
	}
	if err != nil {
		return explain(err)
	}
	var lines []string
	for _, g := range contents.Groups {
		switch {
		case g.Err != nil:
			lines = append(lines, g.Name+": "+explain(g.Err))
		case g.Matrix != nil:
			lines = append(lines, g.Name+": "+describeMatrix(g.Matrix))
		default:
			lines = append(lines, g.Name+": "+describe(g.Graph))
		}
	}
	return strings.Join(lines, "; ")
}

func readGroups(t *testing.T, text string, options Options) string {
	t.Helper()
	contents, err := Read(t.Context(), strings.NewReader(text), options)
	return describeGroups(t, contents, err)
}

func window(size string) Options { return Options{Window: size, TimeColumn: "1"} }

var (
	byG     = Options{GroupBy: "g"}
	byFirst = Options{GroupBy: "1"}
)

// groupedFiles have the whole description in want, or a part of it in fault.
var groupedFiles = map[string]fileTest{
	"order of appearance": {text: "g,from,to\nz,a,b\ny,a,b\nz,b,c\n", options: byG, want: "z: a~b|b~c; y: a~b"},
	"between the ends":    {text: "p,g,q\n1,7,2\n2,7,3\n1,8,3\n", options: byG, want: "7: 1~2|2~3; 8: 1~3"},
	"no headings":         {text: "1 1 2\n1 2 3\n2 1 3\n", options: byFirst, want: "1: 1~2|2~3; 2: 1~3"},
	"headed as an end":    {text: "source,p,q\nx,a,b\nx,b,c\n", options: Options{GroupBy: "source"}, want: "x: a~b|b~c"},
	"not the weight":      {text: "from,to,value,km\na,b,1,5\na,b,2,6\n", options: Options{GroupBy: "value", Weighted: true}, want: "1: a~b=5; 2: a~b=6"},
	"no other weight":     {text: "from,to,g\na,b,1\n", options: Options{GroupBy: "g", Weighted: true}, fault: "no weight"},
	"named as the weight": {text: "from,to,g\na,b,1\n", options: Options{GroupBy: "g", WeightColumn: "g"}, fault: "none of the columns"},
	"named as an end":     {text: "from,to,g\na,b,1\n", options: Options{GroupBy: "g", Columns: []string{"g", "to"}}, fault: "two others"},
	"unknown headings":    {text: "g,p,q,r\nx,a,b,.5\nx,b,c,.4\nx,c,a,.3\n", options: byG, want: "x: a~b|a~c|b~c"},
	"ends in doubt":       {text: "x a likes b\nx b likes c\nx c knows a\n", options: byFirst, fault: "Options.Columns"},
	"no such column":      {text: "h,from,to\nx,a,b\n", options: byG, fault: `no column "g"`},
	"no group":            {text: "g,from,to\nx,a,b\n,b,c\n", options: byG, fault: "line 3: the row has no group"},
	"only a loop":         {text: "g,from,to\nx,a,b\ny,c,c\n", options: byG, want: "x: a~b; y: c"},
	"spellings":           {text: "g,from,to\nx,1,2.0\nx,2,3.0\n", options: byG, want: "x: 1~2|2~3"},
	"bipartite":           {text: "g,from,to\nx,1,1\n", options: Options{GroupBy: "g", Bipartite: true}, want: "x: left:1~right:1"},
	"one bad group": {
		text: "g,from,to,w\nx,a,b,?\ny,a,b,2\nx,b,c,1\n", options: Options{GroupBy: "g", Weighted: true},
		fault: "or drop Options.Weighted; y: a~b=2",
	},
	"strongest of each": {
		text: "g,from,to,w\nx,a,b,4\ny,a,b,1\ny,b,c,2\n", options: Options{GroupBy: "g", Threshold: new(2.0), Length: "inverse"},
		want: "x: a~b=0.25; y: a|b~c=0.5",
	},
	"no table": {text: "graph { a -- b }", options: byG, fault: "are for tables"},
	"points": {
		text: "g,name,x,y\n1,p,0,.5\n2,p,1,.5\n1,q,2,.5\n", options: Options{GroupBy: "g", As: "points"},
		want: "1: p[0 0.5]|q[2 0.5]; 2: p[1 0.5]",
	},
	"graphs of points": {
		text: "g,x\nu,0\nv,1\nu,2\nv,9\n", options: Options{GroupBy: "g", As: "points", Threshold: new(3.0)},
		want: "u: 0~2; v: 1|3",
	},

	"numbers":      {text: "25 a b\n-1 a b\n20 b c\n30 a c\n", options: window("10"), want: "20: a~b|b~c; -10: a~b; 30: a~c"},
	"tenths":       {text: "0.3 a b\n0.29 b c\n0.7 a c\n", options: window("0.1"), want: "0.3: a~b; 0.2: b~c; 0.7: a~c"},
	"seconds":      {text: "3599 a b\n3600 b c\n", options: window("1h"), want: "0: a~b; 3600: b~c"},
	"nanoseconds":  {text: "1700000000999999999 a b\n1700000001000000000 b c\n", options: window("1e9"), want: "1700000000000000000: a~b; 1700000001000000000: b~c"},
	"milliseconds": {text: "1700000000000 a b\n", options: window("1h"), fault: "too large for seconds"},
	"serial dates": {text: "45425 a b\n45426 b c\n", options: window("1d"), fault: "if they count days"},
	"compact date": {text: "20240131 a b\n", options: window("7d"), fault: "could be a date"},
	"weeks":        {text: "2024-01-03,a,b\n2024-01-04,b,c\n1969-12-31,a,c\n", options: window("7d"), want: "2023-12-28: a~b; 2024-01-04: b~c; 1969-12-25: a~c"},
	"zones": {
		text: "2024-03-01T01:30:00+02:00,a,b\n2024-02-29 23:59:59.5,b,c\n2024-03-01T00:00Z,a,c\n", options: window("3600"),
		want: "2024-02-29T23:00:00Z: a~b|b~c; 2024-03-01T00:00:00Z: a~c",
	},
	"local date":        {text: "01/02/2024,a,b\n", options: window("1d"), fault: "no ISO date"},
	"dates and numbers": {text: "2024-01-03,a,b\n5,b,c\n", options: window("1d"), fault: "line 2"},
	"both": {
		text: "t,g,from,to\n1,x,a,b\n2,y,a,b\n11,x,b,c\n", options: Options{GroupBy: "g", Window: "10", TimeColumn: "t"},
		want: "x/0: a~b; y/0: a~b; x/10: b~c",
	},

	"graph6":     {text: "A?\nBg\n@\n", want: "1: 0|1; 2: 0~1|1~2; 3: 0"},
	"sparse6":    {text: ":An\n:B\n", want: "1: 0~1; 2: 0|1|2"},
	"cut graph6": {text: "A_\nD?\nA_\n", fault: "or give another Options.Format; 3: 0~1"},
	"DOT":        {text: "graph { a -- b } graph { c }", want: "1: a~b; 2: c"},
	"Pajek":      {text: "*Vertices 2\n1 a\n2 b\n*Edges\n1 2\n*Vertices 3\n*Edges\n2 3\n", want: "1: a~b; 2: 1|2~3"},
	"JSON lines": {text: `{"nodes":["a","b","c"],"links":[{"source":0,"target":1}]}` + "\n" + `{"nodes":["d","e"],"links":[{"source":0,"target":1}]}`, want: "1: a~b|c; 2: d~e"},
	"Newick":     {text: "(a,b)r;\n(c,d)r;\n", want: "1: a~r|b~r; 2: c~r|d~r"},
	"GraphML": {
		text: `<graphml><key id="w" for="edge" attr.name="weight"/>` +
			`<graph><node id="a"/><node id="z"/><edge source="a" target="b"><data key="w">2</data></edge></graph>` +
			`<graph><edge source="a" target="b"><data key="w">3</data></edge></graph></graphml>`,
		options: weighted, want: "1: a~b=2|z; 2: a~b=3",
	},
	"GEXF": {
		text: `<gexf><graph><edges><edge source="a" target="b"/></edges></graph><graph><nodes><node id="c"/></nodes></graph></gexf>`,
		want: "1: a~b; 2: c",
	},
	"DL":          {text: "dl n=3 nm=2\ndata:\n0 1 0\n1 0 0\n0 0 0\n0 0 1\n0 0 0\n1 0 0\n", fault: "Options.Select=1"},
	"of strength": {text: "graph { a -- b [w=2] } graph { a -- b [w=4] }", options: inverse, want: "1: a~b=0.5; 2: a~b=0.25"},
}

func TestGroups(t *testing.T) {
	for name, test := range groupedFiles {
		t.Run(name, func(t *testing.T) {
			got := readGroups(t, test.text, test.options)
			if test.fault == "" && got != test.want || !strings.Contains(got, test.fault) {
				t.Errorf("got %q", got)
			}
			for way, text := range resaved(test.text) {
				if other := readGroups(t, text, test.options); other != got {
					t.Errorf("with %s: %q", way, other)
				}
			}
			checkSelections(t, test.text, test.options)
		})
	}
}

// checkSelections wants Options.Select to give each graph just as the whole file does.
func checkSelections(t *testing.T, text string, options Options) {
	contents, err := Read(t.Context(), strings.NewReader(text), options)
	if err != nil {
		return
	}
	for i, g := range contents.Groups[:min(len(contents.Groups), 8)] {
		options.Select = strconv.Itoa(i + 1)
		one := readAny(t, "", strings.NewReader(text), options)
		if g.Graph != nil && one.content != describe(g.Graph) {
			t.Errorf("group %d is %q, and alone %q", i+1, describe(g.Graph), one)
		}
	}
}

func FuzzGroups(f *testing.F) {
	lowerMemory(f)
	choices := []Options{
		{}, byG, byFirst, window("10"), window("1h"), {GroupBy: "2", Window: "0.5", TimeColumn: "1"},
		{GroupBy: "1", Length: "inverse", KNN: 1}, {GroupBy: "1", As: "points"}, {GroupBy: "g", As: "points", KNN: 1},
	}
	for _, test := range groupedFiles {
		for choice := range choices {
			f.Add(test.text, uint8(choice))
		}
	}
	f.Fuzz(func(t *testing.T, text string, choice uint8) { readGroups(t, text, choices[int(choice)%len(choices)]) })
}

// readSet saves the files of a data set, and wants the same from the folder, the edges and a zip file.
func readSet(t *testing.T, edges string, files map[string]string) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "raw")
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, text := range files {
		save(t, folder, name, text)
		w, _ := archive.Create("set/" + name)
		_, _ = io.WriteString(w, text)
	}
	_ = archive.Close()

	contents, err := ReadFile(t.Context(), filepath.Join(folder, edges), Options{})
	got := describeGroups(t, contents, err)
	if err != nil || strings.Contains(got, "error: ") {
		return got
	}
	for _, path := range []string{folder, filepath.Dir(folder), save(t, t.TempDir(), "set.zip", packed.String())} {
		contents, err := ReadFile(t.Context(), path, Options{})
		if other := describeGroups(t, contents, err); other != got {
			t.Errorf("%s gives %q, and its edges %q", path, other, got)
		}
	}
	return got
}

func tuFiles(edges, indicator string) map[string]string {
	return map[string]string{"DS_A.txt": edges, "DS_graph_indicator.txt": indicator, "DS_graph_labels.txt": "1\n"}
}

func countedFiles(edges, nodeCounts, edgeCounts string) map[string]string {
	return map[string]string{"edge.csv": edges, "num-node-list.csv": nodeCounts, "num-edge-list.csv": edgeCounts}
}

func TestSetsOfGraphs(t *testing.T) {
	const tu, ogb = "DS_A.txt", "edge.csv"
	for _, test := range []struct {
		edges, want string
		files       map[string]string
	}{
		{tu, "1: 1~2|3; 2: 4; 3: 5~6", tuFiles("1, 2\n2, 1\n5, 6\n6, 5\n", "1\n1\n1\n2\n3\n3\n")},
		{tu, "line 2: \"DS_graph_indicator.txt\" does not put", tuFiles("1, 2\n2, 3\n", "1\n1\n2\n")},
		{tu, "does not number the graphs", tuFiles("1, 2\n", "1\n9\n")},
		{ogb, "1: 0~1|2; 2: 0; 3: 0~1|1~2", countedFiles("0,1\n0,1\n1,2\n", "3\n1\n3\n", "1\n0\n2\n")},
		{ogb, "there are only 1", countedFiles("0,1\n", "2\n2\n", "1\n1\n")},
		{ogb, "there are more", countedFiles("0,1\n0,1\n0,1\n", "2\n2\n", "1\n1\n")},
		{ogb, "none of the 2 nodes", countedFiles("0,1\n2,3\n", "2\n2\n", "1\n1\n")},
	} {
		if got := readSet(t, test.edges, test.files); !strings.Contains(got, test.want) {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func FuzzSetsOfGraphs(f *testing.F) {
	lowerMemory(f)
	f.Add("1, 2\n3, 4\n", "1\n1\n2\n2\n", "")
	f.Add("0,1\n0,1\n", "2\n3\n", "1\n1\n")
	f.Fuzz(func(t *testing.T, edges, nodes, edgeCounts string) {
		name, files := "DS_A.txt", tuFiles(edges, nodes)
		if edgeCounts != "" {
			name, files = "edge.csv", countedFiles(edges, nodes, edgeCounts)
		}
		folder := t.TempDir()
		for name, text := range files {
			save(t, folder, name, text)
		}
		contents, err := ReadFile(t.Context(), filepath.Join(folder, name), Options{})
		describeGroups(t, contents, err)
	})
}
