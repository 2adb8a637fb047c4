package embedding

import (
	"errors"
	"math"
	"math/big"
	"slices"

	"github.com/hyptool/hyptool/embedding/internal/hierarchy"
	"github.com/hyptool/hyptool/embedding/internal/vbw"
	"github.com/hyptool/hyptool/internal/learning/pointset"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/manifold"
)

// encodePoints writes any tiles, and then the offsets or coordinates.
func (e *Embedding) encodePoints(out *encoder) {
	var values []float64
	_ = out.endSection()
	switch points := e.points.(type) {
	case *pointset.Floats:
		for node := range int32(points.Shape().Points) {
			values = append(values, points.Point(node)...)
		}
	case *pointset.HTiles:
		for node := range points.Points {
			level, columns, offset := points.Points[node].Parts()
			out.number(level)
			for _, column := range columns {
				magnitude := column.Bytes()
				out.number(column.Sign() * len(magnitude))
				out.section = append(out.section, magnitude...)
			}
			values = append(values, offset...)
		}
	case *pointset.LTiles:
		var code vbw.Writer
		for _, word := range e.words(points) {
			code.Put(word)
		}
		out.text(string(code.Bytes()))
		for node := range int32(points.Shape().Points) {
			for _, p := range points.Point(node) {
				values = append(values, p.Offset[:]...)
			}
		}
	}
	out.floats(values)
}

// words lead to each tile from that of the node's parent in the tree, or else from the centre.
func (e *Embedding) words(points *pointset.LTiles) []string {
	planes := points.Shape().Factors()
	words := make([]string, points.Shape().Points*planes)
	parallel.NewTeam(0).Ranges(len(words), nodesPerTask, func(from, to int) {
		for i := from; i < to; i++ {
			node, plane := int32(i/planes), i%planes
			tile := points.Point(node)[plane].Tile
			if e.tree != nil && e.tree[node] >= 0 {
				tile = points.Point(e.tree[node])[plane].Tile.Inverse().Mul(tile)
			}
			words[i] = tile.Word()
		}
	})
	return words
}

var errBadPoint = errors.New("a point is outside its space or its tile")

func (e *Embedding) decodePoints(in *decoder, shape pointset.Shape) error {
	e.points = pointset.New(shape.Space, shape.Points, shape.Dim)
	switch points := e.points.(type) {
	case *pointset.HTiles:
		return decodeHTiles(in, points)
	case *pointset.LTiles:
		return e.decodeLTiles(in, points)
	case *pointset.Floats:
		values := in.floats(shape.Points * shape.Width())
		for node := range int32(len(values) / shape.Width()) {
			copy(points.Point(node), values[int(node)*shape.Width():])
			if !points.Holds(points.Point(node)) {
				return errBadPoint
			}
		}
	}
	return in.err
}

func decodeHTiles(in *decoder, points *pointset.HTiles) error {
	// No method comes near this, and comparing tiles takes memory in proportion to it.
	const deepest = 1 << 26
	shape := points.Shape()
	levels := make([]int, shape.Points)
	columns := make([][]*big.Int, shape.Points)
	var bytes float64
	for node := range levels {
		levels[node] = in.number(deepest)
		for range shape.Dim - 1 {
			size := in.number(deepest)
			column := new(big.Int).SetBytes(in.bytes(max(size, -size)))
			if size < 0 {
				column.Neg(column)
			}
			columns[node] = append(columns[node], column)
		}
		bytes += math.Abs(float64(levels[node])) / 8
	}
	offsets := in.floats(shape.Points * shape.Dim)
	if in.err != nil {
		return in.err
	}
	for i, x := range offsets {
		// An offset is from 0 to 1, but from 1 to 2 for the height.
		if i%shape.Dim == shape.Dim-1 {
			x--
		}
		isInTile := 0 <= x && x < 1
		if !isInTile {
			return errBadPoint
		}
	}
	for node := range levels {
		points.Points[node] = *manifold.NewHPoint(levels[node], columns[node], offsets[node*shape.Dim:][:shape.Dim])
	}
	return checkMemory(bytes, 0, "the tiles", largerMachine)
}

func (e *Embedding) decodeLTiles(in *decoder, points *pointset.LTiles) error {
	shape := points.Shape()
	planes := shape.Factors()
	code := in.text()
	offsets := in.floats(shape.Points * shape.Dim)
	if in.err != nil {
		return in.err
	}
	words, err := vbw.Read([]byte(code), shape.Points*planes)
	if err != nil {
		return err
	}
	for _, x := range offsets {
		// The corners of a tile are at 1.
		isInTile := math.Abs(x) < 1.001
		if !isInTile {
			return errBadPoint
		}
	}
	parents := e.tree
	if parents == nil {
		parents = slices.Repeat([]int32{-1}, shape.Points)
	}
	isVirtualRoot := func(node int32) bool { return int(node) == shape.Points }
	order := slices.DeleteFunc(hierarchy.NewTree(parents).Order, isVirtualRoot)
	// letters[node+1] counts those of all the words from the centre to a node, which bounds the size of its tile.
	letters := make([]int, shape.Points+1)
	var bytes float64
	for _, node := range order {
		letters[node+1] = letters[parents[node]+1]
		for _, word := range words[int(node)*planes:][:planes] {
			letters[node+1] += len(word)
		}
		bytes += float64(letters[node+1]) * pointset.LTileBytesPerUnit
		if letters[node+1] > 4*farthestSarkar {
			return errBadPoint
		}
	}
	if err := checkMemory(bytes, 0, "the tiles", largerMachine); err != nil {
		return err
	}
	for _, node := range order {
		for plane := range planes {
			at := int(node)*planes + plane
			tile, err := manifold.NewLTile(words[at])
			if err != nil {
				return err
			}
			if parents[node] >= 0 {
				tile = points.Point(parents[node])[plane].Tile.Mul(tile)
			}
			points.Point(node)[plane] = manifold.LPoint{Tile: tile, Offset: [2]float64(offsets[2*at:])}
		}
	}
	return nil
}
