package generators

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hyptool/hyptool/csr"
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
		return nil, fmt.Errorf("neighbors is %d: give at most the %d nodes", neighbors, nodes)
	}
	reach := neighbors / 2
	ring := float64(nodes) * float64(reach)
	expected := max(0, min(p*ring, pairsOf(nodes)-ring))
	d, err := options.begin(ctx, size{float64(nodes), ring + expected, bytesPerMember * expected})
	if err != nil {
		return nil, err
	}
	rng, coin := options.random("nws"), uint64(p*(1<<53))
	beyondReach := nodes - 1 - 2*reach
	shortcuts, shortcutsAt := make(map[int64]struct{}, int(expected)), make([]int32, nodes)
	for u := 0; u < nodes && d.isAlive(); u++ {
		for step := 1; step <= reach; step++ {
			d.join(u, (u+step)%nodes)
			if rng.Uint64N(1<<53) >= coin || int(shortcutsAt[u]) >= beyondReach {
				continue
			}
			for before := len(shortcuts); len(shortcuts) == before; {
				v := (u + reach + 1 + rng.IntN(beyondReach)) % nodes
				if shortcuts[rankOf(u, v)] = struct{}{}; len(shortcuts) > before {
					d.join(u, v)
					shortcutsAt[u]++
					shortcutsAt[v]++
				}
			}
		}
	}
	return d.graph()
}
