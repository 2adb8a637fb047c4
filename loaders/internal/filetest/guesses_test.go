package filetest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	. "github.com/hyptool/hyptool/loaders"
)

func columns(names ...string) *Options { return &Options{Columns: names} }

// guessedTables are files whose layout is a guess: each is read rightly, or refused with a remedy.
var guessedTables = map[string]fileTest{
	"pandas's 0,1":           {text: "0,1\na,b\nb,c\n", want: letters, notice: "as headings"},
	"pandas's 0,1,2":         {text: ",0,1,2\n0,a,b,1.5\n1,b,c,2\n", options: weighted, want: withLengths, notice: "columns 2 and 3"},
	"R's V1,V2":              {text: "V1 V2\na b\nb c\n", want: letters, notice: "as headings"},
	"pandas with spaces":     {text: ",0,1\n0,a a,b b\n1,b b,c c\n2,c c,d d\n3,d d,a a\n", want: "a a~b b|a a~d d|b b~c c|c c~d d", notice: "as headings"},
	"V1 is a node":           {text: "V1 V2\nV3 V4\nV4 V5\n", want: "V1~V2|V3~V4|V4~V5", notice: "neither"},
	"0 is a node":            {text: "0 1\n0 a\n1 b\n", want: "0~1|0~a|1~b"},
	"0,1 above high ids":     {text: "0,1\n507,912\n912,344\n", fault: "Options.Header=yes", remedy: &Options{Header: "yes"}, want: "344~912|507~912"},
	"lone pair of codes":     {text: "TP53 MDM2\nAKT1 GRB2\nGRB2 SOS1\n", want: "AKT1~GRB2|GRB2~SOS1|MDM2~TP53", notice: "neither"},
	"matching":               {text: "ann bo\ncyril di\ned flora\n", want: "ann~bo|cyril~di|ed~flora", notice: "neither"},
	"words above codes":      {text: "bait prey\nA1 B2\nC3 D4\n", fault: "Options.Header=yes", remedy: &Options{Header: "yes"}, want: "A1~B2|C3~D4"},
	"headings in a comment":  {text: "#id\tgene 1\tgene 2\n70\t1\t2\n71\t2\t3\n", want: numbered, notice: "columns 2 and 3"},
	"a pair in a comment":    {text: "#No\tPart A\tPart B\n70\t1\t2\n71\t2\t3\n", fault: "Options.Columns=2,3", remedy: columns("Part A", "Part B"), want: numbered},
	"counts, lone node":      {text: "6 4\n1 2\n2 3\n3 4\n4 5\n", fault: "Options.Header=yes", remedy: &Options{Header: "yes"}, want: "1~2|2~3|3~4|4~5|6"},
	"counts above weights":   {text: "4 2\n1 2 7\n2 3 7\n", want: numbered + "|4", notice: "counts of nodes and edges"},
	"counts above too few":   {text: "4 3\n1 2 7\n2 3 7\n", fault: "2 rows follow and not 3"},
	"hashtags that recur":    {text: "source,target\na,#b\n#b,c\n#d,c\n", want: "#b~a|#b~c|#d~c", notice: "as headings"},
	"hashtags alone":         {text: "#a,#b\n#b,#c\n", fault: "Options.Comments=no", remedy: &Options{Comments: "no"}, want: "#a~#b|#b~#c"},
	"edge turned off":        {text: "a b\n#a c\nb c\n", want: letters, notice: "from line 2"},
	"counts in comments":     {text: "#nodes 3\n#edges 2\n1 2\n2 3\n", want: numbered, notice: "from line 1"},
	"networkx, spaced names": {text: "Ann Lee E1 {}\nBo Kim E1 {}\n", fault: "hold spaces", remedy: columns("1", "3"), want: "Ann~E1|Bo~E1"},
	"a space in most rows":   {text: "1,Mr Hi,2\n2,Mr Hi,3\n3,Mr Hi,4\n4,Bo,1\n", options: *columns("1", "3"), want: "1~2|1~4|2~3|3~4", notice: "columns 1 and 3"},
	"commas in names":        {text: "Smith,J Doe,A\nDoe,A Roe,B\n", fault: "could separate", remedy: &Options{Format: "edgelist"}, want: "Doe,A~Roe,B|Doe,A~Smith,J"},
	"bars and spaces":        {text: "Old Ford|New Mill\nNew Mill|Up Hill\n", want: "New Mill~Old Ford|New Mill~Up Hill"},
	"bars in a star":         {text: "Hub 1|Stop 2\nHub 1|Stop 3\n", want: "Hub 1~Stop 2|Hub 1~Stop 3"},
	"bars before weights":    {text: "a gi|1 0.5\nb gi|2 2\n", want: "a~gi|1|b~gi|2", notice: "columns 1 and 2 of 3"},
	"list with bars":         {text: "# GMT now\nOld Ford|New Mill|c\nNew Mill\nc\n", want: "New Mill~Old Ford|Old Ford~c"},
	"list, bars in names":    {text: "# GMT now\ngi|1 gi|2\ngi|2\n", want: "gi|1~gi|2"},
	"list, spaced names":     {text: "# GMT now\nAnn Lee x\nx\n", fault: `"Lee" starts no line`},
	"OSMnx":                  {text: "u,v,key,highway,length\na,b,0,path,1.5\nb,c,0,road,2\n", options: weighted, want: withLengths, notice: "from column 5"},
	"title above 0,1":        {text: "Trees,,\n0,1,\na,b,\nb,c,\n", want: letters, notice: "1 row above"},
	"correlations":           {text: ",a,b,c,d\na,1,.5,0,-.2\nb,.5,1,.1,.3\nc,0,.1,1,.4\nd,-.2,.3,.4,1\n", fault: "Options.As=correlations", remedy: &Options{As: "graph"}, want: "a~b|a~d|b~c|b~d|c~d"},
	"total below ids":        {text: "id,x\n1,2\n2,3\nTotal,5\n", options: points, fault: "sums up"},
	"edge index":             {text: "0 1 2 3 4\n1 2 3 4 0\n", want: "0~1|0~4|1~2|2~3|3~4", notice: "each of the 5 columns"},
	"times as lengths":       {text: "a b 1372058000\nb c 1372058020\n", options: weighted, fault: "holds times", remedy: &Options{}, want: letters},
	"lengths beside times":   {text: "a b 1372058000 1.5\nb c 1372058020 2\n", options: weighted, want: withLengths, notice: "from column 4"},

	"accents and blanks":    {text: "x,e\u0301 a\n\"é\u00a0a \",y\n", want: "x~é a|y~é a", notice: "1 second spelling"},
	"one odd spelling":      {text: "x,e\u0301\nx,2.0\n", want: "2.0~x|e\u0301~x"},
	"floats as ids":         {text: "1,2.0\n2,3.0\n", want: numbered, notice: `"2.0" and "2"`},
	"floats beside words":   {text: "1,1.0\n1,a\n", want: "1~1.0|1~a", notice: "in two ways"},
	"leading zeros":         {text: "007,7.0\n7,8\n", want: "007~7|7~8", notice: "1 second spelling"},
	"ids past float64":      {text: "9007199254740993,9007199254740992.0\n9007199254740992,1\n", want: "1~9007199254740992|9007199254740992~9007199254740993", notice: "1 second spelling"},
	"spellings, two sides":  {text: "1,1.0\n1.0,2\n", options: Options{Bipartite: true}, want: "left:1~right:1|left:1~right:2", notice: "1 second spelling"},
	"spellings and lengths": {text: "1,2,5\n1,2.0,4\n", options: weighted, fault: "KeepShortest", remedy: &Options{Weighted: true, KeepShortest: true}, want: "1~2=4"},
	"each has a list":       {name: "a.adjlist", text: "3 1\n3.0 1\n1\n", want: "1~3|1~3.0"},
	"each is declared":      {text: `graph [ node [ id "3" ] node [ id "3.0" ] edge [ source "3" target "3.0" ] ]`, want: "3~3.0"},

	"node2vec":            {text: "2 3\n7 1 2 3.5\n4 4 5 6\n", options: points, want: "7[1 2 3.5]|4[4 5 6]", notice: "1 row above"},
	"counts, no names":    {text: "2 3\n1 2 3.5\n4 5 6\n", options: points, want: "0[1 2 3.5]|1[4 5 6]", notice: "1 row above"},
	"id column":           {text: "x,sampleId,y\n1.5,70,2\n3,41,4\n", options: points, want: "70[1.5 2]|41[3 4]", notice: "column 2 as the names"},
	"repeated ids":        {text: "batch_id,x\n1,2\n1,3\n", options: points, want: "0[2]|1[3]", notice: "left out 1 column"},
	"id in a comment":     {text: "# id x\n70 2\n41 3\n", options: points, want: "70[2]|41[3]", notice: "comment on line 1"},
	"lipid is no id":      {text: "lipid,x\n70,2\n41,3\n", options: points, want: "0[70 2]|1[41 3]", notice: "as headings"},
	"spaces in a word":    {text: "new york 1.5 2.5\nthe 3.5 4.5\nroute 66 5.5 6.5\n. . . 7.5 8.5\n", options: points, want: "new york[1.5 2.5]|the[3.5 4.5]|route 66[5.5 6.5]|. . .[7.5 8.5]"},
	"a number too many":   {text: "a 1.5 2.5\nb 3.5 4.5\nc 5.5 6.5 7.5\n", options: points, fault: "line 3: the row has 4 fields"},
	"list in a cell":      {text: "name,v,tokens\na,\"[1.5, 2]\",7\nb,\"[-3.5, 4]\",9\nc,\"[5, 6]\",7\n", options: points, want: namedPoints, notice: "each cell of column 2"},
	"NumPy in a cell":     {text: "name,v\na,\"[ 1.5\n 2. ]\"\nb,[-3.5  4. ]\nc,[5. 6.]\n", options: points, want: namedPoints, notice: "each cell of column 2"},
	"bare lists":          {text: "[1.5, 2]\n[-3.5, 4]\n[5, 6]\n", options: points, want: barePoints, notice: "each cell of column 1"},
	"vector cut by NumPy": {text: "name,v\na,[1. 2. ... 3.]\n", options: points, fault: "in place of its middle"},
	"uneven vectors":      {text: "name,v\na,[1. 2.]\nb,[1. 2. 3.]\n", options: points, fault: "line 3: the vector has 3 numbers"},
	"vector or columns":   {text: "x,y,v\n0.5,1.5,[1. 2.]\n", options: points, fault: "Options.Columns=3", remedy: &Options{As: "points", Columns: []string{"v"}}, want: "0.5[1 2]"},
}

func TestGuessedTables(t *testing.T) { checkFiles(t, guessedTables) }

func FuzzGuesses(f *testing.F) {
	fuzzReader(f, "tsv", guessedTables, points, Options{Comments: "no"}, Options{Header: "yes"})
}

// scatteredGraph has a random tree and as many edges again, between ids that lie far apart.
func scatteredGraph(rng *rand.Rand, nodes int) (edges [][2]int) {
	ids := rng.Perm(20 * nodes)
	for node := 1; node < nodes; node++ {
		edges = append(edges, [2]int{ids[rng.IntN(node)], ids[node]}, [2]int{ids[node], ids[rng.IntN(node)]})
	}
	rng.Shuffle(len(edges), func(i, j int) { edges[i], edges[j] = edges[j], edges[i] })
	return edges
}

func TestEndsAreTestedAgainstTheData(t *testing.T) {
	// A layout takes the two ends, a time and a small number.
	for layout, remedy := range map[string]string{
		"%[1]d %[2]d\n": "", "%[1]d %[2]d %[3]d\n": "", "%[1]d,%[2]d,%[4]d\n": "", "u%[1]d\t%[2]d\t%[4]d\t%[3]d\n": "",
		"%[1]d %[2]d kind%[4]d\n": "", "%[3]d %[1]d %[2]d\n": "2,3", "%[1]d\tr%[4]d\t%[2]d\n": "1,3", "%[1]d %[4]d %[2]d\n": "1,3",
		"%[3]d %[1]d %[2]d A B\n": "2,3", "x%[4]d,%[3]d,%[1]d,%[2]d\n": "3,4",
	} {
		for seed, nodes := range []int{16, 30, 200, 20_000} {
			rng := rand.New(rand.NewPCG(uint64(seed), 1))
			var text strings.Builder
			for row, edge := range scatteredGraph(rng, nodes) {
				fmt.Fprintf(&text, layout, edge[0], edge[1], 1_000_000+20*(row/2), 1+rng.IntN(4))
			}
			_, err := ReadGraph(t.Context(), strings.NewReader(text.String()), Options{})
			if (err == nil) != (remedy == "") || err != nil && !strings.Contains(err.Error(), "Options.Columns="+remedy) {
				t.Errorf("%q with %d nodes: %v", layout, nodes, err)
			}
		}
	}
}

func TestTimesAreNotOfferedAsLengths(t *testing.T) {
	for text, isOffered := range map[string]bool{
		"a b 3\nb c 1\n": true, "from,to,weight\na,b,1\n": true, "a b 1372058020\nb c 1372058000\n": false,
		"from,to,time\na,b,3\nb,c,1\n": false, "a b 20\nb c 40\nc d 60\nd e 80\n": false, "a b {'timestamp': 5}\n": false,
	} {
		if got := readAny(t, "", strings.NewReader(text), Options{}); got.fault != "" || strings.Contains(got.notices, "Weighted") != isOffered {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func TestOurEdgeListsRaiseNoDoubt(t *testing.T) {
	for _, text := range []string{"5 4\n1 2\n2 3\n3 4\n4 5\n", "0 1\n507 912\n912 344\n"} {
		loaded, err := ReadGraph(t.Context(), strings.NewReader(text), Options{Header: "no"})
		if err != nil {
			t.Fatal(err)
		}
		checkRoundTrip(t, loaded.Graph)
	}
	checkRoundTrip(t, star("1", "3", "3.0"))
}
