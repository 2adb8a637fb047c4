package csr

import (
	"fmt"
	"math"
	"strconv"
	"unsafe"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// limit is the most nodes, and the most edges, that a Builder takes. Tests lower it.
var limit = adjacency.MaxEdges

// Builder collects nodes and edges for a Graph. Names are compared as bytes, and
// are copied. The zero value is ready to use.
type Builder struct {
	names nameIndex
	// Edges are kept in pieces, so that growing copies nothing.
	full    [][][2]int32
	current [][2]int32
	edges   int
	// waiting counts the last edges of current that hold numbers, and not yet IDs.
	waiting int
	// lengths stops at the last edge that was given one.
	lengths []float64
}

// AddNode adds a node, unless one has that name already, and returns its ID.
func (b *Builder) AddNode(name string) (int64, error) {
	b.resolve()
	if len(b.names.ends) >= limit {
		return 0, fmt.Errorf("csr: a graph holds at most %d nodes", limit)
	}
	return int64(b.names.id(bytesOf(name))), nil
}

func bytesOf(name string) []byte { return unsafe.Slice(unsafe.StringData(name), len(name)) }

// AddEdge joins two nodes, adding those that are new. A loop adds only its node,
// and a repeated edge counts once. It fails past a billion nodes or edges.
func (b *Builder) AddEdge(from, to string) error {
	if b.addNumbered(from, to) {
		return nil
	}
	u, err := b.AddNode(from)
	if err != nil {
		return err
	}
	v, err := b.AddNode(to)
	if err != nil {
		return err
	}
	if b.edges >= limit {
		return fmt.Errorf("csr: a graph holds at most %d edges", limit)
	}
	b.makeRoom(1)
	b.current = append(b.current, [2]int32{int32(u), int32(v)})
	b.edges++
	return nil
}

// makeRoom starts a new piece unless so many edges fit in the current one. None may be waiting.
func (b *Builder) makeRoom(edges int) {
	// Threads share the edges by pieces, so those are kept small.
	const smallest, largest = 1 << 8, 1 << 14
	if len(b.current)+edges > cap(b.current) {
		b.full = append(b.full, b.current)
		b.current = make([][2]int32, 0, max(edges, min(max(b.edges, smallest), largest)))
	}
}

// AddNumberedEdges is AddEdge for nodes whose names are numbers in decimal. It is several times as quick.
func (b *Builder) AddNumberedEdges(edges [][2]int32) error {
	b.resolve()
	if max(b.edges+len(edges), len(b.names.ends)+2*len(edges)) < limit && areSmallNumbers(edges) {
		b.makeRoom(len(edges))
		b.current = append(b.current, edges...)
		b.edges += len(edges)
		b.waiting = len(edges)
		b.resolve()
		return nil
	}
	for _, edge := range edges {
		if err := b.AddEdge(strconv.Itoa(int(edge[0])), strconv.Itoa(int(edge[1]))); err != nil {
			return err
		}
	}
	return nil
}

// addNumbered lets an edge between two numbers wait for its IDs. Looking up many in
// a row overlaps their cache misses, which take most of the time on a large graph.
func (b *Builder) addNumbered(from, to string) (isAdded bool) {
	const mostWaiting = 256
	u, isFromNumber := smallNumber(bytesOf(from))
	v, isToNumber := smallNumber(bytesOf(to))
	if !isFromNumber || !isToNumber || len(b.current) == cap(b.current) || b.edges >= limit || len(b.names.ends)+2*mostWaiting >= limit {
		return false
	}
	b.current = append(b.current, [2]int32{int32(u), int32(v)})
	b.edges, b.waiting = b.edges+1, b.waiting+1
	if b.waiting == mostWaiting {
		b.resolve()
	}
	return true
}

func (b *Builder) resolve() {
	b.names.numbersToIDs(b.current[len(b.current)-b.waiting:])
	b.waiting = 0
}

// AddEdgeWithLength is AddEdge for an edge with a length, which must be finite and
// not negative. A repeated edge keeps its shortest length. Once one edge has a length,
// those from AddEdge have length 1.
func (b *Builder) AddEdgeWithLength(from, to string, length float64) error {
	if !(length >= 0) || math.IsInf(length, 1) {
		return fmt.Errorf("csr: the length is %v, and must be finite and not negative", length)
	}
	if err := b.AddEdge(from, to); err != nil {
		return err
	}
	b.lengths = roomFor(b.lengths, b.edges-len(b.lengths))
	for len(b.lengths) < b.edges-1 {
		b.lengths = append(b.lengths, 1)
	}
	// This turns −0 into 0.
	b.lengths = append(b.lengths, math.Abs(length))
	return nil
}

// HasOnlySmallNumbers reports whether every name so far is a number below ten million, in its shortest spelling.
func (b *Builder) HasOnlySmallNumbers() bool { return b.names.hashed == 0 }

// Bytes estimates the most memory that the builder and its graph take together.
func (b *Builder) Bytes() int64 {
	// An array that doubles needs four times its content in addresses, which ulimit -v counts.
	const perNameByte, perNode, perEdge, perLength = 5, 64, 24, 32
	return perNameByte*int64(len(b.names.text)) + perNode*int64(len(b.names.ends)) + perEdge*int64(b.edges) + perLength*int64(len(b.lengths))
}

// Graph returns the graph and empties the builder.
func (b *Builder) Graph() *Graph {
	b.resolve()
	names, edges, lengths := b.names.nameList, append(b.full, b.current), b.lengths
	*b = Builder{}
	g := &Graph{rows: adjacency.FromEdges(parallel.NewTeam(0), len(names.ends), edges...), names: names}
	if lengths != nil {
		g.setLengths(edges, lengths)
	}
	return g
}
