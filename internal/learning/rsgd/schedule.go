// Package rsgd moves the points of a set by Riemannian stochastic gradient descent (Bonnabel,
// "Stochastic gradient descent on Riemannian manifolds", 2013), for the ranking loss or for stress.
//
// The result does not depend on the number of threads. Every epoch deals the points into buckets
// at random, and plays a round-robin tournament among the buckets. A match takes the pairs with
// an end in each of its two buckets, and touches no other points, so the matches of a round run
// side by side without locks (after Gemulla, Nijkamp, Haas and Sismanis, "Large-scale matrix
// factorization with distributed stochastic gradient descent", 2011).
package rsgd

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

const (
	// A bucket has enough points to draw negatives from, and a match enough pairs to be worth a thread.
	leastBucket, leastMatch = 256, 1500
	// A bucket's number fits in a byte, and a match's in two.
	mostBuckets = 128
)

// schedule orders the items of each epoch. An item concerns two points.
type schedule[Item any] struct {
	items []Item
	ends  func(Item) (a, b int32)
	rng   *rand.Rand
	crew  *parallel.Crew

	// members lists the points of each bucket, as parts of shuffled.
	members  [][]int32
	shuffled []int32
	bucketOf []uint8
	// Match m of round r has the number r × buckets/2 + m. matchOf[i×buckets + j] is that of two buckets.
	sides   [][2]int
	matchOf []uint16
	// The items of match m are dealt[starts[m]:starts[m+1]].
	dealt   []Item
	starts  []int
	matches []uint16
}

// match is the work of one thread for a while.
type match[Item any] struct {
	items []Item
	// sides are its buckets.
	sides [2]int
	// member is the number of the thread.
	member int
	rng    *rand.PCG
}

// newSchedule's crew must be closed.
func newSchedule[Item any](
	points int, items []Item, ends func(Item) (a, b int32), rng *rand.Rand, threads int,
) *schedule[Item] {
	return newScheduleWithin(mostBuckets, points, items, ends, rng, threads)
}

func newScheduleWithin[Item any](
	bucketLimit, points int, items []Item, ends func(Item) (a, b int32), rng *rand.Rand, threads int,
) *schedule[Item] {
	// There are about buckets²/2 matches, and a round needs an even number of buckets.
	buckets := min(points/leastBucket, int(math.Sqrt(2*float64(len(items))/leastMatch)), bucketLimit)
	buckets = max(buckets-buckets%2, 2)
	s := &schedule[Item]{
		items:    items,
		ends:     ends,
		rng:      rng,
		crew:     parallel.NewCrew(threads),
		shuffled: adjacency.Identity(points),
		bucketOf: make([]uint8, points),
		matchOf:  make([]uint16, buckets*buckets),
		dealt:    make([]Item, len(items)),
		matches:  make([]uint16, len(items)),
	}
	for bucket := range buckets {
		s.members = append(s.members, s.shuffled[bucket*points/buckets:(bucket+1)*points/buckets])
	}
	// The circle method: the last bucket stays, and the others turn.
	turning := buckets - 1
	for round := range turning {
		for table := range buckets / 2 {
			i, j := (round+table)%turning, (round+turning-table)%turning
			if table == 0 {
				j = turning
			}
			s.matchOf[i*buckets+j] = uint16(len(s.sides))
			s.matchOf[j*buckets+i] = uint16(len(s.sides))
			s.sides = append(s.sides, [2]int{i, j})
		}
	}
	s.starts = make([]int, len(s.sides)+2)
	return s
}

// deal draws the buckets of the next epoch.
func (s *schedule[Item]) deal() {
	s.rng.Shuffle(len(s.shuffled), func(i, j int) { s.shuffled[i], s.shuffled[j] = s.shuffled[j], s.shuffled[i] })
	for bucket, members := range s.members {
		for _, point := range members {
			s.bucketOf[point] = uint8(bucket)
		}
	}
	buckets := len(s.members)
	// This is a counting sort of the items by match. The counts are kept two places on, so that
	// filling in the items leaves each start where it belongs.
	clear(s.starts)
	for k, item := range s.items {
		a, b := s.ends(item)
		i, j := int(s.bucketOf[a]), int(s.bucketOf[b])
		// An item within one bucket can go to any of that bucket's matches.
		if i == j {
			j = (i + 1 + s.rng.IntN(buckets-1)) % buckets
		}
		s.matches[k] = s.matchOf[i*buckets+j]
		s.starts[s.matches[k]+2]++
	}
	for m := 2; m < len(s.starts); m++ {
		s.starts[m] += s.starts[m-1]
	}
	for k, m := range s.matches {
		s.dealt[s.starts[m+1]] = s.items[k]
		s.starts[m+1]++
	}
}

// play runs the epoch that was dealt, and returns the sum of what the matches return. It stops
// after the round in which ctx ends.
func (s *schedule[Item]) play(ctx context.Context, run func(match[Item]) float64) (sum float64, err error) {
	tables := len(s.members) / 2
	seed := s.rng.Uint64()
	results := make([]float64, tables)
	for first := 0; first < len(s.sides); first += tables {
		s.crew.Run(tables, func(table, member int) {
			m := first + table
			items := s.dealt[s.starts[m]:s.starts[m+1]]
			source := rand.NewPCG(seed, uint64(m))
			rand.New(source).Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
			results[table] = run(match[Item]{items: items, sides: s.sides[m], member: member, rng: source})
		})
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		for _, result := range results {
			sum += result
		}
	}
	return sum, nil
}

// skip uses up the random number that play would.
func (s *schedule[Item]) skip() { s.rng.Uint64() }

// tangents is one thread's room for tangent vectors.
type tangents struct{ atA, atB, sum []float64 }

func newTangents(width int) tangents {
	// The padding keeps threads off each other's cache lines.
	room := make([]float64, 3*width+16)[8:]
	return tangents{atA: room[:width], atB: room[width:][:width], sum: room[2*width:][:width]}
}

// times scales v in place.
func times(v []float64, factor float64) []float64 {
	for i := range v {
		v[i] *= factor
	}
	return v
}
