package cuts

import (
	"context"
	"slices"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

const none = -1

// cutter holds a flow between two sets of terminals: paths that share no other vertex.
type cutter struct {
	ends [2]end
	flow int
}

// end is one set of terminals, and its search of the residual graph. In that graph a vertex is two
// nodes: the search enters it, and then passes it unless a path of the flow has used it up.
type end struct {
	graph adjacency.Graph
	other *end
	// distance is from the first terminal.
	distance   []uint32
	terminals  []int32
	isTerminal []bool
	// before is the neighbour from which a path of the flow comes to each vertex, as seen from here, or none.
	before []int32

	// enteredFrom is the passed vertex from which each was entered, and passedFrom the entered one
	// from which each was passed. Both are none until then.
	enteredFrom, passedFrom []int32
	// passed is the queue of the search. It begins with the terminals.
	passed []int32
	head   int
	// rim holds all that are entered and not passed. After absorb it holds no others.
	rim []int32
}

// verticesPerTerminal sets the size of the first two sets of terminals. In a large small world, a search
// finds a ball far sooner than one vertex, and so the lack of a cut shows soon.
const verticesPerTerminal = 2048

// newCutter takes small balls around start and around a vertex farthest from it as terminals. It returns
// nil if those two are neighbours.
func newCutter(g adjacency.Graph, start int32) *cutter {
	c, n := new(cutter), g.Vertices()
	var bfs adjacency.BFS
	apart := 0
	for i := range c.ends {
		e := &c.ends[i]
		*e = end{
			graph: g, other: &c.ends[1-i], distance: make([]uint32, n),
			isTerminal: make([]bool, n), before: slices.Repeat([]int32{none}, n),
			enteredFrom: make([]int32, n), passedFrom: make([]int32, n),
		}
		reached := bfs.Run(g, e.distance, start)
		if i == 0 {
			start = reached[len(reached)-1]
			apart = int(e.distance[start])
		}
		// No edge may join the two balls.
		for _, v := range reached[:min(len(reached), 1+n/verticesPerTerminal)] {
			if 2*int(e.distance[v])+2 <= apart {
				e.terminals = append(e.terminals, v)
				e.isTerminal[v] = true
			}
		}
		e.restart()
	}
	if apart < 2 {
		return nil
	}
	return c
}

// saturate makes the flow maximal and completes both searches. It reports false if the flow
// exceeds most, or ctx ends.
func (c *cutter) saturate(ctx context.Context, most int) bool {
	for i := 0; i < len(c.ends); {
		reached := c.ends[i].search()
		if reached == none {
			i++
			continue
		}
		c.flow++
		if c.flow > most || ctx.Err() != nil {
			return false
		}
		c.ends[i].augment(reached)
		c.ends[0].restart()
		c.ends[1].restart()
		i = 0
	}
	return true
}

func (e *end) restart() {
	for v := range e.enteredFrom {
		e.enteredFrom[v], e.passedFrom[v] = none, none
	}
	for _, v := range e.terminals {
		e.enteredFrom[v], e.passedFrom[v] = v, v
	}
	e.passed = append(e.passed[:0], e.terminals...)
	e.head = 0
	e.rim = e.rim[:0]
}

// search goes on until it enters a terminal of the other end, and returns that or none.
func (e *end) search() int32 {
	for ; e.head < len(e.passed); e.head++ {
		u := e.passed[e.head]
		// A vertex that was passed against the flow can be entered from behind.
		if e.enteredFrom[u] == none {
			e.enter(u, u)
		}
		for _, w := range e.graph.Neighbors(u) {
			if e.enteredFrom[w] != none {
				continue
			}
			if e.other.isTerminal[w] {
				e.enteredFrom[w] = u
				return w
			}
			e.enter(w, u)
		}
	}
	return none
}

// enter goes through a free vertex, and from a used one back along its path.
func (e *end) enter(w, from int32) {
	e.enteredFrom[w] = from
	next := w
	if e.before[w] != none {
		next = e.before[w]
		e.rim = append(e.rim, w)
	}
	if e.passedFrom[next] == none {
		e.passedFrom[next] = w
		e.passed = append(e.passed, next)
	}
}

// augment adds the path by which the search has reached w.
func (e *end) augment(w int32) {
	for {
		u := e.enteredFrom[w]
		if u == w {
			e.before[w], e.other.before[w] = none, none
		} else {
			e.before[w], e.other.before[u] = u, w
		}
		if e.isTerminal[u] {
			return
		}
		w = e.passedFrom[u]
	}
}

// absorb makes terminals of all that a complete search has passed. The rim then separates them
// from the rest, since each of their neighbours has been entered.
func (e *end) absorb() {
	for _, v := range e.passed[len(e.terminals):] {
		e.isTerminal[v] = true
		e.terminals = append(e.terminals, v)
	}
	e.rim = slices.DeleteFunc(e.rim, func(v int32) bool { return e.isTerminal[v] })
}

// pierce makes a terminal of one vertex of the rim, after absorb. It prefers one that adds nothing
// to the flow, and then one far from the other end. It reports false if all touch the other end.
func (e *end) pierce() bool {
	best, bestMerit := int32(none), 0
	for _, v := range e.rim {
		merit := int(e.other.distance[v]) - int(e.distance[v])
		if e.other.enteredFrom[v] != none {
			if slices.ContainsFunc(e.graph.Neighbors(v), func(w int32) bool { return e.other.isTerminal[w] }) {
				continue
			}
			merit -= 2 * len(e.distance)
		}
		if best == none || merit > bestMerit {
			best, bestMerit = v, merit
		}
	}
	if best == none {
		return false
	}
	e.isTerminal[best] = true
	e.terminals = append(e.terminals, best)
	e.passedFrom[best] = best
	e.passed = append(e.passed, best)
	return true
}
