package netmap

import (
	"math"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

// ranking is the loss that puts each node's neighbours nearest to it. For the node u and its neighbour v it is
//
//	log(1 + farness(u, v) × crowd(u) / peers(u)) / √degree(u),
//
// where crowd(u) sums 1/farness(u, w) over the nodes w that are no neighbours. So farness × crowd is roughly the
// number of those that are nearer than v, and peers(u) is the mean rank of a neighbour among neighbours: the
// logarithm is that of 1/precision. With peers of 1, it is the loss of Nickel and Kiela. They sample the crowd,
// and mostly miss the few nodes that matter. Here those rivals are looked up.
type ranking struct {
	nodes   []standing
	isSharp bool
}

// standing is a node's part in the ranking loss.
type standing struct {
	weight, peers, crowd float64
	// blame is the derivative of the loss by the crowd.
	blame float64
}

func newRanking(g adjacency.Graph, isSharp bool) ranking {
	nodes := make([]standing, g.Vertices())
	for node := range nodes {
		degree := float64(max(g.Degree(int32(node)), 1))
		// Weighing nodes alike would suit precision best, and weighing edges alike the prediction of links.
		nodes[node] = standing{weight: 1 / math.Sqrt(degree), peers: (1 + degree) / 2}
	}
	return ranking{nodes: nodes, isSharp: isSharp}
}

func (r ranking) farness(t *term) float64 {
	far := float64(t.farness)
	if r.isSharp {
		return far * far
	}
	return far
}

// weigh sets the strengths of measured edges and rivals, and returns the mean of 1 − precision.
func (r ranking) weigh(edges, rivals []term) (loss float64) {
	for node := range r.nodes {
		r.nodes[node].crowd = 0
		r.nodes[node].blame = 0
	}
	for i := range rivals {
		t := &rivals[i]
		nearness := 1 / r.farness(t)
		r.nodes[t.u].crowd += nearness
		r.nodes[t.v].crowd += nearness
	}
	for i := range edges {
		t := &edges[i]
		far := r.farness(t)
		var strength float64
		for _, end := range [...]*standing{&r.nodes[t.u], &r.nodes[t.v]} {
			slope := far / (end.peers + far*end.crowd)
			end.blame += end.weight * slope
			strength += end.weight * slope * end.crowd
			loss += slope * end.crowd
		}
		t.strength = float32(strength)
	}
	for i := range rivals {
		t := &rivals[i]
		t.strength = float32(-(r.nodes[t.u].blame + r.nodes[t.v].blame) / r.farness(t))
	}
	return loss / float64(2*len(edges))
}
