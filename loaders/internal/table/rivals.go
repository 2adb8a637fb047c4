package table

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// This file tests the guess that the first two columns are the ends of an edge. Ends share their
// values and seldom agree within a row; times are sorted; a relation has few values. Small whole
// numbers share values by chance, so no sign counts alone.

// column is what a sample shows of one column.
type column struct {
	cells [][]byte
	// counts says how often each value occurs. whole has the same values, if all are whole numbers.
	counts            map[string]int
	whole             map[float64]bool
	least, greatest   float64
	isSorted, isWords bool
}

func newColumn(cells [][]byte) *column {
	c := &column{cells: cells, counts: map[string]int{}, isSorted: isSorted(cells)}
	whole := map[float64]bool{}
	numbers := 0
	c.least, c.greatest = math.Inf(1), math.Inf(-1)
	for _, cell := range cells {
		c.counts[stream.View(cell)]++
	}
	for cell := range c.counts {
		if !IsNumber([]byte(cell)) {
			continue
		}
		numbers++
		if value, ok := ParseFloat([]byte(cell)); ok && value == math.Trunc(value) {
			whole[value] = true
			c.least = min(c.least, value)
			c.greatest = max(c.greatest, value)
		}
	}
	c.isWords = 2*numbers < len(c.counts)
	if len(whole) == len(c.counts) {
		c.whole = whole
	}
	return c
}

func compareCells(a, b []byte) int {
	x, isNumber := ParseFloat(a)
	if !isNumber {
		return bytes.Compare(a, b)
	}
	y, _ := ParseFloat(b)
	return cmp.Compare(x, y)
}

// isSorted takes either direction.
func isSorted(cells [][]byte) bool {
	return slices.IsSortedFunc(cells, compareCells) ||
		slices.IsSortedFunc(cells, func(a, b []byte) int { return compareCells(b, a) })
}

// areTimes recognises dates, times of day, and Unix times from 1989 to 2039 in seconds or milliseconds.
func areTimes(cells [][]byte) bool {
	isDate := func(cell []byte) bool {
		return len(cell) >= len("12:00") && IsDigit(cell[0]) && !IsNumber(cell) &&
			(bytes.Count(cell, []byte("-")) == 2 || bytes.Count(cell, []byte("/")) == 2 || bytes.ContainsRune(cell, ':'))
	}
	isUnixTime := func(cell []byte) bool {
		value, _ := ParseFloat(cell)
		return 6e8 < value && value < 2.2e9 || 6e11 < value && value < 2.2e12
	}
	return len(cells) > 0 && (lists.InAll(cells, isDate) || lists.InAll(cells, isUnixTime))
}

// couldBeNames needs more values than a yes or a no, or a sign, would have.
func couldBeNames(cells [][]byte) bool {
	const fewestNames = 4
	return !lists.InMost(cells, IsFraction) && !areTimes(cells) && len(lists.IndexOf(cells)) >= fewestNames
}

// pairing is what a sample shows of two columns taken as the ends of edges.
type pairing struct {
	a, b *column
	// shared counts the values that both have, edges the different pairs, and loops the rows with one value twice.
	shared, edges, loops int
	// chanceLoops is how many loops there would be if the columns had nothing to do with each other.
	chanceLoops float64
	// isOrdered says that one column is the less in every row, as a parent's number often is.
	isOrdered bool
}

func newPairing(a, b *column) pairing {
	p := pairing{a: a, b: b}
	for value, count := range a.counts {
		if other := b.counts[value]; other > 0 {
			p.shared++
			p.chanceLoops += float64(count*other) / float64(len(a.cells))
		}
	}
	edges := map[[2]string]bool{}
	orders := [3]int{}
	for i, cell := range a.cells {
		edges[[2]string{stream.View(cell), stream.View(b.cells[i])}] = true
		orders[1+compareCells(cell, b.cells[i])]++
		if bytes.Equal(cell, b.cells[i]) {
			p.loops++
		}
	}
	p.edges = len(edges)
	p.isOrdered = max(orders[0], orders[2]) == len(a.cells)
	return p
}

func (p pairing) fewerValues() int { return min(len(p.a.counts), len(p.b.counts)) }

// jaccard is the share of all values that both columns have.
func (p pairing) jaccard() float64 {
	return float64(p.shared) / float64(len(p.a.counts)+len(p.b.counts)-p.shared)
}

// couldBeEdges wants values of one kind and of like variety, and a loop in at most one row of fifty.
func (p pairing) couldBeEdges() bool {
	return p.a.isWords == p.b.isWords && 50*p.loops <= len(p.a.cells) &&
		5*p.fewerValues() >= max(len(p.a.counts), len(p.b.counts))
}

// sharesBeyondChance is for words and scattered numbers. What chance would give shows in how many
// numbers are shared after a small shift.
func (p pairing) sharesBeyondChance() bool {
	shifts := []float64{-2, -1, 1, 2}
	chance := 0.0
	for value := range p.a.whole {
		for _, shift := range shifts {
			if p.b.whole[value+shift] {
				chance += 1 / float64(len(shifts))
			}
		}
	}
	// The sample of a large graph shares a small part of its values, but many.
	excess := float64(p.shared) - 2*chance
	return excess >= 20 || excess >= 3 && 4*p.shared >= p.fewerValues() || p.sharesFarFromZero()
}

// spansOneRange is for numbers that lie too close together for sharing to show much. The shares
// were chosen on random graphs of 12 to 1,500 nodes, with weights, times and relations.
func (p pairing) spansOneRange() bool {
	// Ratings from 1 to 5 must not pass for nodes.
	const fewestNodes, highestRating = 5, 5
	if p.a.whole == nil || p.b.whole == nil || p.fewerValues() < fewestNodes ||
		min(p.a.greatest, p.b.greatest) <= highestRating {
		return false
	}
	either := max(p.a.greatest, p.b.greatest) - min(p.a.least, p.b.least)
	overlap := (min(p.a.greatest, p.b.greatest) - max(p.a.least, p.b.least)) / either
	isPartOfMany := len(p.a.cells) > SampleRows && overlap >= 0.75
	isHierarchy := p.isOrdered && 4*p.shared >= 3*p.fewerValues()
	return isPartOfMany || isHierarchy || overlap >= 0.65 && p.jaccard() >= 0.2
}

// sharesFarFromZero recognises ids such as 1001 to 1030. Weights that are as close together start near 0.
func (p pairing) sharesFarFromZero() bool {
	least := min(p.a.least, p.b.least)
	return p.spansOneRange() && p.shared >= 3 && least > max(p.a.greatest, p.b.greatest)/3
}

// roleBeside says what a column may be instead of an end, or "". It is an end in the usual
// pairing, and none in the rival.
func (c *column) roleBeside(usual, rival pairing) string {
	foreign := 0
	for value := range c.counts {
		if rival.a.counts[value] == 0 && rival.b.counts[value] == 0 {
			foreign++
		}
	}
	hasFewValues := 2*len(c.counts) <= rival.fewerValues()
	rows := len(c.cells)
	// A list with weights gives each pair once, while a head often has one relation to several tails.
	// Only in a hierarchy does it not.
	repeatsPairs := usual.edges < rival.edges
	isHierarchy := len(rival.a.counts) == rows || len(rival.b.counts) == rows && rival.isOrdered
	isFewWords := c.isWords && len(c.counts) > 1 && len(c.counts) <= min(rival.fewerValues(), rows/2)
	switch {
	case c.isSorted && len(c.whole) == rows && c.greatest-c.least < float64(rows):
		// A list of each node's parent counts up too.
		isParents := usual.isOrdered && usual.shared > 0
		if !isParents && (usual.loops > 0 || foreign > 1) && len(rival.a.counts) < rows {
			return "counts up like an index"
		}
	case (hasFewValues || isFewWords) && repeatsPairs, isFewWords && isHierarchy && rival.jaccard() >= 0.25:
		return "has few values, as a relation has"
	case c.isSorted && len(c.counts) >= 4 && (2*foreign >= len(c.counts) || usual.loops > 0):
		return "is sorted, as times are"
	case areTimes(c.cells):
		return "holds times"
	case usual.shared == 0 && rival.chanceLoops >= 3 && rival.jaccard() >= 0.5:
		return "shares none"
	}
	return ""
}

// DoubtEnds stops if the rows of a table without headings, all of one width, suggest other ends
// than the first two columns. It may read ahead.
func (t *Table) DoubtEnds(rows []Row, isBipartite bool) error {
	width := len(rows[0].Fields)
	refuse := func(ends [2]int, cause string) error {
		return problem.At(rows[0].Number, "in rows such as %.40q, %s: give Options.Columns=%d,%d if those are the ends "+
			"of an edge, or Options.Columns=1,2; if names hold the separator, quote them",
			rows[0].First(), cause, ends[0]+1, ends[1]+1)
	}
	if end, found := thirdAsEnd(rows); found {
		return refuse([2]int{end, 2}, "column 3 could be an end of the edge")
	}
	// Ends further to the right than this have headings.
	const mostColumns = 12
	var others []int
	for at := 2; at < min(width, mostColumns); at++ {
		if couldBeNames(CellsOf(rows, at)) {
			others = append(others, at)
		}
	}
	commented := t.commentedHeadings(width)
	headed, isHeaded := commented.pairedEnds()
	isHeaded = isHeaded && headed != [2]int{0, 1}
	if len(others) == 0 && !isHeaded {
		return nil
	}
	// In a graph of a hundred thousand nodes, so many rows share some dozens of names.
	const moreRows = 2048
	rows = slices.DeleteFunc(slices.Concat(rows, t.ReadAhead(moreRows)), func(r Row) bool {
		return len(r.Fields) != width
	})
	columns := map[int]*column{}
	for _, at := range append([]int{0, 1}, others...) {
		columns[at] = newColumn(CellsOf(rows, at))
	}
	usual := newPairing(columns[0], columns[1])
	if isHeaded && !usual.sharesBeyondChance() {
		return refuse(headed, fmt.Sprintf("the comment above heads columns %d and %d as a pair",
			headed[0]+1, headed[1]+1))
	}
	isIDHeaded := isIDHeading(commented.Cell(0)) || isVagueIDHeading(commented.Cell(0))
	if isIDHeaded && len(usual.a.counts) == len(rows) && usual.shared == 0 && columns[2] != nil &&
		newPairing(columns[1], columns[2]).shared > 1 {
		return refuse([2]int{1, 2}, "the comment above heads column 1 as the id of each row")
	}
	if t.Separator == Blanks && columns[2] != nil && isOneName(usual, columns[2]) {
		return refuse([2]int{0, 2}, "columns 1 and 2 go together like the words of one name")
	}
	for i, b := range others {
		for _, a := range append([]int{0, 1}, others[:i]...) {
			if cause := rivalry(columns, usual, a, b, isBipartite); cause != "" {
				return refuse([2]int{a, b}, cause)
			}
		}
	}
	return nil
}

// rivalry says why the columns a and b could be the ends in place of the usual ones, or returns "".
func rivalry(columns map[int]*column, usual pairing, a, b int, isBipartite bool) string {
	rival := newPairing(columns[a], columns[b])
	sharing := fmt.Sprintf("columns %d and %d share their values", a+1, b+1)
	keepsOneEnd := a < 2
	// Two further columns of few values may be the classes of the ends.
	areClasses := !keepsOneEnd && 2*rival.fewerValues() < usual.fewerValues()
	switch {
	case !rival.couldBeEdges():
	case rival.sharesBeyondChance() && !usual.sharesBeyondChance() && 2*usual.shared <= rival.shared && !areClasses:
		return sharing
	case isBipartite || !rival.spansOneRange():
	case !keepsOneEnd && usual.shared == 0 && 2*usual.fewerValues() <= rival.fewerValues():
		return sharing + ", while one of the first two has few"
	case keepsOneEnd && b == 2:
		if role := columns[1-a].roleBeside(usual, rival); role != "" {
			return fmt.Sprintf("%s, while column %d %s", sharing, 2-a, role)
		}
	}
	return ""
}

// thirdAsEnd returns the column that the third may pair with: if it has words of that one, or if
// the other is a mere mark, as in "a -> b" and "e 1 2".
func thirdAsEnd(rows []Row) (end int, found bool) {
	third := CellsOf(rows, 2)
	for end := range 2 {
		cells, others := CellsOf(rows, end), CellsOf(rows, 1-end)
		names := lists.IndexOf(cells)
		isName := func(cell []byte) bool {
			_, found := names[stream.View(cell)]
			return found && !IsValue(cell)
		}
		isBesideMark := len(rows) > 1 && len(lists.IndexOf(others)) == 1 && !IsNumber(others[0]) &&
			lists.InAll(cells, IsNumber) == lists.InAll(third, IsNumber) && 2*len(lists.IndexOf(third)) > len(names)
		if isBesideMark || slices.ContainsFunc(third, isName) {
			return end, true
		}
	}
	return 0, false
}

// isOneName recognises "Ann Lee E1": as edges, the first two words would recur often with other
// third ones, and join few nodes more than a matching does.
func isOneName(usual pairing, third *column) bool {
	if !usual.a.isWords || !usual.b.isWords || !third.isWords || 4*usual.edges > 3*len(third.cells) {
		return false
	}
	triples := map[[3]string]bool{}
	for i, cell := range third.cells {
		triples[[3]string{stream.View(usual.a.cells[i]), stream.View(usual.b.cells[i]), stream.View(cell)}] = true
	}
	return len(triples) == len(third.cells) && usual.edges < len(usual.a.counts)+len(usual.b.counts) &&
		usual.jaccard() < 0.1
}
