package family

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/hyptool/hyptool/embedding/internal/ancestry"
	"github.com/hyptool/hyptool/internal/learning/pointset"
	"github.com/hyptool/hyptool/manifold"
)

// lattice lists points with whole coordinates, not all 0, by the rising sum of their sizes.
type lattice [][]float64

func newLattice(axes, count int) (points lattice) {
	point := make([]float64, axes)
	// share deals a sum among the coordinates from the first on, in every way.
	var share func(first, sum int)
	share = func(first, sum int) {
		if sum == 0 {
			points = append(points, slices.Clone(point))
			return
		}
		for axis := first; axis < axes && len(points) < count; axis++ {
			least := 1
			if axis == axes-1 {
				least = sum
			}
			for size := least; size <= sum; size++ {
				for _, sign := range [2]float64{1, -1} {
					point[axis] = sign * float64(size)
					share(axis+1, sum-size)
				}
			}
			point[axis] = 0
		}
	}
	for sum := 1; len(points) < count; sum++ {
		share(0, sum)
	}
	return points
}

// extent returns the largest norm among the first so many points.
func (points lattice) extent(count int) (extent float64) {
	for _, point := range points[:count] {
		extent = max(extent, floats.Norm(point, 2))
	}
	return extent
}

// points takes the hubs where they are, and places their leaves.
func (l *layout) points(favourites []ancestry.Favourite) *pointset.HTiles {
	tiles := pointset.New(pointset.HTiling, len(l.hierarchy.Parents), l.Axes+1).(*pointset.HTiles)
	place := make([]float64, l.Axes+1)
	for hub, node := range l.nodeOf {
		if isReal := int(node) < len(tiles.Points); isReal {
			tiles.Points[node] = *manifold.NewHPoint(0, nil, l.Place(int32(hub)))
		}
		leaves := l.leaves[hub]
		if len(leaves) == 0 {
			continue
		}
		spacing := l.spacing(int32(hub), favourites[hub])
		for i, leaf := range leaves {
			x := floats.AddScaledTo(place[:l.Axes], l.under(int32(hub)), spacing, l.lattice[i])
			place[l.Axes] = ancestry.HeightAt(x, l.radii[leaves[0]])
			tiles.Points[leaf] = *manifold.NewHPoint(0, nil, place)
		}
	}
	return tiles
}

// under returns the middle of the lattice of a hub's leaves.
func (l *layout) under(hub int32) []float64 {
	if hub == 0 {
		return l.underRoot
	}
	return l.Place(hub)[:l.Axes]
}

// spacing returns the unit of the lattice of a hub's leaves.
func (l *layout) spacing(hub int32, favourite ancestry.Favourite) float64 {
	// Siblings score this much less than the root, so that they come right after the ancestors.
	const justAfter = 1.2
	x := l.under(hub)
	leaves := l.leaves[hub]
	leafHeight := ancestry.HeightAt(x, l.radii[leaves[0]])
	rootScore := 1 / (1 + floats.Dot(x, x))
	siblingScore := rootScore / justAfter
	if favourite.Score > 0 && !l.isFamily(hub, favourite.Node) {
		// Training has left a remoter node nearest to the hub, so its leaves move in ahead of that.
		siblingScore = max(siblingScore, justAfter*favourite.Score)
	}
	height := l.Place(hub)[l.Axes]
	if hub == 0 {
		// Away from 0, the boundary is stretched.
		height /= rootScore
	}
	reach := math.Sqrt(height / max(favourite.Score, rootScore))
	return min(math.Sqrt(leafHeight/siblingScore), l.huddle*reach/l.lattice.extent(len(leaves)))
}

// isFamily reports whether the other hub is a parent of the hub, or in the tree a child or a sibling.
func (l *layout) isFamily(hub, other int32) bool {
	return other == l.Parent[hub] || l.IsChildOrSibling(hub, other) ||
		slices.Contains(l.hierarchy.Parents[l.nodeOf[hub]], l.nodeOf[other])
}
