package nested

import (
	"math"
	"math/rand/v2"
)

// A node's negatives are its hardest rivals so far, as many from their neighbourhoods, and some at random.
const hardest, uniform = 12, 16

func rivalsOf(table []int32, node int32) []int32 { return table[int(node)*hardest:][:hardest] }

// judge finds the gradient of the loss for one node after another.
type judge struct {
	*refiner
	sums []float64
	rng  *rand.Rand
	// An inner node is taken if its stamp is the current one.
	stamps []uint32
	stamp  uint32
	terms  []term
}

// term is an ancestor or a negative.
type term struct {
	node           int32
	score, squares float64
	// slope is the loss's, by the logarithm of the score.
	slope float64
}

func newJudge(r *refiner, sums []float64, source rand.Source) *judge {
	return &judge{refiner: r, sums: sums, rng: rand.New(source), stamps: make([]uint32, r.inner)}
}

// visit adds a node's part to the gradients, writes its next rivals, and returns its loss: the mean over
// its ancestors of ln(1 + Σ negatives' scores / ancestor's score).
func (j *judge) visit(node int32, nextRivals []int32) (loss float64) {
	own := j.row(j.gradients, node)
	clear(own)
	if len(j.ancestors[node]) == 0 {
		return 0
	}
	firstUniform := j.collect(node)
	x := j.row(j.places, node)[:j.axes]
	for i := range j.terms {
		t := &j.terms[i]
		place := j.row(j.places, t.node)
		// This small start keeps the score finite for a node that lies right below the other.
		t.squares = 1e-8 * place[len(x)]
		for k, coordinate := range x {
			t.squares += (coordinate - place[k]) * (coordinate - place[k])
		}
		t.score = place[len(x)] / t.squares
		if j.sharpness == 2 {
			t.score *= t.score
		}
	}
	ancestors, negatives := j.terms[:len(j.ancestors[node])], j.terms[len(j.ancestors[node]):]
	loss = addPrecisionSlopes(ancestors, negatives)
	// Each uniform negative stands for many. WordNet's nouns, on which the weight was set, have 9 ancestors each.
	addRankSlopes(ancestors, j.terms[firstUniform:], j.rankWeight*float64(j.inner)/uniform/9)
	for _, t := range j.terms {
		place, sum := j.row(j.places, t.node), j.row(j.sums, t.node)
		sum[len(x)] += t.slope
		pull := 2 * t.slope / t.squares
		for k, coordinate := range x {
			part := pull * (coordinate - place[k])
			own[k] -= part
			sum[k] += part
		}
	}
	keepHardest(nextRivals, negatives)
	return loss
}

// collect lists the ancestors and then the negatives, the uniform ones last.
func (j *judge) collect(node int32) (firstUniform int) {
	j.stamp++
	j.terms = j.terms[:0]
	if int(node) < j.inner {
		j.stamps[node] = j.stamp
	}
	for _, ancestor := range j.ancestors[node] {
		j.take(ancestor)
	}
	// The root is everybody's ancestor, or no node at all.
	j.stamps[0] = j.stamp
	rivals := rivalsOf(j.rivals, node)
	for _, rival := range rivals {
		j.take(rival)
	}
	for _, rival := range rivals {
		j.take(j.near(node, rival))
	}
	firstUniform = len(j.terms)
	for range uniform {
		j.take(j.rng.Int32N(int32(j.inner)))
	}
	return firstUniform
}

func (j *judge) take(node int32) {
	if node >= 0 && j.stamps[node] != j.stamp {
		j.stamps[node] = j.stamp
		j.terms = append(j.terms, term{node: node})
	}
}

// near returns an inner node that may be a rival because another is, or −1. It is one of the node's
// siblings or of its ancestors' children, a relative of the rival, or a rival of the rival or of the parent.
func (j *judge) near(node, rival int32) int32 {
	random := j.rng.Uint64()
	oneOf := func(nodes []int32) int32 {
		if len(nodes) == 0 {
			return -1
		}
		return nodes[(random>>32)*uint64(len(nodes))>>32]
	}
	// Separate bits of one random number choose the kind, the ancestor and the member of a list.
	kind := random % 8
	switch {
	case kind == 0:
		return oneOf(j.children[j.parent[node]])
	case kind == 1 || rival < 0:
		ancestors := j.ancestors[node]
		return oneOf(j.children[ancestors[int(random>>3&0xffffff)%len(ancestors)]])
	case kind == 2:
		return j.parent[rival]
	case kind == 3:
		return oneOf(j.children[rival])
	case kind == 4:
		return oneOf(j.children[j.parent[rival]])
	case kind == 5:
		return oneOf(rivalsOf(j.rivals, rival))
	}
	return oneOf(rivalsOf(j.rivals, j.parent[node]))
}

// addPrecisionSlopes is for the loss that visit returns.
func addPrecisionSlopes(ancestors, negatives []term) (loss float64) {
	var total, perScore float64
	for _, t := range negatives {
		total += t.score
	}
	weight := 1 / float64(len(ancestors))
	// One logarithm serves many ancestors. It is taken early only where their product might underflow.
	product := 1.0
	for i := range ancestors {
		share := 1 / (total + ancestors[i].score)
		ancestors[i].slope -= weight * total * share
		perScore += weight * share
		product *= ancestors[i].score * share
		if product < 1e-100 {
			loss -= math.Log(product)
			product = 1
		}
	}
	for i := range negatives {
		negatives[i].slope += perScore * negatives[i].score
	}
	return weight * (loss - math.Log(product))
}

// addRankSlopes is for a smooth count of the negatives ahead of each ancestor: Σ s₋/(s₋ + s₊).
func addRankSlopes(ancestors, negatives []term, weight float64) {
	for i := range negatives {
		score := negatives[i].score
		var sum float64
		for k := range ancestors {
			total := score + ancestors[k].score
			slope := weight * score * ancestors[k].score / (total * total)
			ancestors[k].slope -= slope
			sum += slope
		}
		negatives[i].slope += sum
	}
}

// keepHardest sorts by insertion, since the first negatives were the hardest before.
func keepHardest(rivals []int32, negatives []term) {
	var scores [hardest]float64
	for i := range rivals {
		rivals[i] = -1
	}
	for _, t := range negatives {
		at := hardest
		for ; at > 0 && scores[at-1] < t.score; at-- {
			if at < hardest {
				scores[at], rivals[at] = scores[at-1], rivals[at-1]
			}
		}
		if at < hardest {
			scores[at], rivals[at] = t.score, t.node
		}
	}
}
