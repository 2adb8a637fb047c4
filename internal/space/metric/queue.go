package metric

// Queue is Dijkstra's: a binary heap of vertices by distance, in which a vertex may
// stand again with a shorter one. container/heap's calls through an interface would
// be most of a search's time. A distance in float64 goes by its bits, which are in the
// same order and quicker to compare.
type Queue struct{ entries []entry }

type entry struct {
	key    uint64
	vertex int32
}

// Start leaves only the source in the queue.
func (q *Queue) Start(source int32) { q.entries = append(q.entries[:0], entry{0, source}) }

// IsEmpty reports whether nothing is left to Pop.
func (q *Queue) IsEmpty() bool { return len(q.entries) == 0 }

// Push adds a vertex.
func (q *Queue) Push(v int32, distance uint64) {
	q.entries = append(q.entries, entry{})
	q.rise(len(q.entries)-1, entry{distance, v})
}

// rise puts e into the hole at i, or as far above it as it belongs.
func (q *Queue) rise(i int, e entry) {
	entries := q.entries
	for ; i > 0 && entries[(i-1)/2].key > e.key; i = (i - 1) / 2 {
		entries[i] = entries[(i-1)/2]
	}
	entries[i] = e
}

// Pop takes a nearest vertex. It lets the hole sink to a leaf, which takes no branch that is hard to predict.
func (q *Queue) Pop() (v int32, distance uint64) {
	entries, last := q.entries, len(q.entries)-1
	top, hole := entries[0], 0
	for child := 1; child < last; child = 2*hole + 1 {
		child += int((entries[child+1].key - entries[child].key) >> 63)
		entries[hole], hole = entries[child], child
	}
	q.rise(hole, entries[last])
	q.entries = entries[:last]
	return top.vertex, top.key
}
