package adjacency

import "slices"

// Components returns the component of each vertex. They are numbered from 0, in the order of their first vertices.
func (g Graph) Components() (labels []int32, count int) {
	labels = slices.Repeat([]int32{-1}, g.Vertices())
	var stack []int32
	for first := range labels {
		if labels[first] >= 0 {
			continue
		}
		labels[first] = int32(count)
		stack = append(stack, int32(first))
		for len(stack) > 0 {
			u := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			for _, v := range g.Neighbors(u) {
				if labels[v] < 0 {
					labels[v] = int32(count)
					stack = append(stack, v)
				}
			}
		}
		count++
	}
	return labels, count
}

// Induced returns the graph on the given distinct vertices, in which vertices[i] has the number i.
func (g Graph) Induced(vertices []int32) Graph {
	number := slices.Repeat([]int32{-1}, g.Vertices())
	arcs := 0
	for i, v := range vertices {
		number[v] = int32(i)
		arcs += g.Degree(v)
	}
	part := Graph{Offsets: make([]int32, len(vertices)+1), Targets: make([]int32, 0, arcs)}
	for i, u := range vertices {
		for _, v := range g.Neighbors(u) {
			if number[v] >= 0 {
				part.Targets = append(part.Targets, number[v])
			}
		}
		part.Offsets[i+1] = int32(len(part.Targets))
		slices.Sort(part.Neighbors(int32(i)))
	}
	return part
}
