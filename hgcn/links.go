package hgcn

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/learning/scores"
	"github.com/hyptool/hyptool/nn"
)

// links is the task of predicting edges. Nothing in training knows of those that are held out.
type links struct {
	seed  uint64
	split dataset.LinkSplit
	// known has the edges of training, and hops its neighbourhoods.
	known                   *csr.Graph
	hops                    []*nn.Neighborhood
	train, validation, test pairs
}

// pairs of nodes, of which the first so many are edges.
type pairs struct {
	first, second []int32
	edges         int
}

func pairsOf(edges, negatives [][2]int32) pairs {
	p := pairs{edges: len(edges)}
	for _, pair := range slices.Concat(edges, negatives) {
		p.first = append(p.first, pair[0])
		p.second = append(p.second, pair[1])
	}
	return p
}

// truthOf gives 1 to the pairs that are edges, and 0 to the others.
func truthOf[T int32 | float32](p pairs) []T {
	return slices.Concat(slices.Repeat([]T{1}, p.edges), make([]T, len(p.first)-p.edges))
}

// The streams of a seed's random numbers.
const splitStream, negativeStream = 1, 2

func (t *trainer) newLinks(seed uint64) (task, error) {
	split, err := t.splitLinks(seed)
	if err != nil {
		return nil, err
	}
	known, err := csr.Numbered(t.data.Graph.NodeCount(), split.Train.Edges)
	if err != nil {
		return nil, err
	}
	// In the graph's order, the edges read the embedding nearly in sequence.
	edges, negatives := edgesOf(known), split.Train.Negatives
	if len(negatives) == 0 {
		// Drawing would take too long. Holding out the usual 15% of the edges always leaves enough.
		const leastFreeShare = 0.02
		nodes := float64(known.NodeCount())
		if float64(len(edges)) > (1-leastFreeShare)*nodes*(nodes-1)/2 {
			return nil, fault.Unusablef("the training edges leave too few pairs to draw negatives from: list some")
		}
		// This is room for those that each epoch draws.
		negatives = edges
	}
	return &links{
		seed:       seed,
		split:      split,
		known:      known,
		train:      pairsOf(edges, negatives),
		validation: pairsOf(split.Validation.Edges, split.Validation.Negatives),
		test:       pairsOf(split.Test.Edges, split.Test.Negatives),
	}, nil
}

func (l *links) merit(s Scores) float64 { return s.ROCAUC }

func (l *links) keepSplit(run *Run) { run.LinkSplit = l.split }

func (l *links) logits(n *network, v *view, indices func([]int32) nn.Indices, of pairs) pass {
	return func(p *nn.Pass) nn.Tensor {
		embedding, _ := n.forward(p, v, 0)
		return n.linkLogits(embedding, indices(of.first), indices(of.second))
	}
}

// trainingView is of all nodes. Its neighbourhoods are the same for every candidate that has any.
func (l *links) trainingView(ctx context.Context, n *network) (*view, error) {
	all := adjacency.Identity(l.known.NodeCount())
	if l.hops != nil && n.usesEdges() {
		return &view{features: n.rows(all), hops: l.hops}, nil
	}
	v, err := n.view(ctx, l.known, n.rows, all)
	if err == nil && n.usesEdges() {
		l.hops = v.hops
	}
	return v, err
}

// training draws new negatives in each epoch, unless the split has its own. It chooses the epoch by
// ROC AUC. The loss would mislead: training edges carry messages, so their ends lie closer than others'.
func (l *links) training(ctx context.Context, n *network) (t nn.Training, err error) {
	v, err := l.trainingView(ctx, n)
	if err != nil {
		return t, err
	}
	if len(l.split.Train.Negatives) == 0 {
		rng := rand.New(rand.NewPCG(l.seed, negativeStream))
		t.BeforeStep = func(int, int) error {
			for i := l.train.edges; i < len(l.train.first); i++ {
				l.train.first[i], l.train.second[i] = drawNonEdge(rng, l.known)
			}
			return nil
		}
	}
	t.Loss = func(p *nn.Pass) nn.Tensor {
		logits := l.logits(n, v, nn.FedIndices, l.train)(p)
		return nn.BinaryCrossEntropy(logits, p.Constant(1, truthOf[float32](l.train)))
	}
	t.Validate, err = validator(n.model, l.logits(n, v, nn.FixedIndices, l.validation), func(logits []float32) float64 {
		area, _ := scores.OfRanking(logits[:l.validation.edges], logits[l.validation.edges:])
		return -area // Lower is better.
	})
	return t, err
}

// score calibrates the network on the validation pairs, which are scored first.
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
	edges, negatives := logits[:held.edges], logits[held.edges:]
	// This sorts both, so that not even the rounding of the calibration depends on the order of the pairs.
	area, averagePrecision := scores.OfRanking(edges, negatives)
	if on == validationSet {
		n.calibration = new(scores.Calibrate(edges, negatives))
	}
	guesses := make([]int32, len(logits))
	for i, logit := range logits {
		if n.calibration.Probability(logit) > 0.5 {
			guesses[i] = 1
		}
	}
	return Scores{
		Classification:   scores.OfClasses(truthOf[int32](held), guesses, 2),
		ROCAUC:           area,
		AveragePrecision: averagePrecision,
		Ranks:            scores.OfRanks(edges, negatives),
	}, nil
}
