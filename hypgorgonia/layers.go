package hypgorgonia

import "gorgonia.org/gorgonia"

// HypLinear is (x ⊗ Weight) ⊕ Exp0(Bias), from Ganea, Bécigneul and Hofmann (2018).
type HypLinear struct {
	Ball Ball
	// Weight has a row for each column of x, and a column for each of the result.
	Weight *gorgonia.Node
	// Bias is a tangent vector at the origin, or nil.
	Bias *gorgonia.Node
}

// Apply takes points to points.
func (l HypLinear) Apply(x *gorgonia.Node) (*gorgonia.Node, error) {
	return l.Ball.build("HypLinear", gorgonia.Nodes{x, l.Weight}, func(c *call) *gorgonia.Node {
		return c.givePoints(l.transform(c, x))
	})
}

func (l HypLinear) transform(c *call, x *gorgonia.Node) term {
	y := c.mobiusProduct(x, l.Weight)
	if l.Bias == nil {
		return y
	}
	bias := c.vectors(l.Bias)
	require(bias.rows == 1 && bias.columns == y.columns, "the bias is %v, and must be 1×%d", bias.size, y.columns)
	return mobiusAdd(y, exp0(bias))
}

// HypGCNConv is Alpha ⊗ the weighted gyromidpoint of x ⊗ Weight over each node and its neighbours:
// the graph convolution of Skliar's "Hyperbolic Convolutional Neural Networks" (2019), as
// package nn has it. Its accuracy is that of [Ball.Midpoint].
type HypGCNConv struct {
	Ball Ball
	// Weight and MessageBias, which may be nil, are a HypLinear that comes before the midpoint.
	Weight, MessageBias *gorgonia.Node
	// Alpha is a scalar, or nil for 1.
	Alpha *gorgonia.Node
	// ScaleByTotal multiplies Alpha by the neighbourhood's total weight, which a midpoint divides
	// out. The layer then tends to the Euclidean convolution as the ball flattens.
	ScaleByTotal bool
}

// Apply takes a point for each node of the graph, and gives one.
func (l HypGCNConv) Apply(x *gorgonia.Node, adjacency *Adjacency) (*gorgonia.Node, error) {
	return l.Ball.build("HypGCNConv", gorgonia.Nodes{x, l.Weight}, func(c *call) *gorgonia.Node {
		messages := HypLinear{Weight: l.Weight, Bias: l.MessageBias}.transform(c, x)
		points, totals := midpoints(project(messages, marginOfFloat64), adjacency.product)
		tangents := log0(points)
		if l.ScaleByTotal {
			tangents = tangents.mul(totals)
		}
		if l.Alpha != nil {
			tangents = tangents.mul(c.scalar(l.Alpha, "Alpha"))
		}
		return c.givePoints(exp0(tangents))
	})
}

// HypMLR is hyperbolic multinomial logistic regression (Ganea, Bécigneul and Hofmann, 2018): a
// logit is the signed distance to a class's hyperplane, times twice the length of its normal.
type HypMLR struct {
	Ball Ball
	// Row k of Points is the tangent vector at the origin that leads to a point of plane k.
	// Row k of Normals is that plane's normal, carried to the origin.
	Points, Normals *gorgonia.Node
}

// leastSquare is added to the square of a normal, so that one of zeros can be divided by its
// length, and be learned.
const leastSquare = 1e-24

// Apply takes points, and gives a row of logits for each.
func (l HypMLR) Apply(x *gorgonia.Node) (*gorgonia.Node, error) {
	return l.Ball.build("HypMLR", gorgonia.Nodes{x, l.Normals}, func(c *call) *gorgonia.Node {
		y, p, a := c.points(x), exp0(c.vectors(l.Points)), c.matrix(l.Normals)
		require(p.size == a.size && p.columns == y.columns,
			"%v Points and %v Normals do not fit an input of %d columns", p.size, a.size, y.columns)
		length := a.square().affine(1, leastSquare).sqrt()
		unit := a.div(length)

		// With z = −p ⊕ y, the sinh of the distance is 2z·â/gap(z). Written out, that needs only
		// matrix products: 2((y − p)·â − |y − p|²·p·â/gap(p)) / gap(y).
		offsets := p.dot(unit)
		along := y.product(unit.transpose()).sub(offsets.transpose())
		apart := y.square().add(p.square().transpose()).sub(y.product(p.transpose()).affine(2, 0))
		sinh := along.sub(apart.mul(offsets.div(gap(p)).transpose())).div(gap(y)).affine(2, 0)
		return c.giveMatrix(sinh.asinh().mul(length.affine(2, 0).div(c.root()).transpose()))
	})
}
