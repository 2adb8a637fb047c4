package loaders

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strconv"

	"github.com/hyptool/hyptool/csr"
)

var writers = map[string]func(*graphWriter) error{
	"edgelist": (*graphWriter).writeEdgeList,
	"csv":      (*graphWriter).writeCSV,
	"graphml":  (*graphWriter).writeGraphML,
	"dot":      (*graphWriter).writeDOT,
	"mtx":      (*graphWriter).writeMatrixMarket,
}

// WriteGraph writes a graph as "edgelist", "csv", "graphml", "dot" or "mtx". ReadGraph
// gives back the same names, edges, isolated nodes and lengths, but a graph with no
// edges only from an edge list. The notices say what other programs will see differently.
//
// A name that the format cannot hold, or that its usual readers would take for another,
// gives an *InputError, before anything is written.
// If ctx ends, it returns ctx's error.
func WriteGraph(ctx context.Context, w io.Writer, g *csr.Graph, format string) (notices []string, err error) {
	write, isKnown := writers[format]
	if !isKnown {
		return nil, fmt.Errorf("cannot write the format %q: use edgelist, csv, graphml, dot or mtx", format)
	}
	out := &graphWriter{Writer: bufio.NewWriterSize(w, 64<<10), ctx: ctx, graph: g, format: format}
	if err := write(out); err != nil {
		return nil, err
	}
	return out.notices, out.Flush()
}

// graphWriter's errors last, so it is enough to check them now and then.
type graphWriter struct {
	*bufio.Writer
	ctx    context.Context
	graph  *csr.Graph
	format string
	// names has each node's as the format spells it.
	names []string
	notices
}

// spellNames fills in names. spell gives a name's spelling, or else why the format cannot hold it.
func (w *graphWriter) spellNames(spell func(name string) (spelled, obstacle string)) error {
	w.names = make([]string, w.graph.NodeCount())
	for id := range w.names {
		name := w.graph.Name(int64(id))
		if name == "" {
			return errorAt(0, "a node's name is empty: give it one")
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
func (w *graphWriter) refuse(name, obstacle string) error {
	holder := "graphml"
	for id := range int64(w.graph.NodeCount()) {
		if !fitsXML(w.graph.Name(id)) {
			holder = "mtx"
		}
	}
	return errorAt(0, "%s cannot hold the name %.60q, since %s: write %s, which holds every name of this graph", w.format, name, obstacle, holder)
}

func (w *graphWriter) put(parts ...string) {
	for _, part := range parts {
		_, _ = w.WriteString(part)
	}
}

func (w *graphWriter) hasLengths() bool { return w.graph.Lengths() != nil }

// isolated returns the spelled names of the nodes without edges.
func (w *graphWriter) isolated() (names []string) {
	offsets, _ := w.graph.Adjacency()
	for id, name := range w.names {
		if offsets[id] == offsets[id+1] {
			names = append(names, name)
		}
	}
	return names
}

// eachEdge passes on each edge once, with every digit of its length, or "" for none.
func (w *graphWriter) eachEdge(write func(from, to int, length string)) error {
	offsets, neighbors := w.graph.Adjacency()
	var length []byte
	for from := range w.graph.NodeCount() {
		for at := offsets[from]; at < offsets[from+1]; at++ {
			if to := int(neighbors[at]); from < to {
				if w.hasLengths() {
					length = strconv.AppendFloat(length[:0], w.graph.Lengths()[at], 'g', -1, 64)
				}
				write(from, to, view(length))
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
