package graphfile

import (
	"bytes"
	"cmp"
	"path"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

func (r *edgeListReader) recogniseCollection(t stream.Text) error {
	c := r.collector
	if lists.IsAmong(c.Options.Format, "snap", "konect") {
		c.format = c.Options.Format
	}
	r.IsVerbatim = isVerbatimEdgeList(t) && lists.IsAmong(c.Options.Format, "", "edgelist")
	if r.IsVerbatim || isOwnEdgeList(t) && c.Options.Format == "" {
		c.Options.Format = "edgelist"
		c.Options.Header = "no"
		c.Options.As = "graph"
	}
	if c.Options.Format != "" && c.format == "" {
		return r.readCompanions()
	}
	for mark, comment := range t.LeadingComments {
		words := stream.AppendWords(nil, comment)
		switch {
		case mark == '%' && len(words) > 0 && len(words) <= 2 &&
			lists.IsAmong(strings.ToLower(stream.View(words[0])), "sym", "asym", "bip"):
			r.startKONECT(t, words)
			return nil
		case mark == '#' && (stream.HasPrefixFold(comment, "FromNodeId") || stream.HasPrefixFold(comment, "Nodes: ")):
			c.format = "snap"
		}
	}
	return r.readCompanions()
}

// startKONECT reads "% bip unweighted", and "% edges left right" if that follows.
func (r *edgeListReader) startKONECT(t stream.Text, kind [][]byte) {
	c := r.collector
	c.format, c.Options.Header = "konect", "no"
	c.isBipartite = c.isBipartite || stream.HasPrefixFold(kind[0], "bip")
	c.isDirected = stream.HasPrefixFold(kind[0], "asym")
	// The fourth column is a time. In an unweighted network the third only pads.
	if c.Options.Weighted && c.Options.WeightColumn == "" && !stream.HasPrefixFold(kind[len(kind)-1], "unweighted") {
		r.weight = 2
	}
	if line, counts := commentedCounts(t); counts != nil {
		r.size = &sizeLine{
			numbering: numbering{line: line, first: 1, counts: [2]int(counts[1:])},
			entries:   counts[0],
			kind:      konectSize,
		}
		if !c.isBipartite {
			most := max(counts[1], counts[2])
			r.size.counts = [2]int{most, most}
		}
	}
}

// commentedCounts returns the last of the leading comments that is three numbers.
func commentedCounts(t stream.Text) (line int, counts []int) {
	number := 0
	for text := range t.HeadLines {
		number++
		if len(text) == 0 {
			continue
		}
		if !stream.IsComment(text) {
			break
		}
		if numbers, _ := table.WholeNumbers(stream.AppendWords(nil, bytes.TrimLeft(text, "%"))); len(numbers) == 3 {
			line = number
			counts = numbers
		}
	}
	return line, counts
}

// readCompanions looks for the files beside this one that say which graphs its edges make.
func (r *edgeListReader) readCompanions() error {
	if r.Folder == nil || r.Options.HasGroups() {
		return nil
	}
	return cmp.Or(r.readTUIndicator(), r.readOGBCounts())
}

// readOGBCounts looks beside edge.csv.gz for the counts of each graph's nodes and edges.
func (r *edgeListReader) readOGBCounts() error {
	if stream.PlainName(r.Name) != stream.OGBEdges {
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
	wanted, _ := r.Options.Selection()
	r.graphs = max(len(nodes), len(edges))
	if r.graphs == 0 || wanted > r.graphs {
		return nil
	}
	if r.graphs > 1 && r.wantsAll && len(nodes) == len(edges) {
		return r.startOGBGroups(nodes, edges)
	}
	if r.graphs > 1 && (wanted == 0 || len(nodes) != len(edges)) {
		return problem.At(0, "the counts beside this file say that it holds %d graphs, each numbered from 0: "+
			"choose one, as in Options.Select=1, with both num-node-list and num-edge-list in place", r.graphs)
	}
	r.mayLackEdges = r.graphs > 1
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
	name = path.Join(path.Dir(r.Name), name)
	file, err := r.Folder.Open(name + ".gz")
	if err != nil {
		file, err = r.Folder.Open(name)
	}
	if err != nil {
		return nil, nil
	}
	defer file.Close()
	counts, err := stream.ReadMember(r.Source, name, file, func(s stream.Source) (*[]int, error) {
		var counts []int
		t, err := s.Text()
		if err != nil {
			return nil, err
		}
		return &counts, stream.EachLine(t, func(line int, words [][]byte) error {
			numbers, ok := table.WholeNumbers(words)
			counts = append(counts, numbers...)
			if !ok || len(numbers) > 1 {
				return problem.At(line, "this is no count or number of one graph: %s", problem.FetchAgain)
			}
			// Each may stand for a node with its name.
			const bytesPerLine = 64
			return stream.CheckMemory(bytesPerLine * int64(len(counts)))
		})
	})
	if err != nil {
		return nil, err
	}
	return *counts, nil
}
