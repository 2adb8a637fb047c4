package generators

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/fault"
)

// PlantedPartition is the stochastic block model with equal blocks of consecutive nodes.
// Where they cannot be equal, the first blocks have one node more. Each pair is joined
// independently: with probability pIn within a block, and pOut otherwise. The labels
// give each node's block, from 0.
//
// Its time does not depend on the number of blocks. It takes logarithms, so another
// processor may give another graph.
func PlantedPartition(ctx context.Context, nodes, blocks int, pIn, pOut float64, options Options) (g *csr.Graph, labels []int32, err error) {
	if err := cmp.Or(atLeast("nodes", nodes, 1), atLeast("blocks", blocks, 1), checkProbability("p-in", pIn), checkProbability("p-out", pOut)); err != nil {
		return nil, nil, err
	}
	if blocks > nodes {
		return nil, nil, fault.Unusablef("blocks is %d: give at most the %d nodes", blocks, nodes)
	}
	small, larger := nodes/blocks, nodes%blocks
	within := float64(blocks)*pairsOf(small) + float64(larger)*float64(small)
	d, err := options.begin(ctx, size{nodes: float64(nodes), edges: pIn*within + pOut*max(0, pairsOf(nodes)-within)})
	if err != nil {
		return nil, nil, err
	}
	rng := options.random("sbm")
	inside, outside := newTrials(rng, pIn), newTrials(rng, pOut)
	labels = make([]int32, nodes)
	for block, u := 0, 0; block < blocks && d.isAlive(); block++ {
		for end := (block+1)*small + min(block+1, larger); u < end; u++ {
			labels[u] = int32(block)
			inside.joinRow(d, u, u+1, end)
			outside.joinRow(d, u, end, nodes)
		}
	}
	return d.labelledGraph(labels)
}

// BlockModel is the stochastic block model (Holland, Laskey and Leinhardt, "Stochastic
// blockmodels: first steps", 1983). Block i is the next sizes[i] nodes. A node of block i
// and one of block j are joined, independently of all other pairs, with the probability
// in row i and column j of a symmetric matrix. The labels give each node's block, from 0.
//
// Each entry of the matrix adds a constant time. It takes logarithms, so another
// processor may give another graph.
func BlockModel(ctx context.Context, sizes []int, probabilities mat.Matrix, options Options) (g *csr.Graph, labels []int32, err error) {
	expected, err := blockModelSize(sizes, probabilities)
	if err != nil {
		return nil, nil, err
	}
	d, err := options.begin(ctx, expected)
	if err != nil {
		return nil, nil, err
	}
	rng := options.random("block model")
	labels = make([]int32, d.nodes)
	for i, first := 0, 0; i < len(sizes) && d.isAlive(); i++ {
		end, inside := first+sizes[i], newTrials(rng, probabilities.At(i, i))
		for u := first; u < end; u++ {
			labels[u] = int32(i)
			inside.joinRow(d, u, u+1, end)
		}
		for j, other := i+1, end; j < len(sizes); j++ {
			width := int64(sizes[j])
			newTrials(rng, probabilities.At(i, j)).run(d, int64(sizes[i])*width, func(pair int64) {
				d.join(first+int(pair/width), other+int(pair%width))
			})
			other += sizes[j]
		}
		first = end
	}
	return d.labelledGraph(labels)
}

// blockModelSize checks the parameters too.
func blockModelSize(sizes []int, probabilities mat.Matrix) (s size, err error) {
	if len(sizes) == 0 || probabilities == nil {
		return s, fault.Unusablef("a block model needs sizes and probabilities")
	}
	if rows, columns := probabilities.Dims(); rows != len(sizes) || columns != len(sizes) {
		return s, fault.Unusablef("the probabilities are %d by %d: give a row and a column for each of the %d sizes", rows, columns, len(sizes))
	}
	for i, nodes := range sizes {
		if err := atLeast("a block's size", nodes, 1); err != nil {
			return s, err
		}
		s.nodes += float64(nodes)
		for j := i; j < len(sizes); j++ {
			switch p, mirrored := probabilities.At(i, j), probabilities.At(j, i); {
			case !(0 <= p && p <= 1):
				return s, checkProbability(fmt.Sprintf("row %d, column %d", i+1, j+1), p)
			case p != mirrored:
				return s, fault.Unusablef("row %d, column %d is %v, but row %[2]d, column %[1]d is %[4]v: give symmetric probabilities", i+1, j+1, p, mirrored)
			case i == j:
				s.edges += p * pairsOf(nodes)
			default:
				s.edges += p * float64(nodes) * float64(sizes[j])
			}
		}
	}
	return s, nil
}

func (d *draft) labelledGraph(labels []int32) (*csr.Graph, []int32, error) {
	g, err := d.graph()
	if err != nil {
		return nil, nil, err
	}
	return g, labels, nil
}

// trials is an endless series of independent trials of one probability. It leaps from
// one success to the next by a geometric draw, so that failures cost nothing (Batagelj
// and Brandes, "Efficient generation of large random networks", 2005).
type trials struct {
	rng        *rand.Rand
	logFailure float64
	// failures is how many come before the next success.
	failures int64
}

func newTrials(rng *rand.Rand, p float64) *trials {
	t := &trials{rng: rng, logFailure: math.Log1p(-p)}
	t.failures = t.leap()
	return t
}

func (t *trials) leap() int64 {
	// No graph has as many pairs.
	const never = 1 << 61
	if t.logFailure == 0 {
		return never
	}
	return int64(min(math.Log(1-t.rng.Float64())/t.logFailure, never))
}

// run makes the next count trials, and passes on the position of each success.
func (t *trials) run(d *draft, count int64, success func(position int64)) {
	for ; t.failures < count && d.isAlive(); t.failures += 1 + t.leap() {
		success(t.failures)
	}
	t.failures -= count
}

// joinRow makes a trial for u with each node from first up to end.
func (t *trials) joinRow(d *draft, u, first, end int) {
	t.run(d, int64(end-first), func(position int64) { d.join(u, first+int(position)) })
}
