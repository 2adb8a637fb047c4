// Package generators builds seeded graphs and data sets. Nodes are numbered from 0, and
// named by their numbers. Time is near-linear in nodes plus edges.
//
// The same parameters and seed give the same graph in every release. Models that draw
// integers only give it on every processor too. The others say so: they take logarithms
// and the like, whose last bit may differ between processors, and on rare occasions
// that changes the graph.
//
// A generator returns ctx's error if ctx ends. Any other error says that the parameters
// are impossible (ErrUnusable) or that the graph would not fit (ErrMemoryLimit), which is
// checked before memory is taken.
package generators

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"math/rand/v2"

	"github.com/dustin/go-humanize"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/internal/system/hugepage"
	"github.com/hyptool/hyptool/internal/system/sysmem"
)

var (
	// ErrUnusable is matched by the errors for impossible parameters.
	ErrUnusable = fault.ErrUnusable
	// ErrMemoryLimit is matched by the errors for a graph that would not fit in Options.Memory.
	ErrMemoryLimit = fault.ErrMemoryLimit
)

// Options are common to all models. The zero value works.
type Options struct {
	// Seed chooses the graph. The command line's default is 1.
	Seed uint64
	// Memory is the most bytes that a graph may be expected to take while it is built;
	// 0 means half of what the process may use.
	Memory int64
}

// random gives each model a stream of its own. ChaCha8's output is fixed by its
// specification, and is unrelated for neighbouring seeds.
func (o Options) random(model string) *rand.Rand {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], o.Seed)
	copy(key[8:], model)
	return rand.New(rand.NewChaCha8(key))
}

// size is in floats, since the products of parameters can overflow.
type size struct {
	nodes, edges float64
	// scratch is the bytes that a model needs beside those of any graph.
	scratch float64
}

const (
	// A node has a name, offsets and cursors, and a string while it is written.
	bytesPerNode = 64
	// An edge is listed once, and then stands in two rows.
	bytesPerEdge = 16
)

// roomFor returns the most edges that a graph of about this size may have.
func (o Options) roomFor(s size) (edges int, err error) {
	if o.Memory < 0 {
		return 0, fault.Unusablef("memory is %d: give 0 or more", o.Memory)
	}
	limit := float64(cmp.Or(o.Memory, sysmem.DefaultLimit()))
	fixed := bytesPerNode*s.nodes + s.scratch
	switch needed := fixed + bytesPerEdge*s.edges; {
	case s.nodes > adjacency.MaxEdges:
		return 0, fault.Unusablef("the graph would have more than %s nodes, which is the limit", display.Count(adjacency.MaxEdges))
	case s.edges > adjacency.MaxEdges:
		return 0, fault.Unusablef("the graph would have about %s edges, and the limit is %s", display.Count(int64(s.edges)), display.Count(adjacency.MaxEdges))
	case needed > limit:
		return 0, fault.MemoryLimitf("%s nodes and about %s edges would take %s of memory, and the limit is %s: ask for less, or allow more memory",
			display.Count(int64(s.nodes)), display.Count(int64(s.edges)), humanize.IBytes(uint64(min(needed, 1<<63))), humanize.IBytes(uint64(limit)))
	}
	return int(min((limit-fixed)/bytesPerEdge, adjacency.MaxEdges)), nil
}

// draft is a graph in the making. Its error lasts, so loops need only ask isAlive.
type draft struct {
	ctx       context.Context
	nodes     int
	edges     [][2]int32
	mostEdges int
	steps     uint
	err       error
}

// begin refuses a graph that is too large. The number of edges may be an expectation.
func (o Options) begin(ctx context.Context, s size) (*draft, error) {
	mostEdges, err := o.roomFor(s)
	err = cmp.Or(err, ctx.Err())
	if err != nil {
		return nil, err
	}
	capacity := min(withMargin(s.edges), mostEdges)
	return &draft{ctx: ctx, nodes: int(s.nodes), edges: hugepage.Make[[2]int32](capacity)[:0], mostEdges: mostEdges}, nil
}

// withMargin is what a count of independent edges all but never exceeds.
func withMargin(mean float64) int { return int(mean + 6*math.Sqrt(mean)) }

func (d *draft) join(u, v int) {
	if len(d.edges) < d.mostEdges {
		d.edges = append(d.edges, [2]int32{int32(u), int32(v)})
	} else if d.err == nil {
		d.err = fault.MemoryLimitf("this seed gives more edges than expected, and only %s fit: ask for less, or allow more memory", display.Count(d.mostEdges))
	}
}

// isAlive is cheap enough to ask at every step.
func (d *draft) isAlive() bool {
	d.steps++
	if d.steps%1024 == 0 && d.err == nil {
		d.err = d.ctx.Err()
	}
	return d.err == nil
}

func (d *draft) graph() (*csr.Graph, error) {
	if err := cmp.Or(d.err, d.ctx.Err()); err != nil {
		return nil, err
	}
	return csr.Numbered(d.nodes, d.edges)
}

func atLeast(name string, value, least int) error {
	if value < least {
		return fault.Unusablef("%s is %d: give %d or more", name, value, least)
	}
	return nil
}

func checkProbability(name string, p float64) error {
	if !(0 <= p && p <= 1) {
		return fault.Unusablef("%s is %v: give a probability from 0 to 1", name, p)
	}
	return nil
}

// pairsOf returns the number of pairs among n nodes.
func pairsOf(n int) float64 { return float64(n) * float64(n-1) / 2 }
