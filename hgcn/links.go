package hgcn

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/learning/scores"
	"github.com/hyptool/hyptool/nn"
)

// links holds out 5% of the edges for validation and 10% for testing, as Kipf and
// Welling (2016) do. Nothing in training knows of those.
type links struct {
	seed             uint64
	known            *csr.Graph
	hops             []*nn.Neighborhood
	train            pairs
	validation, test pairs
}

// pairs has some edges, and then as many pairs that are none.
type pairs struct{ first, second []int32 }

func (p *pairs) add(u, v int32) { p.first, p.second = append(p.first, u), append(p.second, v) }

func (p *pairs) edges() int { return len(p.first) / 2 }

// The streams of a seed's random numbers.
const splitStream, negativeStream = 1, 2

func (t *trainer) newLinks(seed uint64) (task, error) {
	g := t.data.Graph
	nodes, m := int64(g.NodeCount()), g.EdgeCount()
	validation, test := max(1, m/20), max(1, m/10)
	if m < 3 {
		return nil, unusablef("predicting links needs 3 edges or more, and the graph has %d", m)
	}
	if others := nodes*(nodes-1)/2 - int64(m); others < 2*int64(validation+test) {
		return nil, unusablef("the graph is too dense for predicting links: only %d pairs are not edges", others)
	}
	rng, all := rand.New(rand.NewPCG(seed, splitStream)), edgesOf(g)
	rng.Shuffle(m, func(i, j int) { all[i], all[j] = all[j], all[i] })
	l, taken := &links{seed: seed}, map[[2]int32]bool{}
	holdOut := func(edges [][2]int32) (p pairs) {
		for _, edge := range edges {
			p.add(edge[0], edge[1])
		}
		for len(p.first) < 2*len(edges) {
			if u, v := drawNonEdge(rng, g); !taken[[2]int32{u, v}] {
				taken[[2]int32{u, v}], taken[[2]int32{v, u}] = true, true
				p.add(u, v)
			}
		}
		return p
	}
	l.validation, l.test = holdOut(all[:validation]), holdOut(all[validation:validation+test])
	var err error
	if l.known, err = csr.Numbered(g.NodeCount(), all[validation+test:]); err != nil {
		return nil, err
	}
	// In the order of the graph, the edges read the embedding nearly in sequence.
	for _, edge := range edgesOf(l.known) {
		l.train.add(edge[0], edge[1])
	}
	l.train = pairs{slices.Repeat(l.train.first, 2), slices.Repeat(l.train.second, 2)}
	return l, nil
}

func edgesOf(g *csr.Graph) [][2]int32 {
	offsets, neighbors := g.Adjacency()
	return adjacency.Graph{Offsets: offsets, Targets: neighbors}.EdgeList()
}

func drawNonEdge(rng *rand.Rand, g *csr.Graph) (u, v int32) {
	for n := int32(g.NodeCount()); u == v || g.HasEdgeBetween(int64(u), int64(v)); {
		u, v = rng.Int32N(n), rng.Int32N(n)
	}
	return u, v
}

func (l *links) merit(s Scores) float64 { return s.ROCAUC }

func (l *links) logits(n *network, v *view, indices func([]int32) nn.Indices, of pairs) func(p *nn.Pass) nn.Tensor {
	return func(p *nn.Pass) nn.Tensor {
		embedding, _ := n.forward(p, v, 0)
		return n.linkLogits(embedding, indices(of.first), indices(of.second))
	}
}

// trainingView is of all nodes. Its neighbourhoods are the same for every candidate.
func (l *links) trainingView(ctx context.Context, n *network) (v *view, err error) {
	all := adjacency.Identity(l.known.NodeCount())
	if l.hops != nil {
		return &view{n.rows(all), l.hops}, nil
	}
	if v, err = n.view(ctx, l.known, n.rows, all); err == nil {
		l.hops = v.hops
	}
	return v, err
}

// training draws new negative pairs in each epoch, and chooses the epoch by ROC AUC. The
// loss would mislead: training edges carry messages, so their ends lie closer than others'.
func (l *links) training(ctx context.Context, n *network) (t nn.Training, err error) {
	v, err := l.trainingView(ctx, n)
	if err != nil {
		return t, err
	}
	edges, rng := l.train.edges(), rand.New(rand.NewPCG(l.seed, negativeStream))
	t.BeforeStep = func(int, int) error {
		for i := edges; i < 2*edges; i++ {
			l.train.first[i], l.train.second[i] = drawNonEdge(rng, l.known)
		}
		return nil
	}
	t.Loss = func(p *nn.Pass) nn.Tensor {
		targets := slices.Concat(slices.Repeat([]float32{1}, edges), make([]float32, edges))
		return nn.BinaryCrossEntropy(l.logits(n, v, nn.FedIndices, l.train)(p), p.Constant(1, targets))
	}
	t.Validate, err = validator(n.model, l.logits(n, v, nn.FixedIndices, l.validation), func(logits []float32) float64 {
		area, _ := scores.OfRanking(logits[:len(logits)/2], logits[len(logits)/2:])
		return -area
	})
	return t, err
}

func (l *links) score(ctx context.Context, n *network, isTest bool) (Scores, error) {
	held := l.validation
	if isTest {
		held = l.test
	}
	v, err := l.trainingView(ctx, n)
	if err != nil {
		return Scores{}, err
	}
	results, err := evaluate(n.model, func(p *nn.Pass) []nn.Tensor { return []nn.Tensor{l.logits(n, v, nn.FixedIndices, held)(p)} })
	if err != nil {
		return Scores{}, err
	}
	logits, edges := results[0], held.edges()
	truth, guesses := slices.Concat(slices.Repeat([]int32{1}, edges), make([]int32, edges)), make([]int32, 2*edges)
	for i, logit := range logits {
		if logit > 0 {
			guesses[i] = 1
		}
	}
	s := scoresOf(truth, guesses, 2)
	s.ROCAUC, s.AveragePrecision = scores.OfRanking(logits[:edges], logits[edges:])
	return s, nil
}
