package sarkar

import "github.com/hyptool/hyptool/embedding/internal/hierarchy"

// Forest has each node's parent, or −1, and the length of the edge to that. Its first nodes are the data's,
// and any others only join them.
type Forest struct {
	Parents   []int32
	Lengths   []float64
	DataNodes int
}

// Coarsen returns a forest in which no edge is shorter than the grain, but for some of length 0. The
// construction makes the shortest edge long, so one tiny edge would send all points very far out.
//
// A node that is less than the grain below its anchor, the last ancestor that was kept, passes its children
// on to that, at their old depth. So the errors do not add up along a path: no distance changes by as much
// as four grains. If keepsZeros is false, no two of the data's nodes end in one place.
func (f Forest) Coarsen(grain float64, keepsZeros bool) Forest {
	coarse := Forest{Parents: make([]int32, f.DataNodes), Lengths: make([]float64, f.DataNodes), DataNodes: f.DataNodes}
	// Each node has an anchor in the new forest, and lies so far below it.
	anchors, depths := make([]int32, len(f.Parents)), make([]float64, len(f.Parents))
	isTaken := map[int32]bool{}
	for _, node := range hierarchy.NewTree(f.Parents).Order {
		if int(node) == len(f.Parents) {
			continue // the virtual root
		}
		isData := int(node) < f.DataNodes
		anchor, depth := int32(-1), 0.0
		if parent := f.Parents[node]; parent >= 0 {
			anchor, depth = anchors[parent], depths[parent]+f.Lengths[node]
		}
		if anchor < 0 || depth >= grain {
			anchors[node] = node
			if !isData {
				anchors[node] = int32(len(coarse.Parents))
				coarse.Parents = append(coarse.Parents, 0)
				coarse.Lengths = append(coarse.Lengths, 0)
			}
			coarse.Parents[anchors[node]], coarse.Lengths[anchors[node]] = anchor, depth
			continue
		}
		anchors[node], depths[node] = anchor, depth
		if !isData {
			continue
		}
		// One of the data's nodes becomes a leaf: on its anchor if it is near that, and else a grain away.
		isVacant := int(anchor) >= f.DataNodes && !isTaken[anchor]
		coarse.Parents[node], coarse.Lengths[node] = anchor, grain
		if depth < grain/2 && isVacant || depth == 0 && keepsZeros {
			coarse.Lengths[node] = 0
			isTaken[anchor] = true
		}
	}
	return coarse
}
