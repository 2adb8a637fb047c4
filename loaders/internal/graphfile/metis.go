package graphfile

import (
	"slices"

	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// metisHeader is "n m [fmt [ncon]]". The digits of fmt say whether nodes have sizes,
// whether they have weights (ncon of them), and whether edges have weights.
type metisHeader struct {
	nodes, edges int
	// skip counts the numbers before the neighbours, and step those for each one.
	skip, step int
}

func parseMETISHeader(words [][]byte) (h metisHeader, ok bool) {
	numbers, _ := table.WholeNumbers(words[:min(len(words), 5)])
	if len(numbers) < 2 || len(numbers) > 4 {
		return h, false
	}
	numbers = append(numbers, 0, 0)
	code := numbers[2]
	h = metisHeader{
		nodes: numbers[0],
		edges: numbers[1],
		skip:  code/100 + code/10%10*max(numbers[3], 1),
		step:  1 + code%10,
	}
	return h, slices.Contains([]int{0, 1, 10, 11, 100, 101, 110, 111}, code)
}

// neighbours returns the part of a node's line that lists them.
func (h metisHeader) neighbours(words [][]byte) (_ [][]byte, ok bool) {
	if len(words) == 0 {
		return nil, true
	}
	if len(words) < h.skip || (len(words)-h.skip)%h.step != 0 {
		return nil, false
	}
	return words[h.skip:], true
}

// isMETIS looks for what an edge list would hardly do by chance: that line i names j
// just if line j names i.
func isMETIS(s stream.Source, t stream.Text) bool {
	first := stream.AppendWords(nil, t.FirstLine())
	h, ok := parseMETISHeader(first)
	if !ok {
		return false
	}
	var rows [][][]byte
	isNamed := s.HasExtension(".graph", ".metis")
	isRagged := false
	for line := range t.HeadLines {
		if len(line) == 0 && rows == nil || len(line) > 0 && stream.IsComment(line) {
			continue
		}
		rows = append(rows, stream.AppendWords(nil, line))
		isRagged = isRagged || len(line) > 0 && len(rows) > 2 && len(rows[len(rows)-1]) != len(rows[1])
		if len(rows) == table.SampleRows && !isRagged && !isNamed && h.nodes != h.edges {
			return false
		}
	}
	return isNamed && isRagged || h.agreesWith(rows[1:], t.IsWhole, isNamed)
}

func (h metisHeader) agreesWith(rows [][][]byte, isWhole, isNamed bool) bool {
	awaited := map[[2]int]bool{}
	mutual := 0
	entries := 0
	for i, words := range rows {
		neighbours, ok := h.neighbours(words)
		if !ok || i >= h.nodes && len(words) > 0 {
			return false
		}
		for j := 0; j < len(neighbours); j += h.step {
			other, err := nodeNumber(0, neighbours[j], h.nodes)
			entries++
			switch {
			case err != nil || other <= i+1 && !awaited[[2]int{i + 1, other}]:
				return false
			case other <= i:
				delete(awaited, [2]int{i + 1, other})
				mutual++
			case other <= len(rows):
				awaited[[2]int{other, i + 1}] = true
			}
		}
	}
	if isWhole && !isNamed {
		return entries > 0 && entries == 2*h.edges && entries == 2*mutual
	}
	return len(awaited) == 0 && entries <= 2*h.edges && (mutual > 0 || isNamed && !isWhole)
}

func readMETIS(c *collector, t stream.Text) error {
	var (
		h                         metisHeader
		headerLine, node, entries int
		// balance is 0 if every edge is listed from both ends.
		balance uint64
	)
	c.isMirrored = true
	err := stream.EachLine(t, func(line int, words [][]byte) (err error) {
		if len(words) > 0 && stream.IsComment(words[0]) || len(words) == 0 && (headerLine == 0 || node == h.nodes) {
			return nil
		}
		if headerLine == 0 {
			var ok bool
			h, ok = parseMETISHeader(words)
			if !ok {
				return problem.At(line, "a METIS file starts with the counts of nodes and edges: "+
					"mend the line, or give another Options.Format")
			}
			headerLine = line
			return c.declare(numbering{line: line, first: 1, counts: [2]int{h.nodes}})
		}
		neighbours, ok := h.neighbours(words)
		node++
		if node > h.nodes {
			return problem.At(line, "there are more lines than the %d nodes declared, and each empty line is a node: "+
				"remove stray ones, or give another Options.Format", h.nodes)
		}
		if !ok {
			return problem.At(line, "a weight that line %d promises is missing: mend the line, or %s",
				headerLine, problem.FetchAgain)
		}
		for i := 0; i < len(neighbours) && err == nil; i += h.step {
			var other int
			other, err = nodeNumber(line, neighbours[i], h.nodes)
			if err == nil {
				var weight []byte
				if h.step == 2 {
					weight = neighbours[i+1]
				}
				entries++
				balance = balance + scramble(node, other) - scramble(other, node)
				err = c.weightedEdge(line, c.number(0, node), c.number(1, other), weight)
			}
		}
		return err
	})
	switch {
	case err != nil:
		return err
	case entries < 2*h.edges && (node < h.nodes || balance != 0):
		return c.checkCount(headerLine, 2*h.edges, entries)
	case balance != 0:
		return problem.At(0, "some edges are listed from one end only: "+
			"put back any empty lines, which are nodes, or give Options.Format=adjlist if each line starts with its node")
	case entries != 2*h.edges:
		c.Notice("line %d promises %d edges, but %d are listed", headerLine, h.edges, entries/2)
	}
	return nil
}

// scramble hashes an ordered pair, with the multipliers of SplitMix64.
func scramble(a, b int) uint64 {
	x := uint64(a)<<32 ^ uint64(b)
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
