package arrays

import (
	"slices"
	"strings"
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
