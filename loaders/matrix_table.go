package loaders

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

func (m *Matrix) readTable(s *source) error {
	g, err := openGrid(s)
	if err != nil {
		return err
	}
	isDistances := s.options.As == "distances"
	var (
		pieces [][]float64
		rows   int
		parser = numbers{mark: s.options.Decimal}
	)
	err = g.eachRow(&parser, math.NaN(), func(line int, name []byte, values []float64) error {
		if gap := slices.IndexFunc(values, math.IsNaN); gap >= 0 && !isDistances && isMissing(g.fields[g.columns[gap]]) {
			return errorAt(line, "column %d has no value: fill it in, remove the row, or choose other columns with --columns", g.columns[gap]+1)
		}
		if g.nameColumn >= 0 {
			m.Names = append(m.Names, string(name))
		}
		for _, value := range values {
			pieces = appendInPieces(pieces, value)
		}
		rows++
		// The pieces are joined at the end, and each row has a name.
		return checkMemory(int64(rows) * int64(2*8*len(values)+64+len(name)))
	})
	if err != nil {
		return err
	}
	if err := parser.checkMarks(); err != nil {
		return err
	}
	if promised, line := g.promisedRows(); rows < promised {
		return errorAt(line, "this line promises %d rows, and only %d follow: %s, or delete the line", promised, rows, fetchAgain)
	}
	m.Format, m.Values = g.format("text"), mat.NewDense(rows, len(g.columns), slices.Concat(pieces...))
	if g.noticeIgnored(); isDistances {
		err = m.matchLabels(g)
	} else {
		m.doubtPoints(g)
	}
	s.notices = append(s.notices, g.notices...)
	return err
}

func openGrid(s *source) (*grid, error) {
	t, err := s.text()
	if err != nil {
		return nil, err
	}
	format, err := chooseTextFormat(*s, t)
	if err != nil {
		return nil, err
	}
	// Rows of whole numbers can pass for either of these.
	if format != nil && (s.options.Format != "" || !isAmong(format.name, "metis", "adjlist")) {
		return nil, errorAt(0, "this is a format of graphs: drop --as %s, or give a table of numbers", s.options.As)
	}
	table := &table{onlyLines: true}
	if err := table.open(t, s.options.Format, func(line) error { return nil }); err != nil {
		return nil, err
	}
	if len(table.sample) == 0 {
		return nil, errorAt(0, "there are no numbers: check that this is the right file, and all of it")
	}
	if first := table.sample[0]; first.namesEnds() && len(first.fields) <= 4 && len(s.options.Columns) == 0 && s.options.Header == "" {
		return nil, errorAt(first.number, "the headings %.40q are those of an edge list: drop --as %s, or give --header yes", first.first(), s.options.As)
	}
	g, err := findGrid(table, s.options, s.options.As == "distances")
	if err == nil && len(g.columns) == 0 {
		err = errorAt(g.data[0].number, "no column holds coordinates: choose some with --columns")
	}
	return g, err
}

// promisedRows reads word2vec's first line, which counts the rows and the columns.
func (g *grid) promisedRows() (rows, line int) {
	first := g.sample[0]
	if counts, _ := wholeNumbers(first.first()); len(counts) == 2 && counts[1] == len(g.columns) && first.number < g.data[0].number && g.width > 2 {
		return counts[0], first.number
	}
	return 0, 0
}

// isSummary recognises the names of the rows that spreadsheets add below a table.
func isSummary(name string) bool {
	return isAmong(simplify(name), "total", "grandtotal", "sum", "mean", "average")
}

func (m *Matrix) doubtPoints(g *grid) {
	if g.nameColumn > 0 {
		g.notice("took column %d as the names of the rows", g.nameColumn+1)
	}
	if last := len(m.Names) - 1; last > 0 && isSummary(m.Names[last]) {
		g.notice("took the last row as a point, though it is named %q: remove it if it sums up the others", m.Names[last])
	}
	if cells := cellsOf(g.data, 0); g.columns[0] == 0 && len(g.columns) > 1 && len(cells) >= 4 && isCounting(cells, "") {
		g.notice("took column 1 as a coordinate, though it counts up like an index: --columns 2-%d leaves it out", g.width)
	}
	if len(indexOf(m.Names)) != len(m.Names) {
		g.notice("numbered the rows from 0, since the names in column %d repeat", g.nameColumn+1)
		m.Names = nil
	}
}

// matchLabels names the points of a distance matrix, and puts the columns in the
// order of the rows.
func (m *Matrix) matchLabels(g *grid) error {
	headings := g.columnNames()
	rows, columns := m.Values.Dims()
	if first := g.data[0]; rows == columns+1 && headings == nil && g.nameColumn < 0 && len(indexOf(first.fields)) == columns && m.Values.At(1, 0) == 0 {
		// Headings that are numbers show only by the row too many.
		g.headings, m.Values, rows = first, mat.NewDense(columns, columns, m.Values.RawMatrix().Data[columns:]), columns
		g.notice("took line %d as headings", first.number)
		headings = g.columnNames()
	}
	if rows != columns {
		return nil
	}
	isDefault := func(names []string) bool {
		return isCounting(names, "") || isCounting(names, "V") || isCounting(names, "X")
	}
	find := finder(headings)
	stray := slices.IndexFunc(m.Names, func(name string) bool { return find(name) < 0 })
	if headings != nil && stray < 0 {
		for i, name := range m.Names {
			m.Names[i] = headings[find(name)]
		}
	}
	switch {
	case m.Names == nil || stray >= 0 && !isDefault(headings) && isDefault(m.Names):
		m.Names = headings
	case stray >= 0 && !isDefault(headings):
		return errorAt(g.headings.number, "the row %.60q has no column of that name: give rows and columns the same names, or delete the headings", m.Names[stray])
	case stray < 0 && !slices.Equal(m.Names, headings):
		g.notice("put the columns in the order of the rows")
		for i := range rows {
			row := m.Values.RawRowView(i)
			for j, old := 0, slices.Clone(row); j < columns; j++ {
				row[j] = old[find(m.Names[j])]
			}
		}
	}
	index := indexOf(m.Names)
	for i, name := range m.Names {
		if index[name] != i {
			return errorAt(0, "two points are named %.60q: give each its own name", name)
		}
	}
	return nil
}
