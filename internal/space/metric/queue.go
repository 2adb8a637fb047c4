package metric

import "math"

// queue is Dijkstra's: a binary heap of vertices by distance, in which a vertex may
// stand again with a shorter one. container/heap's calls through an interface would
// be most of a search's time.
type queue struct{ entries []entry }

// The key is a distance's bits, which are in the same order and quicker to compare.
type entry struct {
	key    uint64
	vertex int32
}

func (q *queue) start(source int32) { q.entries = append(q.entries[:0], entry{0, source}) }

func (q *queue) isEmpty() bool { return len(q.entries) == 0 }

func (q *queue) push(v int32, distance float64) {
	q.entries = append(q.entries, entry{})
	q.rise(len(q.entries)-1, entry{math.Float64bits(distance), v})
}

// rise puts e into the hole at i, or as far above it as it belongs.
func (q *queue) rise(i int, e entry) {
	entries := q.entries
	for ; i > 0 && entries[(i-1)/2].key > e.key; i = (i - 1) / 2 {
		entries[i] = entries[(i-1)/2]
	}
	entries[i] = e
}

// pop lets the hole sink to a leaf, which takes no branch that is hard to predict.
func (q *queue) pop() (v int32, distance float64) {
	entries, last := q.entries, len(q.entries)-1
	top, hole := entries[0], 0
	for child := 1; child < last; child = 2*hole + 1 {
		child += int((entries[child+1].key - entries[child].key) >> 63)
		entries[hole], hole = entries[child], child
	}
	q.rise(hole, entries[last])
	q.entries = entries[:last]
	return top.vertex, math.Float64frombits(top.key)
}
