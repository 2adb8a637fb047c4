// Package ancestry moves the nodes of a hierarchy in the half-space, so that each has its ancestors ahead of
// other nodes.
//
// A node has a position x on the boundary, and a height, which is the square of its width w. It judges the
// others from far below its own position. From there, their distances fall as their scores w²/|Δx|² rise.
package ancestry

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/hyptool/hyptool/internal/system/parallel"
)

// Settings are the user's say in the descent.
type Settings struct {
	// Epochs is the number of steps, each on all nodes. 0 is the recipe's.
	Epochs  int
	Seed    uint64
	Threads int
	// Progress, if not nil, is told after each epoch how many are done, of how many, and the mean loss.
	Progress func(done, planned int, loss float64)
}

// Recipe is a layout's say in the descent.
type Recipe struct {
	Epochs int
	// Sharpness is the power of the scores in the loss.
	Sharpness int
	// RankWeight weighs the term for the mean rank against that for the mean average precision.
	RankWeight float64
	// OrderWeight weighs a term that puts each ancestor ahead of the next in its list.
	OrderWeight float64
	// Leniency is the share of their scores that children and siblings are let off, as rivals of ancestors.
	Leniency         float64
	Rate, HeightRate float64
}

// Nodes are numbered from the root, 0, with parents before children.
type Nodes struct {
	// Axes is the dimension of the boundary.
	Axes int
	// The first so many nodes are Inner. The others have no children, and lie too low to be anybody's rivals.
	Inner int
	// Parent is that in a tree, whose subtrees move as wholes.
	Parent    []int32
	Ancestors [][]int32
	// Places has a row for each node: its position, and then its height.
	Places []float64
	// Weights, if not nil, say for how many nodes each one judges.
	Weights []float64
	// ParentWeights, if not nil, weigh a term that puts the first of the ancestors ahead of all else.
	ParentWeights []float64
	// Radii, if not nil, say how far each node may lie from the origin. The heights then count in the scores as
	// they do in distances, and the root stays in place. Without, the caller must scale all heights down.
	Radii []float64
}

// Place returns a node's row of Places.
func (n *Nodes) Place(node int32) []float64 { return n.row(n.Places, node) }

// Offset returns how far a node's position is from its parent's. The origin has no position, and is 1 from all.
func (n *Nodes) Offset(node int32) float64 {
	if n.Parent[node] == 0 {
		return 1
	}
	return floats.Distance(n.Place(node)[:n.Axes], n.Place(n.Parent[node])[:n.Axes], 2)
}

// IsChildOrSibling says that of the other node, in the tree.
func (n *Nodes) IsChildOrSibling(node, other int32) bool {
	return n.Parent[other] == node || n.Parent[other] == n.Parent[node]
}

// Bounded returns the nearest height that keeps a node within its radius, and no higher than the root.
func (n *Nodes) Bounded(node int32, height float64) float64 {
	return min(max(height, HeightAt(n.Place(node)[:n.Axes], n.Radii[node])), 1)
}

// HeightAt returns the height above x at which a point lies so far from the origin. It is close from a radius of 2.
func HeightAt(x []float64, radius float64) float64 {
	return (1 + floats.Dot(x, x)) * math.Exp(-radius)
}

// RandomOffset fills dst with a vector of that length, in a random direction.
func RandomOffset(dst []float64, length float64, rng *rand.Rand) {
	for i := range dst {
		dst[i] = rng.NormFloat64()
	}
	floats.Scale(length/floats.Norm(dst, 2), dst)
}

// Favourite is the node to which another gave its highest score. That is 0 if it judged none.
type Favourite struct {
	Node  int32
	Score float64
}

func (n *Nodes) row(table []float64, node int32) []float64 {
	return table[int(node)*(n.Axes+1):][:n.Axes+1]
}

const (
	// scouting epochs only collect negatives.
	scouting = 5
	// pieces is how many sums of gradients are kept. It is fixed so that threads change no rounding.
	pieces = 8
)

type refiner struct {
	*Nodes
	Recipe
	// children lists the inner ones.
	children [][]int32
	// rivals has a row for each node: the inner nodes found so far that most outrank its ancestors.
	rivals     []int32
	favourites []Favourite

	// Gradients have the shape of Places, with the logarithm of the height last. Those of the
	// inner nodes are summed by piece first.
	gradients []float64
	partial   [pieces][]float64
	// own moves a node, whole its subtree, and heights its width.
	own, whole, heights adam
}

func newRefiner(nodes *Nodes, recipe Recipe) *refiner {
	count := len(nodes.Parent)
	r := &refiner{
		Nodes:      nodes,
		Recipe:     recipe,
		children:   make([][]int32, nodes.Inner),
		rivals:     slices.Repeat([]int32{-1}, count*hardest),
		favourites: make([]Favourite, count),
		gradients:  make([]float64, len(nodes.Places)),
		own:        newAdam(count, nodes.Axes),
		whole:      newAdam(nodes.Inner, nodes.Axes),
		heights:    newAdam(nodes.Inner, 1),
	}
	for piece := range r.partial {
		r.partial[piece] = make([]float64, nodes.Inner*(nodes.Axes+1))
	}
	for node := int32(1); int(node) < nodes.Inner; node++ {
		r.children[r.Parent[node]] = append(r.children[r.Parent[node]], node)
	}
	return r
}

// Descend changes the places, until the last epoch or the end of ctx. It returns each node's last favourite.
func Descend(ctx context.Context, nodes *Nodes, recipe Recipe, settings Settings) []Favourite {
	if settings.Epochs > 0 {
		recipe.Epochs = settings.Epochs
	}
	r := newRefiner(nodes, recipe)
	team := parallel.NewTeam(settings.Threads)
	count := len(r.Parent)
	var judges [pieces]*judge
	for piece := range judges {
		judges[piece] = newJudge(r, r.partial[piece], rand.NewPCG(settings.Seed, uint64(piece+1)))
	}
	next := slices.Clone(r.rivals)
	for epoch := -scouting; epoch < r.Epochs; epoch++ {
		var losses [pieces]float64
		team.For(pieces, func(piece int) {
			clear(r.partial[piece])
			// Runs of nodes are dealt in turn, so that the pieces are alike.
			const run = 256
			for first := piece * run; first < count && ctx.Err() == nil; first += pieces * run {
				for node := int32(first); node < int32(min(first+run, count)); node++ {
					losses[piece] += judges[piece].visit(node, rivalsOf(next, node))
				}
			}
		})
		if ctx.Err() != nil {
			break
		}
		r.rivals, next = next, r.rivals
		if epoch >= 0 {
			r.step(team, epoch)
		}
		if settings.Progress != nil {
			var loss float64
			for _, part := range losses {
				loss += part / float64(count)
			}
			settings.Progress(scouting+epoch+1, scouting+r.Epochs, loss)
		}
	}
	return r.favourites
}
