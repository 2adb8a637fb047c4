package graphfile

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"unsafe"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// weights is the part of a collector that turns a file's weights into lengths.
type weights struct {
	table.Numbers
	// isOneByDefault is for formats that leave out a weight of 1.
	isOneByDefault bool
	defaults       int
	hasWeights     bool
	// attribute is the one that has given the lengths so far.
	attribute string
	// numeric has the first few attributes that hold numbers.
	numeric []string
	// given has every length, in pieces, to check repeated edges against the graph.
	given [][]givenLength
}

// repeatRounding is for a matrix that is symmetric on paper, and differs in its last digits.
const repeatRounding = 1e-14

type givenLength struct {
	from, to int32
	line     int
	length   float64
}

// attributes holds those of an edge's attributes that could be its weight.
type attributes []attribute

type attribute struct{ name, value string }

// with returns a with an attribute set, if it could be the weight. It does not
// change a, so defaults can be shared.
func (c *collector) with(a attributes, name, value string) attributes {
	if len(c.numeric) < problem.MostListed && !slices.Contains(c.numeric, name) && !lists.IsAmong(name, "id", "key") &&
		table.IsNumber([]byte(value)) && !table.IsTimeHeading(name) {
		c.numeric = append(c.numeric, strings.Clone(name))
	}
	wanted := c.Options.WeightColumn
	if !c.Options.Weighted || wanted == "" && !table.IsUsualWeightName(name) ||
		wanted != "" && !strings.EqualFold(name, wanted) {
		return a
	}
	changed := slices.DeleteFunc(slices.Clone(a), func(old attribute) bool { return strings.EqualFold(old.name, name) })
	return append(changed, attribute{strings.Clone(name), strings.Clone(value)})
}

// attributedEdge adds an edge whose weight is among its attributes.
func (c *collector) attributedEdge(line int, from, to []byte, a attributes) error {
	if len(a) == 0 || c.isSkipping {
		return c.edge(line, from, to)
	}
	for _, candidate := range a {
		if c.attribute != "" && !strings.EqualFold(c.attribute, candidate.name) {
			return problem.At(line, "both %.60q and %.60q could be the lengths: choose one with Options.WeightColumn",
				c.attribute, candidate.name)
		}
		c.attribute = candidate.name
	}
	return c.weightedEdge(line, from, to, bytes.TrimSpace([]byte(a[0].value)))
}

// weightedEdge adds an edge whose weight is text, which is empty if it has none.
func (c *collector) weightedEdge(line int, from, to, weight []byte) error {
	if !c.Options.Weighted || c.isSkipping || !c.isBipartite && bytes.Equal(from, to) {
		c.hasWeights = c.hasWeights || len(weight) > 0 && stream.View(weight) != "1"
		return c.add(line, from, to, 1)
	}
	if len(weight) == 0 && c.isOneByDefault {
		c.defaults++
		return c.add(line, from, to, 1)
	}
	if len(weight) == 0 {
		return c.lacksWeight(line, "the edge has")
	}
	length, ok := c.Parse(line, weight)
	if !ok {
		return problem.At(line, "the weight %.40q is no number: "+
			"mend it, choose other lengths with Options.WeightColumn, or drop Options.Weighted", string(weight))
	}
	return c.add(line, from, to, length)
}

func (c *collector) lacksWeight(line int, subject string) error {
	switch {
	case len(c.numeric) > 0:
		return problem.At(line, "%s no weight: choose one of the attributes %.40q with Options.WeightColumn, "+
			"or drop Options.Weighted", subject, c.numeric)
	case c.Options.WeightColumn != "":
		return problem.At(line, "%s no weight %q: fill it in, or drop Options.WeightColumn and Options.Weighted",
			subject, c.Options.WeightColumn)
	}
	return problem.At(line, "%s no weight: fill it in, or drop Options.Weighted", subject)
}

// valuedEdge adds an edge whose weight is a matrix's entry.
func (c *collector) valuedEdge(line int, from, to []byte, value float64) error {
	isDiagonal := bytes.Equal(from, to) && !c.isBipartite
	c.entries.Observe(value, isDiagonal)
	if math.IsNaN(value) && !isDiagonal {
		return problem.At(line, "the entry for %.60q and %.60q is not a number: write 0 where there is no edge", from, to)
	}
	// Matrices of lengths often mark a missing edge so, and would be read as complete graphs.
	if math.IsInf(value, 0) && !isDiagonal {
		return problem.At(line, "the entry for %.60q and %.60q is infinite: write 0 where there is no edge", from, to)
	}
	c.hasWeights = c.hasWeights || value != 1
	return c.add(line, from, to, value)
}

func noLength(line int, from, to []byte, length float64) error {
	return problem.At(line, "the edge from %.60q to %.60q has weight %v, "+
		"and a length must be finite and not negative: "+
		"mend it, choose other lengths with Options.WeightColumn, or drop Options.Weighted", from, to, length)
}

func (c *collector) addWithLength(line int, from, to []byte, length float64) error {
	if c.entries.hasNegative && !c.entries.IsOutOfRange && c.entries.hasFraction {
		return problem.At(line, "the entry for %.60q and %.60q is %v, and a length must not be negative: "+
			"give Options.As=correlations in place of Options.Weighted if these are correlations", from, to, length)
	}
	if !(length >= 0) || math.IsInf(length, 1) {
		return noLength(line, from, to, length)
	}
	if err := c.builder.AddEdgeWithLength(stream.View(from), stream.View(to), length); err != nil {
		return problem.At(line, "%v", err)
	}
	if c.Options.KeepShortest {
		return nil
	}
	// Both nodes exist by now.
	u, _ := c.builder.AddNode(stream.View(from))
	v, _ := c.builder.AddNode(stream.View(to))
	c.given = lists.AppendInPieces(c.given, givenLength{from: int32(u), to: int32(v), line: line, length: length})
	c.held += int64(unsafe.Sizeof(givenLength{}))
	return nil
}

func (c *collector) finishWeights(g *csr.Graph) error {
	switch {
	case !c.Options.Weighted && len(c.numeric) > 0:
		c.Notice("ignored the edge attributes %.40q: Options.Weighted or Options.WeightColumn takes weights as lengths",
			c.numeric)
	case !c.Options.Weighted && c.hasWeights:
		c.Notice("ignored the weights: Options.Weighted takes them as lengths")
	case c.defaults > 0 && c.defaults == c.rows-c.loops:
		return c.lacksWeight(0, "the edges have")
	case c.defaults > 0:
		c.Notice("gave length 1, the format's default, to %s without a weight", problem.Count(c.defaults, "edge"))
	}
	if err := c.CheckMarks(); err != nil || c.isDraft || c.rows-c.loops == g.EdgeCount() {
		return err
	}
	for _, piece := range c.given {
		for _, e := range piece {
			if shortest, _ := g.Weight(int64(e.from), int64(e.to)); e.from != e.to &&
				e.length-shortest > repeatRounding*shortest {
				return problem.At(e.line, "the edge from %.60q to %.60q has weight %v, and elsewhere %v: "+
					"give Options.KeepShortest, or drop Options.Weighted",
					g.Name(int64(e.from)), g.Name(int64(e.to)), e.length, shortest)
			}
		}
	}
	return nil
}
