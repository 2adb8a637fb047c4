package table

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode"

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

// NamesEnds reports whether the row has the usual headings of an edge's ends.
func (r Row) NamesEnds() bool {
	_, found := r.UsualEnds()
	return found
}

// pairedEnds finds the first neighbours whose headings differ as those of two ends do:
// "Interactor A" and "Interactor B", or "from_id" and "to_id".
func (r Row) pairedEnds() (ends [2]int, found bool) {
	for at := 1; at < len(r.Fields); at++ {
		first, second := Simplify(stream.View(r.Fields[at-1])), Simplify(stream.View(r.Fields[at]))
		for _, marks := range [][2]string{
			{"a", "b"}, {"1", "2"}, {"from", "to"}, {"source", "target"}, {"src", "dst"}, {"i", "j"}, {"u", "v"},
		} {
			stem, isEnding := strings.CutSuffix(first, marks[0])
			rest, isStart := strings.CutPrefix(first, marks[0])
			if isEnding && second == stem+marks[1] || isStart && second == marks[1]+rest {
				return [2]int{at - 1, at}, true
			}
		}
	}
	return ends, false
}

// IsTimeHeading recognises the headings and attributes that say when an edge was there.
func IsTimeHeading(heading string) bool {
	return lists.IsAmong(Simplify(heading), "time", "timestamp", "ts", "date", "datetime", "year", "unixtime", "epoch")
}

// isNoLength recognises the headings of numbers that are neither nodes nor lengths.
func isNoLength(heading []byte) bool {
	return IsIndexHeading(heading) || IsTimeHeading(stream.View(heading)) ||
		lists.IsAmong(Simplify(stream.View(heading)), "id", "key")
}

// isDefaultHeading reports whether a heading is what pandas, R or a spreadsheet calls a column that
// has no name. The column counts from 0.
func isDefaultHeading(heading []byte, column int) bool {
	simple := Simplify(stream.View(heading))
	stem, isNumbered := strings.CutSuffix(simple, strconv.Itoa(column+1))
	return simple == strconv.Itoa(column) || isNumbered && lists.IsAmong(stem, "v", "x", "col", "column", "var", "field")
}

// areDefaultHeadings reports whether all are, but for one above row numbers, and so say nothing.
func areDefaultHeadings(headings [][]byte) bool {
	if len(headings) > 0 && IsIndexHeading(headings[0]) {
		headings = headings[1:]
	}
	for len(headings) > 0 && isEmpty(headings[len(headings)-1]) {
		headings = headings[:len(headings)-1]
	}
	for column, heading := range headings {
		if !isDefaultHeading(heading, column) {
			return false
		}
	}
	return len(headings) >= 2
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

// IsNameHeading recognises the headings of nodes' names.
func IsNameHeading(heading []byte) bool {
	return lists.IsAmong(Simplify(stream.View(heading)), "id", "name", "node", "nodeid", "nodename", "vertex", "vertexid")
}

// usualWeightNames are the attributes and headings that may hold lengths.
var usualWeightNames = [...]string{"weight", "weights", "value", "length", "len", "distance", "dist", "cost", "w"}

// IsUsualWeightName ignores letter case.
func IsUsualWeightName(name string) bool {
	return slices.ContainsFunc(usualWeightNames[:], func(usual string) bool {
		return len(name) == len(usual) && strings.EqualFold(name, usual)
	})
}

// idWords are, alone or before "id", the usual headings of a column that tells the rows apart.
var idWords = []string{
	"sample", "subject", "patient", "participant", "user", "item", "gene", "cell", "doc", "document", "image", "row",
	"point", "record", "entity", "vertex", "node", "obs", "case", "product", "customer", "movie", "paper", "word", "token",
}

// headingWords splits sample_id, "Sample ID" and sampleId alike, into small letters.
func headingWords(heading []byte) []string {
	var spaced []rune
	previous := ' '
	for _, r := range string(heading) {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced = append(spaced, ' ')
		}
		spaced = append(spaced, unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(string(spaced), func(r rune) bool { return !unicode.IsLetter(r) })
}

// isIDHeading goes by whole words, since "lipid" and "grid" are no ids.
func isIDHeading(heading []byte) bool {
	return slices.ContainsFunc(headingWords(heading), func(word string) bool {
		stem, endsInID := strings.CutSuffix(word, "id")
		return endsInID && (len(stem) <= 1 && stem != "m" || slices.Contains(idWords, stem)) ||
			lists.IsAmong(word, "ids", "identifier", "pmid", "taxid", "osmid", "uuid")
	})
}

// isVagueIDHeading recognises "Sample", "No." and "row_index", but not "refractive index" or "no_of_rooms".
func isVagueIDHeading(heading []byte) bool {
	serials := []string{"no", "nr", "num", "number", "idx", "index", "key", "code", "serial"}
	words := headingWords(heading)
	isNumbered := bytes.ContainsAny(heading, "0123456789")
	return string(heading) == "#" || len(words) > 0 && !isNumbered && lists.InAll(words, func(word string) bool {
		return slices.Contains(serials, word) || slices.Contains(idWords, word)
	})
}
