package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/manifold"
)

// These tests hold the layers in float32 to their definitions, written with package manifold in float64.

// cluster returns tangent vectors whose points lie about a unit apart, around one at the radius.
func cluster(points, width int, radius float64) (values []float32) {
	rng := rand.New(rand.NewPCG(9, 9))
	draw := func(length float64) []float64 {
		v := make([]float64, width)
		for i := range v {
			v[i] = rng.NormFloat64()
		}
		floats.Scale(length/floats.Norm(v, 2), v)
		return v
	}
	ball := manifold.Poincare{C: 1}
	centre := ball.Exp0(nil, draw(radius))
	for range points {
		for _, x := range ball.Log0(nil, ball.Add(nil, centre, ball.Exp0(nil, draw(rng.Float64()/2)))) {
			values = append(values, float32(x))
		}
	}
	return values
}

func rowsOf(values []float32, width int) (rows [][]float64) {
	for row := range slices.Chunk(values, width) {
		wide := make([]float64, width)
		for i, x := range row {
			wide[i] = float64(x)
		}
		rows = append(rows, wide)
	}
	return rows
}

func (h *Neighborhood) members(row int) (rows []int32, weights []float64) {
	from, to := h.offsets[row], h.offsets[row+1]
	return h.indices[from:to], rowsOf(h.weights[from:to], int(to-from))[0]
}

func wholeGraph(t *testing.T, nodes, edges int) *Neighborhood {
	_, hops, err := Neighborhoods(t.Context(), randomGraph(t, nodes, edges), adjacency.Identity(nodes), 1)
	if err != nil {
		t.Fatal(err)
	}
	return hops[0]
}

func midpointsOf(u [][]float64, hop *Neighborhood) (want []float64) {
	ball := manifold.Poincare{C: 1}
	for row := range hop.totals {
		members, weights := hop.members(row)
		var points [][]float64
		for _, member := range members {
			points = append(points, ball.Exp0(nil, u[member]))
		}
		want = append(want, ball.Log0(nil, ball.Midpoint(nil, points, weights))...)
	}
	return want
}

func TestMidpointsOfCloseAndFarOutPoints(t *testing.T) {
	const nodes = 64
	hop := wholeGraph(t, nodes, 3*nodes)
	for _, width := range []int{2, 16} {
		for _, radius := range []float64{0.1, 1, 2, 3, 4, 5, 6} {
			u := cluster(nodes, width, radius)
			r := newRig[float32](t, 1, false, func(p *Pass) Tensor {
				return HypGCNConv{Name: "l", Out: width, FixedAlpha: true}.Apply(p.Constant(width, u), hop)
			})
			clear(r.parameter("l.weight"))
			for i := range width {
				r.parameter("l.weight")[i*width+i] = 1
			}
			r.run()
			expectClose(t, "HypGCNConv", r.values(r.output), midpointsOf(rowsOf(u, width), hop), 1e-4)

			size := ImageSize{Height: 2, Width: 2}
			pooled := evaluate(t, testModel(t), func(p *Pass) Tensor { return HypAveragePool(p.Constant(width, u), size, Ball{}) })
			expectClose(t, "HypAveragePool", pooled, midpointsOf(rowsOf(u, width), windows(nodes/4, size)), 1e-4)
		}
	}
}

func TestTheGradientOfAFarOutMidpoint(t *testing.T) {
	const nodes, width = 12, 3
	hop, u := wholeGraph(t, nodes, 2*nodes), cluster(nodes, width, 4)
	describe := func(p *Pass) Tensor {
		s := Ball{}.root(p)
		sum := hop.sumOf(p, liftMatrix(input(p, "x", nodes, width).value, s))
		return Tensor{pass: p, value: sum.apply(scaledMidpoint, p.scalar(1), p.scalar(1), s)}
	}
	r := newRig[float32](t, 1, true, describe)
	r.randomize(1)
	copy(r.parameter("x"), u)
	r.run()
	upstream, points := rowsOf(r.values(r.upstream), nodes*width)[0], rowsOf(u, width)
	var want []float64
	for _, point := range points {
		for i, x := range point {
			const h = 1e-7
			point[i] = x + h
			above := floats.Dot(midpointsOf(points, hop), upstream)
			point[i] = x - h
			want = append(want, (above-floats.Dot(midpointsOf(points, hop), upstream))/(2*h))
			point[i] = x
		}
	}
	// The gradient's terms are of the size e⁴ʳ, so float32 leaves it an error of about 0.5, in 100.
	expectClose(t, "gradient", r.values(r.gradients["x"]), want, 1e-2)
}

func TestHypAttentionIsTheMeanInEachNodesTangentSpace(t *testing.T) {
	const nodes, width = 40, 5
	hop, ball := wholeGraph(t, nodes, 2*nodes), manifold.Poincare{C: 1}
	scattered := slices.Concat(cluster(nodes/2, width, 2), cluster(nodes/2, width, -1.5))
	for _, values := range [][]float32{cluster(nodes, width, 0), cluster(nodes, width, 4), scattered} {
		m := testModel(t)
		got := evaluate(t, m, func(p *Pass) Tensor { return HypAttention{Name: "l"}.Apply(p.Constant(width, values), hop) })
		ofCentre, _ := m.Parameter("l.attention_centre")
		ofMember, _ := m.Parameter("l.attention_member")
		u, a, b := rowsOf(values, width), rowsOf(ofCentre, width)[0], rowsOf(ofMember, width)[0]
		var want []float64
		for node := range nodes {
			centre, step, total := ball.Exp0(nil, u[node]), make([]float64, width), 0.0
			members, _ := hop.members(node)
			for _, member := range members {
				score := floats.Dot(a, u[node]) + floats.Dot(b, u[member])
				weight := math.Exp(max(score, 0.2*score))
				floats.AddScaled(step, weight, ball.Log(nil, centre, ball.Exp0(nil, u[member])))
				total += weight
			}
			floats.Scale(1/total, step)
			want = append(want, ball.Log0(nil, ball.Exp(nil, centre, step))...)
		}
		expectClose(t, "points", got, want, 2e-4)
	}
}

func TestTheLorentzLayerIsThatOfItsPaper(t *testing.T) {
	const nodes, in, out = 20, 4, 3
	hop := wholeGraph(t, nodes, 2*nodes)
	r := newRig[float32](t, 1, false, func(p *Pass) Tensor {
		messages := LorentzLinear{Name: "l", Out: out}.Apply(input(p, "x", nodes, in))
		return FromHyperboloid(LorentzCentroid(messages, hop, Ball{}), Ball{})
	})
	r.randomize(1)
	r.run()
	affine := func(name string, y []float64, width int) []float64 {
		sum := rowsOf(r.parameter(name+".bias"), width)[0]
		floats.AddScaled(sum, math.Sqrt(1+4*floats.Dot(y, y)), rowsOf(r.parameter(name+".time_weight"), width)[0])
		for i, row := range rowsOf(r.parameter(name+".weight"), width) {
			floats.AddScaled(sum, y[i], row)
		}
		return sum
	}
	var tangents [][]float64
	for _, y := range rowsOf(r.parameter("x"), in) {
		direction := affine("l", y, out)
		time := math.Exp(float64(r.parameter("l.log_scale")[0]))/(1+math.Exp(-affine("l.gate", y, 1)[0])) + 1.1
		// A point with that time is acosh of it from the origin, and its tangent vector half as long.
		floats.Scale(math.Acosh(time)/2/floats.Norm(direction, 2), direction)
		tangents = append(tangents, direction)
	}
	expectClose(t, "points", r.values(r.output), midpointsOf(tangents, hop), 1e-5)
}

func TestOwnFindsTheCentresOfPartOfAGraph(t *testing.T) {
	wanted := []int32{17, 3, 40, 3}
	inputs, hops, err := Neighborhoods(t.Context(), randomGraph(t, 50, 70), wanted, 1)
	if err != nil {
		t.Fatal(err)
	}
	var names []float32
	for _, node := range inputs {
		names = append(names, float32(node))
	}
	got := evaluate(t, testModel(t), func(p *Pass) Tensor { return Own(p.Constant(1, names), hops[0]) })
	expectClose(t, "nodes", got, []float32{17, 3, 40, 3}, 0)
}
