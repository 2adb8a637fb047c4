package generators

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/hyptool/hyptool/dataset"
)

// TreeDepthOptions shapes the data set. The zero value gives that of the thesis.
type TreeDepthOptions struct {
	// Depth is that of the leaves; 0 means 16.
	Depth int
	// Branching is the number of children of a node; 0 means 2.
	Branching int
	// Features is the number of features of a node; 0 means 50.
	Features int
	// Seed and Memory are as in Options.
	Seed   uint64
	Memory int64
}

// TreeDepth returns the data set of Skliar's thesis (2019, Algorithm 3 and Table B.1), in
// which a node's class is its depth in a BalancedTree. By default it has 131,071 nodes,
// 50 features and 17 classes, split 968 / 531 / 129,572.
//
// The root's features are 0, and a child's are its parent's plus standard normal noise.
// Each feature is then scaled to mean 0 and variance 1 over all nodes. From a level of n
// nodes, min(100, max(1, ⌊n/3⌋)) are drawn for training and min(50, ⌊n/3⌋) for validation;
// the rest are for testing.
//
// The features may differ in their last digits on another processor. The split does not.
func TreeDepth(ctx context.Context, options TreeDepthOptions) (*dataset.Nodes, error) {
	depth, branching, columns := cmp.Or(options.Depth, 16), cmp.Or(options.Branching, 2), cmp.Or(options.Features, 50)
	if err := cmp.Or(atLeast("depth", depth, 1), atLeast("branching", branching, 2), atLeast("features", columns, 1)); err != nil {
		return nil, err
	}
	common, nodes := Options{options.Seed, options.Memory}, balancedNodes(branching, depth)
	// A feature takes 4 bytes a node, and about ten times that for its sums and in a line of text.
	if _, err := common.roomFor(size{nodes, nodes - 1, 4 * float64(columns) * (nodes + 10)}); err != nil {
		return nil, err
	}
	tree, err := BalancedTree(ctx, branching, depth, common)
	if err != nil {
		return nil, err
	}
	data := &dataset.Nodes{Graph: tree, Features: &dataset.Features{Columns: columns}}
	data.Features.Values, err = walkDown(ctx, common.random("treedepth features"), tree.NodeCount(), branching, columns)
	if err != nil {
		return nil, err
	}
	standardise(data.Features.Values, columns)

	rng := common.random("treedepth split")
	for level, width := 0, 1; level <= depth; level, width = level+1, width*branching {
		splitLevel(rng, &data.Split, len(data.Labels), width)
		data.Labels = append(data.Labels, slices.Repeat([]int32{int32(level)}, width)...)
		data.Classes = append(data.Classes, strconv.Itoa(level))
	}
	return data, nil
}

func walkDown(ctx context.Context, rng *rand.Rand, nodes, branching, columns int) ([]float32, error) {
	values := make([]float32, nodes*columns)
	for v := 1; v < nodes && ctx.Err() == nil; v++ {
		parent := (v - 1) / branching
		for j, inherited := range values[parent*columns:][:columns] {
			values[v*columns+j] = inherited + float32(rng.NormFloat64())
		}
	}
	return values, ctx.Err()
}

func standardise(values []float32, columns int) {
	means, variances, rows := make([]float64, columns), make([]float64, columns), float64(len(values)/columns)
	for row := range slices.Chunk(values, columns) {
		for j, x := range row {
			means[j] += float64(x) / rows
		}
	}
	for row := range slices.Chunk(values, columns) {
		for j, x := range row {
			variances[j] += (float64(x) - means[j]) * (float64(x) - means[j]) / rows
		}
	}
	for row := range slices.Chunk(values, columns) {
		for j, x := range row {
			row[j] = float32((float64(x) - means[j]) / math.Sqrt(variances[j]))
		}
	}
}

// splitLevel deals out so many nodes from first on. Each goes to a part with a chance in
// proportion to the places left there, which makes every split equally likely.
func splitLevel(rng *rand.Rand, split *dataset.Split, first, width int) {
	train, validation := min(100, max(1, width/3)), min(50, width/3)
	for i := range width {
		switch v, place := int32(first+i), rng.IntN(width-i); {
		case place < train:
			split.Train, train = append(split.Train, v), train-1
		case place < train+validation:
			split.Validation, validation = append(split.Validation, v), validation-1
		default:
			split.Test = append(split.Test, v)
		}
	}
}
