package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/blankline"
	"github.com/hyptool/hyptool/internal/render/numerals"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/loaders"
)

// writeNumbered is loaders.WriteGraph for a graph whose names are its IDs. An edge list
// is several times quicker to write if its numbers are spelled and not looked up.
func writeNumbered(ctx context.Context, w io.Writer, g *csr.Graph, format string) (notices []string, _ error) {
	if format != "edgelist" {
		return loaders.WriteGraph(ctx, w, g, format)
	}
	offsets, neighbors := g.Adjacency()
	var isolated []int
	for u := range g.NodeCount() {
		if offsets[u] == offsets[u+1] {
			isolated = append(isolated, u)
		}
	}
	out := bufio.NewWriterSize(w, 64<<10)
	if len(isolated) > 0 {
		fmt.Fprintln(out, blankline.Heading)
		notices = append(notices, fmt.Sprintf("kept the isolated nodes, %s in all, in blank lines, which other programs skip", numerals.Count(len(isolated))))
	}
	const arcsInPiece, wave = 1 << 15, 16
	var texts [wave][]byte
	parallel.Ordered(parallel.NewTeam(0), parallel.Chunks(len(neighbors), arcsInPiece), wave, func(i int) []byte {
		texts[i%wave] = appendEdges(texts[i%wave][:0], g, i*arcsInPiece, min((i+1)*arcsInPiece, len(neighbors)))
		return texts[i%wave]
	}, func(_ int, text []byte) bool {
		_, err := out.Write(text)
		return err == nil && ctx.Err() == nil
	})
	for _, u := range isolated {
		_, _ = out.Write(blankline.AppendNode(out.AvailableBuffer(), strconv.Itoa(u)))
	}
	return notices, cmp.Or(ctx.Err(), out.Flush())
}

// appendEdges adds a line for each arc, between two positions, that leads to a higher node.
func appendEdges(text []byte, g *csr.Graph, from, to int) []byte {
	offsets, neighbors := g.Adjacency()
	var start []byte
	for u, _ := slices.BinarySearch(offsets[1:], int32(from)); int(offsets[u]) < to; u++ {
		start = append(strconv.AppendInt(start[:0], int64(u), 10), ' ')
		for _, v := range neighbors[max(int(offsets[u]), from):min(int(offsets[u+1]), to)] {
			if u < int(v) {
				text = append(strconv.AppendInt(append(text, start...), int64(v), 10), '\n')
			}
		}
	}
	return text
}
