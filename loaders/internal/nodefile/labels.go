package nodefile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/render/spreadsheet"
	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

func setLabels(f *nodeFile, nodes *dataset.Nodes) error {
	unguardLabels(f.cells)
	counts := map[string]int{}
	for _, cell := range f.cells {
		counts[cell]++
	}
	spellings := slices.Sorted(maps.Keys(counts))
	classes, labelOf := findClasses(spellings)
	if len(classes) == 0 {
		return problem.At(0, "no node has a label: fill some in, or remove the file")
	}
	labelled := len(f.cells)
	for _, cell := range spellings {
		if labelOf[cell] >= 0 {
			continue
		}
		labelled -= counts[cell]
		if cell != "" {
			f.Notice("took %q, on %s, as no label: rename it if it is a class", cell, problem.Count(counts[cell], "row"))
		}
	}
	nodes.Classes = classes
	nodes.Labels = slices.Repeat([]int32{-1}, nodes.Graph.NodeCount())
	for row, node := range f.nodes {
		nodes.Labels[node] = labelOf[f.cells[row]]
	}
	if lacking := len(nodes.Labels) - labelled; lacking > 0 {
		f.Notice("there is no label for %d of %s", lacking, problem.Count(len(nodes.Labels), "node"))
	}
	doubtClasses(f, classes, labelled)
	return nil
}

// needsApostrophe reports whether a class is written with an apostrophe in front: a formula
// is, and so is one that has apostrophes already, so that it is read back with them.
// Numbers and lone signs are safe.
func needsApostrophe(class string) bool {
	bare := strings.TrimLeft(class, "'")
	return len(bare) > 1 && spreadsheet.IsFormula(bare) && !table.IsNumber([]byte(bare))
}

// unguardLabels takes those apostrophes off. A file with a bare formula was not
// written that way, and its classes might merge.
func unguardLabels(cells []string) {
	if slices.ContainsFunc(cells, func(cell string) bool { return needsApostrophe(cell) && cell[0] != '\'' }) {
		return
	}
	for i, cell := range cells {
		if needsApostrophe(cell) {
			cells[i] = cell[1:]
		}
	}
}

// findClasses puts the classes in order, and gives each spelling its label.
func findClasses(spellings []string) (classes []string, labelOf map[string]int32) {
	isGap := func(cell string) bool { return table.IsMissing([]byte(cell)) || lists.IsAmong(cell, "nan", "NaN", "?") }
	named := slices.DeleteFunc(slices.Clone(spellings), isGap)
	// Among codes such as EU and AS, NA is North America or Namibia.
	if isCode := func(cell string) bool {
		return len(cell) == 2 && strings.Trim(cell, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
	}; len(named) > 0 && lists.InAll(named, isCode) && slices.Contains(spellings, "NA") {
		named = append(named, "NA")
	}
	className := func(cell string) string { return cell }
	areNumbers := lists.InAll(named, func(cell string) bool { return table.IsNumber([]byte(cell)) })
	if areNumbers {
		className = func(cell string) string {
			// With a decimal comma, 1.0 is 1,0.
			return table.WithoutZeroFraction(strings.TrimSuffix(cell, ",0"))
		}
	}
	for _, cell := range named {
		classes = append(classes, className(cell))
	}
	slices.Sort(classes)
	classes = slices.Compact(classes)
	if areNumbers {
		classes = inOrderOfValue(classes)
	} else {
		classes = lists.Permuted(classes, lists.NaturalOrder(classes))
	}
	positions := lists.IndexOf(classes)
	labelOf = make(map[string]int32, len(spellings))
	for _, cell := range spellings {
		labelOf[cell] = -1
		if position, found := positions[className(cell)]; found {
			labelOf[cell] = int32(position)
		}
	}
	return classes, labelOf
}

// inOrderOfValue also drops a -1 that marks unlabelled nodes, as it does for scikit-learn.
// Beside 1 alone, or beside other negative numbers, it is a class.
func inOrderOfValue(classes []string) []string {
	values := make(map[string]float64, len(classes))
	for _, class := range classes {
		values[class], _ = new(table.Numbers).Parse(0, []byte(class))
	}
	slices.SortStableFunc(classes, func(a, b string) int { return cmp.Compare(values[a], values[b]) })
	if len(classes) > 0 && classes[0] == "-1" &&
		(len(classes) == 1 || values[classes[1]] >= 0 && (len(classes) > 2 || values[classes[1]] != 1)) {
		return classes[1:]
	}
	return classes
}

func doubtClasses(f *nodeFile, classes []string, labelled int) {
	if len(classes) > 2*table.TooManyForChance && 2*len(classes) > labelled {
		f.Notice("found %d classes among %d labels: check that they are no names or measurements", len(classes), labelled)
	}
	if isWord := func(class string) bool {
		return !table.IsNumber([]byte(class))
	}; !lists.InMost(classes, isWord) && len(classes) > 2 {
		if word := slices.IndexFunc(classes, isWord); word >= 0 {
			f.Notice("took %.60q as a class, though most are numbers: empty the cell if the node has no label",
				classes[word])
		}
	}
	seen := map[string]string{}
	for _, class := range classes {
		loose := table.LowerCase(strings.TrimSpace(class))
		if other, found := seen[loose]; found {
			f.Notice("kept the classes %.60q and %.60q apart, though they differ only in case or blanks", other, class)
			return
		}
		seen[loose] = class
	}
}
