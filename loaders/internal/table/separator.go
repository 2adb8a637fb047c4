package table

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
)

// onlyCommas is the format of the text that is made of a workbook or a Parquet file.
const onlyCommas = "commas"

// tableSeparators lists each table format's separators, the likelier to be meant first.
func tableSeparators(format string) (separators string, isTable bool) {
	switch format {
	case "edgelist", "snap", "konect", "text":
		return string(Blanks), true
	case "tsv":
		return "\t", true
	case onlyCommas:
		return ",", true
	case "csv":
		return ";,", true
	}
	return "", format == "csv-matrix"
}

// chooseSeparator goes by most of the rows, so that a title does not sway it.
func chooseSeparator(sample []Line, format string) (byte, error) {
	candidates, _ := tableSeparators(format)
	isFree := candidates == ""
	fallback := byte(Blanks)
	if isFree {
		candidates = "\t;,"
	} else {
		fallback = candidates[len(candidates)-1]
	}
	byBlanks := SplitAll(sample, Blanks)
	// These are settled, whatever commas and tabs follow.
	fromNetworkx := func(l Line) bool {
		dictionary := bytes.Index(l.Text, []byte(" {"))
		return dictionary > 0 && !strings.ContainsRune(",;", rune(l.Text[dictionary-1])) &&
			isDictionary(l.Text[dictionary+1:]) ||
			l.Text[0] == '(' && bytes.Contains(l.Text, []byte(") ("))
	}
	for _, separator := range []byte(candidates) {
		if len(sample) > 0 && separator != '\t' && SplitAll(sample[:1], separator)[0].NamesEnds() {
			return separator, nil
		}
	}
	if isFree && (lists.InMost(byBlanks, Row.isNumbered) && !hasBlanksInCells(sample) ||
		lists.InMost(sample, fromNetworkx)) {
		return Blanks, nil
	}
	for _, separator := range []byte(candidates) {
		rows := SplitAll(sample, separator)
		if !lists.InMost(rows, func(r Row) bool { return len(r.Fields) >= 2 }) {
			continue
		}
		// In "7,Old Ford,New Mill" the blanks are inside names, which only the commas make recur.
		blanksFitToo := isFree && lists.InMost(byBlanks, func(r Row) bool { return r.isTwoNamesWith(separator) }) &&
			!hasWholeRowWithoutBlanks(rows, byBlanks)
		if blanksFitToo && (sharedNames(byBlanks, 0) > 0 || sharedNames(rows, 1) == 0) {
			return 0, problem.At(sample[0].Number, "both blanks and %q could separate the fields: "+
				"give Options.Format=edgelist (or text, for numbers) or Options.Format=csv", separator)
		}
		return separator, nil
	}
	if (isFree || format == "csv") && areBarsBetween(sample, byBlanks) {
		return '|', nil
	}
	return fallback, nil
}

// hasBlanksInCells recognises a table of tabs that blanks would split wrongly: one
// whose rows are equally wide by tabs, with empty cells or spaces inside the cells.
func hasBlanksInCells(sample []Line) bool {
	if len(sample) == 0 || !bytes.Contains(sample[len(sample)-1].Text, []byte("\t")) {
		return false
	}
	byTabs := SplitAll(sample, '\t')
	last := byTabs[len(byTabs)-1]
	isEven := lists.InMost(byTabs, func(r Row) bool { return len(r.Fields) == len(last.Fields) && r.isNumbered() })
	return isEven && !slices.EqualFunc(byTabs, SplitAll(sample, Blanks), func(a, b Row) bool {
		return len(a.Fields) != len(last.Fields) || len(a.Fields) == len(b.Fields)
	})
}

// isTwoNamesWith recognises "Smith,J Doe,A".
func (r Row) isTwoNamesWith(separator byte) bool {
	inside := func(field []byte) bool {
		first := bytes.IndexByte(field, separator)
		return first > 0 && field[len(field)-1] != separator
	}
	return len(r.Fields) >= 2 && inside(r.Fields[0]) && inside(r.Fields[1]) &&
		bytes.Count(r.Fields[0], []byte{separator}) == bytes.Count(r.Fields[1], []byte{separator})
}

// hasWholeRowWithoutBlanks finds "node,club,size" among rows like "7,Mr Hi,12". Blanks would make it a
// single name, with more separators inside than any other has.
func hasWholeRowWithoutBlanks(rows, byBlanks []Row) bool {
	width := UsualWidth(rows)
	for i, row := range rows {
		if len(row.Fields) == width && len(byBlanks[i].Fields) == 1 {
			return true
		}
	}
	return false
}

// areBarsBetween is the last resort, since bars also occur inside names. With blanks too, as in
// "Old Ford|New Mill", every row must have as many bars, and they must make more names recur.
func areBarsBetween(sample []Line, byBlanks []Row) bool {
	if lists.InMost(byBlanks, func(r Row) bool {
		return len(r.Fields) == 1 && bytes.Contains(r.Fields[0], []byte("|"))
	}) {
		return true
	}
	byBars := SplitAll(sample, '|')
	width := UsualWidth(byBars)
	if width < 2 || !lists.InAll(byBars, func(r Row) bool { return len(r.Fields) == width }) {
		return false
	}
	// If blanks were the separator, a bar in the second name would be followed by a weight.
	endsInValue := func(cell []byte) bool { return IsValue(cell[bytes.LastIndexByte(cell, ' ')+1:]) }
	lacksWeights := UsualWidth(byBlanks) > 2 &&
		lists.InMost(byBars, func(r Row) bool { return endsInValue(r.Cell(0)) == endsInValue(r.Cell(1)) })
	sharedByBlanks := sharedNames(byBlanks, 0)
	return sharedNames(byBars, 0) > sharedByBlanks || lacksWeights && sharedByBlanks == 0 && width == 2
}

// sharedNames counts the names that a column has in common with the next one.
func sharedNames(rows []Row, column int) int {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return len(r.Fields) < column+2 })
	return newPairing(newColumn(CellsOf(rows, column)), newColumn(CellsOf(rows, column+1))).shared
}

// LikelySeparator goes by one line.
func LikelySeparator(text []byte) byte {
	separator, _ := chooseSeparator([]Line{{Text: text}}, "")
	return cmp.Or(separator, ',')
}
