package matrixfile

import (
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// Part is one group of a table of points: its rows, or the graph that was made of them.
type Part struct {
	Name    string
	Matrix  *Matrix
	Graph   *csr.Graph
	Notices problem.Notices
	Err     error
}

// rowGroups has the rows of each group.
type rowGroups struct {
	*table.Grouper
	rows [][]int
}

func (g *rowGroups) add(row int, fields table.Row) error {
	group, err := g.Of(fields)
	if err != nil {
		return err
	}
	if group == len(g.rows) {
		g.rows = append(g.rows, nil)
	}
	g.rows[group] = append(g.rows[group], row)
	return nil
}

// ReadParts reads the groups of a table of points. The matrix that it returns has the whole file's notices.
func ReadParts(s stream.Source) (whole *Matrix, parts []Part, err error) {
	whole, err = readValues(s)
	if err != nil {
		return nil, nil, err
	}
	for group, name := range whole.groups.Names {
		part := Part{Name: name, Matrix: whole.part(group)}
		if s.Options.ChoosesEdges() {
			part.Graph, part.Err = part.Matrix.Graph(s.Meter.Ctx, s.Options, &part.Notices)
			part.Matrix = nil
		}
		if err := s.Meter.Ctx.Err(); err != nil {
			return nil, nil, err
		}
		parts = append(parts, part)
	}
	return whole, parts, nil
}

// selected returns the group that Options.Select picks.
func (m *Matrix) selected(options stream.Options) (*Matrix, error) {
	wanted, _ := options.Selection()
	if count := len(m.groups.Names); wanted == 0 || wanted > count {
		return nil, problem.At(0, "the file holds %s of points: choose one by its position, as in Options.Select=1",
			problem.Count(count, "group"))
	}
	notices := problem.Notices(m.Notices)
	notices.Notice("read only the group %.60q", m.groups.Names[wanted-1])
	part := m.part(wanted - 1)
	part.Notices = notices
	return part, nil
}

// part names the rows by their positions in the whole file, if their names repeat within the group.
func (m *Matrix) part(group int) *Matrix {
	rows := m.groups.rows[group]
	_, columns := m.Values.Dims()
	part := &Matrix{Values: mat.NewDense(len(rows), columns, nil), Format: m.Format}
	for i, row := range rows {
		part.Values.SetRow(i, m.Values.RawRowView(row))
		part.Names = append(part.Names, m.Names[row])
	}
	if len(lists.IndexOf(part.Names)) < len(rows) {
		for i, row := range rows {
			part.Names[i] = strconv.Itoa(row)
		}
	}
	return part
}
