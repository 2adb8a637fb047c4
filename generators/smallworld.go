package generators

import (
	"cmp"
	"context"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/fault"
)

// NewmanWattsStrogatz returns a ring with random shortcuts (Newman and Watts,
// "Renormalization group analysis of the small-world network model", 1999). The
// parameters are those of networkx.
//
// Each node is joined to the ⌊neighbors/2⌋ nearest on either side, or to all others if
// neighbors equals nodes. Then, for each of its ring edges on one side, each node in
// turn gets with probability p a shortcut to a node drawn uniformly from those it is
// not yet joined to, if there are any. No edge is removed. All draws are integers.
func NewmanWattsStrogatz(ctx context.Context, nodes, neighbors int, p float64, options Options) (*csr.Graph, error) {
	if err := cmp.Or(atLeast("nodes", nodes, 2), atLeast("neighbors", neighbors, 2), checkProbability("p", p)); err != nil {
		return nil, err
	}
	if neighbors > nodes {
		return nil, fault.Unusablef("neighbors is %d: give at most the %d nodes", neighbors, nodes)
	}
	reach := neighbors / 2
	ring := float64(nodes) * float64(reach)
	expected := max(0, min(p*ring, pairsOf(nodes)-ring))
	const bytesPerShortcut = 8
	d, err := options.begin(ctx, size{float64(nodes), ring + expected, bytesPerShortcut * expected})
	if err != nil {
		return nil, err
	}
	rng, coin := options.random("nws"), uint64(p*(1<<53))
	shortcuts, beyondReach := newShortcuts(nodes, withMargin(expected)), nodes-1-2*reach
	ahead := func(u, steps int) int {
		if u+steps >= nodes {
			return u + steps - nodes
		}
		return u + steps
	}
	for u := 0; u < nodes && d.isAlive(); u++ {
		free := beyondReach - shortcuts.turnTo(u)
		for step := 1; step <= reach; step++ {
			d.join(u, ahead(u, step))
			for isWanted := rng.Uint64N(1<<53) < coin && free > 0; isWanted; {
				if v := ahead(u, reach+1+rng.IntN(beyondReach)); shortcuts.add(u, v) {
					d.join(u, v)
					isWanted, free = false, free-1
				}
			}
		}
	}
	return d.graph()
}

// shortcuts knows those of the node whose turn it is, at a fraction of a set's cost.
type shortcuts struct {
	nodes []shortcutEnd
	links []link
}

type shortcutEnd struct {
	// joinedTo is u+1 if it is u's turn, and u has a shortcut to this node.
	joinedTo int32
	// newest starts a list of those that earlier nodes made to this one. Link 0 ends it.
	newest int32
}

type link struct{ from, next int32 }

func newShortcuts(nodes, capacity int) *shortcuts {
	return &shortcuts{make([]shortcutEnd, nodes), make([]link, 1, 1+capacity)}
}

// turnTo takes the nodes in rising order, and returns how many shortcuts u has already.
func (s *shortcuts) turnTo(u int) (count int) {
	for at := s.nodes[u].newest; at != 0; at = s.links[at].next {
		s.nodes[s.links[at].from].joinedTo = int32(u + 1)
		count++
	}
	return count
}

func (s *shortcuts) add(u, v int) (isNew bool) {
	if s.nodes[v].joinedTo == int32(u+1) {
		return false
	}
	s.nodes[v].joinedTo = int32(u + 1)
	if v > u {
		s.links = append(s.links, link{int32(u), s.nodes[v].newest})
		s.nodes[v].newest = int32(len(s.links) - 1)
	}
	return true
}
