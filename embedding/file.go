package embedding

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/flate"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/hyptool/hyptool/embedding/internal/hierarchy"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/learning/pointset"
	"github.com/hyptool/hyptool/internal/system/sysmem"
)

// A file is this text with its version and a line feed, a deflated body, and the SHA-256 of both.
// docs/embedding-files.md gives the body.
const (
	fileStart = "hyptool embedding "
	// Version 2 adds the flag isPartial, and version 3 the flag hasData and further methods.
	formatVersion = 3
)

// The bits of the body's flags.
const (
	isHierarchy = 1 << iota
	hasLengths
	hasTree
	isPartial
	hasData
	allFlags = 1<<iota - 1
)

// Write stores the embedding with its graph, losing nothing. Equal embeddings give equal bytes.
func (e *Embedding) Write(w io.Writer) error {
	sum := sha256.New()
	summed := bufio.NewWriter(io.MultiWriter(w, sum))
	fmt.Fprintf(summed, "%s%d\n", fileStart, e.leastVersion())
	packer, err := flate.NewWriter(summed, flate.DefaultCompression)
	if err != nil {
		return err
	}
	out := &encoder{packer: packer}
	e.encodeGraph(out)
	e.encodePoints(out)
	if e.data != nil {
		e.encodeData(out)
	}
	if err := cmp.Or(out.endSection(), packer.Close(), summed.Flush()); err != nil {
		return err
	}
	_, err = w.Write(sum.Sum(nil))
	return err
}

// leastVersion is the first version that can hold the embedding.
func (e *Embedding) leastVersion() int {
	switch {
	case e.data != nil || !slices.Contains([]string{methodRSGD, methodNested, methodSarkar}, e.method):
		return 3
	case e.isPartial:
		return 2
	}
	return 1
}

func (e *Embedding) encodeGraph(out *encoder) {
	shape := e.points.Shape()
	edges := e.edges()
	flags := 0
	if e.hierarchy != nil {
		flags |= isHierarchy
	}
	if e.graph.Lengths() != nil {
		flags |= hasLengths
	}
	if e.tree != nil {
		flags |= hasTree
	}
	if e.isPartial {
		flags |= isPartial
	}
	if e.data != nil {
		flags |= hasData
	}
	out.text(e.method)
	out.text(string(shape.Space))
	for _, count := range []int{shape.Dim, shape.Points, len(edges), flags} {
		out.count(count)
	}
	for node := range int64(shape.Points) {
		out.text(e.graph.Name(node))
	}
	var previous int32
	var lengths []float64
	for _, edge := range edges {
		out.number(int(edge[0] - previous))
		out.number(int(edge[1] - edge[0]))
		previous = edge[0]
		if flags&hasLengths != 0 {
			lengths = append(lengths, lengthOf(e.graph, edge))
		}
	}
	out.floats(lengths)
	for node, parent := range e.tree {
		rows := adjacencyOf(e.graph)
		out.count(1 + slices.Index(rows.Neighbors(int32(node)), parent))
	}
}

var errDamaged = fault.Unusablef("the embedding is damaged")

// Read opens what Write stored, in this or any earlier release. It refuses a file that is cut short or changed.
func Read(r io.Reader) (*Embedding, error) {
	buffered := bufio.NewReader(r)
	start, err := buffered.Peek(len(fileStart) + 8)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	firstLine, _, _ := strings.Cut(string(start), "\n")
	digits, isOurs := strings.CutPrefix(firstLine, fileStart)
	if !isOurs {
		return nil, fault.Unusablef("this is no embedding of hyptool's, or its start is damaged: make one with hyptool embed")
	}
	version, _ := strconv.Atoi(digits)
	if version > formatVersion {
		return nil, fault.Unusablef("the embedding has format %d, and this release reads up to %d: upgrade hyptool",
			version, formatVersion)
	}
	file, err := readWithinMemory(buffered)
	if err != nil {
		return nil, err
	}
	end := len(file) - sha256.Size
	if end <= len(firstLine) || sha256.Sum256(file[:end]) != [sha256.Size]byte(file[end:]) {
		return nil, fault.Unusablef("%w, or cut short: its checksum does not match", errDamaged)
	}
	body, err := readWithinMemory(flate.NewReader(bytes.NewReader(file[len(firstLine)+1 : end])))
	var e *Embedding
	if err == nil {
		e, err = decode(&decoder{rest: body})
	}
	if err != nil && !errors.Is(err, ErrMemoryLimit) {
		return nil, fault.Unusablef("%w: %w", errDamaged, err)
	}
	return e, err
}

// ReadFile is Read for the named file.
func ReadFile(path string) (*Embedding, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(file)
}

const largerMachine = "use a larger machine"

// readWithinMemory takes up to a quarter of the memory, since what is read is copied and unpacked.
func readWithinMemory(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, sysmem.DefaultLimit()/4+1))
	return data, cmp.Or(err, checkMemory(4*float64(len(data)), 0, "part of the embedding", largerMachine))
}

func decode(in *decoder) (*Embedding, error) {
	e := &Embedding{method: in.text()}
	var shape pointset.Shape
	shape.Space = pointset.Space(in.text())
	shape.Dim = in.count(mostDimensions)
	// Every node and every edge takes at least a byte.
	shape.Points = in.count(min(len(in.rest), math.MaxInt32-1))
	edgeCount := in.count(len(in.rest))
	flags := in.count(allFlags)
	if in.err != nil {
		return nil, in.err
	}
	e.isPartial = flags&isPartial != 0
	options := Options{Method: e.method, Space: string(shape.Space), Dim: shape.Dim}
	settled, err := options.settled(flags&isHierarchy != 0)
	if err != nil {
		return nil, err
	}
	// No default may have been filled in.
	isFilledIn := settled.Method != e.method || settled.Space != options.Space || settled.Dim != shape.Dim
	// Points and distances come without a graph, and nothing else does.
	isWhole := flags&hasData == 0 && edgeCount > 0 || flags&^isPartial == hasData && edgeCount == 0 && shape.Points > 1
	if isFilledIn || !isWhole {
		return nil, fault.Unusablef("its description is not whole")
	}
	if err := checkMemory(pointBytes(shape)+32*float64(edgeCount), 0, "the embedding", largerMachine); err != nil {
		return nil, err
	}
	if err := e.decodeGraph(in, shape.Points, edgeCount, flags); err != nil {
		return nil, err
	}
	if err := e.decodePoints(in, shape); err != nil {
		return nil, err
	}
	if flags&hasData != 0 {
		e.data, err = decodeData(in, shape.Points)
		if err != nil {
			return nil, err
		}
	}
	if len(in.rest) > 0 {
		return nil, fault.Unusablef("it goes on after the points")
	}
	return e, nil
}

func (e *Embedding) decodeGraph(in *decoder, nodes, edgeCount, flags int) (err error) {
	names := make([]string, nodes)
	for node := range names {
		names[node] = in.text()
	}
	edges := make([][2]int32, edgeCount)
	previous := 0
	for i := range edges {
		previous += in.number(nodes)
		edges[i] = [2]int32{int32(previous), int32(previous + in.number(nodes))}
	}
	var lengths []float64
	if flags&hasLengths != 0 {
		lengths = in.floats(edgeCount)
	}
	if in.err != nil {
		return in.err
	}
	e.graph, err = newGraph(nodes, func(id int64) string { return names[id] }, edges, lengths)
	if err != nil {
		return err
	}
	if e.graph.EdgeCount() != edgeCount {
		return fault.Unusablef("it has loops or repeated edges")
	}
	if flags&isHierarchy != 0 {
		e.hierarchy, err = hierarchy.New(context.Background(), nodes, edges)
		if err != nil {
			return err
		}
	}
	if flags&hasTree != 0 {
		e.tree = slices.Repeat([]int32{-1}, nodes)
		rows := adjacencyOf(e.graph)
		for node := range e.tree {
			neighbors := rows.Neighbors(int32(node))
			position := in.count(len(neighbors))
			if position > 0 {
				e.tree[node] = neighbors[position-1]
			}
		}
		// This refuses a tree with a cycle.
		if _, err := hierarchy.New(context.Background(), nodes, e.treeEdges()); err != nil {
			return err
		}
	}
	return cmp.Or(in.err, checkLengths(e.graph))
}
