package graphwriter

import (
	"slices"
	"strconv"

	"github.com/hyptool/hyptool/loaders/internal/graphfile"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// writeMatrixMarket stores the lower triangle, and the names in comments.
func (w *writer) writeMatrixMarket() error {
	err := w.spellNames(func(name string) (string, string) { return name, "" })
	if err != nil {
		return err
	}
	rows, first := rowsOf(w.names)
	field := "pattern"
	if w.hasLengths() {
		field = "real"
	}
	w.put("%%MatrixMarket matrix coordinate ", field, " symmetric\n")
	if first != 1 && len(rows) > 0 {
		byRow := make([]string, len(rows))
		for id, row := range rows {
			byRow[row-1] = w.names[id]
		}
		for i, name := range byRow {
			w.put(graphfile.NodeComment, strconv.Itoa(i+1), ": ", strconv.Quote(name), "\n")
		}
		w.Notice("numbered the nodes from 1 and kept their names in comments, which other programs skip")
	}
	if slices.Contains(w.graph.Lengths(), 0) {
		w.Notice("stored the lengths of 0, which are edges only to a reader of lengths, as with Options.Weighted")
	}
	size := strconv.Itoa(len(rows))
	w.put(size, " ", size, " ", strconv.Itoa(w.graph.EdgeCount()), "\n")
	for id, row := range rows {
		w.names[id] = strconv.Itoa(row)
	}
	return w.eachEdge(func(from, to int, length string) {
		if rows[from] < rows[to] {
			from, to = to, from
		}
		w.put(w.names[from], " ", w.names[to])
		if length != "" {
			w.put(" ", length)
		}
		w.put("\n")
	})
}

// rowsOf gives each node a row from 1. If the names are the numbers from 0 or from 1,
// the rows follow them, and first is that start; otherwise it is -1.
func rowsOf(names []string) (rows []int, first int) {
	rows = make([]int, len(names))
	first = 1
	for _, name := range names {
		if name == "0" {
			first = 0
		}
	}
	for id, name := range names {
		n, ok := table.WholeNumber([]byte(name))
		rows[id] = n + 1 - first
		if !ok || rows[id] > len(names) || strconv.Itoa(n) != name {
			for id := range rows {
				rows[id] = id + 1
			}
			return rows, -1
		}
	}
	return rows, first
}
