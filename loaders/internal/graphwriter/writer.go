// Package graphwriter writes graphs. Each format has a file, and a line in the list of formats.
package graphwriter

import (
	"bufio"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/loaders/internal/arrays"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

type fileFormat struct {
	name string
	// endings are those of the files' names, the usual one first.
	endings []string
	write   func(*writer) error
}

var formats = []fileFormat{
	{name: "edgelist", endings: []string{".edgelist", ".edges", ".el", ".txt"}, write: (*writer).writeEdgeList},
	{name: "csv", endings: []string{".csv"}, write: (*writer).writeCSV},
	{name: "graphml", endings: []string{".graphml"}, write: (*writer).writeGraphML},
	{name: "dot", endings: []string{".dot", ".gv"}, write: (*writer).writeDOT},
	{name: "mtx", endings: []string{".mtx"}, write: (*writer).writeMatrixMarket},
	{name: "newick", endings: []string{".nwk", ".newick", ".tre", ".tree"}, write: (*writer).writeNewick},
	{name: "npz", endings: []string{".npz"}, write: (*writer).writeNPZ},
}

// Choose returns the name of the format that was asked for, or if none was, of that with the ending.
func Choose(asked, ending string) (string, error) {
	var names, endings []string
	for _, known := range formats {
		if known.name == asked || asked == "" && slices.Contains(known.endings, ending) {
			return known.name, nil
		}
		names = append(names, known.name)
		endings = append(endings, known.endings[0])
	}
	if asked == "" {
		return "", fault.Unusablef("the file to write does not end in %s: rename it, or name one of those with WriteOptions.Format",
			oneOf(endings))
	}
	return "", fault.Unusablef("cannot write the format %q: use %s", asked, oneOf(names))
}

func oneOf(words []string) string {
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

// Extras are those of loaders.WriteOptions that only some formats use.
type Extras struct {
	Tips   int
	Arrays []arrays.Named
}

// Write is loaders.WriteGraph, with extras.
func Write(ctx context.Context, w io.Writer, g *csr.Graph, format string, extras Extras) (notices []string, err error) {
	var names []string
	for _, known := range formats {
		if known.name != format {
			names = append(names, known.name)
			continue
		}
		out := &writer{Writer: bufio.NewWriterSize(w, 64<<10), ctx: ctx, graph: g, format: format, Extras: extras}
		if err := known.write(out); err != nil {
			return nil, err
		}
		return out.Notices, out.Flush()
	}
	return nil, fault.Unusablef("cannot write the format %q: use %s", format, oneOf(names))
}

// writer writes one graph. An error of its buffer lasts, so it is enough to check now and then.
type writer struct {
	*bufio.Writer
	ctx    context.Context
	graph  *csr.Graph
	format string
	Extras
	// names has each node's name as the format spells it. It is nil if IDs are written.
	names []string
	problem.Notices
}

// spellNames fills in names. spell gives a name's spelling, or else why the format cannot hold it.
func (w *writer) spellNames(spell func(name string) (spelled, obstacle string)) error {
	w.names = make([]string, w.graph.NodeCount())
	for id := range w.names {
		name := w.graph.Name(int64(id))
		if name == "" {
			return problem.At(0, "a node's name is empty: give it one")
		}
		spelled, obstacle := spell(name)
		if obstacle != "" {
			return w.refuse(name, obstacle)
		}
		w.names[id] = spelled
	}
	return nil
}

const notUTF8 = "it is not UTF-8"

// refuse names a format that holds all of the graph's names, so that the second try succeeds.
func (w *writer) refuse(name, obstacle string) error {
	holder := "graphml"
	for id := range int64(w.graph.NodeCount()) {
		if !fitsXML(w.graph.Name(id)) {
			holder = "mtx"
		}
	}
	return problem.At(0, "%s cannot hold the name %.60q, since %s: write %s, which holds every name of this graph",
		w.format, name, obstacle, holder)
}

func (w *writer) put(parts ...string) {
	for _, part := range parts {
		_, _ = w.WriteString(part)
	}
}

func (w *writer) hasLengths() bool { return w.graph.Lengths() != nil }

// isolated returns the spelled names of the nodes without edges.
func (w *writer) isolated() (names []string) {
	offsets, _ := w.graph.Adjacency()
	for id := range w.graph.NodeCount() {
		if offsets[id] == offsets[id+1] {
			names = append(names, string(w.appendName(nil, id)))
		}
	}
	return names
}

func (w *writer) appendName(text []byte, id int) []byte {
	if w.names == nil {
		return strconv.AppendInt(text, int64(id), 10)
	}
	return append(text, w.names[id]...)
}

// eachEdge passes on each edge once, with every digit of its length, or "" for none.
func (w *writer) eachEdge(write func(from, to int, length string)) error {
	offsets, neighbors := w.graph.Adjacency()
	var length []byte
	for from := range w.graph.NodeCount() {
		for at := offsets[from]; at < offsets[from+1]; at++ {
			if to := int(neighbors[at]); from < to {
				if w.hasLengths() {
					length = strconv.AppendFloat(length[:0], w.graph.Lengths()[at], 'g', -1, 64)
				}
				write(from, to, stream.View(length))
			}
		}
		if _, err := w.Write(nil); err != nil {
			return err
		}
		if from%1024 == 0 && w.ctx.Err() != nil {
			return w.ctx.Err()
		}
	}
	return nil
}
