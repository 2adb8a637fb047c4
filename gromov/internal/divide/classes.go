package divide

import (
	"context"
	"encoding/binary"
	"slices"
)

// mostClasses bounds the time and memory for the pairs of classes. A cut of a strip that is 20
// edges wide has about 2,000.
const mostClasses = 3000

// member is a corner and its distance to the separator.
type member struct{ vertex, depth int32 }

type class struct {
	// profile is the distance from a member to each vertex of the separator, less its depth.
	profile []int32
	members []member
}

// classes is the corners of one side of a cut.
type classes struct {
	all  []class
	size int
	// between holds the distances within the separator.
	between [][]int32
}

func (c *classes) count() int { return len(c.all) }

// classify returns the classes of both sides. It returns nil if they are too many for the time or
// the memory, or ctx ends.
func (d *divider) classify(ctx context.Context, separator []int32, members [2][]int32) []*classes {
	from, spare := d.searchesAround(slices.Concat(members[:]...))
	if from == nil {
		return nil
	}
	from.From(ctx, separator)
	if ctx.Err() != nil {
		return nil
	}
	between := make([][]int32, len(separator))
	for i, s := range separator {
		between[i], _ = profileOf(nil, from.At(s)[:len(separator)])
	}
	both := make([]*classes, len(members))
	for side := range both {
		all := group(from, len(separator), members[side])
		if count := int64(len(all)); count > mostClasses || count*count*matchBytes > spare {
			return nil
		}
		both[side] = &classes{all: all, size: len(members[side]), between: between}
	}
	return both
}

// group gives up once it has more than mostClasses.
func group(from searches, lanes int, vertices []int32) (all []class) {
	var (
		profile []int32
		depth   int32
		key     []byte
	)
	numbers := map[string]int{}
	for _, v := range vertices {
		profile, depth = profileOf(profile[:0], from.At(v)[:lanes])
		key = key[:0]
		for _, distance := range profile {
			key = binary.AppendUvarint(key, uint64(distance))
		}
		number, isKnown := numbers[string(key)]
		if !isKnown {
			number = len(all)
			numbers[string(key)] = number
			all = append(all, class{profile: slices.Clone(profile)})
		}
		all[number].members = append(all[number].members, member{vertex: v, depth: depth})
		if len(all) > mostClasses {
			break
		}
	}
	return all
}

// profileOf appends the distances, less the least of them.
func profileOf(profile []int32, distances []uint32) (_ []int32, depth int32) {
	least := slices.Min(distances)
	for _, distance := range distances {
		profile = append(profile, int32(distance-least))
	}
	return profile, int32(least)
}

// singles returns the deepest member of each class, and of those the smallest.
//
// If the first quadruple has only one corner on this side, it is among them. Another member in its
// place changes all three sums alike, so a deeper or a smaller one would give a quadruple before it.
func (c *classes) singles() []int32 {
	singles := make([]int32, len(c.all))
	for i, class := range c.all {
		best := class.members[0]
		for _, m := range class.members {
			if m.depth > best.depth || m.depth == best.depth && m.vertex < best.vertex {
				best = m
			}
		}
		singles[i] = best.vertex
	}
	return singles
}
