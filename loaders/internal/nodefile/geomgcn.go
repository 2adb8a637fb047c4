package nodefile

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// The layout is that of Pei et al., "Geom-GCN: Geometric Graph Convolutional Networks" (2020).
// out1_node_feature_label.txt has a node, a list with commas and a label in each row. The list has the
// values of all features, or for the actors the indices of those that are 1.

func isGeomEdges(name string) bool { return stemOf(name) == "out1_graph_edges" }
func isGeomNodes(name string) bool { return stemOf(name) == "out1_node_feature_label" }

// findGeomSplits looks for the files NAME_split_0.6_0.2_K.npz. PyTorch Geometric keeps them in the
// folder, and the publishers keep those of all sets in splits/, beside new_data/NAME/.
func (r *nodeReader) findGeomSplits(folder string) error {
	absolute, err := filepath.Abs(folder)
	if err != nil {
		return err
	}
	name := strings.ToLower(filepath.Base(absolute))
	for _, place := range []string{".", "splits", "../splits", "../../splits"} {
		isOwn := !strings.HasPrefix(place, "..")
		place = filepath.Join(folder, place)
		sets := geomSplitsIn(place)
		others := slices.Sorted(maps.Keys(sets))
		files := sets[name]
		switch {
		case files != nil:
		case !isOwn || len(sets) == 0:
			continue
		case len(sets) > 1:
			return problem.At(0, "there are splits for each of %.60q: keep those of one, or name the folder after it",
				problem.Few(others))
		default:
			files = sets[others[0]]
		}
		files = lists.Permuted(files, lists.NaturalOrder(files))
		for _, file := range files {
			r.splitPaths = append(r.splitPaths, filepath.Join(place, file))
		}
		r.Notice("%s: read %s, starting with %.200q", place, problem.Count(len(files), "split"), files[0])
		break
	}
	return nil
}

// geomSplitsIn returns the files of splits in a folder, by the name of their data set.
func geomSplitsIn(folder string) map[string][]string {
	sets := map[string][]string{}
	// A folder that is not there has no entries.
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		set, rest, isSplit := strings.Cut(strings.ToLower(entry.Name()), "_split_0.6_0.2_")
		number, isArrays := strings.CutSuffix(rest, ".npz")
		_, isNumbered := table.WholeNumber([]byte(number))
		if isSplit && isArrays && isNumbered && !stream.IsHidden(set) {
			sets[set] = append(sets[set], entry.Name())
		}
	}
	return sets
}

// geomHeadings finds the headings node_id, feature and label.
func geomHeadings(t *table.Table) (headings table.Row, found bool) {
	for _, r := range t.Sample[:min(len(t.Sample), table.MaxTitleRows+1)] {
		if r.Column("node_id") >= 0 && r.Column("label") >= 0 && geomListColumn(r) >= 0 {
			return r, true
		}
	}
	return table.Row{}, false
}

// geomListColumn returns the position of the lists, or -1. Beside other columns of features, it is just one more.
func geomListColumn(headings table.Row) int {
	isList := func(heading []byte) bool {
		name, _, _ := strings.Cut(table.Simplify(string(heading)), "(")
		return name == "feature"
	}
	if len(table.FilledColumns(headings, nil, len(headings.Fields))) != 3 {
		return -1
	}
	return slices.IndexFunc(headings.Fields, isList)
}

func readGeomFeatures(f *nodeFile, t *table.Table, headings table.Row) error {
	all := &featureLists{file: f}
	nameColumn, listColumn := headings.Column("node_id"), geomListColumn(headings)
	width := 1 + max(nameColumn, listColumn, headings.Column("label"))
	var (
		fields [][]byte
		list   []float32
	)
	for {
		l, ok, err := t.Next()
		if err != nil {
			return err
		}
		if !ok {
			break
		}
		if l.Number <= headings.Number || stream.IsComment(stream.SkipBlanks(l.Text)) {
			continue
		}
		fields, _, err = table.Split(fields[:0], l.Text, t.Separator)
		switch {
		case err != nil:
			return problem.At(l.Number, "%v", err)
		case table.AllEmpty(fields):
			continue
		case len(fields) < width || !table.AllEmpty(fields[width:]):
			return problem.At(l.Number, "the row has %s: give a node, its features with commas between them, "+
				"and its label", problem.Count(len(fields), "field"))
		}
		list, err = appendList(list[:0], l.Number, fields[listColumn])
		if err != nil {
			return err
		}
		if err := all.add(l.Number, string(fields[nameColumn]), list); err != nil {
			return err
		}
	}
	f.isHeaded = true
	_, areEven := all.usualLength()
	// The actors' heading is feature(feature_amount:931).
	areIndices := bytes.Contains(headings.Fields[listColumn], []byte("feature_amount"))
	return all.finish(areEven && !areIndices)
}

// appendList reads numbers with commas between them.
func appendList(list []float32, line int, cell []byte) ([]float32, error) {
	if len(cell) == 0 {
		return list, nil
	}
	for number := range bytes.SplitSeq(cell, []byte(",")) {
		value, isNumber := table.ParseFloat(bytes.TrimSpace(number))
		if !isNumber || !isFeature(value) {
			return nil, problem.At(line, "%.40q among the features is no finite number: mend it", number)
		}
		list = append(list, float32(value))
	}
	return list, nil
}
