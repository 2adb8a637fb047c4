package shape

import "slices"

// rounding is the share of a tree's height up to which a branch is taken for 0: 64 units in the last place.
const rounding = 0x1p-46

// Simplified returns the tree without needless nodes. Branches that are negative, or 0 but for
// rounding, are contracted, so a point can come to lie inside the tree. Only points that
// coincide keep a branch of length 0. Inner nodes with two branches go too.
func (t Tree) Simplified() Tree {
	return t.contracted().withoutBends()
}

// contracted leaves the inner nodes that it does away with as roots without children.
func (t Tree) contracted() Tree {
	order := t.TopDown()
	depths := make([]float64, len(order))
	for _, node := range order {
		if parent := t.Parents[node]; parent != None {
			depths[node] = depths[parent] + max(t.Lengths[node], 0)
		}
	}
	negligible := rounding * slices.Max(depths)

	// Nodes in one place form a group, which goes by its top. Its lowest number stands for it.
	top := make([]int32, len(order))
	keeper := make([]int32, len(order))
	for _, node := range order {
		top[node] = node
		keeper[node] = node
		if parent := t.Parents[node]; parent != None && t.Lengths[node] <= negligible {
			top[node] = top[parent]
			keeper[top[node]] = min(keeper[top[node]], node)
		}
	}
	result := New(len(order))
	result.Points = t.Points
	for node, parent := range t.Parents {
		kept := keeper[top[node]]
		if top[node] == int32(node) && parent != None {
			result.Hang(kept, keeper[top[parent]], t.Lengths[node])
		}
		if node < t.Points && kept != int32(node) {
			result.Hang(int32(node), kept, 0)
		}
	}
	return result
}

// withoutBends drops the inner nodes that have fewer than three branches.
func (t Tree) withoutBends() Tree {
	branches := make([]int32, len(t.Parents))
	for node, parent := range t.Parents {
		if parent != None {
			branches[node]++
			branches[parent]++
		}
	}
	// A node that is dropped leaves its children a place to hang, and the length up to there.
	hook := make([]int32, len(t.Parents))
	slack := make([]float64, len(t.Parents))
	result := New(t.Points)
	for _, node := range t.TopDown() {
		above, length := int32(None), 0.0
		parent := t.Parents[node]
		if parent != None {
			above = hook[parent]
			length = slack[parent] + t.Lengths[node]
		}
		switch {
		case int(node) < t.Points:
			hook[node] = node
		case branches[node] > 2:
			hook[node] = result.Add()
		default:
			hook[node] = above
			slack[node] = length
			continue
		}
		if above != None {
			result.Hang(hook[node], above, length)
			continue
		}
		// This node is the new root, so the other side of the dropped root hangs on it.
		for ; parent != None; parent = t.Parents[parent] {
			hook[parent] = hook[node]
			slack[parent] = length - slack[parent]
		}
	}
	return result
}
