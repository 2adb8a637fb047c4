package nodefile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/arrays"
	"github.com/hyptool/hyptool/loaders/internal/graphfile"
	"github.com/hyptool/hyptool/loaders/internal/matrixfile"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// bundle is a graph, and whatever else its .npz file holds.
type bundle struct {
	*graphfile.Edges
	features, labels *nodeFile
	splits           *splitArrays
}

// readBundle reads the edges, and from the same file the parts that no other file gives.
func (r *nodeReader) readBundle(s stream.Source) (b *bundle, err error) {
	b = &bundle{}
	if s.Options.IsMatrix() {
		loaded, err := matrixfile.ReadGraph(s)
		if err != nil {
			return nil, err
		}
		return &bundle{Edges: &graphfile.Edges{Loaded: *loaded}}, nil
	}
	b.Edges, err = graphfile.ReadEdges(s)
	if err != nil || !s.HoldsNamedArrays() {
		return b, err
	}
	s.Notices = nil
	a := &arrays.File{Source: &s}
	_, selected := s.Options.Selection()
	graphArrays := arraysOfGraph(a, selected)
	// The selection concerns the edges alone.
	s.Options.Select = ""
	if len(a.Unopened()) == 1 {
		// The only array is the graph, whatever its name.
		return b, nil
	}
	if a.HasCounts() && a.Has(arrays.NodeNames) {
		for id := range int64(b.Graph.NodeCount()) {
			r.bundledNames = append(r.bundledNames, b.Graph.Name(id))
		}
	}
	if r.options.Features == "" {
		b.features, err = readBundledFeatures(a, selected)
	}
	if r.options.Labels == "" && err == nil {
		b.labels, err = r.readBundledLabels(a, selected)
	}
	if r.options.Split == "" && err == nil {
		b.splits, err = readSplitArrays(a)
	}
	if err != nil {
		return nil, err
	}
	b.tell(a, graphArrays)
	return b, nil
}

// arraysOfGraph returns the names that belong to the graph, or none if it went by its shape alone.
func arraysOfGraph(a *arrays.File, selected string) (names []string) {
	if a.HasCounts() {
		return []string{arrays.NodeCounts, arrays.EdgeCounts, arrays.EdgeIndex, arrays.EdgeWeights, arrays.NodeNames}
	}
	if prefix, isSparse := a.AdjacencyPrefix(); isSparse {
		for _, part := range arrays.SparseParts {
			names = append(names, prefix+part)
		}
	} else if name := cmp.Or(selected, a.GraphName()); name != "" {
		names = []string{name, "edge_weight", "edge_attr"}
	}
	return names
}

func readBundledFeatures(a *arrays.File, graph string) (*nodeFile, error) {
	prefix, _ := a.SparsePrefix(arrays.FeaturePrefixes...)
	name := cmp.Or(strings.TrimRight(prefix, "_."), a.FirstOf(arrays.FeatureNames...))
	if name == "" || name == graph {
		return nil, nil
	}
	features, err := readFeatureArrays(a)
	if err != nil {
		return nil, inArray(name, err)
	}
	return &nodeFile{array: name, rows: len(features.rows), features: features, mayAddNodes: true}, nil
}

// readBundledLabels passes over an array that only has the name of labels, as the target of a
// regression has, since the file still serves for predicting links.
func (r *nodeReader) readBundledLabels(a *arrays.File, graph string) (*nodeFile, error) {
	chosen := r.options.LabelColumn
	name := cmp.Or(chosen, a.FirstOf(arrays.LabelNames...))
	switch {
	case name == "", name == graph && chosen == "":
		return nil, nil
	case !a.Has(name) && r.options.Features != "":
		// The column is one of the features'.
		return nil, nil
	case !a.Has(name):
		return nil, noSuchLabelArray(a, chosen)
	}
	cells, err := readCellArray(a, name)
	isFraction := func(cell string) bool { return table.IsFraction([]byte(cell)) }
	bad, isBad := errors.AsType[*problem.Error](err)
	switch {
	case chosen != "":
	case isBad:
		a.Notice("took no labels from the array %q: %s", name, bad.Problem)
		return nil, nil
	case err == nil && (len(cells) == 1 || slices.ContainsFunc(cells, isFraction)):
		a.Notice("took no labels from the array %q, which holds no class for each node", name)
		return nil, nil
	}
	return &nodeFile{array: name, rows: len(cells), cells: cells, mayAddNodes: true}, inArray(name, err)
}

// tell says what else was read, and what was not.
func (b *bundle) tell(a *arrays.File, graphArrays []string) {
	var parts []string
	if b.features != nil {
		parts = append(parts, fmt.Sprintf("the features from %q", b.features.array))
	}
	if b.labels != nil {
		parts = append(parts, fmt.Sprintf("the labels from %.60q", b.labels.array))
	}
	if b.splits != nil {
		parts = append(parts, fmt.Sprintf("the split from %q", b.splits.names()))
	}
	if len(parts) > 0 {
		a.Notice("also read %s", strings.Join(parts, ", "))
	}
	unread := slices.DeleteFunc(a.Unopened(), func(name string) bool { return slices.Contains(graphArrays, name) })
	if len(unread) > 0 && graphArrays != nil {
		a.Notice("did not read %.40q", problem.Few(unread))
	}
	b.Notices = append(b.Notices, a.Notices...)
}

// inArray adds the name of an array, if there is one, to an error about its content.
func inArray(name string, err error) error {
	if bad, isBad := errors.AsType[*problem.Error](err); isBad && name != "" {
		return problem.At(bad.Line, "in the array %.60q: %s", name, bad.Problem)
	}
	return err
}
