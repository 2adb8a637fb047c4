package matrixfree

import (
	"context"
	"sync/atomic"

	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/graph/sweep"
	"github.com/hyptool/hyptool/internal/system/hugepage"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// Detours are tried through the mostHubs that are nearest to a vertex, at up to so many distances.
// More of either drop hardly more sources.
const mostHubs, hubDistances = 128, 6

// detourBytes is the memory for each source, with some room for a batch that is being made.
const detourBytes = (hubDistances + 2) * simd.Lanes / 8

// detours finds the deep vertices that need no sweep.
//
// A pair xy is listed from its more outward deep end x. It is shorter than the target if some hub h
// has xh + hy < t. If that holds for every y, then x has nothing to list. This spares half the
// sweeps of a social network, and over nine tenths in a small world of millions of nodes.
type detours struct {
	team *parallel.Team
	// hubs holds each vertex's distances to them.
	hubs   *simd.Planes
	target int
	// Level i stands for the hubs that are at most nearest + i from y. x must then be at
	// least target − nearest − i from them.
	nearest int
	levels  [hubDistances]simd.Limits
	batches []sourceBatch
}

// sourceBatch is simd.Lanes sources, one in each lane.
type sourceBatch struct {
	// farEnough has, for each level and within it for each hub, the sources that are far enough.
	farEnough []simd.Mask
	// needless has those with no long pair so far. Threads clear its bits side by side.
	needless simd.Mask
}

// withLongPairs returns the sources that may be at least target from an earlier one, or from one of the others.
func withLongPairs(ctx context.Context, team *parallel.Team, hubs *simd.Planes, target int, sources, others []int32) []int32 {
	d := &detours{
		team: team, hubs: hubs, target: target, nearest: target/2 + 1 - hubDistances + 1,
		batches: make([]sourceBatch, parallel.Chunks(len(sources), simd.Lanes)),
	}
	d.levels[0] = hubs.Between(0, d.nearest)
	for level := 1; level < hubDistances; level++ {
		d.levels[level] = hubs.Between(d.nearest+level, d.nearest+level)
	}
	team.Ranges(len(sources), simd.Lanes, func(from, to int) { d.batches[from/simd.Lanes] = d.newBatch(sources[from:to]) })
	d.pairWith(ctx, sources, func(i int) int { return i + 1 })
	d.pairWith(ctx, others, func(int) int { return 0 })

	var needed []int32
	for i, x := range sources {
		if !d.batches[i/simd.Lanes].needless.Has(i % simd.Lanes) {
			needed = append(needed, x)
		}
	}
	return needed
}

func (d *detours) newBatch(sources []int32) sourceBatch {
	b := sourceBatch{farEnough: hugepage.MakeArbitrary[simd.Mask](hubDistances * simd.Lanes)}
	for lane := range sources {
		b.needless.Set(lane)
	}
	byHub := d.hubs.Transposed(sources)
	for level := range hubDistances {
		limits := byHub.Between(d.target-d.nearest-level, 1<<byHub.Count)
		for hub := range simd.Lanes {
			byHub.Within(&b.farEnough[level*simd.Lanes+hub], hub, limits)
		}
	}
	return b
}

// pairWith tries each of the partners with the sources from its first on.
func (d *detours) pairWith(ctx context.Context, partners []int32, first func(partner int) int) {
	tooNear := d.tooNear()
	d.team.Ranges(len(partners), sweep.Grain, func(from, to int) {
		t := trial{detours: d}
		var lanes simd.Mask
		// The last are the most outward, and settle the most sources.
		for i := len(partners) - 1 - from; i >= len(partners)-to && ctx.Err() == nil; i-- {
			if y := int(partners[i]); !d.hubs.Within(&lanes, y, tooNear) {
				t.try(y, first(i))
			}
		}
	})
}

// tooNear returns, for each hub, the distances from which it is a short detour to every needless source.
func (d *detours) tooNear() simd.Limits {
	return d.hubs.Limits(simd.Lanes, func(hub int) (low, high int) {
		high = -1
		for level := 0; level < hubDistances && !d.isPassed(level*simd.Lanes+hub); level++ {
			high = d.nearest + level
		}
		return 0, high
	})
}

// isPassed reports whether some needless source passes a test.
func (d *detours) isPassed(test int) bool {
	for i := range d.batches {
		b := &d.batches[i]
		if b.needless.And(&b.farEnough[test]) != (simd.Mask{}) {
			return true
		}
	}
	return false
}

// trial holds the sources that may still be far from one partner.
type trial struct {
	*detours
	left  []sourcesLeft
	tests []int
}

type sourcesLeft struct {
	batch *sourceBatch
	lanes simd.Mask
}

// try settles the sources, from the first on, to which y has no short detour: they are not needless.
func (t *trial) try(y, first int) {
	t.left = t.left[:0]
	for ; first/simd.Lanes < len(t.batches); first += simd.Lanes - first%simd.Lanes {
		b := &t.batches[first/simd.Lanes]
		t.left = append(t.left, sourcesLeft{b, b.needlessFrom(first % simd.Lanes)})
	}
	var hubs simd.Mask
	for level, tried := 0, 0; level < hubDistances && tried < mostHubs && len(t.left) > 0; level++ {
		t.hubs.Within(&hubs, y, t.levels[level])
		t.tests = t.tests[:0]
		for hub := range simd.Bits(hubs[:]) {
			t.tests = append(t.tests, level*simd.Lanes+hub)
			if tried+len(t.tests) == mostHubs {
				break
			}
		}
		tried += len(t.tests)
		left := t.left[:0]
		for i := range t.left {
			if s := &t.left[i]; s.lanes.KeepCommon(s.batch.farEnough, t.tests) {
				left = append(left, *s)
			}
		}
		t.left = left
	}
	for _, s := range t.left {
		for i, word := range s.lanes {
			atomic.AndUint64(&s.batch.needless[i], ^word)
		}
	}
}

func (b *sourceBatch) needlessFrom(first int) (lanes simd.Mask) {
	for i := first / 64; i < len(lanes); i++ {
		lanes[i] = atomic.LoadUint64(&b.needless[i])
	}
	lanes[first/64] &= ^uint64(0) << (first % 64)
	return lanes
}
