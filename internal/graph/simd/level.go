package simd

// Level is one step of a breadth-first search from Lanes sources at once.
type Level struct {
	// Offsets and Neighbors are the graph, in compressed sparse rows.
	Offsets, Neighbors []int32
	// Seen holds the lanes that have reached each vertex. Next is its double
	// buffer, and holds a subset of them between steps.
	Seen, Next []Mask
	// Planes receive the lanes that reach each vertex in this step.
	Planes [][]Mask
	// Queued is all zero between steps.
	Queued []uint8
}

var full = Mask{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)}

// Pull sets Next at each listed vertex to all that it and its neighbours have
// seen. It moves to the front of list the kept vertices, which were not full
// before the step, and writes to out, as long as list, those that changed.
func (l *Level) Pull(list, out []int32) (kept, changed int) {
	return pull(l, list, out[:len(list)])
}

// Push advances Seen in place, given every vertex that changed in the last
// step. It returns those that change in this one, as a prefix of out, which
// must be longer than Seen.
func (l *Level) Push(list, out []int32) []int32 {
	out = out[:push(l, list, out[:len(l.Seen)+1])]
	return out[:settle(l, out)]
}

func pullGo(l *Level, list, out []int32) (kept, changed int) {
	for _, v := range list {
		all := l.Seen[v]
		if all == full {
			l.Next[v] = all
			continue
		}
		list[kept] = v
		kept++
		// Separate words stay in registers; an array would not.
		m0, m1, m2, m3, m4, m5, m6, m7 := all[0], all[1], all[2], all[3], all[4], all[5], all[6], all[7]
		for _, w := range l.Neighbors[l.Offsets[v]:l.Offsets[v+1]] {
			m := &l.Seen[w]
			m0, m1, m2, m3 = m0|m[0], m1|m[1], m2|m[2], m3|m[3]
			m4, m5, m6, m7 = m4|m[4], m5|m[5], m6|m[6], m7|m[7]
		}
		l.Next[v] = Mask{m0, m1, m2, m3, m4, m5, m6, m7}
		if l.record(v) {
			out[changed] = v
			changed++
		}
	}
	return kept, changed
}

func pushGo(l *Level, list, out []int32) (touched int) {
	for _, v := range list {
		for _, w := range l.Neighbors[l.Offsets[v]:l.Offsets[v+1]] {
			l.Next[w].Add(&l.Seen[v])
			if l.Queued[w] == 0 {
				l.Queued[w] = 1
				out[touched] = w
				touched++
			}
		}
	}
	return touched
}

func settleGo(l *Level, list []int32) (changed int) {
	for _, v := range list {
		l.Queued[v] = 0
		if l.record(v) {
			l.Seen[v].Add(&l.Next[v])
			list[changed] = v
			changed++
		}
	}
	return changed
}

// record adds to the planes the lanes that reach v now, and reports whether
// there are any.
func (l *Level) record(v int32) bool {
	next, seen := &l.Next[v], &l.Seen[v]
	fresh := Mask{
		next[0] &^ seen[0], next[1] &^ seen[1], next[2] &^ seen[2], next[3] &^ seen[3],
		next[4] &^ seen[4], next[5] &^ seen[5], next[6] &^ seen[6], next[7] &^ seen[7],
	}
	if fresh.empty() {
		return false
	}
	for _, plane := range l.Planes {
		plane[v].Add(&fresh)
	}
	return true
}

// Add sets the lanes that other has.
func (m *Mask) Add(other *Mask) {
	m[0], m[1], m[2], m[3] = m[0]|other[0], m[1]|other[1], m[2]|other[2], m[3]|other[3]
	m[4], m[5], m[6], m[7] = m[4]|other[4], m[5]|other[5], m[6]|other[6], m[7]|other[7]
}

func (m *Mask) empty() bool { return m[0]|m[1]|m[2]|m[3]|m[4]|m[5]|m[6]|m[7] == 0 }
