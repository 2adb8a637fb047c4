package netmap

import "math"

const (
	// Bands are rings of this width, within which the nearest nodes are about those of the nearest angles.
	bandWidth = 2
	// A node takes so many rivals on each side in a band. Twice as many gained under 0.005 of precision.
	rivalsPerSide = 2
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
	*plane
	// rivals are the pairs that count in both nodes' crowds.
	rivals [][2]int32
	// blame is the derivative of the loss by a node's crowd.
	crowd, blame []float64
	// bands list their nodes by angle.
	bands [MostRadius/bandWidth + 2][]int32
	// shunnedBy has, for each node, the last one that could not take it as a rival.
	shunnedBy []int32
}

func newRanking(p *plane) *ranking {
	n := len(p.points)
	return &ranking{plane: p, crowd: make([]float64, n), blame: make([]float64, n), shunnedBy: make([]int32, n)}
}

// findRivals pairs each node with the non-neighbours next to it in its own band, and in each band further in.
// Bands are from von Looz, Özdayi, Laue and Meyerhenke, "Generating massive complex networks with hyperbolic
// geometry faster in practice", 2016.
func (r *ranking) findRivals() {
	// The bands shift each time, so that no node gains by lying at the edge of one.
	shift := r.rng.Float64()
	bandOf := func(node int32) int { return int(r.points[node].Radius/bandWidth + shift) }
	for band := range r.bands {
		r.bands[band] = r.bands[band][:0]
	}
	for _, node := range r.byAngle {
		r.bands[bandOf(node)] = append(r.bands[bandOf(node)], node)
		r.shunnedBy[node] = node
	}
	r.rivals = r.rivals[:0]
	// passed counts the nodes of each band whose angles are behind.
	var passed [len(r.bands)]int
	for _, node := range r.byAngle {
		for _, neighbor := range r.graph.Neighbors(node) {
			r.shunnedBy[neighbor] = node
		}
		own := bandOf(node)
		for band, members := range r.bands[:own] {
			seen := r.takeRivals(node, members, passed[band], 1, len(members))
			r.takeRivals(node, members, passed[band]-1, -1, len(members)-seen)
		}
		// In its own band, the nodes behind it have taken this one.
		passed[own]++
		r.takeRivals(node, r.bands[own], passed[own], 1, len(r.bands[own])/2)
	}
}

// takeRivals goes round a band in a direction, 1 or −1, and returns how many members it saw, up to most.
func (r *ranking) takeRivals(node int32, band []int32, at, direction, most int) (seen int) {
	for taken := 0; taken < rivalsPerSide && seen < most; seen++ {
		if at < 0 || at == len(band) {
			at -= direction * len(band)
		}
		if r.shunnedBy[band[at]] != node {
			r.rivals = append(r.rivals, [2]int32{node, band[at]})
			taken++
		}
		at += direction
	}
	return seen
}

// act adds the forces, and returns the mean of 1 − precision.
func (r *ranking) act() (loss float64) {
	clear(r.crowd)
	for _, pair := range r.rivals {
		nearness := 1 / r.farness(pair[0], pair[1])
		r.crowd[pair[0]] += nearness
		r.crowd[pair[1]] += nearness
	}
	for u := range int32(len(r.points)) {
		degree := float64(r.graph.Degree(u))
		peers := (1 + degree) / 2
		// Weighing nodes alike would suit precision best, and weighing edges alike the prediction of links.
		weight := 1 / math.Sqrt(degree)
		r.blame[u] = 0
		for _, v := range r.graph.Neighbors(u) {
			far := r.farness(u, v)
			slope := far / (peers + far*r.crowd[u])
			r.blame[u] += weight * slope
			r.pull.add(u, v, weight*slope*r.crowd[u], far)
			loss += slope * r.crowd[u]
		}
	}
	for _, pair := range r.rivals {
		far := r.farness(pair[0], pair[1])
		r.push.add(pair[0], pair[1], (r.blame[pair[0]]+r.blame[pair[1]])/far, far)
	}
	return loss / float64(len(r.graph.Targets))
}
