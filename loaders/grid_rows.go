package loaders

import "math"

// eachRow calls a function with each row's name and numbers, valid during the call.
// An empty cell has the value given, and one that is marked as missing is NaN.
func (g *grid) eachRow(parser *numbers, empty float64, take func(line int, name []byte, values []float64) error) error {
	values := make([]float64, len(g.columns))
	parser.prefersCommas = g.separator == ';'
	return g.eachSplitRow(func(line int, fields [][]byte) error {
		for i, column := range g.columns {
			cell, ok := fields[column], false
			if len(cell) == 0 {
				values[i] = empty
			} else if values[i], ok = parser.parse(line, cell); !ok && isMissing(cell) {
				values[i] = math.NaN()
			} else if !ok {
				return errorAt(line, "%.40q in column %d is no number: mend it, or choose the columns with --columns", cell, column+1)
			}
		}
		var name []byte
		if g.nameColumn >= 0 {
			name = fields[g.nameColumn]
		}
		return take(line, name, values)
	})
}

// eachSplitRow calls a function with each row's fields, valid during the call.
func (g *grid) eachSplitRow(take func(line int, fields [][]byte) error) error {
	for {
		l, ok, err := g.next()
		if !ok {
			return err
		}
		if g.fields, err = g.splitRow(g.fields[:0], l); err == nil && !allEmpty(g.fields) {
			err = take(l.number, g.fields)
		}
		if err != nil {
			return err
		}
	}
}

// splitRow returns no fields for a line that is not data.
func (g *grid) splitRow(room [][]byte, l line) ([][]byte, error) {
	if l.number <= g.headings.number {
		return room, nil
	}
	fields, _, err := split(room, l.text, g.separator)
	if g.separator == blanks && len(fields) != g.width && g.nameColumn == 0 {
		// The words of an embedding include lone quotes and brackets.
		fields, err = appendWords(room, l.text), nil
	}
	if isComment(skipBlanks(l.text)) {
		// They also include "#" and "##ing", so a comment that is a whole row is one.
		if g.nameColumn == 0 && len(fields) == g.width && inAll(g.columns, func(column int) bool { return isNumber(fields[column]) }) {
			return fields, nil
		}
		return room, nil
	}
	switch {
	case l.number < g.data[0].number && len(fields) != g.width, l.number < g.data[0].number && !g.isData(row{fields: fields}, g.columns):
		return room, nil
	case err != nil:
		return nil, errorAt(l.number, "%v", err)
	case len(fields) < g.width && !allEmpty(fields), len(fields) > g.width && !allEmpty(fields[g.width:]):
		return nil, errorAt(l.number, "the row has %d fields and the others have %d: mend the line, or %s", len(fields), g.width, fetchAgain)
	}
	return fields, nil
}
