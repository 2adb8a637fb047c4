package hypgorgonia

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/hyptool/hyptool/internal/fault"
)

// failure carries an error out of a formula, so that formulas can nest.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func require(holds bool, format string, args ...any) {
	if !holds {
		check(fault.Unusablef(format, args...))
	}
}

// call is one use of an exported function. It checks the arguments, and takes them to the unit
// ball, where the formulas are. It brings the result back.
type call struct {
	name string
	ball Ball
	// first is the first argument that is in a graph. It sets the graph and the type of all.
	first *gorgonia.Node
}

// formula makes the result of a call.
type formula func(c *call) *gorgonia.Node

// build returns the node that a formula makes, or the error that stops it.
func (b Ball) build(name string, arguments gorgonia.Nodes, f formula) (_ *gorgonia.Node, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = fmt.Errorf("%s: %w", name, cause.error)
		default:
			panic(cause)
		}
	}()
	first := slices.IndexFunc(arguments, func(n *gorgonia.Node) bool { return n != nil && n.Graph() != nil })
	require(first >= 0, "no node is in a graph")
	return f(&call{name: name, ball: b, first: arguments[first]}), nil
}

// root is √c, the factor that takes the ball, and its tangent vectors, to the unit ball. Here and
// in the formulas, what is asked for twice is computed once: gorgonia merges equal nodes.
func (c *call) root() term {
	if c.ball.Learned != nil {
		return c.scalar(c.ball.Learned, "the curvature").sqrt()
	}
	curvature := cmp.Or(c.ball.Curvature, 1)
	require(curvature > 0 && !math.IsInf(curvature, 0), "the curvature is %v, and must be positive", curvature)
	return c.matrix(c.first).constant(size{rows: 1, columns: 1}, math.Sqrt(curvature))
}

// matrix takes a node as it is. A vector is one row.
func (c *call) matrix(node *gorgonia.Node) term {
	require(node != nil, "a node is nil")
	dtype := node.Dtype()
	require(dtype == tensor.Float32 || dtype == tensor.Float64, "a node is of %v: give float32 or float64", dtype)
	require(dtype == c.first.Dtype(), "one node is of %v, and another of %v", c.first.Dtype(), dtype)
	if node.Graph() == nil {
		// A node from gorgonia.NewConstant joins a graph at its first use.
		node = c.first.Graph().AddNode(node)
	}
	require(node.Graph() == c.first.Graph(), "the nodes are not of one graph")
	shape := node.Shape()
	require(len(shape) <= 2 && !slices.Contains(shape, 0), "a node has the shape %v: give a matrix or a vector", shape)
	padded := append([]int{1, 1}, shape...)[len(shape):]
	return term{node: node, size: size{rows: padded[0], columns: padded[1]}}
}

func (c *call) scalar(node *gorgonia.Node, what string) term {
	x := c.matrix(node)
	require(x.rows == 1 && x.columns == 1, "%s is %v, and must be one number", what, x.size)
	return x
}

// vectors takes tangent vectors.
func (c *call) vectors(node *gorgonia.Node) term { return c.matrix(node).mul(c.root()) }

// points takes points, and moves in those that are too far out.
func (c *call) points(node *gorgonia.Node) term { return project(c.vectors(node), c.margin()) }

func (c *call) margin() float64 {
	if c.first.Dtype() == tensor.Float32 {
		return marginOfFloat32
	}
	return marginOfFloat64
}

// requirePairs checks that each row of x has its row of y.
func requirePairs(x, y term) {
	require(x.columns == y.columns && (x.rows == y.rows || x.rows == 1 || y.rows == 1),
		"the rows of a %v matrix cannot be paired with those of a %v one", x.size, y.size)
}

// giveShape returns x as a node of the arguments' type.
func (c *call) giveShape(x term, shape ...int) *gorgonia.Node {
	clone := func(m matrix) matrix { return matrix{size: m.size, values: slices.Clone(m.values)} }
	node, err := x.linear(c.name, x.size, clone).applyAs(c.first.Dtype(), shape)
	check(err)
	return node
}

func (c *call) giveMatrix(x term) *gorgonia.Node { return c.giveShape(x, x.rows, x.columns) }

func (c *call) giveVectors(v term) *gorgonia.Node { return c.giveMatrix(v.div(c.root())) }

func (c *call) givePoints(x term) *gorgonia.Node { return c.giveVectors(project(x, c.margin())) }
