package table

import (
	"slices"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// endHeadings are the usual headings of an edge's two ends, as simplify gives them.
var endHeadings = [][2]string{
	{"source", "target"}, {"from", "to"}, {"src", "dst"}, {"src", "dest"}, {"src", "tgt"}, {"src", "trg"},
	{"source", "destination"}, {"origin", "destination"}, {"sourceid", "targetid"}, {"sourcenode", "targetnode"},
	{"fromid", "toid"}, {"fromnode", "tonode"}, {"fromnodeid", "tonodeid"}, {"node1", "node2"}, {"nodea", "nodeb"},
	{"id1", "id2"}, {"protein1", "protein2"}, {"gene1", "gene2"}, {"parent", "child"},
}

// Simplify reduces a heading to its letters and digits.
func Simplify(heading string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("_-. ", r) {
			return -1
		}
		return r
	}, strings.ToLower(heading))
}

// Column finds a heading, as spelled or else simplified. It returns -1 if there is none.
func (r Row) Column(heading string) int {
	if exact := slices.IndexFunc(r.Fields, func(field []byte) bool { return stream.View(field) == heading }); exact >= 0 {
		return exact
	}
	simple := Simplify(heading)
	return slices.IndexFunc(r.Fields, func(field []byte) bool { return Simplify(stream.View(field)) == simple })
}

// IsIndexHeading recognises what pandas and R put above row names.
func IsIndexHeading(heading []byte) bool {
	return lists.IsAmong(Simplify(stream.View(heading)), "", "unnamed:0", "index")
}

// UsualEnds returns the positions of the first pair of endHeadings that the row has.
func (r Row) UsualEnds() (ends [2]int, found bool) {
	if len(r.Fields) < 2 || r.isNumbered() {
		return ends, false
	}
	headings := make([]string, len(r.Fields))
	for i, field := range r.Fields {
		headings[i] = Simplify(stream.View(field))
	}
	for _, pair := range endHeadings {
		ends = [2]int{slices.Index(headings, pair[0]), slices.Index(headings, pair[1])}
		if ends[0] >= 0 && ends[1] >= 0 {
			return ends, true
		}
	}
	return ends, false
}

func (r Row) NamesEnds() bool {
	_, found := r.UsualEnds()
	return found
}

// isNoLength recognises the headings of numbers that are neither nodes nor lengths.
func isNoLength(heading []byte) bool {
	return IsIndexHeading(heading) ||
		lists.IsAmong(Simplify(stream.View(heading)), "id", "key", "time", "timestamp", "date", "year")
}

// IsLabelHeading recognises the headings of numbers that are no coordinates.
func IsLabelHeading(heading []byte) bool {
	return IsIndexHeading(heading) ||
		lists.IsAmong(Simplify(stream.View(heading)), "id", "label", "class", "target", "cluster")
}

// These headings are as simplify gives them, the surest first.
var (
	AncestorHeadings = []string{
		"parent", "parentid", "parentname", "parentnode", "parenttaxid", "ancestor", "ancestorid", "hypernym",
		"superclass", "broader",
	}
	ChildHeadings = []string{
		"child", "childid", "childname", "childnode", "descendant", "descendantid", "hyponym", "subclass",
		"narrower", "taxid", "id", "nodeid", "node", "name",
	}
)

// LineageEnds finds the columns of the child and of its ancestor, and else the usual ends of an edge.
func (r Row) LineageEnds() (ends [2]int, found bool) {
	for end, headings := range [2][]string{ChildHeadings, AncestorHeadings} {
		first := slices.IndexFunc(headings, func(heading string) bool { return r.Column(heading) >= 0 })
		if first < 0 {
			return r.UsualEnds()
		}
		ends[end] = r.Column(headings[first])
	}
	return ends, true
}

// IsSummary recognises the names of the rows that spreadsheets add below a table.
func IsSummary(name string) bool {
	return lists.IsAmong(Simplify(name), "total", "grandtotal", "sum", "mean", "average")
}

func IsNameHeading(heading []byte) bool {
	return lists.IsAmong(Simplify(stream.View(heading)), "id", "name", "node", "nodeid", "nodename", "vertex", "vertexid")
}

// usualWeightNames are the attributes and headings that may hold lengths.
var usualWeightNames = [...]string{"weight", "weights", "value", "length", "len", "distance", "dist", "cost", "w"}

func IsUsualWeightName(name string) bool {
	return slices.ContainsFunc(usualWeightNames[:], func(usual string) bool {
		return len(name) == len(usual) && strings.EqualFold(name, usual)
	})
}
