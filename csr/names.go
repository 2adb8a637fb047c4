package csr

import (
	"bytes"
	"hash/maphash"
	"slices"
	"strconv"
)

// nameList packs the names end to end, which keeps millions of them out of the
// garbage collector's way.
type nameList struct {
	text []byte
	ends []int
}

func (l *nameList) at(id int32) []byte {
	start := 0
	if id > 0 {
		start = l.ends[id-1]
	}
	return l.text[start:l.ends[id]]
}

func (l *nameList) add(name []byte) int32 {
	l.text = append(roomFor(l.text, len(name)), name...)
	l.ends = append(roomFor(l.ends, 1), len(l.text))
	return int32(len(l.ends) - 1)
}

// roomFor grows by doubling, which copies far less than append does on long slices.
func roomFor[T any](items []T, more int) []T {
	if len(items)+more <= cap(items) {
		return items
	}
	return slices.Grow(items, len(items)+more)
}

const (
	// Most files number their nodes. Numbers of up to this many digits are
	// looked up directly, in pages made on demand.
	directDigits = 7
	directBelow  = 10_000_000
	pageSize     = 1024
)

// nameIndex finds a node by its name. Its slots hold a node's ID plus one.
type nameIndex struct {
	nameList
	pages  []*[pageSize]int32
	slots  []hashSlot // open addressing, at most half full
	hashed int
}

type hashSlot struct {
	hash uint32
	node int32
}

var hashSeed = maphash.MakeSeed()

// id returns the node with the given name, adding it if it is new.
func (x *nameIndex) id(name []byte) int32 {
	var slot *int32
	if number, ok := smallNumber(name); ok {
		slot = x.numberSlot(uint32(number))
	} else {
		slot = x.textSlot(name)
	}
	return x.idIn(slot, name)
}

// idIn is id for a name whose slot has been found.
func (x *nameIndex) idIn(slot *int32, name []byte) int32 {
	if *slot == 0 {
		*slot = x.add(name) + 1
	}
	return *slot - 1
}

// smallNumber accepts one spelling of each number, so "07" and "7" stay apart.
func smallNumber(name []byte) (number int, ok bool) {
	if len(name) == 0 || len(name) > directDigits || name[0] == '0' && len(name) > 1 {
		return 0, false
	}
	for _, c := range name {
		if c-'0' > 9 {
			return 0, false
		}
		number = 10*number + int(c-'0')
	}
	return number, true
}

func areSmallNumbers(edges [][2]int32) bool {
	var largest uint32
	for _, edge := range edges {
		largest = max(largest, uint32(edge[0]), uint32(edge[1]))
	}
	return largest < directBelow
}

// numbersToIDs replaces each small number by its node, adding those that are new.
func (x *nameIndex) numbersToIDs(edges [][2]int32) {
	for i := range edges {
		for end := range 2 {
			number := uint32(edges[i][end])
			slot := x.numberSlot(number)
			if *slot == 0 {
				var digits [directDigits]byte
				*slot = x.add(strconv.AppendUint(digits[:0], uint64(number), 10)) + 1
			}
			edges[i][end] = *slot - 1
		}
	}
}

func (x *nameIndex) numberSlot(number uint32) *int32 {
	page := int(number / pageSize)
	for len(x.pages) <= page {
		x.pages = append(x.pages, nil)
	}
	if x.pages[page] == nil {
		x.pages[page] = new([pageSize]int32)
	}
	return &x.pages[page][number%pageSize]
}

func (x *nameIndex) textSlot(name []byte) *int32 {
	if 2*x.hashed >= len(x.slots) {
		x.grow()
	}
	hash, last := uint32(maphash.Bytes(hashSeed, name)), uint32(len(x.slots)-1)
	for i := hash & last; ; i = (i + 1) & last {
		slot := &x.slots[i]
		if slot.node == 0 {
			slot.hash = hash
			x.hashed++
			return &slot.node
		}
		if slot.hash == hash && bytes.Equal(x.at(slot.node-1), name) {
			return &slot.node
		}
	}
}

func (x *nameIndex) grow() {
	old := x.slots
	x.slots = make([]hashSlot, max(64, 2*len(old)))
	last := uint32(len(x.slots) - 1)
	for _, slot := range old {
		if slot.node == 0 {
			continue
		}
		i := slot.hash & last
		for x.slots[i].node != 0 {
			i = (i + 1) & last
		}
		x.slots[i] = slot
	}
}
