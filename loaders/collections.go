package loaders

import (
	"bytes"
	"path"
	"strings"
)

// This file knows the habits of the collections that publish edge lists.

// ogbEdges is the name of the edge list in every Open Graph Benchmark data set.
const ogbEdges = "edge.csv"

func (r *edgeListReader) recogniseCollection(t text) error {
	c := r.collector
	if isAmong(c.options.Format, "snap", "konect") {
		c.format = c.options.Format
	}
	r.isVerbatim = isVerbatimEdgeList(t) && isAmong(c.options.Format, "", "edgelist")
	if r.isVerbatim || isOwnEdgeList(t) && c.options.Format == "" {
		c.options.Format, c.options.Header, c.options.As = "edgelist", "no", "graph"
	}
	if c.options.Format != "" && c.format == "" {
		return r.readOGBCounts()
	}
	for mark, comment := range t.leadingComments {
		words := appendWords(nil, comment)
		switch {
		case mark == '%' && len(words) > 0 && len(words) <= 2 && isAmong(strings.ToLower(view(words[0])), "sym", "asym", "bip"):
			r.startKONECT(t, words)
			return nil
		case mark == '#' && (hasPrefixFold(comment, "FromNodeId") || hasPrefixFold(comment, "Nodes: ")):
			c.format = "snap"
		}
	}
	return r.readOGBCounts()
}

// startKONECT reads "% bip unweighted", and "% edges left right" if that follows.
func (r *edgeListReader) startKONECT(t text, kind [][]byte) {
	c := r.collector
	c.format, c.options.Header = "konect", "no"
	c.isBipartite = c.isBipartite || hasPrefixFold(kind[0], "bip")
	c.isDirected = hasPrefixFold(kind[0], "asym")
	// The fourth column is a time. In an unweighted network the third only pads.
	if c.options.Weighted && c.options.WeightColumn == "" && !hasPrefixFold(kind[len(kind)-1], "unweighted") {
		r.weight = 2
	}
	if line, counts := commentedCounts(t); counts != nil {
		r.size = &sizeLine{numbering: numbering{line, 1, [2]int(counts[1:])}, entries: counts[0], kind: konectSize}
		if !c.isBipartite {
			most := max(counts[1], counts[2])
			r.size.counts = [2]int{most, most}
		}
	}
}

// commentedCounts returns the last of the leading comments that is three numbers.
func commentedCounts(t text) (line int, counts []int) {
	number := 0
	for text := range t.headLines {
		if number++; len(text) == 0 {
			continue
		} else if !isComment(text) {
			break
		}
		if numbers, _ := wholeNumbers(appendWords(nil, bytes.TrimLeft(text, "%"))); len(numbers) == 3 {
			line, counts = number, numbers
		}
	}
	return line, counts
}

// readOGBCounts looks beside edge.csv.gz for the counts of each graph's nodes and edges.
func (r *edgeListReader) readOGBCounts() error {
	if r.folder == nil || plainName(r.name) != ogbEdges {
		return nil
	}
	nodes, err := r.readSibling("num-node-list.csv")
	if err != nil {
		return err
	}
	edges, err := r.readSibling("num-edge-list.csv")
	if err != nil {
		return err
	}
	wanted, _ := r.options.selection()
	if r.graphs = max(len(nodes), len(edges)); r.graphs == 0 || wanted > r.graphs {
		return nil
	}
	if r.graphs > 1 && (wanted == 0 || len(nodes) != len(edges)) {
		return errorAt(0, "the counts beside this file say that it holds %d graphs, each numbered from 0: "+
			"choose one, as in --select 1, with both num-node-list and num-edge-list in place", r.graphs)
	}
	chosen := max(wanted, 1) - 1
	r.size = &sizeLine{kind: ogbSize}
	if len(nodes) > 0 {
		r.size.counts = [2]int{nodes[chosen], nodes[chosen]}
	}
	if len(edges) > 0 {
		r.size.entries = edges[chosen]
	}
	if r.graphs > 1 {
		before := 0
		for _, count := range edges[:chosen] {
			before += count
		}
		r.only = &[2]int{before, before + edges[chosen]}
	}
	return nil
}

// readSibling reads a column of counts from a file beside the source, if it is there.
func (r *edgeListReader) readSibling(name string) ([]int, error) {
	name = path.Join(path.Dir(r.name), name)
	file, err := r.folder.Open(name + ".gz")
	if err != nil {
		file, err = r.folder.Open(name)
	}
	if err != nil {
		return nil, nil
	}
	defer file.Close()
	counts, err := readMember(r.collector.source, name, file, func(s source) (*[]int, error) {
		var counts []int
		t, err := s.text()
		if err != nil {
			return nil, err
		}
		return &counts, eachRow(t, func(line int, words [][]byte) error {
			numbers, ok := wholeNumbers(words)
			if counts = append(counts, numbers...); !ok || len(numbers) > 1 || len(counts) > maxImplied {
				return errorAt(line, "this is no count of one graph: %s", fetchAgain)
			}
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	return *counts, nil
}
