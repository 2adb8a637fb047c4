package adjacency

// Unreached is the distance of a vertex in another component.
const Unreached = ^uint32(0)

// BFS runs breadth-first searches, reusing its queue. The zero value works.
type BFS struct {
	queue []int32
}

// Run fills distance with each vertex's distance to the nearest source, and
// returns the reached vertices, nearest first, valid until the next run.
//
// While the frontier holds much of what is left, each unreached vertex looks for
// a reached neighbour instead (Beamer, Asanović and Patterson).
func (b *BFS) Run(g Graph, distance []uint32, sources ...int32) []int32 {
	n := g.Vertices()
	if cap(b.queue) <= n {
		b.queue = make([]int32, n+1)
	}
	distance = distance[:n]
	for v := range distance {
		distance[v] = Unreached
	}
	queue := b.queue[:0]
	for _, s := range sources {
		distance[s] = 0
		queue = append(queue, s)
	}
	for head, level := 0, uint32(0); head < len(queue) && len(queue) < n; level++ {
		frontier := queue[head:]
		head = len(queue)
		if len(frontier) > n/32 && len(frontier) > (n-len(queue))/8 {
			queue = g.bottomUp(queue, distance, level)
		} else {
			queue = g.topDown(queue, frontier, distance, level)
		}
	}
	return queue
}

// topDown writes every neighbour to the queue and keeps only the new ones, since a branch would
// often be mispredicted. The queue needs one spare place.
func (g Graph) topDown(queue, frontier []int32, distance []uint32, level uint32) []int32 {
	count := len(queue)
	queue = queue[:cap(queue)]
	for _, v := range frontier {
		for _, w := range g.Neighbors(v) {
			known := distance[w]
			distance[w] = min(known, level+1)
			queue[count] = w
			// Only Unreached has its top bit set.
			count += int(known >> 31)
		}
	}
	return queue[:count]
}

func (g Graph) bottomUp(queue []int32, distance []uint32, level uint32) []int32 {
	for v, d := range distance {
		if d != Unreached {
			continue
		}
		for _, w := range g.Neighbors(int32(v)) {
			if distance[w] == level {
				distance[v] = level + 1
				queue = append(queue, int32(v))
				break
			}
		}
	}
	return queue
}
