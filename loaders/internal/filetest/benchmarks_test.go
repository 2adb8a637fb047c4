package filetest

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "github.com/hyptool/hyptool/loaders"
)

// npzFile saves arrays, each after its name, as numpy.savez does.
func npzFile(arrays ...string) string {
	arrays = slices.Clone(arrays)
	for i := 0; i < len(arrays); i += 2 {
		arrays[i] += ".npy"
	}
	return zipFile(arrays...)
}

func masks(shape string, values ...byte) string { return npyFile("|b1", false, shape, values) }

// The arrays are those of bareFolder.
var (
	edgeRows     = integers("2, 2", 2, 1, 0, 1)
	featureArray = floats("4, 2", 0.5, 1, 2, 0, -3, 4, 5, 6)
	labelArray   = integers("4,", 1, 0, 1, 0)
	pickled      = npyFile("|O", false, "", []byte("cos\nsystem\n"))
)

// arraysWith is a data set of those arrays and some more.
func arraysWith(more ...string) files {
	return files{"set.npz": npzFile(append(more, "edges", edgeRows, "x", featureArray, "y", labelArray)...)}
}

const (
	unsplitNodes = "0[0.5 1]=1 1[2 0]=0 2[-3 4]=1 3[5 6]=0 0~1|1~2|3"
	twiceSplit   = "0[0.5 1]=1/train/test 1[2 0]=0/val/train 2[-3 4]=1/test/train 3[5 6]=0/train/val 0~1|1~2|3"
)

var arraySets = map[string]folderTest{
	"a row for each split": {want: twiceSplit, notice: `the features from "node_features"`, base: files{"set.npz": npzFile(
		"node_features", featureArray, "node_labels", labelArray, "edges", edgeRows,
		"train_masks", npyFile("|b1", true, "2, 4", []byte{1, 0, 0, 1, 0, 1, 1, 0}),
		"val_masks", masks("2, 4", 0, 1, 0, 0, 0, 0, 0, 1), "test_masks", masks("2, 4", 0, 0, 1, 0, 1, 0, 0, 0),
	)}},
	"a column for each split": {want: twiceSplit, base: arraysWith("train_mask", masks("4, 2", 1, 0, 0, 1, 0, 1, 1, 0),
		"val_mask", masks("4, 2", 0, 0, 1, 0, 0, 0, 0, 1), "test_mask", masks("4, 2", 0, 1, 0, 0, 1, 0, 0, 0))},
	"one test set for all": {
		base: arraysWith("train_mask", masks("4, 2", 1, 0, 0, 1, 0, 0, 0, 0), "test_mask", masks("4,", 0, 0, 1, 0)),
		want: "0[0.5 1]=1/train 1[2 0]=0/train 2[-3 4]=1/test/test 3[5 6]=0 0~1|1~2|3",
	},
	"numbers of nodes": {want: bareNodes,
		base: arraysWith("idx_train", integers("2,", 3, 0), "idx_val", integers("1,", 1), "idx_test", integers("1,", 2))},
	"compressed rows": {want: "0[0 7]=1 1[0 0]=0 2[8 0]=1 3[0 0]=0 0~1|1~2|3", notice: `did not read ["idx_to_node"]`,
		base: files{"set.npz": npzFile(
			"adj_data", floats("2,", 1, 1), "adj_indices", integers("2,", 1, 1), "adj_indptr", integers("5,", 0, 1, 1, 2, 2),
			"attr_data", floats("2,", 7, 8), "attr_indices", integers("2,", 1, 0), "attr_indptr", integers("5,", 0, 1, 1, 2, 2),
			"adj_shape", integers("2,", 4, 4), "attr_shape", integers("2,", 4, 2), "labels", labelArray, "idx_to_node", pickled,
		)}},
	"adjacency is no features": {want: "0 1 2 3 0|1~2|2~3",
		base: files{"set.npz": scipyFile("coo", "row.npy", integers("2,", 1, 2), "col.npy", integers("2,", 2, 3))}},
	"labels by name": {base: arraysWith("kind", integers("4,", 7, 7, 8, 8)), options: NodeOptions{LabelColumn: "kind"},
		want: "0[0.5 1]=7 1[2 0]=7 2[-3 4]=8 3[5 6]=8 0~1|1~2|3"},
	"points by name": {base: files{"features.npz": npzFile("x", featureArray, "y", labelArray, "late", floats("4, 1", 6, 7, 8, 9))},
		options: NodeOptions{LabelColumn: "y", MayLackEdges: true, Graph: Options{As: "points", Select: "late"}},
		want:    "0[6]=1 1[7]=0 2[8]=1 3[9]=0 0|1|2|3"},
	"a file comes first": {base: arraysWith(), name: "labels.csv", text: "a\nb\nb\na\n", notice: `did not read ["y"]`,
		want: "0[0.5 1]=a 1[2 0]=b 2[-3 4]=b 3[5 6]=a 0~1|1~2|3"},
	"masks beside tables": {base: bareFolder, name: "split.csv", want: "0[0.5 1]=1/train 1[2 0]=0 2[-3 4]=1 3[5 6]=0 0~1|1~2|3",
		text: npzFile("train_mask", masks("4,", 1, 0, 0, 0))},
	"regression": {base: files{"set.npz": npzFile("edges", edgeRows, "y", floats("3,", 0.5, 1, 2))},
		want: "0 1 2 0~1|1~2", notice: `took no labels from the array "y"`},

	"no such array":    {base: arraysWith("kind", labelArray), options: NodeOptions{LabelColumn: "sort"}, fault: `"kind"`},
	"pickled features": {base: files{"set.npz": npzFile("edges", edgeRows, "x", pickled)}, fault: "never loaded"},
	"too few labels":   {base: arraysWith("labels", integers("3,", 1, 0, 1)), fault: `in the array "labels": there are 3 rows`},
	"short mask":       {base: arraysWith("train_mask", masks("3,", 1, 0, 1)), fault: `"train_mask": there are 3 rows`},
	"no mask":          {base: arraysWith("train_mask", integers("4,", 0, 1, 2, 3)), fault: "only 0 and 1"},
	"no such node":     {base: arraysWith("train_idx", integers("1,", 4)), fault: "4 is no node from 0 to 3"},
	"two data sets":    {base: arraysWith(), name: "other.npz", text: arraysWith()["set.npz"], fault: "name one with"},
	"node in two parts": {base: arraysWith("train_mask", masks("4,", 1, 0, 1, 0), "test_mask", masks("4,", 0, 0, 1, 0)),
		fault: "node 2 for both train and test"},
	"unlike counts": {fault: "has 3 splits, and another has 2",
		base: arraysWith("train_masks", masks("2, 4", make([]byte, 8)...), "val_masks", masks("3, 4", make([]byte, 12)...))},
}

func TestDataSetsInOneFile(t *testing.T) {
	checkFolders(t, arraySets)
	piped := NodeOptions{Stdin: strings.NewReader(arraysWith()["set.npz"])}
	if data, err := ReadNodeData(t.Context(), "-", piped); err != nil || describeNodes(&data.Nodes) != unsplitNodes {
		t.Errorf("from a stream: %v, %v", data, err)
	}
}

func TestTheGraphAmongOtherArrays(t *testing.T) {
	const want = "0~1|1~2|3"
	starts, ends := integers("5,", 0, 1, 1, 2, 2), integers("2,", 1, 1)
	dense := masks("4, 4", 0, 1, 0, 0, 1, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0)
	checkFiles(t, map[string]fileTest{
		"edges":          {text: arraysWith()["set.npz"], want: want, notice: `"edges"`},
		"dense":          {text: npzFile("x", featureArray, "adj", dense), want: want, notice: `"adj"`},
		"rows alone":     {text: npzFile("x", featureArray, "indptr", starts, "indices", ends), want: want},
		"another prefix": {text: npzFile("x", featureArray, "g_indptr", starts, "g_indices", ends), want: want},
		"counted from 1": {text: npzFile("y", integers("3,", 0, 0, 1), "edges", integers("2, 2", 1, 2, 2, 3)), want: numbered, notice: `"edges"`},
	})
}

var (
	twitchFolder = files{
		"FR_edges.csv":  "from,to\n2,1\n0,1\n",
		"FR.json":       `{"2": [3, 0, 3], "0": [], "1": [2]}`,
		"FR_target.csv": "id,days,mature,views,partner,new_id\n0,14,True,95,False,2\n2,16,False,36,True,1\n1,19,True,7,True,0\n",
	}
	snapFolder = files{"musae_x_edges.csv": "id_1,id_2\n2,1\n0,1\n", "musae_x_features.json": twitchFolder["FR.json"]}
	geomFolder = files{
		"out1_graph_edges.txt":        "node_id\tnode_id\n2\t1\n0\t1\n",
		"out1_node_feature_label.txt": "node_id\tfeature\tlabel\n3\t5,6\t0\n0\t0.5,1\t1\n1\t2,0\t0\n2\t-3,4\t1\n",
	}
)

const geomNodes = "out1_node_feature_label.txt"

// listed describes the nodes of twitchFolder with their labels.
func listed(labels ...any) string {
	return fmt.Sprintf("0[0 0 0 0]=%v 1[0 0 1 0]=%v 2[1 0 0 1]=%v 0~1|1~2", labels...)
}

var benchmarkFolders = map[string]folderTest{
	"Twitch":      {base: twitchFolder, want: listed("True", "False", "True"), notice: `took the column "mature"`},
	"by heading":  {base: twitchFolder, options: NodeOptions{LabelColumn: "partner"}, want: listed("True", "True", "False")},
	"by position": {base: twitchFolder, options: NodeOptions{LabelColumn: "2"}, want: listed(19, 16, 14)},
	"repeated row": {base: twitchFolder, name: "FR_target.csv", text: twitchFolder["FR_target.csv"] + "2,16,False,37,True,1\n",
		want: listed("True", "False", "True"), notice: "dropped 1 later one, of which 0 had another label"},
	"Facebook": {base: snapFolder, name: "musae_x_target.csv", want: listed("tvshow", "company", "government"),
		text: "id,facebook_id,page_name,page_type\n0,1456,\"A, \"\"B\"\"; C\",tvshow\n1,1914,{Joe's} #1 (中国),company\n2,1447,'t Hooft,government\n"},
	"GitHub": {base: snapFolder, name: "musae_x_target.csv", text: "id,name,ml_target\n0,ann,0\n1,2,1\n2,bo,0\n", want: listed(0, 1, 0)},
	"LastFM": {base: snapFolder, name: "musae_x_target.csv", text: "id,target\n0,8\n1,17\n2,3\n", want: listed(8, 17, 3)},
	"unclear": {base: snapFolder, name: "musae_x_target.csv", text: "id,age,town\n0,8,a\n1,17,b\n2,3,a\n",
		fault: `"age", "town" could hold the labels: choose one with NodeOptions.LabelColumn`},
	"no such column": {base: twitchFolder, options: NodeOptions{LabelColumn: "7"}, fault: `one of "id", "days", "mature"`},
	"names as label": {base: twitchFolder, options: NodeOptions{LabelColumn: "new_id"}, fault: "names the nodes"},
	"no table":       {base: files{"edges.csv": "0,1\n"}, options: NodeOptions{LabelColumn: "a"}, fault: "no table of labels"},
	"column of a bare table": {base: bareFolder, name: "labels.csv", text: "7,1\n7,0\n8,1\n8,0\n",
		options: NodeOptions{LabelColumn: "2"}, want: bareNodes},
	"column of the features": {base: files{"edges.csv": "a,b\n", "features.csv": "node,x,kind\na,1,7\nb,2,8\n"},
		options: NodeOptions{LabelColumn: "kind"}, want: "a[1]=7 b[2]=8 a~b"},

	"JSON of values": {base: bareFolder, name: "features.csv", text: `{"0":[0.5,1],"1":[2,0],"2":[-3,4],"3":[5,6]}`, want: bareNodes},
	"JSON of bits":   {base: files{"edges.csv": "a,b\n"}, name: "features.json", text: `{"a":[0,1],"b":[1,0]}`, want: "a[0 1] b[1 0] a~b"},
	"JSON cut":       {base: twitchFolder, name: "FR.json", text: `{"2": [3, 0`, fault: "cut short"},
	"JSON twice":     {base: twitchFolder, name: "FR.json", text: `{"2": [3], "2": [4]}`, fault: `"2" is listed twice`},
	"JSON of words":  {base: twitchFolder, name: "FR.json", text: `{"2": "a"}`, fault: "not a list of numbers"},
	"JSON lines":     {base: twitchFolder, name: "FR.json", text: "{\"2\": [3]}\n{\"1\": [4]}", fault: "more JSON follows"},
	"JSON lacking":   {base: twitchFolder, name: "FR.json", text: `{"2": [3], "1": [4, 5]}`, fault: `no row for the node "0"`},
	"negative index": {base: twitchFolder, name: "FR.json", text: `{"2": [-3], "1": [4, 5], "0": []}`, fault: `"2" has -3`},
	"huge index":     {base: twitchFolder, name: "FR.json", text: `{"2": [1e12], "1": [4, 5], "0": []}`, fault: "whole numbers from 0"},

	"Geom-GCN": {base: geomFolder, name: geomNodes, text: geomFolder[geomNodes], want: unsplitNodes},
	"other order": {base: geomFolder, name: geomNodes, want: "0[0 1]=4 1[1 0]=5 2[1 1]=6 0~1|1~2",
		text: "label\tnode_id\tfeature\n4\t0\t0,1\n5\t1\t1,0\n6\t2\t1,1\n"},
	"actors": {base: geomFolder, name: geomNodes, want: listed(4, 5, 6),
		text: "node_id\tfeature\tlabel\n2\t3,0,3\t6\n0\t\t4\n1\t2\t5\n"},
	"actors, even lists": {base: geomFolder, name: geomNodes, want: "0[1 0 1]=4 1[0 1 1]=5 2[1 1 0]=6 0~1|1~2",
		text: "node_id\tfeature(feature_amount:2)\tlabel\n0\t2,0\t4\n1\t1,2\t5\n2\t0,1\t6\n"},
	"short list": {base: geomFolder, name: geomNodes, fault: `line 3: the node "1" has 2 features, and most have 3`,
		text: "node_id\tfeature\tlabel\n0\t0,1,0\t4\n1\t1,0\t5\n2\t0,0,1\t6\n"},
	"bad list": {base: geomFolder, name: geomNodes, text: "node_id\tfeature\tlabel\n0\t0,x\t4\n", fault: `line 2: "x" among`},

	"columns of splits": {base: bareFolder, name: "split.csv", text: "train,test\nval,train\ntest,train\ntrain,val\n", want: twiceSplit},
	"named splits": {base: bareFolder, name: "split.csv", want: twiceSplit,
		text: "node,first,second\n3,train,val\n0,train,test\n1,val,train\n2,test,train\n"},
	"bad second split": {base: bareFolder, name: "split.csv", text: "train,test\nval,train\ntest,trian\ntrain,val\n", fault: `line 3: "trian"`},
}

func TestBenchmarkFolders(t *testing.T) { checkFolders(t, benchmarkFolders) }

func TestTrafficIsCutIntoFifths(t *testing.T) {
	targets, want := "id,target\n", ""
	for node := range 20 {
		targets += fmt.Sprintf("%d,%d\n", node, 100*(20-node)*(20-node))
		want += fmt.Sprintf("%d=%d ", node, 4-node/4)
	}
	got := readFolder(t, files{"wiki_edges.csv": pathGraph(19), "wiki_target.csv": targets}, NodeOptions{})
	if !strings.HasPrefix(got.content, want) || !strings.Contains(got.notices, "cut at [2500 8100 16900 28900]") {
		t.Errorf("got %q", got)
	}
}

func TestGeomGCNSplitsAreFoundInOrderAndExported(t *testing.T) {
	root := t.TempDir()
	folder, splits := filepath.Join(root, "new_data", "texas"), filepath.Join(root, "splits")
	for _, path := range []string{folder, splits} {
		if err := os.MkdirAll(path, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for name, text := range geomFolder {
		save(t, folder, name, text)
	}
	first := npzFile("train_mask", masks("4,", 1, 0, 0, 1), "val_mask", masks("4,", 0, 1, 0, 0), "test_mask", masks("4,", 0, 0, 1, 0))
	second := npzFile("train_mask", masks("4,", 0, 1, 1, 0), "val_mask", masks("4,", 0, 0, 0, 1), "test_mask", masks("4,", 1, 0, 0, 0))
	save(t, splits, "texas_split_0.6_0.2_9.npz", first)
	save(t, splits, "texas_split_0.6_0.2_10.npz", second)
	save(t, splits, "cornell_split_0.6_0.2_0.npz", second)
	data, err := ReadNodeData(t.Context(), folder, NodeOptions{})
	if err != nil || describeNodes(&data.Nodes) != twiceSplit {
		t.Fatal(data, err)
	}
	exported := t.TempDir()
	if err := WriteNodeData(t.Context(), exported, &data.Nodes); err != nil {
		t.Fatal(err)
	}
	if data, err := ReadNodeData(t.Context(), exported, NodeOptions{}); err != nil || describeNodes(&data.Nodes) != twiceSplit {
		t.Fatal(data, err)
	}
}

// The figures are NumPy's: nodes, edges, features, their sum, the nodes of the first class, the
// splits, and the sum of the last split's test nodes.
func TestPublishedBenchmarks(t *testing.T) {
	for path, want := range map[string][7]int{
		"heterophilous/actor.npz":              {7600, 26659, 932, 40977, 853, 10, 5763438},
		"heterophilous/chameleon_filtered.npz": {890, 8854, 2325, 9903, 242, 10, 77454},
		"heterophilous/cornell.npz":            {183, 277, 1703, 17240, 38, 10, 3028},
		"heterophilous/minesweeper.npz":        {10000, 39402, 7, 10000, 8000, 10, 12310347},
		"heterophilous/squirrel_filtered.npz":  {2223, 46998, 2089, 32481, 756, 10, 459039},
		"heterophilous/texas.npz":              {183, 279, 1703, 15266, 33, 10, 3422},
		"heterophilous/tolokers.npz":           {11758, 519000, 10, 44970, 9192, 10, 17492918},
		"gnn-benchmark/cora.npz":               {2708, 5278, 1433, 49216, 298, 0, 0},
		"musae/ENGB":                           {7126, 35324, 3170, 147683, 3238, 0, 0},
		"musae/PTBR":                           {1912, 31299, 3169, 38019, 1251, 0, 0},
	} {
		data, err := ReadNodeData(t.Context(), referenceData(t, "benchmarks/"+path), NodeOptions{})
		if err != nil {
			t.Fatal(err)
		}
		sum, inFirstClass, tested := 0.0, 0, 0
		for _, value := range data.Features.Values {
			sum += float64(value)
		}
		for _, label := range data.Labels {
			if label == 0 {
				inFirstClass++
			}
		}
		for _, node := range data.ForRun(len(data.MoreSplits)).Split.Test {
			tested += int(node)
		}
		g := data.Graph
		got := [7]int{g.NodeCount(), g.EdgeCount(), data.Features.Columns, int(sum), inFirstClass, len(data.Splits()), tested}
		if got != want {
			t.Errorf("%s gives %v, want %v", path, got, want)
		}
	}
}

// fuzzBenchmark changes one file of a folder.
func fuzzBenchmark(f *testing.F, base files, name string) {
	lowerMemory(f)
	f.Add(base[name], uint8(0))
	for _, test := range benchmarkFolders {
		if filepath.Ext(test.name) == filepath.Ext(name) {
			f.Add(test.text, uint8(len(test.text)))
		}
	}
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		content := maps.Clone(base)
		content[name] = text
		readFolder(t, content, NodeOptions{
			LabelColumn: []string{"", "", "2", "views"}[choice%4],
			Header:      []string{"", "", "yes", "no"}[choice/4%4],
		})
	})
}

func FuzzMUSAEFeatures(f *testing.F) { fuzzBenchmark(f, twitchFolder, "FR.json") }
func FuzzMUSAETargets(f *testing.F)  { fuzzBenchmark(f, twitchFolder, "FR_target.csv") }
func FuzzGeomGCN(f *testing.F)       { fuzzBenchmark(f, geomFolder, geomNodes) }
func FuzzSeveralSplits(f *testing.F) { fuzzBenchmark(f, bareFolder, "split.csv") }

// FuzzArraySets makes the arrays itself, since a zip file's checksums stop most changes.
func FuzzArraySets(f *testing.F) {
	f.Add(uint8(0), []byte{1, 0, 0, 1}, uint8(1), []byte{0, 1, 0, 0})
	f.Add(uint8(34), []byte{1, 0, 0, 1, 0, 0, 1, 0}, uint8(19), []byte{2})
	names := []string{"train_mask", "val_masks", "train_masks", "test_idx", "idx_train", "features", "labels", "edge_index",
		"adj", "indptr", "indices", "attr_indptr", "attr_indices", "attr_shape", "row", "shape"}
	array := func(choice uint8, values []byte) []string {
		shape := strconv.Itoa(len(values)) + ","
		if rows := int(choice) / len(names); rows > 0 {
			shape = fmt.Sprint(rows, ", ", len(values)/rows)
		}
		return []string{names[int(choice)%len(names)], npyFile("|i1", false, shape, values)}
	}
	f.Fuzz(func(t *testing.T, first uint8, firstValues []byte, second uint8, secondValues []byte) {
		readFolder(t, arraysWith(slices.Concat(array(first, firstValues), array(second, secondValues))...), NodeOptions{})
	})
}
