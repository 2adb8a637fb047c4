package filetest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	. "github.com/hyptool/hyptool/loaders"
)

func vector(values ...int64) string { return integers(fmt.Sprint(len(values), ","), values...) }

// letterArray is an array of text with a letter in each string.
func letterArray(text string) string {
	return npyFile("|S1", false, fmt.Sprint(len(text), ","), []byte(text))
}

// countedFile has the first ends of all edges, and then the second ones.
func countedFile(nodes, edges, ends []int64, more ...string) string {
	return npzFile(append(more, "num_nodes_list", vector(nodes...), "num_edges_list", vector(edges...),
		"edge_index", integers(fmt.Sprint("2, ", len(ends)/2), ends...))...)
}

// countedPath joins the first three of four nodes.
func countedPath(more ...string) string {
	return countedFile([]int64{4}, []int64{2}, []int64{0, 1, 1, 2}, more...)
}

const namesArray = "node_names_list"

func TestCountedArrays(t *testing.T) {
	lengths := []string{"edge_weight", floats("2,", 1.5, 0)}
	checkFiles(t, map[string]fileTest{
		"numbered": {text: countedPath(), format: "npz", want: "0~1|1~2|3"},
		"named":    {text: countedPath(namesArray, letterArray("cbad")), want: "a~b|b~c|d"},
		"lengths":  {text: countedPath(lengths...), options: weighted, want: "0~1=1.5|1~2=0|3"},
		"unused":   {text: countedPath(lengths...), want: "0~1|1~2|3", notice: "ignored the weights"},
		"no edges": {text: countedFile([]int64{2}, []int64{0}, nil), want: "0|1"},
		"by edge": {want: "0~1|0~2|3", text: npzFile("num_nodes_list", vector(4), "num_edges_list", vector(2),
			"edge_index", npyFile("<i4", true, "2, 2", []int32{0, 1, 0, 2}))},
		"named points": {text: npzFile("rows", floats("2, 1", 5, 6), namesArray, letterArray("ba")), options: points, want: "b[5]|a[6]"},

		"no lengths":      {text: countedPath(), options: weighted, fault: "a weight for each edge"},
		"no nodes":        {text: countedFile([]int64{0}, []int64{0}, nil), fault: "no nodes"},
		"end too high":    {text: countedFile([]int64{2}, []int64{1}, []int64{0, 2}), fault: "the end 2, and there are 2 nodes"},
		"negative end":    {text: countedFile([]int64{2}, []int64{1}, []int64{-1, 1}), fault: "the end -1"},
		"wrong count":     {text: countedFile([]int64{2}, []int64{2}, []int64{0, 1}), fault: "1 edge in all"},
		"negative count":  {text: countedFile([]int64{2, 2}, []int64{2, -1}, []int64{0, 1}), fault: "a count for each graph"},
		"huge count":      {text: countedFile([]int64{1e9}, []int64{1}, []int64{0, 1}), fault: "past the limit"},
		"too few names":   {text: countedPath(namesArray, letterArray("abc")), fault: "each of 4 nodes"},
		"repeated name":   {text: countedPath(namesArray, letterArray("abca")), fault: `two nodes are named "a"`},
		"repeated points": {text: npzFile("rows", floats("2, 1", 5, 6), namesArray, letterArray("aa")), options: points, fault: "repeats a name"},
	})
}

func TestCountedCollections(t *testing.T) {
	text := countedFile([]int64{2, 1, 2, 3}, []int64{1, 0, 1, 1}, []int64{0, 0, 2, 1, 5, 1}, namesArray, letterArray("abaabxyz"))
	got := readGroups(t, text, Options{})
	if !strings.HasPrefix(got, "1: a~b; 2: a; 3: error: edge 0 has the end 5") || !strings.HasSuffix(got, "; 4: x|y~z") {
		t.Errorf("got %s", got)
	}
	if got := readAny(t, "", strings.NewReader(text), Options{Select: "4"}); got.content != "x|y~z" {
		t.Errorf("the fourth is %q", got)
	}
}

func TestRowsFollowTheNamesOfArrays(t *testing.T) {
	const want = "a[-3 4]=1 b[2 0]=0 c[0.5 1]=1 d[5 6]=0 a~b|b~c|d"
	graph := files{"set.npz": countedPath(namesArray, letterArray("cbad"), "x", featureArray)}
	whole := files{"set.npz": countedPath(namesArray, letterArray("cbad"), "x", featureArray, "y", labelArray)}
	checkFolders(t, map[string]folderTest{
		"in one file": {base: whole, want: want},
		"apart":       {base: graph, name: "labels.npz", text: npzFile("labels", vector(0, 0, 1, 1), namesArray, letterArray("bdac")), want: want},
		"too few":     {base: files{"set.npz": countedPath(namesArray, letterArray("cbad"), "y", vector(0, 1))}, fault: "2 rows for 4 nodes"},
	})
}

// Only rows of int32 take the short cut.
func TestAPatternIsReadAsAnyOtherMatrix(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		const nodes = 5
		var cells [nodes][nodes]bool
		isSymmetric := rng.IntN(2) == 0
		for range rng.IntN(8) {
			u, v := rng.IntN(nodes), rng.IntN(nodes)
			cells[u][v] = true
			cells[v][u] = cells[v][u] || isSymmetric
		}
		starts, indices := []int64{0}, []int64{}
		for _, row := range cells {
			for column, isSet := range row {
				if isSet {
					indices = append(indices, int64(column))
				}
			}
			starts = append(starts, int64(len(indices)))
		}
		if len(indices) > 0 && rng.IntN(3) == 0 {
			indices[rng.IntN(len(indices))] = rng.Int64N(nodes+2) - 1
		}
		narrow := func(values []int64) string {
			short := []int32{}
			for _, value := range values {
				short = append(short, int32(value))
			}
			return npyFile("<i4", false, fmt.Sprint(len(short), ","), short)
		}
		want := readAny(t, "", strings.NewReader(npzFile("indptr", vector(starts...), "indices", vector(indices...))), Options{})
		got := readAny(t, "", strings.NewReader(npzFile("indptr", narrow(starts), "indices", narrow(indices))), Options{})
		if got.content != want.content || got.notices != want.notices || (got.fault == "") != (want.fault == "") {
			t.Fatalf("%v %v give %q, want %q", starts, indices, got, want)
		}
	}
}

// FuzzCounted makes the arrays itself, since a zip file's checksums stop most changes.
func FuzzCounted(f *testing.F) {
	f.Add([]byte{2, 3}, []byte{1, 1}, []byte{0, 1, 1, 2}, "ababc", false)
	f.Add([]byte{3}, []byte{2}, []byte{0, 1, 1, 2}, "", true)
	f.Fuzz(func(t *testing.T, nodes, edges, ends []byte, names string, isWeighted bool) {
		signed := func(data []byte) (values []int64) {
			for _, b := range data {
				values = append(values, int64(int8(b)))
			}
			return values
		}
		more := []string{"edge_weight", vector(signed(ends[:len(ends)/2])...)}
		if names != "" {
			more = append(more, namesArray, letterArray(names))
		}
		readGroups(t, countedFile(signed(nodes), signed(edges), signed(ends), more...), Options{Weighted: isWeighted})
	})
}
