package ring

import (
	"math"
	"slices"
)

// triesPerBlock is how many other places a block tries in a sweep.
const triesPerBlock = 4

// block is a run of slots that moves as one. A sweep only links the blocks anew, and moves the nodes at its end.
type block struct {
	first, end     int32
	previous, next int32
	isTurned       bool
	// A block that has moved takes no other beside it in that sweep, and one that has taken another stays.
	hasMoved, mustStay bool
}

// tether is an edge that leaves the block at hand.
type tether struct {
	tie
	// offset is how far into the block the near end lies, and beyond how far past the block the other does.
	offset, beyond float64
	// strain is the edge's share in the tension: positive if it leaves forwards, and negative if backwards.
	strain float64
}

// cut divides the slots into blocks.
func (c *circle) cut(endOf func(first int) int) {
	c.blocks = c.blocks[:0]
	for first := 0; first < len(c.order); {
		end := endOf(first)
		number := int32(len(c.blocks))
		c.blocks = append(c.blocks, block{first: int32(first), end: int32(end), previous: number - 1, next: number + 1})
		for _, node := range c.order[first:end] {
			c.blockOf[node] = number
		}
		first = end
	}
	last := len(c.blocks) - 1
	c.blocks[0].previous = int32(last)
	c.blocks[last].next = 0
}

// sweep lets each block move once. It goes round from a random block, in a random direction.
func (c *circle) sweep() {
	count := len(c.blocks)
	start := c.rng.IntN(count)
	direction := 2*c.rng.IntN(2) - 1
	for i := range count {
		c.improve(int32((count + start + direction*i) % count))
	}
	order := c.spare[:0]
	b := &c.blocks[start]
	for range count {
		nodes := c.order[b.first:b.end]
		if b.isTurned {
			slices.Reverse(nodes)
		}
		order = append(order, nodes...)
		b = &c.blocks[b.next]
	}
	c.order, c.spare = order, c.order
	c.measure()
}

// improve leaves a block where it is, or puts it beside one that it has an edge to, either way round.
func (c *circle) improve(number int32) {
	b := &c.blocks[number]
	c.findTethers(number)
	if len(c.tethers) == 0 {
		return
	}
	least, isTurned := c.costAt(b, b.end)
	host, isAfter := int32(-1), false
	for try := 0; try < triesPerBlock && !b.mustStay; try++ {
		choice := c.rng.IntN(2 * len(c.tethers))
		other := c.blockOf[c.tethers[choice/2].to]
		after := choice%2 == 0
		slot, occupant := c.blocks[other].first, c.blocks[other].previous
		if after {
			slot, occupant = c.blocks[other].end, c.blocks[other].next
		}
		if c.blocks[other].hasMoved || occupant == number {
			continue
		}
		cost, turned := c.costAt(b, slot)
		if cost < least {
			least, isTurned = cost, turned
			host, isAfter = other, after
		}
	}
	b.isTurned = isTurned
	if host >= 0 {
		c.move(number, host, isAfter)
	} else if isTurned {
		for _, node := range c.order[b.first:b.end] {
			c.middle[node] = c.starts[b.first] + c.starts[b.end] - c.middle[node]
		}
	}
}

func (c *circle) widthOf(b *block) float64 { return c.starts[b.end] - c.starts[b.first] }

// beyond returns how far a place outside a block lies past its end.
func (c *circle) beyond(b *block, place float64) float64 {
	return wrap(place-c.starts[b.end], c.length)
}

// wrap adds the period to a negative x. It does so without a branch, which would often be mispredicted.
func wrap(x, period float64) float64 {
	onesIfNegative := uint64(int64(math.Float64bits(x)) >> 63)
	return x + math.Float64frombits(math.Float64bits(period)&onesIfNegative)
}

func (c *circle) findTethers(number int32) {
	b := &c.blocks[number]
	width := c.widthOf(b)
	rest := c.length - width
	c.tethers = c.tethers[:0]
	for _, node := range c.order[b.first:b.end] {
		offset := c.middle[node] - c.starts[b.first]
		for _, t := range c.tiesOf(node) {
			if c.blockOf[t.to] == number {
				continue
			}
			// A block that has moved next to this one seems to lie just within it.
			beyond := min(c.beyond(b, c.middle[t.to]), rest)
			forwards, backwards := width-offset+beyond, offset+rest-beyond
			length := min(forwards, backwards)
			strain := math.Copysign(t.cost(length+c.wedge)-t.cost(length), backwards-forwards)
			c.tethers = append(c.tethers, tether{tie: t, offset: offset, beyond: beyond, strain: strain})
		}
	}
}

// costAt returns what a block costs if it is put in before a slot, the better way round. The cost of its own
// edges is exact. That of the edges which it lengthens is estimated from the tension.
func (c *circle) costAt(b *block, slot int32) (cost float64, isTurned bool) {
	width := c.widthOf(b)
	rest := c.length - width
	place := c.beyond(b, c.starts[slot])
	var straight, turned, ownTension float64
	for i := range c.tethers {
		t := &c.tethers[i]
		ahead := t.beyond - place
		ownTension += max(t.strain*math.Copysign(1, ahead), 0)
		ahead = wrap(ahead, rest)
		behind := rest - ahead
		straight += t.cost(min(ahead+width-t.offset, behind+t.offset))
		turned += t.cost(min(ahead+t.offset, behind+width-t.offset))
	}
	// This is 1 for a block as wide as the wedge, and like the cost it grows ever more slowly.
	share := log2(1+2*width/c.wedge) / log2(3)
	cost = min(straight, turned) + share*max(c.tension[slot]-ownTension, 0)
	if c.heat > 0 {
		cost -= c.heat * c.rng.ExpFloat64()
	}
	return cost, turned < straight
}

// move puts a block next to its host. Until the sweep ends, its nodes count as lying at one point there.
func (c *circle) move(number, host int32, isAfter bool) {
	// That point is a little away from the host, so that it is clear which side of a start it is on.
	const clearance = 0.25
	b, h := &c.blocks[number], &c.blocks[host]
	b.hasMoved = true
	h.mustStay = true
	c.blocks[b.previous].next = b.next
	c.blocks[b.next].previous = b.previous
	place := c.starts[h.first] - clearance
	b.previous, b.next = h.previous, host
	if isAfter {
		place = c.starts[h.end] + clearance
		b.previous, b.next = host, h.next
	}
	c.blocks[b.previous].next = number
	c.blocks[b.next].previous = number
	for _, node := range c.order[b.first:b.end] {
		c.middle[node] = wrap(place, c.length)
	}
}
