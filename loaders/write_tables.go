package loaders

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/blankline"
)

// quoteField quotes a name that has any of the special bytes, or starts like a comment,
// a tuple, a list or a dictionary. It also reports whether the name fits on a line.
func quoteField(name, special string) (string, bool) {
	if strings.ContainsAny(name, special) || name != "" && strings.ContainsAny(name[:1], "#%([{`") {
		name = `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
	return name, !strings.ContainsAny(name, "\r\n\x00")
}

func (w *graphWriter) writeRows(separator string) error {
	return w.eachEdge(func(from, to int, length string) {
		if w.put(w.names[from], separator, w.names[to]); length != "" {
			w.put(separator, length)
		}
		w.put("\n")
	})
}

// edgeListObstacle says why networkx or igraph would misread a name in a row. Neither knows quotes.
func edgeListObstacle(name string) string {
	isControl := func(r rune) bool { return r < ' ' || r == 0x7f }
	switch {
	case !utf8.ValidString(name):
		return notUTF8
	case strings.Contains(name, "#"):
		return "networkx takes # as the start of a comment"
	case strings.ContainsFunc(name, unicode.IsSpace):
		return "other programs end a name at a blank"
	case strings.ContainsFunc(name, isControl):
		return "igraph reads no control characters"
	}
	return ""
}

func (w *graphWriter) writeEdgeList() error {
	err := w.spellNames(func(name string) (string, string) { return name, "" })
	if err != nil {
		return err
	}
	offsets, _ := w.graph.Adjacency()
	for id, name := range w.names {
		// An isolated node's name is in no row, and only a line feed would cut it short.
		isInRow := offsets[id] < offsets[id+1]
		obstacle := edgeListObstacle(name)
		if obstacle != "" && (isInRow || strings.Contains(name, "\n")) {
			return w.refuse(name, obstacle)
		}
	}
	isWord := func(name string) bool {
		_, isWhole := wholeNumber([]byte(name))
		return !isWhole
	}
	isolated := w.isolated()
	// Only bare pairs of numbers are sure to be read as edges without the heading.
	if w.hasLengths() || len(isolated) > 0 || slices.ContainsFunc(w.names, isWord) {
		w.put(blankline.Heading, "\n")
	}
	err = w.writeRows(" ")
	var text []byte
	for _, name := range isolated {
		text = blankline.AppendNode(text[:0], name)
		w.put(view(text))
	}
	if len(isolated) > 0 {
		w.notice("kept %s in blank lines, which other programs skip", count(len(isolated), "isolated node"))
	}
	return err
}

// missingToPandas has the cells that read_csv takes as no value, even in quotes.
var missingToPandas = []string{
	"NA", "N/A", "n/a", "<NA>", "#NA", "#N/A", "#N/A N/A", "NULL", "null", "None",
	"NaN", "nan", "-NaN", "-nan", "1.#IND", "-1.#IND", "1.#QNAN", "-1.#QNAN",
}

func spellInCSV(name string) (spelled, obstacle string) {
	// A field in quotes may run over lines.
	spelled, _ = quoteField(name, " \t\n\",;")
	switch {
	case strings.ContainsAny(name, "\r\x00"):
		return "", "it has a carriage return or NUL"
	case !utf8.ValidString(name):
		return "", notUTF8
	case slices.Contains(missingToPandas, name):
		return "", "pandas takes it for a missing value"
	case unguardFormula(name) != name:
		return "", "its apostrophe would be taken for a guard against formulas"
	case needsApostrophe(name):
		return "", "a spreadsheet would run it as a formula, and pandas would keep a guard against that in the name"
	}
	return spelled, ""
}

// endColumns returns the names that each of the first two columns has.
func (w *graphWriter) endColumns() (columns [2][]string) {
	offsets, neighbors := w.graph.Adjacency()
	for id := range w.graph.NodeCount() {
		// An edge starts at its lower node, and an isolated node is in both columns.
		others := neighbors[offsets[id]:offsets[id+1]]
		if len(others) == 0 || int(slices.Max(others)) > id {
			columns[0] = append(columns[0], w.graph.Name(int64(id)))
		}
		if len(others) == 0 || int(slices.Min(others)) < id {
			columns[1] = append(columns[1], w.graph.Name(int64(id)))
		}
	}
	return columns
}

// checkTruthColumns refuses a name that pandas would respell, in a column of only true and false.
func (w *graphWriter) checkTruthColumns(columns [2][]string) error {
	for _, column := range columns {
		if !inAll(column, func(name string) bool { return strings.EqualFold(name, "true") || strings.EqualFold(name, "false") }) {
			continue
		}
		for _, name := range column {
			if !isAmong(name, "True", "False") {
				return w.refuse(name, "pandas would read it as a truth value")
			}
		}
	}
	return nil
}

// checkNumericColumns refuses a name that pandas would change. If a column has only numbers, it reads
// them as such, even in quotes: 007 becomes 7, and 1 and 1.0 become one node.
func (w *graphWriter) checkNumericColumns(columns [2][]string) error {
	numeric := slices.Concat(slices.DeleteFunc(columns[:], hasText)...)
	// fractional has the names such as 1.0, less their ending. They are safe unless 1 is there too.
	fractional := map[string]bool{}
	for _, name := range numeric {
		if isPlainInteger(name) {
			continue
		}
		value, _ := parseFloat([]byte(strings.TrimSpace(name)))
		plain := strconv.FormatFloat(value, 'f', -1, 64)
		if name == plain+".0" && isPlainInteger(plain) {
			fractional[plain] = true
		} else if name != plain {
			return w.refuse(name, "pandas would read it as the number "+strconv.FormatFloat(value, 'g', -1, 64))
		}
	}
	for _, name := range numeric {
		if fractional[name] {
			return w.refuse(name+".0", "pandas would take it and "+name+" for one number")
		}
	}
	return nil
}

func hasText(column []string) bool {
	return slices.ContainsFunc(column, func(cell string) bool {
		_, isNumeric := parseFloat([]byte(strings.TrimSpace(cell)))
		// Only Go reads hexadecimal, and digits in groups.
		return !isNumeric || strings.ContainsAny(cell, "xX_")
	})
}

// isPlainInteger recognises an integer of any size, as a program would print it.
func isPlainInteger(name string) bool {
	digits := strings.TrimPrefix(name, "-")
	return name == "0" || digits != "" && digits[0] != '0' && strings.Trim(digits, "0123456789") == ""
}

func (w *graphWriter) writeCSV() error {
	if err := w.spellNames(spellInCSV); err != nil {
		return err
	}
	columns := w.endColumns()
	if err := cmp.Or(w.checkTruthColumns(columns), w.checkNumericColumns(columns)); err != nil {
		return err
	}
	heading, noLength := "source,target", ""
	if w.hasLengths() {
		heading, noLength = "source,target,weight", ",0"
	}
	w.put(heading, "\n")
	if err := w.writeRows(","); err != nil {
		return err
	}
	// CSV has no comments, and a row with an empty end gives pandas a node named NaN.
	isolated := w.isolated()
	for _, name := range isolated {
		w.put(name, ",", name, noLength, "\n")
	}
	if len(isolated) > 0 {
		w.notice("wrote %s as loops, since every row is an edge", count(len(isolated), "isolated node"))
	}
	return nil
}

// isFormula reports whether a spreadsheet would run a cell. Negative whole numbers are safe.
func isFormula(cell string) bool {
	_, isWhole := wholeNumber([]byte(strings.TrimPrefix(cell, "-")))
	return cell != "" && strings.ContainsAny(cell[:1], "=+-@\t") && !isWhole
}

// unguardFormulas takes off the apostrophes that keep a spreadsheet from running names.
func unguardFormulas(g *csr.Graph) *csr.Graph { return renamedIfDistinct(g, unguardFormula) }

func unguardFormula(name string) string {
	if isFormula(strings.TrimLeft(name, "'")) {
		return strings.TrimPrefix(name, "'")
	}
	return name
}
