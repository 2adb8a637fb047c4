package graphfile

import (
	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// sizeLine is a claim about an edge list's size, which is checked against the edges.
type sizeLine struct {
	numbering
	entries int
	kind    sizeKind

	seen int
	// highest has the largest number in each column.
	highest           [2]int
	hasZero, hasNames bool
}

type sizeKind int

const (
	// bareSize is a first row that can be nothing but Matrix Market's size line.
	bareSize sizeKind = iota
	// loopOrSize is a first row "n n m" that could also be a weighted loop.
	loopOrSize
	// edgeOrSize is a first row that could also be a weighted edge, and is read as one.
	edgeOrSize
	// commentedSize is a comment that may once have been a size line.
	commentedSize
	// countsLine is a first row "n m" above wider ones, and headedCounts one that the user called headings.
	countsLine
	headedCounts
	konectSize
	ogbSize
)

// takeCountsLine takes a first row "n m" out of the sample, if it can be no edge.
func (r *edgeListReader) takeCountsLine() {
	first := r.Sample[0]
	below := r.Sample[1:]
	counts, _ := table.WholeNumbers(first.First())
	width := table.UsualWidth(below)
	if len(counts) != 2 || counts[0] < 2 || counts[1] < len(below) || width < 2 || width > table.WidestEdgeList ||
		r.size != nil || r.Options.Format == "csv-matrix" {
		return
	}
	kind := headedCounts
	if r.Options.Header != "yes" {
		if r.Options.Header == "no" ||
			!lists.InAll(below, func(row table.Row) bool { return len(row.Fields) == width && width > 2 }) {
			return
		}
		kind = countsLine
	}
	nodes := numbering{line: first.Number, first: 1, counts: [2]int{counts[0], counts[0]}}
	r.size = &sizeLine{numbering: nodes, entries: counts[1], kind: kind}
	r.Sample = below
	r.firstEdgeLine = first.Number + 1
	r.Options.Header = "no"
}

// applyCountsLine declares the nodes if the line counts the rows, and they are numbered as it says.
func (r *edgeListReader) applyCountsLine() error {
	s := r.size
	isExact := s.seen == s.entries || s.seen == 2*s.entries
	switch {
	case !isExact && s.kind == countsLine:
		return problem.At(s.line, "this line could count the nodes and edges, but %d rows follow and not %d: %s; "+
			"give Options.Header=yes to skip it, or Options.Format=adjlist if rows list neighbours",
			s.seen, s.entries, problem.FetchAgain)
	case !isExact:
		r.Notice("took line %d as headings (Options.Header=no reads it as an edge)", s.line)
		return nil
	}
	r.Notice("took line %d as the counts of nodes and edges", s.line)
	if !s.fits() || r.isBipartite {
		return nil
	}
	return r.declare(s.numbering)
}

// findSizeLine recognises what is left of a Matrix Market file without its banner.
func (r *edgeListReader) findSizeLine(t stream.Text) {
	if r.IsNamed {
		return
	}
	line := r.Sample[0].Number
	kind := edgeOrSize
	counts, _ := table.WholeNumbers(r.Sample[0].First())
	below := r.Sample[1:]
	switch commentLine, commented := commentedCounts(t); {
	case commented != nil && commented[0] == commented[1] &&
		(len(counts) != 3 || counts[0] != counts[1] || counts[2] != commented[2]):
		line = commentLine
		counts = commented
		kind = commentedSize
	case len(counts) != 3 || len(below) == 0:
		return
	case lists.InAll(below, func(r table.Row) bool { return len(r.Fields) == 2 }):
		if counts[0] != counts[1] && !r.isBipartite && !r.HasExtension(".mtx") {
			return
		}
		kind = bareSize
		r.Width = 2
		r.firstEdgeLine = line + 1
	case counts[0] == counts[1] && !r.isBipartite:
		kind = loopOrSize
		r.firstEdgeLine = line + 1
	}
	r.size = &sizeLine{numbering: numbering{line: line, first: 1, counts: [2]int(counts)}, entries: counts[2], kind: kind}
}

func (s *sizeLine) observe(from, to []byte) {
	s.seen++
	for end, name := range [2][]byte{from, to} {
		n, ok := table.WholeNumber(name)
		s.highest[end] = max(s.highest[end], n)
		s.hasZero = s.hasZero || n == 0
		s.hasNames = s.hasNames || !ok || len(name) > 1 && name[0] == '0'
	}
}

// fits reports whether every node seen is one of those declared.
func (s *sizeLine) fits() bool {
	if s.hasZero {
		s.first = 0
	}
	return !s.hasNames && s.highest[0] < s.first+s.counts[0] && s.highest[1] < s.first+s.counts[1]
}

func (r *edgeListReader) applySizeLine() error {
	s := r.size
	isExact := s.fits() && s.seen == s.entries
	switch s.kind {
	case countsLine, headedCounts:
		return r.applyCountsLine()
	case edgeOrSize:
		// Among very few edges, a match may be chance.
		if s.fits() && s.seen-1 == s.entries && (s.entries >= 10 || r.HasExtension(".mtx")) {
			return problem.At(s.line, "this line could be an edge, or the size of a matrix of %d by %d: "+
				"give Options.Format=edgelist, or Options.Format=mtx Options.Bipartite", s.counts[0], s.counts[1])
		}
		return nil
	case commentedSize:
		if !isExact {
			return nil
		}
	case loopOrSize:
		if !isExact && (!s.fits() || !r.HasExtension(".mtx")) {
			if s.fits() && s.seen < s.entries {
				r.Notice("took line %d as a loop; if it is a size line, only %d of its %d entries follow",
					s.line, s.seen, s.entries)
			}
			return r.add(s.line, r.Sample[0].Fields[0], r.Sample[0].Fields[1], 1)
		}
	case bareSize:
		if s.counts[0] != s.counts[1] && !r.isBipartite {
			return notSquare(s.line, s.counts[0], s.counts[1])
		}
		if !s.fits() {
			return problem.At(s.line, "this looks like a size line, but the nodes below are not numbered from 1 to %d: "+
				"delete it, or give Options.Format=adjlist if rows list neighbours", s.counts[0])
		}
	case ogbSize:
		if s.seen < s.entries {
			return problem.At(0, "num-edge-list promises %d edges, and there are only %d: %s",
				s.entries, s.seen, problem.FetchAgain)
		}
		s.entries = s.seen
	}
	if err := r.checkCount(s.line, s.entries, s.seen); err != nil {
		return err
	}
	if !s.fits() {
		r.Notice("ignored the stated count of nodes, since some are numbered past it")
		return nil
	}
	if s.kind == bareSize || s.kind == loopOrSize {
		r.format = "mtx"
		r.Notice("took line %d as a size line, and no edge", s.line)
	}
	return r.declare(s.numbering)
}
