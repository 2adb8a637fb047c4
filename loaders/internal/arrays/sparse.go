package arrays

import (
	"slices"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/npy"
	"github.com/hyptool/hyptool/loaders/internal/problem"
)

// Sparse is a matrix as scipy.sparse.save_npz stores it.
type Sparse struct {
	Shape [2]int
	// Indices has each entry's row and column. In a compressed layout one of the two
	// is nil, and starts says where each of its rows or columns begins.
	Indices [2][]int64
	Starts  []int64
	Values  []float64
}

// SparsePrefix returns the first prefix under which the file holds a sparse matrix.
// Benchmarks for graph networks keep several in one file, as adj_data and attr_data.
func (a *File) SparsePrefix(prefixes ...string) (string, bool) {
	if _, selected := a.Options.Selection(); selected != "" {
		prefixes = []string{selected + "_", selected + "."}
	}
	for _, prefix := range prefixes {
		isCompressed := a.Has(prefix+"indptr") && a.Has(prefix+"indices")
		if isCompressed || a.Has(prefix+"shape") && a.FirstOf(prefix+"format", prefix+"indptr", prefix+"row") != "" {
			return prefix, true
		}
	}
	return "", false
}

func loadSparsePart[T float64 | int64](a *File, name string) ([]T, error) {
	if !a.Has(name) {
		return nil, problem.At(0, "the sparse matrix lacks its array %q: save it again with scipy.sparse.save_npz", name)
	}
	return LoadNamed[T](a, name)
}

func (a *File) sparseLayout(prefix string) (string, error) {
	switch a.FirstOf(prefix+"format", prefix+"row") {
	case "":
		return "csr", nil
	case prefix + "row":
		return "coo", nil
	}
	opened, err := a.Open(prefix + "format")
	if err != nil {
		return "", err
	}
	layout, err := opened.Word()
	return layout, Explain(err)
}

// LoadSparse reads the matrix whose arrays have a prefix.
func (a *File) LoadSparse(prefix string) (*Sparse, error) { return a.loadSparse(prefix, false) }

// LoadAdjacency is LoadSparse for a graph, whose compressed rows are often saved alone. The
// matrix is then square, and its entries are 1.
func (a *File) LoadAdjacency(prefix string) (*Sparse, error) { return a.loadSparse(prefix, true) }

// LoadPattern reads a square matrix that is only compressed rows of int32, without values. For any other
// it gives nil. The starts fit the number of indices, but the indices are not checked.
func (a *File) LoadPattern(prefix string) (starts, indices []int32, err error) {
	if a.FirstOf(prefix+"data", prefix+"format", prefix+"row", prefix+"shape") != "" {
		return nil, nil, nil
	}
	var parts [2][]int32
	for i, name := range []string{"indptr", "indices"} {
		opened, err := a.Open(prefix + name)
		if err != nil || !opened.IsInt32() {
			return nil, nil, err
		}
		if err := a.Reserve(opened.Len / 2); err != nil {
			return nil, nil, err
		}
		parts[i] = make([]int32, opened.Len)
		if err := npy.ReadInt32(opened.Array, parts[i]); err != nil {
			return nil, nil, Explain(err)
		}
		if err := a.Finish(opened); err != nil {
			return nil, nil, err
		}
	}
	starts, indices = parts[0], parts[1]
	if len(starts) < 2 || starts[0] != 0 || !slices.IsSorted(starts) || int(starts[len(starts)-1]) != len(indices) {
		return nil, nil, nil
	}
	return starts, indices, nil
}

func (a *File) loadSparse(prefix string, isGraph bool) (*Sparse, error) {
	layout, err := a.sparseLayout(prefix)
	if err != nil {
		return nil, err
	}
	integers := func(name string) (values []int64) {
		if err == nil {
			values, err = loadSparsePart[int64](a, prefix+name)
		}
		return values
	}
	var m Sparse
	switch layout {
	case "csr":
		m.Starts, m.Indices[1] = integers("indptr"), integers("indices")
	case "csc":
		m.Starts, m.Indices[0] = integers("indptr"), integers("indices")
	case "coo":
		m.Indices = [2][]int64{integers("row"), integers("col")}
	default:
		return nil, problem.At(0, "the sparse layout %.20q is not read: save matrix.tocsr()", layout)
	}
	shape := []int64{int64(len(m.Starts) - 1), int64(len(m.Starts) - 1)}
	if !isGraph || a.Has(prefix+"shape") {
		shape = integers("shape")
	}
	// Beside a format, the data is SciPy's and must be there.
	if isGraph && a.FirstOf(prefix+"data", prefix+"format") == "" {
		m.Values = slices.Repeat([]float64{1}, len(m.Indices[1]))
	} else if err == nil {
		m.Values, err = loadSparsePart[float64](a, prefix+"data")
	}
	if err != nil {
		return nil, err
	}
	if len(shape) != 2 || slices.Min(shape) < 1 || slices.Max(shape) > npy.MaxLen {
		return nil, problem.At(0, "the sparse matrix has the shape %v: save one with from 1 to %d rows and columns",
			problem.Few(shape), npy.MaxLen)
	}
	m.Shape = [2]int{int(shape[0]), int(shape[1])}
	if !m.IsSound() {
		return nil, problem.At(0, "the arrays of the sparse matrix do not fit together: "+
			"save it again with scipy.sparse.save_npz")
	}
	return &m, nil
}

func (m *Sparse) IsSound() bool {
	for axis, indices := range m.Indices {
		size := int64(m.Shape[axis])
		if indices == nil {
			if int64(len(m.Starts)) != size+1 || m.Starts[0] != 0 || !slices.IsSorted(m.Starts) ||
				m.Starts[size] != int64(len(m.Values)) {
				return false
			}
		} else if len(indices) != len(m.Values) ||
			!lists.InAll(indices, func(index int64) bool { return 0 <= index && index < size }) {
			return false
		}
	}
	return true
}

func (m *Sparse) EachEntry(take func(row, column int, value float64) error) error {
	compressed := 0
	for i, value := range m.Values {
		for m.Starts != nil && m.Starts[compressed+1] <= int64(i) {
			compressed++
		}
		at := [2]int{compressed, compressed}
		for axis, indices := range m.Indices {
			if indices != nil {
				at[axis] = int(indices[i])
			}
		}
		if err := take(at[0], at[1], value); err != nil {
			return err
		}
	}
	return nil
}
