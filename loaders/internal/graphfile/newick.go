package graphfile

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// newickReader reads trees such as "((a:1,b:2):0.5,c);", by Gary Olsen's description of the
// Newick standard. As in most programs, underscores are kept and blanks need no quotes.
type newickReader struct {
	*stream.Scanner
	// clades are the nodes of the last tree, each before its children.
	clades []clade
	// hold is told of each clade, for the limit on memory.
	hold func(textBytes int) error
	// hasLengths and isNested tell a tree from a tuple.
	hasLengths, isNested bool
	// translation has the names for which a NEXUS file's trees have numbers.
	translation map[string]string
}

type clade struct {
	line, parent  int
	label, length string
	isQuoted      bool
}

// mostLevels is far above the limit of other formats, since a path nests as deeply as it is long.
const mostLevels = stream.MaxImplied

// isNewick tries the head, since an edge list whose names are tuples starts in the same way.
func isNewick(s stream.Source, t stream.Text) bool {
	r := &newickReader{Scanner: stream.HeadScanner(t), hold: func(int) error { return nil }}
	if r.next() != '(' {
		return false
	}
	isEnded := false
	for r.next() != stream.AtEnd {
		if err := r.readTree(); err != nil {
			isCut := r.Peek() == stream.AtEnd && (r.isNested || !t.IsWhole)
			return isCut || r.hasLengths || s.HasExtension(".nwk", ".newick", ".tre", ".tree")
		}
		isEnded = r.Previous == ';'
	}
	return isEnded || r.hasLengths || r.isNested || !t.IsWhole
}

func newNewickReader(c *collector, t stream.Text) *newickReader {
	return &newickReader{Scanner: stream.NewScanner(t), hold: c.hold}
}

func readNewick(c *collector, t stream.Text) error {
	r := newNewickReader(c, t)
	for r.next() != stream.AtEnd {
		r.Fail(r.addTree(c))
	}
	return r.Failure()
}

// next skips blanks and [comments], and returns the byte after them.
func (r *newickReader) next() int {
	for depth := 0; ; r.Skip() {
		switch c := r.Peek(); {
		case c == stream.AtEnd:
			return c
		case c == '[':
			depth++
		case c == ']' && depth > 0:
			depth--
		case depth == 0 && !stream.IsSpace(c):
			return c
		}
	}
}

// word reads a quoted text, or else up to one of the stops or the line's end. It may be empty.
func (r *newickReader) word(stops string) string {
	r.Token = r.Token[:0]
	quote := r.next()
	if quote != '\'' && quote != '"' {
		isStop := func(c int) bool { return c == '\r' || c == '\n' || strings.IndexByte(stops, byte(c)) >= 0 }
		for r.Peek() != stream.AtEnd && !isStop(r.Peek()) {
			r.Keep()
		}
		return string(bytes.TrimSpace(r.Token))
	}
	for r.Skip(); r.Peek() != stream.AtEnd; r.Keep() {
		// Inside quotes, a quote is written twice.
		if r.SkipIf(byte(quote)) && r.Peek() != quote {
			break
		}
	}
	return string(r.Token)
}

// readTree needs no recursion, since a clade knows its parent.
func (r *newickReader) readTree() error {
	r.clades = append(r.clades[:0], clade{parent: -1})
	current, depth := 0, 0
	addChild := func(parent int) {
		current = len(r.clades)
		r.clades = append(r.clades, clade{parent: parent})
	}
	for isFresh := true; ; {
		if isFresh && r.next() == '(' {
			r.Skip()
			depth++
			if depth > mostLevels {
				return problem.At(r.Line, "the nesting is deeper than the limit of %d levels: check that this is a tree", mostLevels)
			}
			if err := r.hold(0); err != nil {
				return err
			}
			r.isNested = r.isNested || depth > 1
			addChild(current)
			continue
		}
		if err := r.readLabel(&r.clades[current]); err != nil {
			return err
		}
		switch c := r.next(); {
		case c == ',' && depth > 0:
			addChild(r.clades[current].parent)
			isFresh = true
		case c == ')' && depth > 0:
			current = r.clades[current].parent
			depth--
			isFresh = false
		case depth == 0 && (c == ';' || c == stream.AtEnd):
			r.SkipIf(';')
			return nil
		case c == stream.AtEnd:
			return problem.CutShort(r.Line, "the tree's last closing bracket")
		default:
			return problem.At(r.Line, "%q is out of place in a Newick tree: "+
				"check that the brackets pair up, and quote the names that hold any of ( ) [ ] : ; ,", rune(c))
		}
		r.Skip()
	}
}

// readLabel reads "name:length". After further colons, a network may have a support and a probability.
func (r *newickReader) readLabel(node *clade) error {
	const punctuation = "()[]:;,"
	node.isQuoted = r.next() == '\'' || r.next() == '"'
	node.label = r.word(punctuation)
	node.line = r.Line
	for isFirst := true; r.next() == ':'; isFirst = false {
		r.Skip()
		if number := r.word(punctuation); isFirst {
			node.length = number
		}
	}
	r.hasLengths = r.hasLengths || table.IsNumber([]byte(node.length))
	return r.hold(len(node.label) + len(node.length))
}

// addTree reads a tree, and adds an edge from each node to its parent.
func (r *newickReader) addTree(c *collector) error {
	if err := c.startGraph(r.Line); err != nil {
		return err
	}
	held := c.held
	if err := r.readTree(); err != nil || c.isSkipping {
		c.held = held
		return err
	}
	names := r.nameClades(c)
	if root := r.clades[0]; len(r.clades) == 1 && root.label != "" {
		_, err := c.node(root.line, []byte(names[0]))
		return err
	}
	for i, node := range r.clades[1:] {
		child, parent := []byte(names[i+1]), []byte(names[node.parent])
		if err := c.weightedEdge(node.line, child, parent, []byte(node.length)); err != nil {
			return err
		}
	}
	return nil
}

// hybridTag returns the end of a label such as "x#H1". In extended Newick, all that have it are one node.
// In quotes it is mere text.
func (c clade) hybridTag() string {
	if c.isQuoted {
		return ""
	}
	_, tag, _ := strings.Cut(c.label, "#")
	for _, kind := range [...]string{"H", "LGT", "R"} {
		number, isKind := strings.CutPrefix(tag, kind)
		if _, isNumber := table.WholeNumber([]byte(number)); isKind && isNumber {
			return "#" + tag
		}
	}
	return ""
}

// nameClades keeps the labels that occur once. The others, such as support values and empty ones,
// get the clade's position after them.
func (r *newickReader) nameClades(c *collector) []string {
	names := make([]string, len(r.clades))
	uses := map[string]int{}
	for i, node := range r.clades {
		names[i] = cmp.Or(node.hybridTag(), node.label)
		if isLeaf := i+1 == len(r.clades) || r.clades[i+1].parent != i; isLeaf {
			names[i] = cmp.Or(r.translation[names[i]], names[i])
		}
		uses[names[i]]++
	}
	renamed := 0
	for i, name := range names {
		if name != "" && uses[name] == 1 || r.clades[i].hybridTag() != "" {
			continue
		}
		renamed++
		names[i] = cmp.Or(name, "node") + "@" + strconv.Itoa(i+1)
		for uses[names[i]] > 0 {
			names[i] += "'"
		}
	}
	if renamed > 0 {
		c.Notice("numbered %s whose label is missing or shared, as in node@1", problem.Count(renamed, "node"))
	}
	return names
}
