// Package sweep runs breadth-first searches from 512 sources at once, one bit a
// source (Then et al., "The more the merrier", VLDB 2014).
//
// Each vertex holds the mask of sources that have reached it. A level ORs in the
// neighbours' masks and records the new bits in the planes of the level's binary
// digits, so the distances come out bit-sliced.
package sweep

import (
	"context"
	"math/bits"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/system/hugepage"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// Grain is the number of vertices in a parallel piece of one sweep. Some loops take several at once, and
// a block of 10,000 vertices must still give each thread a few pieces. Tests lower it.
var Grain = 512

// pushCost is how many pulled arcs cost as much as one pushed arc.
const pushCost = 8

// Sweeper holds the buffers and the result of one sweep.
type Sweeper struct {
	// Planes holds the distances: lane i is the distance to source i.
	simd.Planes
	// Longest is the largest of the distances.
	Longest int

	graph          adjacency.Graph
	team           *parallel.Team
	level          simd.Level
	active         []int32 // includes every vertex that some source has yet to reach
	changed, spare []int32
	counts         [][2]int
}

func planesFor(diameter int) int { return max(2, bits.Len(uint(diameter))) }

// Bytes returns the memory that a sweeper takes on a graph with n vertices.
func Bytes(n, diameter int) int64 {
	const lists = 3*4 + 1
	return int64(n) * int64((planesFor(diameter)+2)*simd.Lanes/8+lists)
}

// New returns a sweeper for a connected graph with at most the given diameter.
func New(g adjacency.Graph, diameter int, team *parallel.Team) *Sweeper {
	n := g.Vertices()
	masks := hugepage.MakeArbitrary[simd.Mask]((planesFor(diameter) + 2) * n)
	return &Sweeper{
		Planes: simd.Planes{Masks: masks[2*n:], Stride: n},
		graph:  g,
		team:   team,
		level: simd.Level{
			Offsets: g.Offsets, Neighbors: g.Targets,
			Seen: masks[:n], Next: masks[n : 2*n], Queued: make([]uint8, n),
		},
		active:  make([]int32, n),
		changed: make([]int32, n+1),
		spare:   make([]int32, n+1),
		counts:  make([][2]int, parallel.Chunks(n, Grain)),
	}
}

// Scratch returns two masks for each vertex, free for use until the next sweep.
func (s *Sweeper) Scratch() [2][]simd.Mask { return [2][]simd.Mask{s.level.Seen, s.level.Next} }

// Run finds the distances from 1 to simd.Lanes distinct sources; spare lanes
// repeat the first. If ctx ends first, the planes are garbage: callers check ctx
// before they trust them.
func (s *Sweeper) Run(ctx context.Context, sources []int32) {
	s.reset()
	for lane := range simd.Lanes {
		source := sources[0]
		if lane < len(sources) {
			source = sources[lane]
		}
		s.level.Seen[source].Set(lane)
	}
	s.spread(ctx, append(s.changed[:0], sources...), 1)
}

// RunStaggered is Run with any number of sources in a lane, each with a delay below the
// given count that adds to its distances. starting sets the lanes in which v has that
// delay, or reports that there are none; its calls overlap. It returns the lanes that have a source.
// The sweeper's diameter must exceed the graph's by the number of delays.
func (s *Sweeper) RunStaggered(
	ctx context.Context, delays int, starting func(lanes *simd.Mask, v, delay int) bool,
) (used simd.Mask) {
	type start struct {
		sources []int32
		lanes   simd.Mask
	}
	s.reset()
	s.level.Planes = s.level.Planes[:0]
	starts := make([]start, parallel.Chunks(s.Stride, Grain))
	var changed []int32
	for delay := 0; delay < delays && ctx.Err() == nil; delay++ {
		if delay > 0 {
			changed = s.step(changed, delay)
		}
		s.team.RangesFromBothEnds(s.Stride, Grain, func(from, to int) {
			piece := &starts[from/Grain]
			piece.sources = piece.sources[:0]
			var lanes simd.Mask
			for v := from; v < to; v++ {
				if starting(&lanes, v, delay) {
					s.arrive(v, &lanes)
					piece.sources = append(piece.sources, int32(v))
					piece.lanes.Add(&lanes)
				}
			}
		})
		for i := range starts {
			changed = append(changed, starts[i].sources...)
			used.Add(&starts[i].lanes)
		}
	}
	if used.Count() < simd.Lanes {
		// A vertex is visited at every level until all its lanes are filled.
		unused := used.Not()
		for v := range s.level.Seen {
			s.level.Seen[v].Add(&unused)
		}
	}
	s.spread(ctx, changed, delays)
	return used
}

// arrive gives v the current level's distance in those of the lanes that are new to it.
func (s *Sweeper) arrive(v int, lanes *simd.Mask) {
	seen := &s.level.Seen[v]
	for i, word := range lanes {
		for _, plane := range s.level.Planes {
			plane[v][i] |= word &^ seen[i]
		}
		seen[i] |= word
	}
}

func (s *Sweeper) reset() {
	s.Count = 2
	s.active = s.active[:s.Stride]
	s.team.RangesFromBothEnds(s.Stride, 4*Grain, func(from, to int) {
		for _, masks := range [][]simd.Mask{s.level.Seen, s.level.Next, s.Plane(0), s.Plane(1)} {
			clear(masks[from:to])
		}
		for v := from; v < to; v++ {
			s.active[v] = int32(v)
		}
	})
}

// spread does the levels from the given distance on.
func (s *Sweeper) spread(ctx context.Context, changed []int32, distance int) {
	for ; len(changed) > 0 && ctx.Err() == nil; distance++ {
		s.Longest = distance - 1
		if distance>>s.Count > 0 && s.reachedAll(changed) {
			break
		}
		changed = s.step(changed, distance)
	}
}

// step does one level, and returns the vertices that it has changed.
func (s *Sweeper) step(changed []int32, distance int) []int32 {
	s.openLevel(distance)
	if !s.pushIsCheaper(changed) {
		return s.pull()
	}
	changed = s.level.Push(changed, s.spare)
	s.changed, s.spare = s.spare, s.changed
	return changed
}

// openLevel picks the planes of a distance's binary digits.
func (s *Sweeper) openLevel(distance int) {
	if distance>>s.Count > 0 {
		s.zero(s.Plane(s.Count))
		s.Count++
	}
	s.level.Planes = s.level.Planes[:0]
	for digits := uint(distance); digits != 0; digits &= digits - 1 {
		s.level.Planes = append(s.level.Planes, s.Plane(bits.TrailingZeros(digits)))
	}
}

func (s *Sweeper) zero(masks []simd.Mask) {
	s.team.RangesFromBothEnds(len(masks), 8*Grain, func(from, to int) { clear(masks[from:to]) })
}

// reachedAll reports whether the next level would be empty, so that no plane is
// opened for it.
func (s *Sweeper) reachedAll(changed []int32) bool {
	for _, v := range changed {
		for _, w := range s.graph.Neighbors(v) {
			if s.level.Seen[w].Count() < simd.Lanes {
				return false
			}
		}
	}
	return true
}

func (s *Sweeper) pushIsCheaper(changed []int32) bool {
	arcs := len(s.active) * (1 + len(s.graph.Targets)/s.Stride) / pushCost
	for _, v := range changed {
		arcs -= s.graph.Degree(v)
		if arcs < 0 {
			return false
		}
	}
	return true
}

func (s *Sweeper) pull() (changed []int32) {
	s.team.RangesFromBothEnds(len(s.active), Grain, func(from, to int) {
		kept, count := s.level.Pull(s.active[from:to], s.changed[from:])
		s.counts[from/Grain] = [2]int{kept, count}
	})
	active, changed := s.active[:0], s.changed[:0]
	for i, count := range s.counts[:parallel.Chunks(len(s.active), Grain)] {
		active = append(active, s.active[i*Grain:][:count[0]]...)
		changed = append(changed, s.changed[i*Grain:][:count[1]]...)
	}
	s.active = active
	s.level.Seen, s.level.Next = s.level.Next, s.level.Seen
	return changed
}
