package ancestry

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
	return &judge{refiner: r, sums: sums, rng: rand.New(source), stamps: make([]uint32, r.Inner)}
}

// visit adds a node's part to the gradients, writes its next rivals, and returns its loss: the mean over
// its ancestors of ln(1 + Σ negatives' scores / ancestor's score).
func (j *judge) visit(node int32, nextRivals []int32) (loss float64) {
	own := j.row(j.gradients, node)
	clear(own)
	if len(j.Ancestors[node]) == 0 {
		return 0
	}
	firstUniform := j.collect(node)
	x := j.Place(node)[:j.Axes]
	j.favourites[node] = j.score(x)
	ancestors, negatives := j.terms[:len(j.Ancestors[node])], j.terms[len(j.Ancestors[node]):]
	if j.Leniency > 0 {
		for i, t := range negatives {
			if j.IsChildOrSibling(node, t.node) {
				negatives[i].score *= 1 - j.Leniency
			}
		}
	}
	loss = addPrecisionSlopes(ancestors, negatives)
	// Each uniform negative stands for many. WordNet's nouns, on which the weight was set, have 9 ancestors each.
	addRankSlopes(ancestors, j.terms[firstUniform:], j.RankWeight*float64(j.Inner)/uniform/9)
	weight := 1.0
	if j.Weights != nil {
		weight = j.Weights[node]
	}
	if j.ParentWeights != nil {
		addFirstSlopes(j.terms, j.ParentWeights[node]/weight)
	}
	if j.OrderWeight > 0 {
		addOrderSlopes(ancestors, j.OrderWeight/float64(len(ancestors)))
	}
	for _, t := range j.terms {
		place, sum := j.Place(t.node), j.row(j.sums, t.node)
		slope := weight * t.slope
		pull := 2 * slope / t.squares
		sum[len(x)] += slope
		if j.Radii != nil {
			// The height is part of the squares too.
			sum[len(x)] -= pull * place[len(x)] * place[len(x)]
		}
		for k, coordinate := range x {
			part := pull * (coordinate - place[k])
			own[k] -= part
			sum[k] += part
		}
	}
	keepHardest(nextRivals, negatives)
	return loss
}

// score scores the terms as seen from below x, and returns the best, with its score before sharpening.
func (j *judge) score(x []float64) (best Favourite) {
	for i := range j.terms {
		t := &j.terms[i]
		place := j.Place(t.node)
		height := place[len(x)]
		t.squares = height * height
		if j.Radii == nil {
			// This small start keeps the score finite for a node that lies right below the other.
			t.squares = 1e-8 * height
		}
		for k, coordinate := range x {
			t.squares += (coordinate - place[k]) * (coordinate - place[k])
		}
		score := height / t.squares
		if score > best.Score {
			best = Favourite{Node: t.node, Score: score}
		}
		t.score = score
		for range j.Sharpness - 1 {
			t.score *= score
		}
	}
	return best
}

// collect lists the ancestors and then the negatives, the uniform ones last.
func (j *judge) collect(node int32) (firstUniform int) {
	j.stamp++
	j.terms = j.terms[:0]
	if int(node) < j.Inner {
		j.stamps[node] = j.stamp
	}
	for _, ancestor := range j.Ancestors[node] {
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
		j.take(j.rng.Int32N(int32(j.Inner)))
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
		return oneOf(j.children[j.Parent[node]])
	case kind == 1 || rival < 0:
		ancestors := j.Ancestors[node]
		return oneOf(j.children[ancestors[int(random>>3&0xffffff)%len(ancestors)]])
	case kind == 2:
		return j.Parent[rival]
	case kind == 3:
		return oneOf(j.children[rival])
	case kind == 4:
		return oneOf(j.children[j.Parent[rival]])
	case kind == 5:
		return oneOf(rivalsOf(j.rivals, rival))
	}
	return oneOf(rivalsOf(j.rivals, j.Parent[node]))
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

// addFirstSlopes is for ln(Σ scores / the first term's score).
func addFirstSlopes(terms []term, weight float64) {
	var total float64
	for _, t := range terms {
		total += t.score
	}
	terms[0].slope -= weight
	perScore := weight / total
	for i := range terms {
		terms[i].slope += perScore * terms[i].score
	}
}

// addOrderSlopes is for the sum over the ancestors of ln(1 + its score / that of the one before).
func addOrderSlopes(ancestors []term, weight float64) {
	for i := 1; i < len(ancestors); i++ {
		slope := weight * ancestors[i].score / (ancestors[i].score + ancestors[i-1].score)
		ancestors[i].slope += slope
		ancestors[i-1].slope -= slope
	}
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
