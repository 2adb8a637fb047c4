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

// LacksCorner recognises R's write.table, which puts no heading above the row names.
func LacksCorner(headings Row, below []Row) bool {
	return len(below) > 0 && lists.InAll(below, func(r Row) bool {
		return len(r.Fields) == len(headings.Fields)+1 && len(r.Fields[len(headings.Fields)]) > 0
	})
}

// countsUp reports whether the first column rises, as row numbers do.
func countsUp(rows []Row) bool {
	previous := -1
	return lists.InAll(rows, func(r Row) bool {
		n, ok := WholeNumber(r.Fields[0])
		ok = ok && n > previous
		previous = n
		return ok
	})
}

// areTitles reports whether the rows above some headings are set off from the table,
// by an empty line or by their shape. Otherwise the "headings" are just another edge.
func areTitles(above []Row, headings Row) bool {
	last := above[len(above)-1]
	return headings.Number > last.Number+1 ||
		slices.ContainsFunc(above, func(r Row) bool {
			return len(r.Fields) != len(headings.Fields) ||
				slices.ContainsFunc(r.Fields, func(f []byte) bool { return len(f) == 0 })
		})
}

// textAboveNumbers counts the rows above a table, if the last of them can be headings
// and the others titles. Headings show by having text above a column of numbers.
func textAboveNumbers(rows []Row) int {
	for count := min(len(rows)-1, MaxTitleRows+1); count > 0; count-- {
		if areHeadings(rows[count-1], rows[count:]) && (count == 1 || areTitles(rows[:count-1], rows[count-1])) &&
			!slices.ContainsFunc(rows[:count-1], Row.isNumbered) {
			return count
		}
	}
	return 0
}

func areHeadings(headings Row, below []Row) bool {
	isNumeric := func(column int) bool {
		return column < len(below[0].Fields) &&
			lists.InAll(below, func(r Row) bool { return column >= len(r.Fields) || IsNumber(r.Fields[column]) })
	}
	fields := headings.Fields
	switch {
	case len(fields) == 0:
		return false
	case len(fields) > 2 && len(fields[0]) == 0 && isNumeric(0):
		// This is pandas's index, and the other headings may be numbers.
		return true
	case slices.ContainsFunc(fields[:min(2, len(fields))], IsNumber):
		return false
	case isNumeric(0) && isNumeric(1):
		return true
	}
	for column := 2; column < len(fields); column++ {
		if !IsNumber(fields[column]) && !IsMissing(fields[column]) && isNumeric(column) {
			return true
		}
	}
	return false
}

// titlesAboveNumbers counts the rows of text above numbered edges, if the last of them
// is too wide or too narrow to be their headings.
func titlesAboveNumbers(rows []Row) int {
	count := slices.IndexFunc(rows, Row.isNumbered)
	if count < 1 || count > MaxTitleRows {
		return 0
	}
	last := rows[count-1]
	below := rows[count:]
	width := len(below[0].Fields)
	isEven := lists.InAll(below[1:], func(r Row) bool {
		return r.isNumbered() && len(r.Fields) == len(below[len(below)-1].Fields)
	})
	isText := lists.InAll(rows[:count], func(r Row) bool { return len(r.Fields) > 0 && !IsNumber(r.Fields[0]) })
	couldHead := len(last.Fields) == width || width > 2 && len(last.Fields) == width-1
	if !isEven || !isText || couldHead && !IsTitle(last, below[0]) {
		return 0
	}
	return count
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
