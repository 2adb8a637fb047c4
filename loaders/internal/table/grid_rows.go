package table

import (
	"math"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// EachRow calls a function with each row's name and numbers, valid during the call.
// An empty cell has the value given, and one that is marked as missing is NaN.
func (g *Grid) EachRow(parser *Numbers, empty float64, take func(line int, name []byte, values []float64) error) error {
	if g.hasVectors {
		return g.eachVector(take)
	}
	values := make([]float64, len(g.Columns))
	parser.PrefersCommas = g.Separator == ';'
	return g.EachSplitRow(func(line int, fields [][]byte) error {
		for i, column := range g.Columns {
			cell := fields[column]
			value, ok := parser.Parse(line, cell)
			switch {
			case ok:
				values[i] = value
			case len(cell) == 0:
				values[i] = empty
			case IsMissing(cell):
				values[i] = math.NaN()
			default:
				return problem.At(line, "%.40q in column %d is no number: "+
					"mend it, or choose the columns with Options.Columns", cell, column+1)
			}
		}
		return take(line, g.nameIn(fields), values)
	})
}

func (g *Grid) nameIn(fields [][]byte) []byte {
	if g.NameColumn < 0 {
		return nil
	}
	return fields[g.NameColumn]
}

// EachSplitRow calls a function with each row's fields, valid during the call.
func (g *Grid) EachSplitRow(take func(line int, fields [][]byte) error) error {
	for {
		l, ok, err := g.Next()
		if !ok {
			return err
		}
		g.Fields, err = g.splitRow(g.Fields[:0], l)
		if err == nil && !AllEmpty(g.Fields) {
			err = take(l.Number, g.Fields)
		}
		if err != nil {
			return err
		}
	}
}

// splitRow returns no fields for a line that is not data.
func (g *Grid) splitRow(room [][]byte, l Line) ([][]byte, error) {
	if l.Number <= g.Headings.Number {
		return room, nil
	}
	fields, _, err := Split(room, l.Text, g.Separator)
	if g.Separator == Blanks && len(fields) != g.Width && g.NameColumn == 0 {
		// The words of an embedding include lone quotes and brackets, and may have spaces.
		fields = stream.AppendWords(room, l.Text)
		err = nil
		if len(g.Ignored) == 0 && l.Number >= g.Data[0].Number && !isLoneHash(stream.SkipBlanks(l.Text)) {
			fields = joinName(fields, g.Width-1)
		}
	}
	if stream.IsComment(stream.SkipBlanks(l.Text)) {
		// They also include "#" and "##ing", so a comment that is a whole row is one.
		if g.NameColumn == 0 && len(fields) == g.Width &&
			lists.InAll(g.Columns, func(column int) bool { return IsNumber(fields[column]) }) {
			return fields, nil
		}
		return room, nil
	}
	switch {
	case l.Number < g.Data[0].Number && len(fields) != g.Width,
		l.Number < g.Data[0].Number && !hasNumbers(Row{Fields: fields}, g.Columns, g.Width):
		return room, nil
	case err != nil:
		return nil, problem.At(l.Number, "%v", err)
	case len(fields) < g.Width && !AllEmpty(fields), len(fields) > g.Width && !AllEmpty(fields[g.Width:]):
		return nil, problem.At(l.Number, "the row has %d fields and the others have %d: mend the line, or %s",
			len(fields), g.Width, problem.FetchAgain)
	}
	return fields, nil
}
