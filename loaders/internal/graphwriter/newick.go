package graphwriter

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/loaders/internal/problem"
)

// writeNewick writes each tree of a forest on a line, the largest first, by Gary Olsen's description of the
// standard. Each is rooted at its centre, which nests it least.
func (w *writer) writeNewick() error {
	roots, isForest := centres(w.graph.Adjacency())
	if !isForest {
		return problem.At(0, "newick holds only trees, and this graph has a cycle: "+
			"fit a tree to it, or write another format")
	}
	if err := w.spellNames(spellNewick); err != nil {
		return err
	}
	w.remarkOnNewick(len(roots))
	for _, root := range roots {
		if err := w.writeTree(root); err != nil {
			return err
		}
	}
	return nil
}

// centres takes off leaves until each tree has one node left.
func centres(offsets, neighbors []int32) (roots []int32, isForest bool) {
	g := adjacency.Graph{Offsets: offsets, Targets: neighbors}
	degrees := make([]int, g.Vertices())
	sizes := slices.Repeat([]int{1}, g.Vertices())
	isGone := make([]bool, g.Vertices())
	var leaves []int32
	// Going backwards leaves the first of two centres.
	for v := int32(g.Vertices()) - 1; v >= 0; v-- {
		degrees[v] = g.Degree(v)
		if degrees[v] <= 1 {
			leaves = append(leaves, v)
		}
	}
	for head := 0; head < len(leaves); head++ {
		leaf := leaves[head]
		isGone[leaf] = true
		position := slices.IndexFunc(g.Neighbors(leaf), func(v int32) bool { return !isGone[v] })
		if position < 0 {
			roots = append(roots, leaf)
			continue
		}
		parent := g.Neighbors(leaf)[position]
		sizes[parent] += sizes[leaf]
		degrees[parent]--
		if degrees[parent] == 1 {
			leaves = append(leaves, parent)
		}
	}
	slices.Sort(roots)
	slices.SortStableFunc(roots, func(a, b int32) int { return sizes[b] - sizes[a] })
	return roots, len(leaves) == g.Vertices()
}

// spellNewick also quotes an underscore, which the standard reads as a blank, and what
// NEXUS or extended Newick give a meaning.
func spellNewick(name string) (spelled, obstacle string) {
	isSpecial := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`()[]':;,_"#={}`, r) }
	switch {
	case !utf8.ValidString(name):
		return "", notUTF8
	case strings.ContainsFunc(name, func(r rune) bool { return r < ' ' && !strings.ContainsRune("\t\n\r", r) }):
		return "", "it has a control character"
	case !strings.ContainsFunc(name, isSpecial):
		return name, ""
	}
	spelled = "'" + strings.ReplaceAll(name, "'", "''") + "'"
	if strings.Contains(strings.ReplaceAll(spelled, `\\`, ""), `\'`) {
		return "", "Biopython takes a backslash before a quote for an escape"
	}
	return spelled, ""
}

func (w *writer) remarkOnNewick(trees int) {
	offsets, _ := w.graph.Adjacency()
	var numbers, misread int
	for id, spelled := range w.names {
		if strings.HasPrefix(spelled, "'''") || strings.ContainsAny(spelled, "\n\r") {
			misread++
		}
		isInner := w.Tips == 0 && offsets[id+1]-offsets[id] > 1
		if _, err := strconv.ParseFloat(spelled, 64); err == nil && isInner {
			numbers++
		}
	}
	if trees > 1 {
		w.Notice("wrote %d trees, one for each component, the largest first", trees)
	}
	if numbers > 0 {
		w.Notice("named %s by a number, which other programs take for a support value", problem.Count(numbers, "inner node"))
	}
	if misread > 0 {
		w.Notice("wrote %s with a line break or a leading quote, which Biopython drops",
			problem.Count(misread, "name"))
	}
}

// writeTree keeps its own stack, since a tree can be a million nodes deep.
func (w *writer) writeTree(root int32) error {
	type visit struct {
		node, parent int32
		// next is the position of the next neighbour among those of all nodes.
		next   int32
		isOpen bool
	}
	offsets, neighbors := w.graph.Adjacency()
	stack := []visit{{node: root, parent: -1, next: offsets[root]}}
	startChild := func(v *visit) {
		if v.isOpen {
			w.put(",")
		} else {
			w.put("(")
		}
		v.isOpen = true
	}
	for steps := 0; len(stack) > 0; steps++ {
		if steps%1024 == 0 && w.ctx.Err() != nil {
			return w.ctx.Err()
		}
		v := &stack[len(stack)-1]
		if v.next < offsets[v.node+1] {
			child := neighbors[v.next]
			v.next++
			if child != v.parent {
				startChild(v)
				stack = append(stack, visit{node: child, parent: v.node, next: offsets[child]})
			}
			continue
		}
		label := w.names[v.node]
		switch {
		case w.Tips == 0:
		case int(v.node) >= w.Tips:
			label = ""
		case v.isOpen || v.node == root:
			startChild(v)
			w.put(label, ":0")
			label = ""
		}
		if v.isOpen {
			w.put(")")
		}
		w.put(label)
		if v.node != root && (w.hasLengths() || w.Tips > 0) {
			length, _ := w.graph.Weight(int64(v.node), int64(v.parent))
			w.put(":", strconv.FormatFloat(length, 'g', -1, 64))
		}
		stack = stack[:len(stack)-1]
	}
	w.put(";\n")
	return nil
}
