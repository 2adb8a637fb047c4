package table

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/period"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// Grouper sorts a table's rows into groups, by Options.GroupBy and Options.Window.
type Grouper struct {
	// Names has the groups in the order of their first rows.
	Names []string

	options stream.Options
	// nameColumn and timeColumn are -1 where they are not asked for.
	nameColumn, timeColumn int
	periods                *period.Cutter
	positions              map[groupKey]int
	// lastTime and lastPeriod spare most of the parsing, since equal times tend to stand together.
	lastTime   []byte
	lastPeriod int64
}

type groupKey struct {
	name   string
	period int64
}

// NewGrouper takes options that are valid.
func NewGrouper(options stream.Options) *Grouper {
	g := &Grouper{options: options, positions: map[groupKey]int{}}
	if options.Window != "" {
		g.periods, _ = period.New(options.Window)
	}
	return g
}

// wantedHeadings leaves out the columns that are given by position.
func (g *Grouper) wantedHeadings() []string {
	return slices.DeleteFunc([]string{g.options.GroupBy, g.options.TimeColumn}, func(column string) bool {
		_, err := strconv.Atoi(column)
		return column == "" || err == nil
	})
}

// isHeadings recognises a row by the headings that the options name.
func (g *Grouper) isHeadings(r Row) bool {
	wanted := g.wantedHeadings()
	return len(wanted) > 0 && lists.InAll(wanted, func(heading string) bool { return r.Column(heading) >= 0 })
}

// Locate finds the grouping columns. first is the table's first row.
func (g *Grouper) Locate(headings, first Row, width int) (err error) {
	if headings.Fields != nil {
		first = headings
	}
	find := func(option, wanted string) (int, error) {
		if wanted == "" {
			return -1, nil
		}
		column := headings.Column(wanted)
		if position, err := strconv.Atoi(wanted); err == nil {
			column = position - 1
		} else if column < 0 && g.options.Header != "no" && first.Column(wanted) >= 0 {
			// The other column is the one that is missing, which hid the headings.
			column = first.Column(wanted)
		}
		if column < 0 || column >= width {
			return 0, problem.At(first.Number, "there is no column %.60q among %.40q: "+
				"give %s a heading, or a position from 1 to %d", wanted, first.First(), option, width)
		}
		return column, nil
	}
	g.nameColumn, err = find("Options.GroupBy", g.options.GroupBy)
	if err != nil {
		return err
	}
	g.timeColumn, err = find("Options.TimeColumn", g.options.TimeColumn)
	return err
}

// Uses reports whether a column holds the groups or the times.
func (g *Grouper) Uses(column int) bool {
	return g != nil && (column == g.nameColumn || column == g.timeColumn)
}

// Of returns the position of a row's group.
func (g *Grouper) Of(r Row) (int, error) {
	var key groupKey
	if g.nameColumn >= 0 {
		key.name = strings.TrimSpace(stream.View(r.Cell(g.nameColumn)))
		if key.name == "" {
			return 0, problem.At(r.Number, "the row has no group in column %d: fill it in, or remove the row",
				g.nameColumn+1)
		}
	}
	if g.timeColumn >= 0 {
		if err := g.findPeriod(r); err != nil {
			return 0, err
		}
		key.period = g.lastPeriod
	}
	position, isKnown := g.positions[key]
	if !isKnown {
		position = len(g.Names)
		key.name = strings.Clone(key.name)
		g.positions[key] = position
		g.Names = append(g.Names, g.nameOf(key))
	}
	return position, nil
}

func (g *Grouper) findPeriod(r Row) (err error) {
	cell := r.Cell(g.timeColumn)
	if len(cell) > 0 && slices.Equal(cell, g.lastTime) {
		return nil
	}
	g.lastTime = append(g.lastTime[:0], cell...)
	text := strings.TrimSpace(stream.View(cell))
	if g.options.Decimal == "comma" {
		text = strings.Replace(strings.ReplaceAll(text, ".", ""), ",", ".", 1)
	}
	g.lastPeriod, err = g.periods.Of(text)
	if err != nil {
		return problem.At(r.Number, "the time %.40q in column %d %v", cell, g.timeColumn+1, err)
	}
	return nil
}

// Finish checks the times as a whole.
func (g *Grouper) Finish() error {
	if g.periods == nil {
		return nil
	}
	if err := g.periods.Doubt(); err != nil {
		return problem.At(0, "%v", err)
	}
	return nil
}

func (g *Grouper) nameOf(key groupKey) string {
	switch {
	case g.timeColumn < 0:
		return key.name
	case g.nameColumn < 0:
		return g.periods.Start(key.period)
	}
	return key.name + "/" + g.periods.Start(key.period)
}
