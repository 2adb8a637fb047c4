package nodefile

import (
	"cmp"
	"math"
	"slices"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/loaders/internal/arrays"
	"github.com/hyptool/hyptool/loaders/internal/npy"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// featureRows holds features until the order of the nodes is known. Each row is dense
// or compressed, whichever is smaller.
type featureRows struct {
	columns  int
	headings []string
	rows     []featureRow
	// Rows are cut from these, so that growing copies nothing.
	spareValues  []float32
	spareIndices []int32
	held         int64
}

// featureRow is dense if it has more values than indices.
type featureRow struct {
	values  []float32
	indices []int32
}

// each passes on the values that are not 0.
func (r featureRow) each(take func(column int32, value float32)) {
	for i, value := range r.values {
		if value != 0 && len(r.indices) > 0 {
			take(r.indices[i], value)
		} else if value != 0 {
			take(int32(i), value)
		}
	}
}

func nonzeros(values []float32) (n int) {
	for _, value := range values {
		if value != 0 {
			n++
		}
	}
	return n
}

func carve[T any](spare *[]T, n int) (piece []T) {
	if len(*spare) < n {
		*spare = make([]T, max(8*n, 1<<14))
	}
	piece = (*spare)[:0:n]
	*spare = (*spare)[n:]
	return piece
}

// add copies a dense row.
func (f *featureRows) add(values []float32) error {
	var row featureRow
	if n := nonzeros(values); 2*n >= len(values) {
		row.values = append(carve(&f.spareValues, len(values)), values...)
	} else {
		row = featureRow{carve(&f.spareValues, n), carve(&f.spareIndices, n)}
		featureRow{values: values}.each(func(column int32, value float32) {
			row.values = append(row.values, value)
			row.indices = append(row.indices, column)
		})
	}
	f.rows = append(f.rows, row)
	// The values are copied once more, and each row has a node.
	const bytesPerValue, bytesPerRow, step = 2 * 4, 256, 1 << 20
	before := f.held
	f.held += int64(bytesPerRow + bytesPerValue*(len(row.values)+len(row.indices)))
	if f.held/step == before/step {
		return nil
	}
	return stream.CheckMemory(f.held)
}

// dropFirstColumn is for a column that turned out to hold names.
func (f *featureRows) dropFirstColumn() {
	f.columns--
	if f.headings != nil {
		f.headings = f.headings[1:]
	}
	for i := range f.rows {
		row := &f.rows[i]
		if len(row.values) > len(row.indices) {
			row.values = row.values[1:]
		} else if len(row.indices) > 0 && row.indices[0] == 0 {
			row.values = row.values[1:]
			row.indices = row.indices[1:]
		}
		for at := range row.indices {
			row.indices[at]--
		}
	}
}

// isFeature reports whether float32 holds a number.
func isFeature(value float64) bool { return math.Abs(float64(float32(value))) <= math.MaxFloat32 }

func badArrayFeature(row, column int, value float64) error {
	return problem.At(0, "the feature at [%d, %d] is %v: give a finite number of at most %.2g in size",
		row, column, value, math.MaxFloat32)
}

// compressedRows sorts a sparse matrix's entries, and adds up those stored twice, as SciPy does.
func compressedRows(m *arrays.Sparse) (*featureRows, error) {
	if limit := stream.MaxImplied + len(m.Values); max(m.Shape[0], m.Shape[1]) > limit {
		return nil, problem.At(0, "a matrix of %d by %d with %s is past the limit of %d empty rows or columns: "+
			"save a part of it", m.Shape[0], m.Shape[1], problem.Count(len(m.Values), "number"), stream.MaxImplied)
	}
	if err := stream.CheckMemory(256*int64(m.Shape[0]) + 56*int64(len(m.Values))); err != nil {
		return nil, err
	}
	type entry struct {
		row, column int32
		value       float64
	}
	entries := make([]entry, 0, len(m.Values))
	_ = m.EachEntry(func(row, column int, value float64) error {
		entries = append(entries, entry{row: int32(row), column: int32(column), value: value})
		return nil
	})
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.row, b.row), cmp.Compare(a.column, b.column))
	})
	f := &featureRows{columns: m.Shape[1], rows: make([]featureRow, m.Shape[0])}
	values := make([]float32, 0, len(entries))
	indices := make([]int32, 0, len(entries))
	for i, e := range entries {
		if i+1 < len(entries) && entries[i+1].row == e.row && entries[i+1].column == e.column {
			entries[i+1].value += e.value
			continue
		}
		if !isFeature(e.value) {
			return nil, badArrayFeature(int(e.row), int(e.column), e.value)
		}
		start := len(values) - len(f.rows[e.row].values)
		values = append(values, float32(e.value))
		indices = append(indices, e.column)
		f.rows[e.row] = featureRow{values[start:], indices[start:]}
	}
	return f, nil
}

// setFeatures puts the rows in the order of their nodes.
func setFeatures(file *nodeFile, nodes *dataset.Nodes) error {
	f := file.features
	byNode := make([]*featureRow, nodes.Graph.NodeCount())
	stored := 0
	for row, node := range file.nodes {
		byNode[node] = &f.rows[row]
		stored = stored + nonzeros(f.rows[row].values)
	}
	out := &dataset.Features{Columns: f.columns, Names: f.headings}
	nodes.Features = out
	if stored == 0 {
		file.Notice("every feature is 0")
	}
	if 2*stored >= len(byNode)*f.columns {
		out.Values = make([]float32, len(byNode)*f.columns)
		for node, row := range byNode {
			if dense := out.Values[node*f.columns:][:f.columns]; row != nil {
				row.each(func(column int32, value float32) { dense[column] = value })
			}
		}
		return nil
	}
	if stored > npy.MaxLen {
		return problem.At(0, "%d features are not 0, and the limit is %d: use a part of them", stored, npy.MaxLen)
	}
	out.Values = make([]float32, 0, stored)
	out.Indices = make([]int32, 0, stored)
	out.Offsets = make([]int32, len(byNode)+1)
	for node, row := range byNode {
		if row != nil {
			row.each(func(column int32, value float32) {
				out.Values = append(out.Values, value)
				out.Indices = append(out.Indices, column)
			})
		}
		out.Offsets[node+1] = int32(len(out.Values))
	}
	return nil
}
