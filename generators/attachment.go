package generators

import (
	"cmp"
	"context"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/fault"
)

// BarabasiAlbert grows a scale-free graph by preferential attachment (Barabási and
// Albert, "Emergence of scaling in random networks", 1999), in networkx's variant.
//
// It starts from a star: node 0 joined to nodes 1 to attach. Each later node then draws
// earlier ones, with chances in proportion to their degrees before it came, until it has
// attach different ones, and is joined to them. The graph is connected, and has
// attach × (nodes − attach) edges. All draws are integers.
func BarabasiAlbert(ctx context.Context, nodes, attach int, options Options) (*csr.Graph, error) {
	if err := cmp.Or(atLeast("nodes", nodes, 2), atLeast("attach", attach, 1)); err != nil {
		return nil, err
	}
	if attach >= nodes {
		return nil, fault.Unusablef("attach is %d: give fewer than the %d nodes", attach, nodes)
	}
	d, err := options.begin(ctx, size{nodes: float64(nodes), edges: float64(attach) * float64(nodes-attach)})
	if err != nil {
		return nil, err
	}
	for leaf := 1; leaf <= attach; leaf++ {
		d.join(0, leaf)
	}
	rng, lastChosenBy := options.random("ba"), make([]int32, nodes)
	drawn := make([]uint32, attach)
	for v := attach + 1; v < nodes && d.isAlive(); v++ {
		// A node is an end of as many edges as its degree (Batagelj and Brandes,
		// "Efficient generation of large random networks", 2005).
		ends := 2 * uint64(len(d.edges))
		for missing := attach; missing > 0 && d.isAlive(); {
			batch := drawn[:missing]
			for i := range batch {
				batch[i] = uint32(rng.Uint64N(ends))
			}
			// In a loop of their own, the cache misses overlap.
			for i, end := range batch {
				batch[i] = uint32(d.edges[end/2][end%2])
			}
			for _, target := range batch {
				if lastChosenBy[target] != int32(v) {
					lastChosenBy[target] = int32(v)
					d.join(int(target), v)
					missing--
				}
			}
		}
	}
	return d.graph()
}
