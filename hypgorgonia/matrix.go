package hypgorgonia

import (
	"fmt"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// size is that of a matrix.
type size struct{ rows, columns int }

func (s size) String() string { return fmt.Sprintf("%d×%d", s.rows, s.columns) }

func (s size) transposed() size { return size{rows: s.columns, columns: s.rows} }

// matrix is what operations compute with, whatever the type and layout of gorgonia's value.
type matrix struct {
	size
	values []float64
}

func zeros(s size) matrix { return matrix{size: s, values: make([]float64, s.rows*s.columns)} }

func (m matrix) row(i int) []float64 { return m.values[i*m.columns:][:m.columns] }

// at returns an element. A single row or column stands for any number of its copies.
func (m matrix) at(row, column int) *float64 {
	return &m.values[min(row, m.rows-1)*m.columns+min(column, m.columns-1)]
}

// read returns a value's elements, which must not be changed.
func read(v gorgonia.Value, s size) (matrix, error) {
	values, err := elements(v)
	if err == nil && len(values) != s.rows*s.columns {
		err = fmt.Errorf("a value has %d elements, and its node is %v", len(values), s)
	}
	return matrix{size: s, values: values}, err
}

func elements(v gorgonia.Value) ([]float64, error) {
	if t, isTensor := v.(tensor.Tensor); isTensor && isStrided(t) {
		return stridedElements(t)
	}
	switch data := v.Data().(type) {
	case []float64:
		return data, nil
	case []float32:
		return converted[float64](data), nil
	case float64:
		return []float64{data}, nil
	case float32:
		return []float64{float64(data)}, nil
	}
	return nil, fmt.Errorf("a value is of %v, and must be of float32 or float64", v.Dtype())
}

// isStrided reports whether a tensor's memory is not simply its rows, as with a slice or a transpose.
func isStrided(t tensor.Tensor) bool {
	return t.Dims() > 0 && (t.RequiresIterator() || t.DataOrder().IsColMajor())
}

// coordinates are those of the ith element, row by row, of a vector or a matrix.
func coordinates(shape tensor.Shape, i int) []int {
	if len(shape) == 1 {
		return []int{i}
	}
	return []int{i / shape[1], i % shape[1]}
}

func stridedElements(t tensor.Tensor) ([]float64, error) {
	values := make([]float64, t.Shape().TotalSize())
	for i := range values {
		element, err := t.At(coordinates(t.Shape(), i)...)
		switch x := element.(type) {
		case float64:
			values[i] = x
		case float32:
			values[i] = float64(x)
		default:
			return nil, fmt.Errorf("a tensor of %v cannot be read: %w", t.Dtype(), err)
		}
	}
	return values, nil
}

func converted[To, From float32 | float64](from []From) []To {
	to := make([]To, len(from))
	for i, x := range from {
		to[i] = To(x)
	}
	return to
}

// newValue returns the elements as a scalar or a tensor, which may keep the slice.
func newValue(values []float64, dtype tensor.Dtype, shape tensor.Shape) gorgonia.Value {
	switch {
	case len(shape) == 0 && dtype == tensor.Float32:
		return gorgonia.NewF32(float32(values[0]))
	case len(shape) == 0:
		return gorgonia.NewF64(values[0])
	case dtype == tensor.Float32:
		return tensor.New(tensor.WithShape(shape...), tensor.WithBacking(converted[float32](values)))
	}
	return tensor.New(tensor.WithShape(shape...), tensor.WithBacking(values))
}

// addTo adds a matrix to a value, in place.
func addTo(v gorgonia.Value, m matrix) error {
	before, err := read(v, m.size)
	if err != nil {
		return err
	}
	for i, x := range before.values {
		if err := setElement(v, i, x+m.values[i]); err != nil {
			return err
		}
	}
	return nil
}

func setElement(v gorgonia.Value, i int, x float64) error {
	switch v := v.(type) {
	case *gorgonia.F64:
		*v = gorgonia.F64(x)
	case *gorgonia.F32:
		*v = gorgonia.F32(x)
	case *tensor.Dense:
		var element any = x
		if v.Dtype() == tensor.Float32 {
			element = float32(x)
		}
		if isStrided(v) {
			return v.SetAt(element, coordinates(v.Shape(), i)...)
		}
		v.Set(i, element)
	default:
		return fmt.Errorf("a gradient cannot be kept in a %T", v)
	}
	return nil
}
