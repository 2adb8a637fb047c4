package nodefile

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// The layout is that of Yang, Cohen and Salakhutdinov, "Revisiting Semi-Supervised Learning
// with Graph Embeddings" (2016). allx and ally describe the first nodes, of which those in y
// are for training. tx and ty describe the test nodes, which test.index lists.
var planetoidEndings = []string{".allx", ".ally", ".tx", ".ty", ".x", ".y", ".graph", ".test.index"}

// planetoidValidation is how many nodes after the training nodes are for validation, as in
// Kipf and Welling, "Semi-Supervised Classification with Graph Convolutional Networks" (2017).
const planetoidValidation = 500

// planetoidPrefix returns the prefix that a path is, or that of the file that it names, or "".
func planetoidPrefix(path string) string {
	exists := func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	}
	for _, ending := range planetoidEndings {
		if path != "" && !exists(path) && exists(path+ending) && ending != ".graph" {
			return path
		}
		if prefix, ok := strings.CutSuffix(path, ending); ok && exists(prefix+".allx") {
			return prefix
		}
	}
	return ""
}

// planetoid is the content of the files.
type planetoid struct {
	allx, tx    *featureRows
	ally, ty, y oneHot
	edges       [][2]int
	test        *nodeFile
}

func (r *nodeReader) readPlanetoid(prefix string) (*dataset.Nodes, error) {
	var (
		p    planetoid
		errs [7]error
	)
	for _, ending := range []string{".allx", ".tx", ".x", ".ally", ".ty", ".y", ".graph"} {
		r.files = append(r.files, prefix+ending)
	}
	p.allx, errs[0] = readPickle(r.ctx, prefix+".allx", pickledFeatures)
	p.tx, errs[1] = readPickle(r.ctx, prefix+".tx", pickledFeatures)
	p.ally, errs[2] = readPickle(r.ctx, prefix+".ally", pickledLabels)
	p.ty, errs[3] = readPickle(r.ctx, prefix+".ty", pickledLabels)
	p.y, errs[4] = readPickle(r.ctx, prefix+".y", pickledLabels)
	p.edges, errs[5] = readPickle(r.ctx, prefix+".graph", pickledEdges)
	p.test, errs[6] = readPart(r, prefix+".test.index", stream.Options{}, readTestIndex)
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	nodes, err := p.assemble()
	if err != nil {
		return nil, problem.InFile(prefix, err)
	}
	if lacking := nodes.Graph.NodeCount() - len(p.allx.rows) - len(p.tx.rows); lacking > 0 {
		r.Notice("%s: gave features of 0, and no label, to %s that only the graph has",
			prefix, problem.Count(lacking, "node"))
	}
	return nodes, nil
}

func readTestIndex(s stream.Source) (*nodeFile, error) {
	t, err := s.DataText()
	if err != nil {
		return nil, err
	}
	f := &nodeFile{}
	return f, stream.EachLine(t, func(line int, words [][]byte) error {
		for _, word := range words {
			node, err := strconv.ParseInt(stream.View(word), 10, 32)
			if err != nil || node < 0 {
				return problem.At(line, "%.40q is no node number: %s", word, problem.FetchAgain)
			}
			f.nodes = append(f.nodes, int32(node))
		}
		return nil
	})
}

func (p *planetoid) assemble() (*dataset.Nodes, error) {
	known := len(p.allx.rows)
	train := len(p.y.labels)
	test := slices.Sorted(slices.Values(p.test.nodes))
	switch {
	case known != len(p.ally.labels) || len(p.tx.rows) != len(p.ty.labels) || len(p.tx.rows) != len(test):
		return nil, problem.At(0, "allx and ally have %d and %d rows, and tx, ty and test.index %d, %d and %d, "+
			"which must agree: fetch the files again",
			known, len(p.ally.labels), len(p.tx.rows), len(p.ty.labels), len(test))
	case p.allx.columns != p.tx.columns || p.ally.classes != p.ty.classes || train > known ||
		!slices.Equal(p.y.labels, p.ally.labels[:train]):
		return nil, problem.At(0, "the files differ in their features or classes, "+
			"as those of different data sets would: fetch them again")
	case int(test[0]) < known || len(slices.Compact(slices.Clone(test))) != len(test):
		return nil, problem.At(0, "test.index lists a node twice, or one that allx describes: fetch the files again")
	}
	graph, err := numberedGraph(p.edges, int(test[len(test)-1])+1, known+len(test))
	if err != nil {
		return nil, err
	}
	nodes := &dataset.Nodes{Graph: graph, Labels: slices.Repeat([]int32{-1}, graph.NodeCount())}
	for class := range p.ally.classes {
		nodes.Classes = append(nodes.Classes, strconv.Itoa(class))
	}
	described := &nodeFile{features: &featureRows{columns: p.allx.columns, rows: slices.Concat(p.allx.rows, p.tx.rows)}}
	for node := range int32(known) {
		described.nodes = append(described.nodes, node)
	}
	described.nodes = append(described.nodes, p.test.nodes...)
	for row, label := range slices.Concat(p.ally.labels, p.ty.labels) {
		nodes.Labels[described.nodes[row]] = label
	}
	labelled := func(part []int32) []int32 {
		return slices.DeleteFunc(slices.Clone(part), func(node int32) bool { return nodes.Labels[node] < 0 })
	}
	nodes.Split = dataset.Split{
		Train:      labelled(described.nodes[:train]),
		Validation: labelled(described.nodes[train:min(train+planetoidValidation, known)]),
		Test:       labelled(test),
	}
	return nodes, setFeatures(described, nodes)
}

// numberedGraph has at least so many nodes, of which the files describe some.
func numberedGraph(edges [][2]int, nodes, described int) (*csr.Graph, error) {
	for _, edge := range edges {
		nodes = max(nodes, edge[0]+1, edge[1]+1)
	}
	if nodes > described+len(edges) {
		return nil, problem.At(0, "there is a node %d, far past those that the files describe: fetch them again", nodes-1)
	}
	var (
		builder csr.Builder
		err     error
	)
	for node := 0; node < nodes && err == nil; node++ {
		_, err = builder.AddNode(strconv.Itoa(node))
	}
	for i := 0; i < len(edges) && err == nil; i++ {
		err = builder.AddEdge(strconv.Itoa(edges[i][0]), strconv.Itoa(edges[i][1]))
	}
	return builder.Graph(), err
}
