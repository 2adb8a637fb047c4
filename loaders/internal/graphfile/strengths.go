package graphfile

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/nearest"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// With strengths or groups, a row's fate depends on the other rows. So the collector first builds
// a draft of all rows, without lengths, on which the names are settled and the layout is checked.
// The graphs that were asked for are then assembled from the rows.

// strengths is the part of a collector that does so.
type strengths struct {
	// asked is the options as they were given. The collector's own say what its readers must look for.
	asked                 stream.Options
	areStrengths, isDraft bool
	zeroStrengths         int
}

// takeStrengths has the readers look for weights wherever the options need them.
func (c *collector) takeStrengths() {
	c.asked = c.Options
	c.areStrengths = c.Options.Length != "" || c.Options.ChoosesEdges()
	c.Options.Weighted = c.Options.Weighted || c.areStrengths
	c.isDraft = c.areStrengths
}

// weightsName is what messages call the weights that are read.
func (c *collector) weightsName() string {
	if c.areStrengths {
		return "strengths"
	}
	return "lengths"
}

// inTermsOfStrengths rewords a reader's advice, for a user who asked for strengths.
func (c *collector) inTermsOfStrengths(err error) error {
	bad, isBad := errors.AsType[*problem.Error](err)
	if !isBad || !c.areStrengths {
		return err
	}
	option := "Options.KNN"
	if c.asked.Length != "" {
		option = "Options.Length"
	} else if c.asked.Threshold != nil {
		option = "Options.Threshold"
	}
	advice := strings.NewReplacer(
		"drop Options.Weighted", "drop "+option, "and Options.Weighted", "and "+option,
		"other lengths", "other strengths", "the lengths", "the strengths",
	)
	return problem.At(bad.Line, "%s", advice.Replace(bad.Problem))
}

// addToDraft keeps a row for later.
func (c *collector) addToDraft(line int, from, to []byte, weight float64) error {
	u, errFrom := c.builder.AddNode(stream.View(from))
	v, errTo := c.builder.AddNode(stream.View(to))
	if err := cmp.Or(errFrom, errTo); err != nil {
		return problem.At(line, "%v", err)
	}
	switch {
	case u == v:
		c.loops++
	case math.IsNaN(weight):
		return problem.At(line, "the edge from %.60q to %.60q has a weight that is not a number: mend it", from, to)
	case c.areStrengths && weight == 0:
		// The row still names its nodes, as loops do.
		c.rows--
		c.zeroStrengths++
		c.keepRow(givenLength{from: int32(u), to: int32(u)})
		c.keepRow(givenLength{from: int32(v), to: int32(v)})
		return nil
	case !c.areStrengths && (weight < 0 || math.IsInf(weight, 1)):
		return noLength(line, from, to, weight)
	}
	c.keepRow(givenLength{from: int32(u), to: int32(v), line: line, length: weight})
	if err := c.builder.AddEdge(stream.View(from), stream.View(to)); err != nil {
		return problem.At(line, "%v", err)
	}
	return nil
}

func (c *collector) keepRow(row givenLength) {
	// A row is copied once, and is an edge of the draft and of a graph.
	const rowBytes = 104
	c.given = lists.AppendInPieces(c.given, row)
	c.held += rowBytes
	if c.groups != nil {
		c.groups.ofRow = append(c.groups.ofRow, int32(c.groups.current))
	}
}

func (row givenLength) edge() nearest.Edge {
	return nearest.Edge{From: min(row.from, row.to), To: max(row.from, row.to), Line: row.line, Value: row.length}
}

// assembleWhole replaces the draft of a file that holds one graph.
func (c *collector) assembleWhole(draft *Loaded) (_ *Loaded, err error) {
	rows := make([]nearest.Edge, 0, c.rows)
	for _, piece := range c.given {
		for _, row := range piece {
			rows = append(rows, row.edge())
		}
	}
	c.given = nil
	notices := problem.Notices(draft.Notices)
	draft.Graph, err = c.assemble(draft.Graph.NodeCount(), draft.Graph.Name, rows, &notices)
	draft.Notices = notices
	return draft, err
}

// assemble makes the graph of some rows. It changes nothing in the collector.
func (c *collector) assemble(nodes int, name func(int64) string, rows []nearest.Edge, notices *problem.Notices,
) (*csr.Graph, error) {
	rows = slices.DeleteFunc(rows, func(row nearest.Edge) bool { return row.From == row.To })
	slices.SortFunc(rows, func(a, b nearest.Edge) int { return cmp.Or(nearest.Compare(a, b), a.Line-b.Line) })
	edges := rows[:0]
	for _, row := range rows {
		last := len(edges) - 1
		if last < 0 || nearest.Compare(edges[last], row) != 0 {
			edges = append(edges, row)
		} else if err := c.mergeRepeat(&edges[last], row, name); err != nil {
			return nil, err
		}
	}
	if c.groups != nil {
		c.noticeRepeats(notices, len(rows)-len(edges), len(edges))
	}
	if err := c.Meter.Ctx.Err(); err != nil {
		return nil, err
	}
	kind := nearest.Distance
	if c.areStrengths {
		kind = nearest.Strength
	}
	chooser := nearest.New(c.asked, kind)
	return chooser.Build(nodes, name, chooser.OfEdges(nodes, edges), notices)
}

// mergeRepeat keeps the shorter of two rows of one edge, which is the stronger.
func (c *collector) mergeRepeat(kept *nearest.Edge, row nearest.Edge, name func(int64) string) error {
	differs := math.Abs(row.Value-kept.Value) > repeatRounding*min(math.Abs(row.Value), math.Abs(kept.Value))
	if differs && !c.Options.KeepShortest {
		least := "least"
		if c.areStrengths {
			least = "strongest"
		}
		return problem.At(row.Line, "the edge between %.60q and %.60q has weight %v, and elsewhere %v: "+
			"give Options.KeepShortest to keep the %s", name(int64(row.From)), name(int64(row.To)),
			row.Value, kept.Value, least)
	}
	if c.areStrengths == (row.Value > kept.Value) {
		*kept = row
	}
	return nil
}
