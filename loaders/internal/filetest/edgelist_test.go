package filetest

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	. "github.com/hyptool/hyptool/loaders"
)

var edgeLists = map[string]fileTest{
	"plain":                     {text: "1 2\n2 3\n", want: numbered},
	"no final line end":         {text: "1 2\n2 3", want: numbered},
	"mixed line ends":           {text: "1 2\r\n\r2 3\r", want: numbered},
	"stray blanks":              {text: "  1 \t 2 \n \t\n2\t3\n", want: numbered},
	"comments":                  {text: "# a graph\n% more\n1 2 # first\n  # inside\n2 3\n", want: numbered},
	"very many comments":        {text: strings.Repeat("# c\n", 3000) + "# isolated: x\n1 2\n2 3\n", want: numbered + "|x"},
	"Markdown fence":            {text: "```csv\na,b\nb,c\n```\n", want: letters},
	"UTF-8 mark":                {text: "\ufeff1 2\n2 3\n", want: numbered},
	"UTF-16 LE":                 {text: utf16(unicode.LittleEndian, unicode.UseBOM, "é b\r\n"), want: "b~é"},
	"UTF-16 BE, gzipped":        {text: zipped(utf16(unicode.BigEndian, unicode.UseBOM, "é b\n")), want: "b~é"},
	"Latin-1":                   {text: "\xe8 \xe9\n", want: "\xe8~\xe9"},
	"numbers as names":          {text: "1 01\n-1 1\n", want: "-1~1|01~1", notice: "in two ways"},
	"URLs":                      {text: "http://x/#a http://x/#b\n", want: "http://x/#a~http://x/#b"},
	"hashtags":                  {text: "a #b\n\"#b\" c\n", want: "#b~a|#b~c"},
	"hashtag or comment":        {text: "a b\n#x b\nb c\n", fault: "Options.Comments=no", remedy: &Options{Comments: "no"}, want: "#x~b|" + letters},
	"networkx data":             {text: "a b {'w': 1, 'k': 'x y'}\nb c {'w': 2, 'k': 'z'}\n", want: letters, notice: "ignored the edge attributes"},
	"networkx with commas":      {text: "a,b,{'weight': 1.5}\nb,c,{'weight': 2}\n", options: weighted, want: withLengths},
	"networkx tuples":           {text: "(0, 0) (0, 1) {}\n(0, 1) ((1, 2), 3) {}\n", want: "((1, 2), 3)~(0, 1)|(0, 0)~(0, 1)"},
	"bare tuples":               {text: "(0, 0) (0, 1)\n", want: "(0, 0)~(0, 1)"},
	"open bracket":              {text: "(a b\n", want: "(a~b"},
	"quoted":                    {text: `"New York" "a ""b"""` + "\n", want: `New York~a "b"`},
	"tabs and spaces":           {text: "New York\tLos Angeles\n", want: "Los Angeles~New York"},
	"tabs and commas":           {text: "Doe, J\tRoe, A\n", want: "Doe, J~Roe, A"},
	"commas and spaces":         {text: "New York , Los Angeles\n", want: "Los Angeles~New York"},
	"comma and space":           {text: "1, 2\n2, 3\n", want: numbered},
	"quoted comma":              {text: `"Doe, J", "x"` + "\n", want: "Doe, J~x"},
	"decimal commas":            {text: "a;b;1,5\nb;c;2,5\n", want: letters, notice: "columns 1 and 2 of 3"},
	"weights":                   {text: "1 2 0,5\n2 3 1,5\n", want: numbered, notice: "length 1"},
	"times":                     {text: "1,2,2020-01-01 10:00\n2,3,2020-01-01 11:00\n", want: numbered, notice: "length 1"},
	"loop":                      {text: "1 2\n2 3\n4 4\n", want: numbered + "|4", notice: "1 loop"},
	"repeats":                   {text: "1 2\n2 1\n2 3\n2 3\n", want: numbered, notice: "2 repeated"},
	"isolated":                  {text: "# isolated: x y\n1 2\n2 3\n# isolated: \" z\"\n# isolated: 1\n", want: " z|" + numbered + "|x y"},
	"only isolated":             {text: "# isolated: 0\n# isolated: 1\n", want: "0|1"},
	"known headings":            {text: "From To\na b\nb c\n", want: letters, notice: "line 1 as headings"},
	"headings reordered":        {text: ",w,TARGET ,Source\n0,5,a,b\n1,5,b,c\n", want: letters, notice: "columns 4 and 3"},
	"text above numbers":        {text: "col1 col2\n1 2\n2 3\n", want: numbered, notice: "as headings"},
	"name above numbers":        {text: "x 1\n1 2\n", want: "1~2|1~x"},
	"title":                     {text: "My graph of 2020\n\nsource,target\na,b\nb,c\n", want: letters, notice: "1 row above"},
	"padded title":              {text: "Title;\n;\nfrom;to\na;b\nb;c\n;\n", want: letters, notice: "1 row above"},
	"Excel's sep line":          {text: "sep=;\nfrom;to\na;b\nb;c\n", want: letters, notice: "1 row above"},
	"headings as an edge":       {text: "a source\nsource target\n", want: "a~source|source~target"},
	"empty last cells":          {text: "source,target,note\na,b\nb,c,x,,\n", want: letters, notice: "as headings"},
	"unknown headings":          {text: "who whom\na b\nb c\n", fault: "Options.Header=yes", remedy: &Options{Header: "yes"}, want: letters},
	"Options.Header=yes":        {text: "who whom\na b\nb c\n", options: Options{Header: "yes"}, want: letters, notice: "as headings"},
	"Options.Header=no":         {text: "from to\n", options: Options{Header: "no"}, want: "from~to"},
	"Options.Columns positions": {text: "a knows b\nb likes c much\n", options: Options{Columns: []string{"1", "3"}}, want: letters, notice: "1 and 3"},
	"Options.Columns headings":  {text: "w,x,y\n1,a,b\n1,b,c\n", options: Options{Columns: []string{"X", "y"}}, want: letters, notice: "2 and 3"},
	"Options.Columns, headed":   {text: "w,x,y\n9,1,2\n9,2,3\n", options: Options{Columns: []string{"2", "3"}}, want: numbered, notice: "as headings"},
	"Options.Format=edgelist":   {text: "1,2 3,4\n", options: Options{Format: "edgelist"}, want: "1,2~3,4"},
	"Options.Format tsv":        {text: "1 2\t3 4\n", options: Options{Format: "tsv"}, want: "1 2~3 4"},
	"SNAP":                      {text: "# Directed graph\n# Nodes: 99 Edges: 99\n# FromNodeId\tToNodeId\n7\t300\n300\t7\n300\t9\n", format: "snap", want: "300~7|300~9", notice: "1 repeated"},
	"savetxt":                   {text: "1.000000000000000000e+00 2.000000000000000000e+00\n2.000000000000000000e+00 3.000000000000000000e+00\n", want: numbered},
	"commas and times":          {text: "1,2,1372058000\n2,3,1372058020\n", want: numbered, notice: "length 1"},
	"NA":                        {text: "source,target\nNA,null\nnull,nan\n", want: "NA~null|nan~null", notice: "as headings"},
	"letter case of names":      {text: "a A\nA b\n", want: "A~a|A~b"},
	"pandas":                    {text: ",source,target\n0,a,b\n1,b,c\n", want: letters, notice: "as headings"},
	"pandas, no names":          {text: ",0,1\n0,1,2\n1,2,3\n2,3,2\n", want: numbered, notice: "as headings"},
	"R's write.csv":             {text: "\"\",\"V1\",\"V2\"\n\"1\",1,2\n\"2\",2,3\n", want: numbered, notice: "as headings"},
	"R's write.table":           {text: "\"from\" \"to\"\n\"1\" \"a\" \"b\"\n\"2\" \"b\" \"c\"\n", want: letters, notice: "as headings"},
	"ends by elimination":       {text: "weight,x,y\n5,1,2\n5,2,3\n", want: numbered, notice: "columns 2 and 3"},
	"title, no headings":        {text: "The friends of Ann\n\n1 2\n2 3\n", want: numbered, notice: "1 row above"},
	"one-word title":            {text: "Friends\n1,2\n2,3\n", want: numbered, notice: "1 row above"},
	"padded title alone":        {text: "Friends,\n1,2\n2,3\n", want: numbered, notice: "1 row above"},
	"title above sizes":         {text: "The friends of Ann\n3 3 2\n1 2\n2 3\n", want: numbered, notice: "size line"},
	"dashes":                    {text: "source,target\n------,---\na,b\nb,c\n", want: letters, notice: "dashes on line 2"},
	"dashes as names":           {text: "source,target\na,-\n-,--\n", want: "-~--|-~a", notice: "as headings"},
	"line break in a note":      {text: "source,target,note\na,b,\"x\ny\"\nb,c,z\n", want: letters, notice: "run on from line 2"},
	"error cell":                {text: "a,b\n#NAME?,b\n", want: "#NAME?~b|a~b", notice: "spreadsheet's error"},
	"late spelling":             {text: strings.Repeat("1 2\n", 100) + "2E+00 3\n", want: numbered, notice: `"2" and "2E+00"`},
	"bare index":                {text: "0,1,2\n1,1,2\n2,1,2\n3,1,2\n4,1,2\n5,1,2\n6,1,2\n7,1,2\n", want: "0~1|1~2|1~3|1~4|1~5|1~6|1~7", notice: "Options.Columns=2,3"},
	"counts in the first row":   {text: "4 4\n1 2\n2 3\n3 4\n4 1\n", fault: "count the nodes and edges", remedy: &Options{Header: "yes"}, want: "1~2|1~4|2~3|3~4"},
	"many empty rows":           {text: strings.Repeat(";;\n", 200) + "from;to\na;b\nb;c\n", want: letters, notice: "line 201 as headings"},
	"headings again":            {text: "from,to\na,b\nfrom,to\nb,c\n", fault: "repeats the headings", remedy: &Options{Header: "no"}, want: letters + "|from~to"},
	"tabs, then spaces":         {text: "1\t2\n2 3\n3\t2\n", want: numbered, notice: "1 repeated"},
	"bars":                      {text: "# CAIDA\n1|2|0\n2|3|-1\n", want: numbered, notice: "columns 1 and 2 of 3"},
	"bars in names":             {text: "x|a b\nb x|c\n", want: "b~x|a|b~x|c"},
	"kinds of edge":             {text: "b a friend\nb c friend\n", want: letters, notice: "columns 1 and 2 of 3"},
	"Options.Bipartite":         {text: "1 1\n1 2\n", options: Options{Bipartite: true}, want: "left:1~right:1|left:1~right:2", notice: "two sides"},

	"KONECT":                  {text: "% sym unweighted\n1 2\n2 3\n", format: "konect", want: numbered},
	"KONECT with sizes":       {text: "% asym unweighted\n% 2 4 4\n1 2\n2 3\n", want: numbered + "|4", notice: "directions"},
	"KONECT, bipartite":       {text: "% bip unweighted\n% 2 1 3\n1 1\n1 2\n", want: "left:1~right:1|left:1~right:2|right:3", notice: "two sides"},
	"KONECT with times":       {text: "% sym positive\n1 2 5 1000\n2 3 6 1001\n", options: weighted, want: "1~2=5|2~3=6", notice: "from column 3"},
	"KONECT, cut":             {text: "% sym unweighted\n% 3 3 3\n1 2\n2 3\n", fault: "line 2: this line promises 3"},
	"bare size line":          {text: "4 4 2\n1 2\n2 3\n", format: "mtx", want: numbered + "|4", notice: "size line"},
	"size line with values":   {text: "4 4 2\n1 2 7\n2 3 7\n", want: numbered + "|4", notice: "size line"},
	"loop, not a size line":   {text: "2 2 9\n1 2 7\n2 3 7\n", want: numbered, notice: "1 loop"},
	"commented size line":     {text: "% 4 4 2\n1 2\n2 3\n", want: numbered + "|4"},
	"bare size line, cut":     {text: "4 4 3\n1 2\n2 3\n", fault: "line 1: this line promises 3"},
	"size line, out of range": {text: "2 2 2\n1 2\n2 3\n", fault: "line 1: this looks like a size line"},
}

var badEdgeLists = map[string]fileTest{
	"ragged lines":             {text: "0 1 2\n1 2\n2\n", fault: "Options.Format=adjlist", remedy: &Options{Format: "adjlist"}, want: "0~1|0~2|1~2"},
	"names with spaces":        {text: "Ann Bo\nBo New York\n", fault: "line 2: the row has 3 fields and the first has 2"},
	"two separators":           {text: "1,2 3,4\n", fault: "Options.Format=edgelist", remedy: &Options{Format: "edgelist"}, want: "1,2~3,4"},
	"no known ends":            {text: "x,y,z\n1,2,3\n", fault: "Options.Columns", remedy: &Options{Columns: []string{"x", "z"}}, want: "1~3"},
	"Gephi without Target":     {text: "Source;Type;Weight\na;Undirected;1\n", fault: "Options.Columns", remedy: &Options{Columns: []string{"1", "2"}}, want: "Undirected~a"},
	"triples":                  {text: "a knows b\nb likes c\n", fault: "Options.Columns=1,3", remedy: &Options{Columns: []string{"1", "3"}}, want: letters},
	"arrows":                   {text: "1 -> 2\n2 -> 3\n", fault: "Options.Columns=1,3", remedy: &Options{Columns: []string{"1", "3"}}, want: numbered},
	"tagged rows":              {text: "e 1 2\ne 2 3\n", fault: "Options.Columns=2,3", remedy: &Options{Columns: []string{"2", "3"}}, want: numbered},
	"Python lists":             {text: "[1, 2]\n[2, 3]\n", fault: "line 1: the rows are lists"},
	"column past the headings": {text: "source,target,note\n", options: Options{Columns: []string{"1", "5"}}, fault: "no edges"},
	"index before names":       {text: "0,a,b\n1,b,c\n", fault: "Options.Columns=2,3", remedy: &Options{Columns: []string{"2", "3"}}, want: letters},
	"fractions":                {text: "0.5 1.5\n1.5 2.5\n", fault: "Options.As=graph", remedy: &Options{As: "graph"}, want: "0.5~1.5|1.5~2.5"},
	"edge or size":             {name: "a.mtx", text: "2 3 2\n1 1 5\n2 3 5\n", fault: "Options.Format=mtx Options.Bipartite", remedy: &Options{Format: "mtx", Bipartite: true}, want: "left:1~right:1|left:2~right:3|right:2"},
	"empty isolated name":      {text: "1 2\n# isolated: \"\"\n", fault: "line 2: a node's name is empty"},
	"named as another format":  {name: "a.json", text: "// saved today\n{\"nodes\": [],\n\"links\": []}\n", fault: "Options.Format=node-link"},
	"empty":                    {text: "", fault: "no edges"},
	"comments only":            {text: "# nothing\n", fault: "no edges"},
	"headings only":            {text: "source,target\n", fault: "no edges"},
	"loops only":               {text: "1 1\n", fault: "no edges"},
	"one name":                 {text: "1 2\r\n\r\n3\r\n", fault: "line 3: \"3\" is one name"},
	"one name, noted":          {text: "1 2\n2 3\n3 # lone\n", fault: "line 3:"},
	"late fault":               {text: pathGraph(5000) + "7\n", fault: "line 5001:"},
	"unquoted comma":           {text: "source,target\na,b\nDoe, J,b\n", fault: "line 3: the row has 3 fields"},
	"empty end":                {text: "a,b\nb,\n", fault: "line 2: an end of the edge is empty"},
	"open quote":               {text: "a,b\nb,c\n\"c,d\n", fault: "line 3: a quoted name"},
	"text after quote":         {text: "a b\n\"c\"x d\n", fault: "line 2: a quoted name"},
	"missing heading":          {text: "x,y\n1,2\n", options: Options{Columns: []string{"x", "z"}}, fault: `"z"`},
	"missing column":           {text: "1 2\n", options: Options{Columns: []string{"1", "3"}}, fault: "no column 3"},
	"nameless node":            {text: "1 2\n# isolated:\n", fault: "line 2:"},
	"binary":                   {text: "\x7fELF\x00\x00 a", fault: "not text"},
	"zeroed tail":              {text: pathGraph(100) + "100 1\x00\x00\x00\x00", fault: "line 101: this is not text"},
	"unmarked UTF-16":          {text: utf16(unicode.LittleEndian, unicode.IgnoreBOM, "1 2\n"), fault: "UTF-8"},
}

func TestEdgeLists(t *testing.T) { checkFiles(t, edgeLists) }

func TestBadEdgeLists(t *testing.T) { checkFiles(t, badEdgeLists) }

// A line means the same among the opening rows as later, where a shortcut applies.
func TestEarlyAndLateLinesAgree(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	const alphabet = "aaaabb11  \t,;\"#%({`\r\x01é"
	for trial := range 4000 {
		separator, line := " \t,;"[trial%4:][:1], []byte{}
		for range rng.IntN(6) {
			line = append(line, alphabet[rng.IntN(len(alphabet))])
		}
		if trial%3 > 0 {
			line = slices.Insert(line, len(line)/2, separator[0])
		}
		read := func(before int) string {
			row := "x" + separator + "y\n"
			loaded, err := ReadGraph(t.Context(), strings.NewReader(strings.Repeat(row, before)+string(line)+"\n"+strings.Repeat(row, 100-before)), Options{Header: "no", Comments: "yes"})
			if bad, ok := errors.AsType[*InputError](err); ok {
				return fmt.Sprint(bad.Line-before, bad.Problem)
			}
			return describe(loaded.Graph)
		}
		if early, late := read(20), read(90); early != late {
			t.Fatalf("%q: %q early, but %q late", line, early, late)
		}
	}
}

func TestLongFile(t *testing.T) {
	const edges = 200_000
	loaded, err := ReadGraph(t.Context(), strings.NewReader(zipped(strings.ReplaceAll(pathGraph(edges), "\n", "\r\n"))), Options{})
	if err != nil || loaded.Graph.EdgeCount() != edges || loaded.Graph.Name(edges) != fmt.Sprint(edges) {
		t.Fatal(loaded, err)
	}
}

func TestStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := ReadGraph(ctx, strings.NewReader(pathGraph(5000)), Options{}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
