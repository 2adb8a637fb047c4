package hgcn

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/learning/scores"
	"github.com/hyptool/hyptool/nn"
)

// links is the task of predicting edges. It holds out 5% of them for validation and 10% for
// testing, as Kipf and Welling (2016) do. Nothing in training knows of those.
type links struct {
	seed uint64
	// known has the edges that are not held out, and hops its neighbourhoods.
	known                   *csr.Graph
	hops                    []*nn.Neighborhood
	train, validation, test pairs
}

// pairs of nodes. In each part of links, the first half are edges and the second half are not.
type pairs struct{ first, second []int32 }

func pairsOf(list [][2]int32) (p pairs) {
	for _, pair := range list {
		p.add(pair[0], pair[1])
	}
	return p
}

func (p *pairs) add(u, v int32) {
	p.first = append(p.first, u)
	p.second = append(p.second, v)
}

func (p *pairs) edges() int { return len(p.first) / 2 }

// truthOf gives 1 to the pairs that are edges, and 0 to the others.
func truthOf[T int32 | float32](p pairs) []T {
	return slices.Concat(slices.Repeat([]T{1}, p.edges()), make([]T, p.edges()))
}

// The streams of a seed's random numbers.
const splitStream, negativeStream = 1, 2

func (t *trainer) newLinks(seed uint64) (task, error) {
	g := t.data.Graph
	edges := edgesOf(g)
	if len(edges) < 3 {
		return nil, fault.Unusablef("predicting links needs 3 edges or more, and the graph has %d", len(edges))
	}
	validation, test := max(1, len(edges)/20), max(1, len(edges)/10)
	nodes := int64(g.NodeCount())
	nonEdges := nodes*(nodes-1)/2 - int64(len(edges))
	// Non-edges are drawn until one is new, which stays quick while half of them are left.
	if nonEdges < 2*int64(validation+test) {
		return nil, fault.Unusablef("the graph is too dense for predicting links: only %d pairs are not edges", nonEdges)
	}

	rng := rand.New(rand.NewPCG(seed, splitStream))
	rng.Shuffle(len(edges), func(i, j int) { edges[i], edges[j] = edges[j], edges[i] })
	isTaken := map[[2]int32]bool{}
	withNonEdges := func(held [][2]int32) pairs {
		p := pairsOf(held)
		for len(p.first) < 2*len(held) {
			u, v := drawNonEdge(rng, g)
			pair := [2]int32{min(u, v), max(u, v)}
			if !isTaken[pair] {
				isTaken[pair] = true
				p.add(u, v)
			}
		}
		return p
	}
	known, err := csr.Numbered(g.NodeCount(), edges[validation+test:])
	if err != nil {
		return nil, err
	}
	return &links{
		seed:  seed,
		known: known,
		// In the graph's order, the edges read the embedding nearly in sequence. Their second copy
		// is room for the non-edges that each epoch draws.
		train:      pairsOf(slices.Repeat(edgesOf(known), 2)),
		validation: withNonEdges(edges[:validation]),
		test:       withNonEdges(edges[validation:][:test]),
	}, nil
}

func edgesOf(g *csr.Graph) [][2]int32 {
	offsets, neighbors := g.Adjacency()
	return adjacency.Graph{Offsets: offsets, Targets: neighbors}.EdgeList()
}

func drawNonEdge(rng *rand.Rand, g *csr.Graph) (u, v int32) {
	n := int32(g.NodeCount())
	for u == v || g.HasEdgeBetween(int64(u), int64(v)) {
		u, v = rng.Int32N(n), rng.Int32N(n)
	}
	return u, v
}

func (l *links) merit(s Scores) float64 { return s.ROCAUC }

func (l *links) logits(n *network, v *view, indices func([]int32) nn.Indices, of pairs) pass {
	return func(p *nn.Pass) nn.Tensor {
		embedding, _ := n.forward(p, v, 0)
		return n.linkLogits(embedding, indices(of.first), indices(of.second))
	}
}

// trainingView is of all nodes. Its neighbourhoods are the same for every candidate.
func (l *links) trainingView(ctx context.Context, n *network) (*view, error) {
	all := adjacency.Identity(l.known.NodeCount())
	if l.hops != nil {
		return &view{features: n.rows(all), hops: l.hops}, nil
	}
	v, err := n.view(ctx, l.known, n.rows, all)
	if err != nil {
		return nil, err
	}
	l.hops = v.hops
	return v, nil
}

// training draws new negative pairs in each epoch, and chooses the epoch by ROC AUC. The
// loss would mislead: training edges carry messages, so their ends lie closer than others'.
func (l *links) training(ctx context.Context, n *network) (t nn.Training, err error) {
	v, err := l.trainingView(ctx, n)
	if err != nil {
		return t, err
	}
	rng := rand.New(rand.NewPCG(l.seed, negativeStream))
	t.BeforeStep = func(int, int) error {
		for i := l.train.edges(); i < len(l.train.first); i++ {
			l.train.first[i], l.train.second[i] = drawNonEdge(rng, l.known)
		}
		return nil
	}
	t.Loss = func(p *nn.Pass) nn.Tensor {
		logits := l.logits(n, v, nn.FedIndices, l.train)(p)
		return nn.BinaryCrossEntropy(logits, p.Constant(1, truthOf[float32](l.train)))
	}
	t.Validate, err = validator(n.model, l.logits(n, v, nn.FixedIndices, l.validation), func(logits []float32) float64 {
		area, _ := scores.OfRanking(logits[:len(logits)/2], logits[len(logits)/2:])
		return -area // Lower is better.
	})
	return t, err
}

func (l *links) score(ctx context.Context, n *network, on heldOut) (Scores, error) {
	held := l.validation
	if on == testSet {
		held = l.test
	}
	v, err := l.trainingView(ctx, n)
	if err != nil {
		return Scores{}, err
	}
	results, err := evaluate(n.model, l.logits(n, v, nn.FixedIndices, held).asList)
	if err != nil {
		return Scores{}, err
	}
	logits := results[0]
	guesses := make([]int32, len(logits))
	for i, logit := range logits {
		if logit > 0 {
			guesses[i] = 1
		}
	}
	s := Scores{Classification: scores.OfClasses(truthOf[int32](held), guesses, 2)}
	s.ROCAUC, s.AveragePrecision = scores.OfRanking(logits[:held.edges()], logits[held.edges():])
	return s, nil
}
