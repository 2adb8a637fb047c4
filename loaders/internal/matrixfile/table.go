package matrixfile

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/loaders/internal/graphfile"
	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

func (m *Matrix) readTable(s *stream.Source, t stream.Text) error {
	g, err := m.openGrid(s, t)
	if err != nil {
		return err
	}
	isDistances := s.Options.As == "distances"
	var (
		pieces        [][]float64
		rows, columns int
		parser        = table.Numbers{Mark: s.Options.Decimal}
	)
	err = g.EachRow(&parser, math.NaN(), func(line int, name []byte, values []float64) error {
		if gap := slices.IndexFunc(values, math.IsNaN); gap >= 0 && gap < len(g.Columns) && !isDistances &&
			table.IsMissing(g.Fields[g.Columns[gap]]) {
			return problem.At(line, "column %d has no value: "+
				"fill it in, remove the row, or choose other columns with Options.Columns", g.Columns[gap]+1)
		}
		if g.NameColumn >= 0 {
			m.Names = append(m.Names, string(name))
		}
		for _, value := range values {
			pieces = lists.AppendInPieces(pieces, value)
		}
		if m.groups != nil {
			if err := m.groups.add(rows, table.Row{Number: line, Fields: g.Fields}); err != nil {
				return err
			}
		}
		rows++
		columns = len(values)
		// The pieces are joined at the end, and each row has a name.
		return stream.CheckMemory(int64(rows) * int64(2*8*len(values)+64+len(name)))
	})
	if err != nil {
		return err
	}
	if err := parser.CheckMarks(); err != nil {
		return err
	}
	if promised, line := g.PromisedRows(); rows < promised {
		return problem.At(line, "this line promises %d rows, and only %d follow: %s, or delete the line",
			promised, rows, problem.FetchAgain)
	}
	m.Format = g.Format("text")
	m.Values = mat.NewDense(rows, columns, slices.Concat(pieces...))
	g.NoticeIgnored()
	if isDistances {
		err = m.matchLabels(g)
	} else {
		err = m.doubtPoints(g)
	}
	s.Notices = append(s.Notices, g.Notices...)
	return err
}

func (m *Matrix) openGrid(s *stream.Source, t stream.Text) (*table.Grid, error) {
	format, err := graphfile.FormatOf(*s, t)
	if err != nil {
		return nil, err
	}
	// Rows of whole numbers can pass for either of these.
	if format != "" && (s.Options.Format != "" || !lists.IsAmong(format, "metis", "adjlist", "sif")) {
		return nil, problem.At(0, "of the format %s only graphs are read: drop Options.As=%s, or give a table of numbers",
			format, s.Options.As)
	}
	// The quotes among the words of an embedding do not pair up. NumPy breaks a vector over lines, in quotes that do.
	opened := &table.Table{OnlyLines: !table.HasBracketedVector(t.Head), TakesVectors: s.Options.As == "points"}
	if err := opened.Open(t, s.Options.Format, func(table.Line) error { return nil }); err != nil {
		return nil, err
	}
	if len(opened.Sample) == 0 {
		return nil, problem.At(0, "there are no numbers: check that this is the right file, and all of it")
	}
	if first := opened.Sample[0]; first.NamesEnds() && len(first.Fields) <= 4 && len(s.Options.Columns) == 0 &&
		s.Options.Header == "" {
		return nil, problem.At(first.Number, "the headings %.40q are those of an edge list: "+
			"drop Options.As=%s, or give Options.Header=yes", first.First(), s.Options.As)
	}
	if s.Options.As == "distances" {
		return withNumbers(table.FindGrid(opened, s.Options, true))
	}
	g, err := table.FindPoints(opened, s.Options)
	if err == nil && s.Options.HasGroups() {
		m.groups = &rowGroups{Grouper: table.NewGrouper(s.Options)}
		err = g.SetApart(m.groups.Grouper)
	}
	g, err = withNumbers(g, err)
	if err == nil && len(s.Options.Columns) == 0 {
		err = g.DoubtIndex()
	}
	return g, err
}

func withNumbers(g *table.Grid, err error) (*table.Grid, error) {
	if err == nil && len(g.Columns) == 0 {
		err = problem.At(g.Data[0].Number, "no column holds coordinates: choose some with Options.Columns")
	}
	return g, err
}

func (m *Matrix) doubtPoints(g *table.Grid) error {
	if g.NameColumn > 0 {
		g.Notice("took column %d as the names of the rows", g.NameColumn+1)
	}
	if last := len(m.Names) - 1; last > 0 && table.IsSummary(m.Names[last]) {
		if table.IsNumber([]byte(m.Names[last-1])) {
			return problem.At(0, "the last row is named %q, below numbered ones: "+
				"remove it if it sums up the others, or rename it", m.Names[last])
		}
		g.Notice("took the last row as a point, though it is named %q: remove it if it sums up the others", m.Names[last])
	}
	if cells := table.CellsOf(g.Data, 0); g.Columns[0] == 0 && len(g.Columns) > 1 && len(cells) >= 4 &&
		table.IsCounting(cells, "") {
		g.Notice("took column 1 as a coordinate, though it counts up like an index: Options.Columns=2-%d leaves it out",
			g.Width)
	}
	if len(lists.IndexOf(m.Names)) != len(m.Names) && m.groups == nil {
		g.Notice("numbered the rows from 0, since the names in column %d repeat", g.NameColumn+1)
		m.Names = nil
	}
	return nil
}

// matchLabels names the points of a distance matrix, and puts the columns in the
// order of the rows.
func (m *Matrix) matchLabels(g *table.Grid) error {
	headings := g.ColumnNames()
	rows, columns := m.Values.Dims()
	if first := g.Data[0]; rows == columns+1 && headings == nil && g.NameColumn < 0 &&
		len(lists.IndexOf(first.Fields)) == columns && (m.Values.At(1, 0) == 0 || m.Values.At(1, 0) == 1 && columns > 2) {
		// Headings that are numbers show only by the row too many. The diagonal of correlations is 1.
		g.Headings = first
		m.Values = mat.NewDense(columns, columns, m.Values.RawMatrix().Data[columns:])
		rows = columns
		g.Notice("took line %d as headings", first.Number)
		headings = g.ColumnNames()
	}
	if rows != columns {
		return nil
	}
	isDefault := func(names []string) bool {
		return table.IsCounting(names, "") || table.IsCounting(names, "V") || table.IsCounting(names, "X")
	}
	find := table.Finder(headings)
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
		return problem.At(g.Headings.Number, "the row %.60q has no column of that name: "+
			"give rows and columns the same names, or delete the headings", m.Names[stray])
	case stray < 0 && !slices.Equal(m.Names, headings):
		g.Notice("put the columns in the order of the rows")
		for i := range rows {
			row := m.Values.RawRowView(i)
			for j, old := 0, slices.Clone(row); j < columns; j++ {
				row[j] = old[find(m.Names[j])]
			}
		}
	}
	index := lists.IndexOf(m.Names)
	for i, name := range m.Names {
		if index[name] != i {
			return problem.At(0, "two points are named %.60q: give each its own name", name)
		}
	}
	return nil
}
