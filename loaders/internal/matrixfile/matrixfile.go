// Package matrixfile reads points and distances. Each format has a file, and a line in the list of formats.
package matrixfile

import (
	"cmp"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/loaders/internal/phylip"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/word2vec"
)

// Matrix has the exported fields of loaders.Matrix, which documents them.
type Matrix struct {
	Values  *mat.Dense
	Names   []string
	Format  string
	Notices []string
	// groups is set if the rows belong to several sets of points.
	groups *rowGroups
}

// fileFormat is a format of points or distances other than tables, which take what is left.
type fileFormat struct {
	name    string
	matches func(stream.Source, stream.Text) bool
	// read sets the values, and the names if the file has any.
	read func(*Matrix, *stream.Source, stream.Text) error
}

// formats has those with the clearest marks first.
var formats = []fileFormat{
	{name: "mtx", matches: isMatrixMarket, read: readMatrixMarket},
	{name: "word2vec", matches: word2vec.Matches, read: readWord2vec},
	{name: "phylip", matches: phylip.Matches, read: readPHYLIP},
}

// FormatNames returns the names of the formats other than tables and NumPy's arrays.
func FormatNames() (names []string) {
	for _, format := range formats {
		names = append(names, format.name)
	}
	return names
}

func (m *Matrix) readText(s *stream.Source) error {
	t, err := s.Text()
	if err != nil {
		return err
	}
	for _, format := range formats {
		if format.name == s.Options.Format || s.Options.Format == "" && format.matches(*s, t) {
			m.Format = format.name
			if len(s.Options.Columns) > 0 {
				return problem.At(0, "every column of the format %s is read: drop Options.Columns", format.name)
			}
			return format.read(m, s, t)
		}
	}
	return m.readTable(s, t)
}

// readValues reads points or distances, as Options.As says.
func readValues(s stream.Source) (*Matrix, error) {
	m := &Matrix{}
	read := m.readText
	if s.HoldsArrays() {
		read = m.readArrays
	}
	if err := read(&s); err != nil {
		return nil, err
	}
	if s.Options.HasGroups() && m.groups == nil {
		return nil, problem.At(0, "Options.GroupBy and Options.Window are for tables with an edge or a point in each row, "+
			"and this file is none: drop them")
	}
	if m.groups != nil {
		if err := m.groups.Finish(); err != nil {
			return nil, err
		}
	}
	rows, columns := m.Values.Dims()
	if s.Options.As == "distances" && rows != columns {
		return nil, problem.At(0, "%s of %s are no square of distances: "+
			"give Options.As=points if each row is a point; "+
			"or check Options.Header and Options.Columns, and that the file is whole",
			problem.Count(rows, "row"), problem.Count(columns, "number"))
	}
	if m.Names == nil {
		m.Names = make([]string, rows)
		for i := range m.Names {
			m.Names[i] = strconv.Itoa(i)
		}
	}
	m.Format = cmp.Or(s.Container, m.Format)
	m.Notices = s.Notices
	return m, nil
}
