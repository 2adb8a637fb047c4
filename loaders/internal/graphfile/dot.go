package graphfile

import (
	"slices"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// dotReader follows the grammar at graphviz.org/doc/info/lang.html. Gonum's parser
// rejects Latin-1, "a" + "b" and "a, b -- c", and its syntax tree alone takes 2.7 times
// the memory that this does to build the graph.
type dotReader struct {
	*collector
	in dotLexer
	// names has each node's by its ID, and mentions has the IDs as they come up.
	names    [][]byte
	mentions []int32
	// subgraphs has the mentions in each subgraph, which a name can open again.
	subgraphs map[string][]span
	// implied counts the work that groups have caused, beyond an edge a mention.
	implied int
}

// span is a range of mentions.
type span struct{ start, end int }

// acceptHeader moves past "strict digraph name {".
func (l *dotLexer) acceptHeader() (isDirected, ok bool) {
	l.acceptKeyword("strict")
	isDirected = l.acceptKeyword("digraph")
	if !isDirected && !l.acceptKeyword("graph") {
		return false, false
	}
	if l.isName() {
		l.advance()
	}
	return isDirected, l.accept('{')
}

func isDOT(_ stream.Source, t stream.Text) bool {
	l := dotLexer{Scanner: stream.HeadScanner(t)}
	l.advance()
	_, ok := l.acceptHeader()
	return ok
}

func readDOT(c *collector, t stream.Text) error {
	r := &dotReader{collector: c, in: dotLexer{Scanner: stream.NewScanner(t)}}
	for r.in.advance(); r.in.kind != stream.AtEnd; r.in.accept(';') {
		line := r.in.start
		isDirected, ok := r.in.acceptHeader()
		if !ok {
			r.expected(`"graph {" or "digraph {"`)
		}
		r.check(c.startGraph(line))
		c.isDirected = c.isDirected || isDirected && !c.isSkipping
		r.subgraphs = map[string][]span{}
		r.statements(0, nil)
	}
	return r.in.Failure()
}

// check ends the text at an error.
func (r *dotReader) check(err error) {
	if err != nil {
		r.in.Fail(err)
		r.in.kind = stream.AtEnd
	}
}

func (r *dotReader) expected(what string) {
	if r.in.kind == stream.AtEnd {
		r.check(problem.CutShort(r.in.Line, what))
	} else {
		r.check(problem.At(r.in.start, "%.40q stands where DOT needs %s: "+
			"mend the line, and quote names that are not plain words", r.in.Token, what))
	}
}

// statements reads up to and past a closing brace.
func (r *dotReader) statements(depth int, defaults attributes) {
	if depth > stream.MaxNesting {
		r.check(stream.TooDeep(r.in.Line))
	}
	var groups [][]span
	for !r.in.accept('}') {
		switch {
		case r.in.kind == stream.AtEnd:
			r.expected("its last closing brace")
			return
		case r.in.accept(';'):
		case r.in.acceptKeyword("edge"):
			defaults = r.attributeLists(defaults, true, false)
		case r.in.acceptKeyword("node") || r.in.acceptKeyword("graph"):
			r.attributeLists(nil, false, false)
		default:
			line := r.in.start
			before := len(r.mentions)
			for groups = append(groups[:0], r.group(depth, defaults)); r.in.accept(stream.EdgeToken); {
				groups = append(groups, r.group(depth, defaults))
				if len(groups) > 2 {
					r.check(r.hold(0))
				}
			}
			found := r.attributeLists(defaults, len(groups) > 1, len(r.mentions) > before)
			for i := 1; i < len(groups); i++ {
				r.check(r.join(line, groups[i-1], groups[i], found))
			}
		}
	}
}

// group reads a subgraph or a list of nodes, or skips "name = value".
func (r *dotReader) group(depth int, defaults attributes) []span {
	start := len(r.mentions)
	if r.in.isKeyword("subgraph") || r.in.kind == '{' {
		name := ""
		if r.in.acceptKeyword("subgraph") && r.in.isName() {
			name = string(r.name())
		}
		if r.in.accept('{') {
			r.statements(depth+1, defaults)
		} else if name == "" {
			r.expected("an opening brace")
		}
		if name == "" {
			return []span{{start, len(r.mentions)}}
		}
		r.check(r.hold(len(name)))
		r.subgraphs[name] = append(r.subgraphs[name], span{start, len(r.mentions)})
		return r.subgraphs[name]
	}
	for more := true; more; more = r.in.accept(',') {
		line := r.in.start
		name := r.name()
		if r.in.accept('=') {
			r.name()
			return nil
		}
		r.mention(line, name)
		// A port says where on the node to draw the edge.
		for r.in.accept(':') {
			r.name()
		}
	}
	return []span{{start, len(r.mentions)}}
}

// name moves past a name and returns it, valid until the next call.
func (r *dotReader) name() []byte {
	r.endNames[0] = append(r.endNames[0][:0], r.in.Token...)
	if r.in.isName() {
		r.in.advance()
	} else {
		r.expected("a name")
	}
	return r.endNames[0]
}

func (r *dotReader) mention(line int, name []byte) {
	id, err := r.node(line, name)
	r.check(err)
	if err != nil || r.isSkipping {
		return
	}
	if id == int64(len(r.names)) {
		r.names = append(r.names, slices.Clone(name))
		r.check(r.hold(len(name)))
	}
	const bytesPerMention = 12
	r.mentions = append(r.mentions, int32(id))
	r.held += bytesPerMention
}

// attributeLists adds to found those of edges. A node is the one last mentioned.
func (r *dotReader) attributeLists(found attributes, areOfEdges, isOfNode bool) attributes {
	for r.in.accept('[') {
		for r.in.kind != stream.AtEnd && r.in.kind != ']' {
			r.endNames[1] = append(r.endNames[1][:0], r.name()...)
			if r.in.accept('=') {
				if value := r.name(); areOfEdges {
					found = r.with(found, stream.View(r.endNames[1]), stream.View(value))
				} else if stream.View(r.endNames[1]) == "label" && isOfNode {
					r.hidesLabels = r.hidesLabels ||
						!lists.IsAmong(stream.View(value), "", `\N`, stream.View(r.names[r.mentions[len(r.mentions)-1]]))
				}
			}
			_ = r.in.accept(',') || r.in.accept(';')
		}
		if !r.in.accept(']') {
			r.expected("a closing bracket")
		}
	}
	return found
}

// members returns the nodes of a group, each once.
func (r *dotReader) members(group []span) (nodes []int32) {
	if len(group) == 1 && group[0].end-group[0].start == 1 {
		return r.mentions[group[0].start:group[0].end]
	}
	for _, s := range group {
		nodes = append(nodes, r.mentions[s.start:s.end]...)
	}
	r.implied += len(group) + len(nodes)
	slices.Sort(nodes)
	return slices.Compact(nodes)
}

func (r *dotReader) join(line int, fromGroup, toGroup []span, found attributes) error {
	if r.in.Failure() != nil {
		return nil
	}
	from, to := r.members(fromGroup), r.members(toGroup)
	r.implied += len(from) * len(to)
	if r.implied > stream.MaxImplied+4*len(r.mentions) {
		return problem.At(line, "groups in braces imply more edges than the limit of %d: write the edges out",
			stream.MaxImplied)
	}
	for _, u := range from {
		for _, v := range to {
			if err := r.attributedEdge(line, r.names[u], r.names[v], found); err != nil {
				return err
			}
		}
	}
	return nil
}
