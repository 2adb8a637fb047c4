package hgcn

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/learning/verbatim"
	"github.com/hyptool/hyptool/nn"
)

// inputs says how the data becomes a network's input. It is stored with the model.
type inputs struct {
	Columns int `json:"columns"`
	// Names are those of the columns, if they had any.
	Names verbatim.Names `json:"names,omitempty"`
	// OneHot says that the data had no features, and each node got a column of its name.
	OneHot bool `json:"one_hot,omitempty"`
	// Standard scaling is (x − Mean) / Deviation.
	Mean      []float64 `json:"mean,omitempty"`
	Deviation []float64 `json:"deviation,omitempty"`
}

// row returns a node's stored values, and their columns unless the features are dense.
func row(f *dataset.Features, node int32) (values []float32, columns []int32) {
	if f.Offsets == nil {
		return f.Values[int(node)*f.Columns:][:f.Columns], nil
	}
	from, to := f.Offsets[node], f.Offsets[node+1]
	return f.Values[from:to], f.Indices[from:to]
}

func rowCount(f *dataset.Features) int {
	if f.Offsets == nil {
		return len(f.Values) / f.Columns
	}
	return len(f.Offsets) - 1
}

// eachValue visits the values of a node that are not 0.
func eachValue(f *dataset.Features, node int32, visit func(column int32, value float64)) {
	values, columns := row(f, node)
	for i, value := range values {
		if column := int32(i); value != 0 {
			if columns != nil {
				column = columns[i]
			}
			visit(column, float64(value))
		}
	}
}

// isMostlyZero tells bags of words and the like from measurements, however they are stored.
func isMostlyZero(f *dataset.Features) bool {
	others := 0
	for _, value := range f.Values {
		if value != 0 {
			others++
		}
	}
	return others <= rowCount(f)*f.Columns/4 && others <= math.MaxInt32
}

// oneHot gives each node a 1 in the column of its name, if that has one.
func oneHot(g *csr.Graph, names []string) (_ *dataset.Features, unknown int) {
	columnOf := make(map[string]int32, len(names))
	for column, name := range names {
		columnOf[name] = int32(column)
	}
	f := &dataset.Features{Columns: len(names), Offsets: []int32{0}, Indices: []int32{}, Names: names}
	for node := range int64(g.NodeCount()) {
		if column, isKnown := columnOf[g.Name(node)]; isKnown {
			f.Indices, f.Values = append(f.Indices, column), append(f.Values, 1)
		}
		f.Offsets = append(f.Offsets, int32(len(f.Indices)))
	}
	return f, g.NodeCount() - len(f.Indices)
}

// fitInputs takes its statistics over all nodes; they owe nothing to a label.
func fitInputs(data *dataset.Nodes, scaling string) (inputs, *dataset.Features) {
	f := data.Features
	if f == nil {
		names := make([]string, data.Graph.NodeCount())
		for node := range names {
			names[node] = data.Graph.Name(int64(node))
		}
		f, _ = oneHot(data.Graph, names)
		return inputs{Columns: f.Columns, Names: names, OneHot: true}, f
	}
	in := inputs{Columns: f.Columns, Names: f.Names}
	if scaling == standard {
		in.Mean, in.Deviation = moments(f)
	}
	return in, f
}

// moments leaves two kinds of column uncentred: a constant one, which would vanish, and in
// features that are mostly zero, one that is too, which would fill up.
func moments(f *dataset.Features) (mean, deviation []float64) {
	nodes, isSparse := adjacency.Identity(rowCount(f)), isMostlyZero(f)
	mean, deviation = make([]float64, f.Columns), make([]float64, f.Columns)
	stored, n := make([]float64, f.Columns), float64(len(nodes))
	for _, node := range nodes {
		eachValue(f, node, func(column int32, value float64) { mean[column], stored[column] = mean[column]+value, stored[column]+1 })
	}
	for column := range mean {
		if mean[column] /= n; isSparse && stored[column] <= n/2 {
			mean[column] = 0
		}
	}
	for _, node := range nodes {
		eachValue(f, node, func(column int32, value float64) {
			deviation[column] += (value - mean[column]) * (value - mean[column])
		})
	}
	for column, squares := range deviation {
		zeros := (n - stored[column]) * mean[column] * mean[column]
		if deviation[column] = math.Sqrt((squares + zeros) / n); deviation[column] <= 1e-10*math.Abs(mean[column]) {
			mean[column], deviation[column] = 0, cmp.Or(math.Abs(mean[column]), 1)
		}
	}
	return mean, deviation
}

// matrix is the scaled features of some nodes. A compressed row has its columns in any order.
type matrix dataset.Features

func (m matrix) tensor(p *nn.Pass) nn.Tensor {
	if m.Offsets == nil {
		return p.Constant(m.Columns, m.Values)
	}
	return p.Sparse(m.Columns, m.Offsets, m.Indices, m.Values)
}

// scaled returns a function that gives the scaled rows of some nodes.
func (in *inputs) scaled(f *dataset.Features, scaling string) func(nodes []int32) matrix {
	// Every row starts with the filled columns, as they are where the value is 0.
	var (
		filled []int32
		blank  []float32
	)
	isSparse, placeOf := in.OneHot || isMostlyZero(f), slices.Repeat([]int32{-1}, f.Columns)
	for column := range int32(f.Columns) {
		if zero := in.standardize(column, 0); zero != 0 || !isSparse {
			placeOf[column], filled, blank = int32(len(filled)), append(filled, column), append(blank, zero)
		}
	}
	isSparse = len(filled) < f.Columns
	return func(nodes []int32) matrix {
		m := matrix{Columns: f.Columns, Values: make([]float32, 0, len(nodes)*len(blank))}
		if isSparse {
			m.Offsets = make([]int32, 1, len(nodes)+1)
		}
		for _, node := range nodes {
			start, length := len(m.Values), rowLength(f, node, scaling)
			if m.Values = append(m.Values, blank...); isSparse {
				m.Indices = append(m.Indices, filled...)
			}
			eachValue(f, node, func(column int32, value float64) {
				if x := in.standardize(column, value/length); placeOf[column] < 0 {
					m.Values, m.Indices = append(m.Values, x), append(m.Indices, column)
				} else {
					m.Values[start+int(placeOf[column])] = x
				}
			})
			if isSparse {
				m.Offsets = append(m.Offsets, int32(len(m.Values)))
			}
		}
		return m
	}
}

func (in *inputs) standardize(column int32, value float64) float32 {
	if in.Mean != nil {
		value -= in.Mean[column]
	}
	if in.Deviation != nil {
		value /= in.Deviation[column]
	}
	return float32(value)
}

func rowLength(f *dataset.Features, node int32, scaling string) (length float64) {
	switch scaling {
	case unitL1:
		eachValue(f, node, func(_ int32, value float64) { length += math.Abs(value) })
		return length
	case unitL2:
		eachValue(f, node, func(_ int32, value float64) { length += value * value })
		return math.Sqrt(length)
	}
	return 1
}

// featuresFor returns the features of other data, with the columns of training.
func (in *inputs) featuresFor(data *dataset.Nodes) (f *dataset.Features, notices []string, err error) {
	switch f = data.Features; {
	case in.OneHot:
		if f != nil {
			notices = append(notices, "the model was trained without features, and ignores these")
		}
		f, unknown := oneHot(data.Graph, in.Names)
		if unknown == data.Graph.NodeCount() {
			return nil, nil, unusablef("the model was trained without features, so it knows nodes by name, and it knows none of these")
		} else if unknown > 0 {
			notices = append(notices, fmt.Sprintf("the model knows nodes by name, and judges %d new ones by their neighbours alone", unknown))
		}
		return f, notices, nil
	case f == nil:
		return nil, nil, unusablef("the model needs %d features for each node, and the data has none", in.Columns)
	case f.Columns != in.Columns:
		return nil, nil, unusablef("the model needs %d features for each node, and the data has %d", in.Columns, f.Columns)
	}
	for column := 0; column < min(len(in.Names), len(f.Names)); column++ {
		if f.Names[column] != in.Names[column] {
			return nil, nil, unusablef("feature %d is %.60q, and in training it was %.60q: give the columns in that order", column+1, f.Names[column], in.Names[column])
		}
	}
	return f, nil, nil
}
