package arrays

import (
	"slices"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/problem"
)

// These arrays give a graph, or several, with nothing left to guess. The counts are named as in the
// Open Graph Benchmark.
const (
	NodeCounts  = "num_nodes_list"
	EdgeCounts  = "num_edges_list"
	EdgeIndex   = "edge_index"
	EdgeWeights = "edge_weight"
	// NodeNames may also name the rows of points, features or labels.
	NodeNames = "node_names_list"
)

// These are the names that the parts of a data set go by in a .npz file, the surest first. They are
// those of PyTorch Geometric, of Platonov et al. (2023), of Shchur et al. (2018), and their like.
var (
	EdgeNames      = []string{"edge_index", "edges", "edge_list", "edgelist", "edge", "links"}
	AdjacencyNames = []string{"adj", "adjacency", "adj_matrix", "adjacency_matrix", "A"}
	FeatureNames   = []string{"features", "feats", "x", "X", "node_features", "node_feat", "feat", "attr_matrix"}
	LabelNames     = []string{"node_labels", "node_label", "labels", "label", "y", "Y", "target", "targets"}

	// A prefix stands before data, indices, indptr and shape, the arrays of a sparse matrix.
	adjacencyPrefixes = []string{"adj_", "adj_matrix.", ""}
	FeaturePrefixes   = []string{"attr_", "attr_matrix.", "features_", "feature_", "feat_", "x_", "X_"}
)

// HasCounts reports whether the file counts its graphs' nodes and edges.
func (a *File) HasCounts() bool { return a.Has(NodeCounts) && a.Has(EdgeCounts) }

// GraphName returns the name of the array that is the edges or the adjacency matrix by its name, or "".
func (a *File) GraphName() string { return a.FirstOf(slices.Concat(EdgeNames, AdjacencyNames)...) }

// AdjacencyPrefix returns the prefix of the sparse matrix that is the graph, if one is. An unusual
// prefix counts if nothing else could be meant.
func (a *File) AdjacencyPrefix() (prefix string, isSparse bool) {
	var others []string
	for _, name := range a.names() {
		prefix, isMatrix := strings.CutSuffix(name, "indptr")
		if isMatrix && !slices.Contains(FeaturePrefixes, prefix) && !strings.HasPrefix(prefix, "label") {
			others = append(others, prefix)
		}
	}
	if len(others) != 1 || a.GraphName() != "" {
		others = nil
	}
	return a.SparsePrefix(slices.Concat(adjacencyPrefixes, others)...)
}

// NodeRows returns the number of rows that the features have, or else the labels, or else 0.
func (a *File) NodeRows() int {
	name := a.FirstOf(slices.Concat(FeatureNames, LabelNames)...)
	if name == "" {
		return 0
	}
	// An array that cannot be read is no fault of the graph's.
	opened, err := a.Open(name)
	if err != nil || len(opened.Shape) == 0 {
		return 0
	}
	return opened.Shape[0]
}

// SparseParts are the arrays that a sparse matrix may have. The last is SciPy's mark on a sparse array.
var SparseParts = []string{"data", "indices", "indptr", "shape", "format", "row", "col", "_is_array"}

// NodeNames returns the names of so many nodes or rows, or nil if the file has none.
func (a *File) NodeNames(nodes int) ([]string, error) {
	if !a.Has(NodeNames) {
		return nil, nil
	}
	opened, err := a.Open(NodeNames)
	if err != nil {
		return nil, err
	}
	if !opened.IsText() || opened.Len != nodes {
		return nil, problem.At(0, "the array %q must have a string for each of %s", NodeNames, problem.Count(nodes, "node"))
	}
	const numbersInString = 2
	if err := a.Reserve(nodes * (numbersInString + opened.ItemBytes/8)); err != nil {
		return nil, err
	}
	names := make([]string, nodes)
	for i := range names {
		names[i], err = opened.Word()
		if err != nil {
			return nil, Explain(err)
		}
	}
	return names, a.Finish(opened)
}
