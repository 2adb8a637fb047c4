package hgcn

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/nodename"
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

func rowCount(f *dataset.Features) int {
	if f.Offsets == nil {
		return len(f.Values) / f.Columns
	}
	return len(f.Offsets) - 1
}

// eachValue visits the values of a node that are not 0.
func eachValue(f *dataset.Features, node int32, visit func(column int32, value float64)) {
	if f.Offsets == nil {
		for column, value := range f.Values[int(node)*f.Columns:][:f.Columns] {
			if value != 0 {
				visit(int32(column), float64(value))
			}
		}
		return
	}
	for i := f.Offsets[node]; i < f.Offsets[node+1]; i++ {
		if f.Values[i] != 0 {
			visit(f.Indices[i], float64(f.Values[i]))
		}
	}
}

// isMostlyZero tells bags of words and the like from measurements, however they are stored:
// three quarters of their values are zeros. The others must also fit the offsets of a sparse matrix.
func isMostlyZero(f *dataset.Features) bool {
	nonzero := 0
	for _, value := range f.Values {
		if value != 0 {
			nonzero++
		}
	}
	return nonzero <= rowCount(f)*f.Columns/4 && nonzero <= math.MaxInt32
}

// oneHot gives each node a 1 in the column of its name, if that has one.
func oneHot(g *csr.Graph, names []string) (_ *dataset.Features, unknown int) {
	columns := nodename.NewIndex(len(names), func(column int64) string { return names[column] })
	f := &dataset.Features{Columns: len(names), Offsets: []int32{0}, Indices: []int32{}, Names: names}
	for node := range int64(g.NodeCount()) {
		if column, isKnown := columns.Find(g.Name(node)); isKnown {
			f.Indices = append(f.Indices, column)
			f.Values = append(f.Values, 1)
		}
		f.Offsets = append(f.Offsets, int32(len(f.Indices)))
	}
	return f, g.NodeCount() - len(f.Indices)
}

// fitInputs returns the data's features and how to scale them. Its statistics are of all nodes,
// the test nodes too, which is fair since they use no label.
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

// constantSpread is the deviation, as a share of the mean, below which a column counts as
// constant. It is far below the precision of float32 features, so only rounding gives so little.
const constantSpread = 1e-10

// moments returns what standard scaling subtracts from each column, and what it divides by.
// Two kinds of column are not centred: a constant one, which would vanish, and a mostly zero
// one among mostly zero features, which would fill up.
func moments(f *dataset.Features) (mean, deviation []float64) {
	nodes := int32(rowCount(f))
	n := float64(nodes)
	mean = make([]float64, f.Columns)
	nonzero := make([]float64, f.Columns)
	for node := range nodes {
		eachValue(f, node, func(column int32, value float64) {
			mean[column] += value
			nonzero[column]++
		})
	}
	isSparse := isMostlyZero(f)
	for column := range mean {
		mean[column] /= n
		if isSparse && nonzero[column] <= n/2 {
			mean[column] = 0
		}
	}

	squares := make([]float64, f.Columns)
	for node := range nodes {
		eachValue(f, node, func(column int32, value float64) {
			squares[column] += (value - mean[column]) * (value - mean[column])
		})
	}
	deviation = make([]float64, f.Columns)
	for column, centre := range mean {
		squaresOfZeros := (n - nonzero[column]) * centre * centre
		deviation[column] = math.Sqrt((squares[column] + squaresOfZeros) / n)
		if deviation[column] <= constantSpread*math.Abs(centre) {
			mean[column] = 0
			deviation[column] = cmp.Or(math.Abs(centre), 1)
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

// rowSource gives the scaled rows of some nodes.
type rowSource func(nodes []int32) matrix

func (in *inputs) scaled(f *dataset.Features, scaling string) rowSource {
	// A column is filled if every row stores it: because the features are dense, or because
	// centring moves its zeros. A row starts as a copy of blank, which has those columns' scaled
	// zeros. A value then overwrites its place there, or else is appended.
	var (
		filled []int32
		blank  []float32
	)
	placeOf := slices.Repeat([]int32{-1}, f.Columns)
	isDense := !in.OneHot && !isMostlyZero(f)
	for column := range int32(f.Columns) {
		zero := in.standardize(column, 0)
		if zero != 0 || isDense {
			placeOf[column] = int32(len(filled))
			filled = append(filled, column)
			blank = append(blank, zero)
		}
	}
	isSparse := len(filled) < f.Columns
	return func(nodes []int32) matrix {
		m := matrix{Columns: f.Columns, Values: make([]float32, 0, len(nodes)*len(blank))}
		if isSparse {
			m.Offsets = make([]int32, 1, len(nodes)+1)
		}
		for _, node := range nodes {
			start := len(m.Values)
			m.Values = append(m.Values, blank...)
			if isSparse {
				m.Indices = append(m.Indices, filled...)
			}
			length := rowLength(f, node, scaling)
			eachValue(f, node, func(column int32, value float64) {
				x := in.standardize(column, value/length)
				if placeOf[column] < 0 {
					m.Values = append(m.Values, x)
					m.Indices = append(m.Indices, column)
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

// rowLength is what the scaling divides a node's row by.
func rowLength(f *dataset.Features, node int32, scaling string) (length float64) {
	switch scaling {
	case unitL1:
		eachValue(f, node, func(_ int32, value float64) { length += math.Abs(value) })
		return length
	case unitL2:
		eachValue(f, node, func(_ int32, value float64) { length += value * value })
		return math.Sqrt(length)
	case poincare:
		// log₀(x) = artanh|x| · x/|x|. The origin has no value to divide.
		length = rowLength(f, node, unitL2)
		return length / math.Atanh(length)
	}
	return 1
}

// checkScaling refuses features that are to be points of the unit ball, and are not.
func checkScaling(f *dataset.Features, scaling string) error {
	if scaling != poincare {
		return nil
	}
	if f == nil {
		return fault.Unusablef("Options.Scaling=poincare needs features, and the data has none")
	}
	for node := range int32(rowCount(f)) {
		if length := rowLength(f, node, unitL2); length >= 1 {
			return fault.Unusablef("Options.Scaling=poincare needs points inside the unit ball, "+
				"and one has the length %.7g in float32", length)
		}
	}
	return nil
}

// featuresFor returns the features of other data, with the columns of training.
func (in *inputs) featuresFor(data *dataset.Nodes) (_ *dataset.Features, notices []string, _ error) {
	if !in.OneHot {
		return data.Features, nil, in.check(data.Features)
	}
	if data.Features != nil {
		notices = append(notices, "the model was trained without features, and ignores these")
	}
	f, unknown := oneHot(data.Graph, in.Names)
	if unknown == data.Graph.NodeCount() {
		return nil, nil, fault.Unusablef(
			"the model was trained without features, so it knows nodes by name, and it knows none of these")
	}
	if unknown > 0 {
		notices = append(notices,
			fmt.Sprintf("the model knows nodes by name, and judges %d new ones by their neighbours alone", unknown))
	}
	return f, notices, nil
}

// check refuses features whose columns are not those of training.
func (in *inputs) check(f *dataset.Features) error {
	switch {
	case f == nil:
		return fault.Unusablef("the model needs %d features for each node, and the data has none", in.Columns)
	case f.Columns != in.Columns:
		return fault.Unusablef("the model needs %d features for each node, and the data has %d", in.Columns, f.Columns)
	}
	for column := range min(len(in.Names), len(f.Names)) {
		if f.Names[column] != in.Names[column] {
			return fault.Unusablef("feature %d is %.60q, and in training it was %.60q: give the columns in that order",
				column+1, f.Names[column], in.Names[column])
		}
	}
	return nil
}
