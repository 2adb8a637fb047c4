package nested

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/hyptool/hyptool/embedding/internal/hierarchy"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// Settings say how Refine works.
type Settings struct {
	// Epochs is the number of steps, each on all nodes. 0 is a default for the dimension.
	Epochs  int
	Seed    uint64
	Threads int
	// Progress, if not nil, is told after each epoch how many are done, of how many, and the mean loss.
	Progress func(done, planned int, loss float64)
}

// recipe is what differs between the plane, where there is no room to spare, and higher dimensions.
type recipe struct {
	epochs int
	// A node scores (w²/|Δx|²)^sharpness, which is 1 or 2.
	sharpness float64
	// rankWeight weighs the term for the mean rank against that for the mean average precision.
	rankWeight       float64
	rate, heightRate float64
}

// These were chosen on WordNet's hierarchies.
var (
	inPlane = recipe{epochs: 150, sharpness: 1, rankWeight: 0.005, rate: 0.15, heightRate: 0.3}
	inSpace = recipe{epochs: 100, sharpness: 2, rankWeight: 0.02, rate: 0.1, heightRate: 0.1}
)

const (
	// scouting epochs only collect negatives.
	scouting = 5
	// A node that starts narrower than this moves with its parent: floats could not place it.
	narrowest = 1e-11
	// leafWidth, as a share of the parent's, keeps a leaf from being anybody's rival.
	leafWidth = 1e-8
	// pieces is how many sums of gradients are kept. It is fixed so that threads change no rounding.
	pieces = 8
)

// refiner numbers the nodes that move from 0, the inner ones first and parents before children.
type refiner struct {
	recipe
	axes, inner int
	nodeOf      []int32
	parent      []int32
	children    [][]int32
	ancestors   [][]int32
	// places has a row for each node: its position, and then its squared width.
	places []float64
	// rivals has a row for each node: the inner nodes found so far that most outrank its ancestors.
	rivals []int32

	// Gradients have the shape of places, with the logarithm of the squared width last. Those of the
	// inner nodes are summed by piece first.
	gradients []float64
	partial   [pieces][]float64
	// own moves a node, whole its subtree, and heights its width.
	own, whole, heights adam
}

func (r *refiner) row(table []float64, node int32) []float64 {
	return table[int(node)*(r.axes+1):][:r.axes+1]
}

// Refine returns a layout that is fitted to all the ancestors, and how many nodes were too deep to
// take part. If ctx ends, it returns the layout as it then stands, and ctx's error.
func Refine(ctx context.Context, line *Layout, closure adjacency.Graph, settings Settings) (*Layout, int, error) {
	r := newRefiner(line, closure, rand.New(rand.NewPCG(settings.Seed, 0)))
	if settings.Epochs > 0 {
		r.epochs = settings.Epochs
	}
	team := parallel.NewTeam(settings.Threads)
	count := len(r.nodeOf)
	var judges [pieces]*judge
	for piece := range judges {
		judges[piece] = newJudge(r, r.partial[piece], rand.NewPCG(settings.Seed, uint64(piece+1)))
	}
	next := slices.Clone(r.rivals)
	for epoch := -scouting; epoch < r.epochs && ctx.Err() == nil; epoch++ {
		var losses [pieces]float64
		team.For(pieces, func(piece int) {
			clear(r.partial[piece])
			// Runs of nodes are dealt in turn, so that the pieces are alike.
			const run = 256
			for first := piece * run; first < count; first += pieces * run {
				for node := int32(first); node < int32(min(first+run, count)); node++ {
					losses[piece] += judges[piece].visit(node, rivalsOf(next, node))
				}
			}
		})
		r.rivals, next = next, r.rivals
		if epoch >= 0 {
			r.step(team, epoch)
		}
		if settings.Progress != nil {
			var loss float64
			for _, part := range losses {
				loss += part / float64(count)
			}
			settings.Progress(scouting+epoch+1, scouting+r.epochs, loss)
		}
	}
	return r.layout(line), len(line.tree.Order) - count, ctx.Err()
}

func newRefiner(line *Layout, closure adjacency.Graph, rng *rand.Rand) *refiner {
	tree := line.tree
	start := line
	r := &refiner{recipe: inPlane, axes: line.axes}
	// A further parent is an inner node though it may have no children in the tree.
	isInner := make([]bool, len(tree.Parent))
	isInner[tree.Order[0]] = true
	for _, ancestor := range closure.Targets {
		isInner[ancestor] = true
	}
	if line.axes > 1 {
		r.recipe = inSpace
		start = balls(tree, isInner, line.axes, rng)
	}
	widths := make([]float64, len(tree.Parent))
	var leaves []int32
	for i, node := range tree.Order {
		widths[node] = 1
		if i > 0 {
			widths[node] = widths[tree.Parent[node]] * start.ratios[node]
		}
		switch {
		case isInner[node] && widths[node] >= narrowest:
			r.nodeOf = append(r.nodeOf, node)
		case !isInner[node] && widths[tree.Parent[node]] >= narrowest:
			leaves = append(leaves, node)
		}
	}
	r.inner = len(r.nodeOf)
	r.nodeOf = append(r.nodeOf, leaves...)
	r.allocate()
	r.startFrom(start, widths, closure)
	return r
}

func (r *refiner) allocate() {
	count := len(r.nodeOf)
	r.parent = make([]int32, count)
	r.children = make([][]int32, r.inner)
	r.ancestors = make([][]int32, count)
	r.places = make([]float64, count*(r.axes+1))
	r.gradients = make([]float64, count*(r.axes+1))
	r.rivals = slices.Repeat([]int32{-1}, count*hardest)
	for piece := range r.partial {
		r.partial[piece] = make([]float64, r.inner*(r.axes+1))
	}
	r.own = newAdam(count, r.axes)
	r.whole = newAdam(r.inner, r.axes)
	r.heights = newAdam(r.inner, 1)
}

// startFrom takes over a layout's places, with its widths as shares of the root's, and the nodes' relatives.
func (r *refiner) startFrom(start *Layout, widths []float64, closure adjacency.Graph) {
	tree := start.tree
	numberOf := slices.Repeat([]int32{-1}, len(tree.Parent))
	for number, node := range r.nodeOf {
		numberOf[node] = int32(number)
	}
	r.places[r.axes] = 1
	for number := int32(1); int(number) < len(r.nodeOf); number++ {
		node := r.nodeOf[number]
		parent := numberOf[tree.Parent[node]]
		place := r.row(r.places, number)
		for i, offset := range start.offset(node) {
			place[i] = r.row(r.places, parent)[i] + offset*widths[tree.Parent[node]]
		}
		place[r.axes] = widths[node] * widths[node]
		r.parent[number] = parent
		if int(number) < r.inner {
			r.children[parent] = append(r.children[parent], number)
		}
		for _, ancestor := range closure.Neighbors(node) {
			if numberOf[ancestor] >= 0 {
				r.ancestors[number] = append(r.ancestors[number], numberOf[ancestor])
			}
		}
	}
}

// balls is the start above dimension 2: each child has its share of its parent's volume, in a random direction.
func balls(tree hierarchy.Tree, isInner []bool, axes int, rng *rand.Rand) *Layout {
	// A child is a little narrower than its share, and starts so many of its parent's widths from it.
	const shrink, innerAway, leafAway = 0.8, 0.6, 0.25
	l := newLayout(tree, axes)
	// sizes counts the inner nodes of each subtree.
	sizes := make([]float64, len(tree.Parent))
	for _, node := range slices.Backward(tree.Order[1:]) {
		if isInner[node] {
			sizes[node]++
		}
		sizes[tree.Parent[node]] += sizes[node]
	}
	sizes[tree.Order[0]]++
	for _, node := range tree.Order[1:] {
		offset := l.offset(node)
		away := leafAway
		if isInner[node] {
			l.ratios[node] = shrink * math.Pow(sizes[node]/sizes[tree.Parent[node]], 1/float64(axes))
			away = innerAway
		}
		for i := range offset {
			offset[i] = rng.NormFloat64()
		}
		floats.Scale(away/floats.Norm(offset, 2), offset)
	}
	return l
}

// layout makes each place relative to its parent's again. Nodes that did not move have those of the line.
func (r *refiner) layout(line *Layout) *Layout {
	// The loss left out the heights' part in the distance, so they are kept low.
	const flatness = 64
	l := newLayout(line.tree, r.axes)
	l.flatness = flatness
	copy(l.offsets, line.offsets)
	copy(l.ratios, line.ratios)
	widths := make([]float64, len(r.nodeOf))
	// The root reaches the farthest node.
	for number := range int32(len(widths)) {
		widths[0] = max(widths[0], narrowest, floats.Distance(r.row(r.places, number)[:r.axes], r.places[:r.axes], 2))
	}
	for number := int32(1); int(number) < len(widths); number++ {
		node, parent := r.nodeOf[number], r.parent[number]
		place := r.row(r.places, number)
		widths[number] = math.Sqrt(place[r.axes])
		if int(number) >= r.inner {
			widths[number] = leafWidth * min(widths[parent], widths[0])
		}
		l.ratios[node] = widths[number] / widths[parent]
		floats.Scale(1/widths[parent], floats.SubTo(l.offset(node), place[:r.axes], r.row(r.places, parent)[:r.axes]))
		if r.axes == 1 && int(number) >= r.inner {
			// Floats can merge the leaves of a narrow node on the line. This parts them, by too little to change a rank.
			l.offset(node)[0] += 1e-7 * math.Mod(float64(number)*math.Phi, 1)
		}
	}
	return l
}
