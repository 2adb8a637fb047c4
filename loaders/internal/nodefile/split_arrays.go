package nodefile

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/arrays"
	"github.com/hyptool/hyptool/loaders/internal/partition"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// The array of a part is named by one of these patterns and a word for the part.
var (
	maskPatterns  = []string{"%s_mask", "%s_masks", "mask_%s"}
	indexPatterns = []string{"%s_idx", "idx_%s", "%s_index", "%s_indices"}
)

// splitArrays are the masks of training, validation and test nodes, or lists of their numbers.
type splitArrays struct{ parts []*partArray }

// partArray says which nodes are in one part, in one split or in several.
type partArray struct {
	name string
	// part is a position in partition.Words.
	part   int
	isMask bool
	// values are row by row. A vector is one row.
	values        []float64
	rows, columns int
	// isByColumn says that each column is a split, as in PyTorch Geometric. Otherwise each row is.
	isByColumn bool
}

// readSplitArrays returns nil if the file has none.
func readSplitArrays(a *arrays.File) (*splitArrays, error) {
	var s splitArrays
	for part, words := range partition.Words {
		p := &partArray{name: findPartArray(a, maskPatterns, words), part: part, isMask: true}
		if p.name == "" {
			p = &partArray{name: findPartArray(a, indexPatterns, words), part: part}
		}
		if p.name == "" {
			continue
		}
		if err := p.read(a); err != nil {
			return nil, inArray(p.name, err)
		}
		s.parts = append(s.parts, p)
	}
	if s.parts == nil {
		return nil, nil
	}
	return &s, nil
}

func findPartArray(a *arrays.File, patterns, words []string) string {
	var names []string
	for _, pattern := range patterns {
		for _, word := range words {
			names = append(names, fmt.Sprintf(pattern, word))
		}
	}
	return a.FirstOf(names...)
}

func (s *splitArrays) names() (names []string) {
	for _, p := range s.parts {
		names = append(names, p.name)
	}
	return names
}

func (p *partArray) read(a *arrays.File) error {
	opened, err := a.Open(p.name)
	if err != nil {
		return err
	}
	if len(opened.Shape) == 1 {
		opened.Shape = []int{1, opened.Len}
	}
	if len(opened.Shape) != 2 || opened.Len == 0 && (p.isMask || opened.Shape[0] != 1) {
		return problem.At(0, "the shape is %v: save a vector, or a row for each split", problem.Few(opened.Shape))
	}
	if err := a.Reserve(opened.Len); err != nil {
		return err
	}
	p.rows, p.columns = opened.Shape[0], opened.Shape[1]
	p.values = make([]float64, opened.Len)
	p.isMask = p.isMask || opened.Kind == 'b'
	return a.EachCell(opened, func(row, column int, value float64) error {
		p.values[row*p.columns+column] = value
		if p.isMask && value != 0 && value != 1 {
			return problem.At(0, "a mask holds only 0 and 1, and this has %v: save booleans", value)
		}
		return nil
	})
}

// orient finds the axis along which the nodes run.
func (p *partArray) orient(nodes int) {
	switch {
	case !p.isMask:
		p.isByColumn = p.columns == 1
	case p.rows == p.columns:
		// Platonov et al. have train_masks, with a row for each split.
		p.isByColumn = !strings.HasSuffix(p.name, "masks")
	case p.rows == nodes || p.columns == nodes:
		p.isByColumn = p.rows == nodes
	default:
		p.isByColumn = p.rows > p.columns
	}
}

// size returns the number of splits, and of values in each.
func (p *partArray) size() (splits, length int) {
	if p.isByColumn {
		return p.columns, p.rows
	}
	return p.rows, p.columns
}

// mark writes the part's word into the cells of its nodes. A lone vector serves every split.
func (p *partArray) mark(cells []string, split int) error {
	splits, length := p.size()
	if p.isMask && length != len(cells) {
		return problem.At(0, "there are %s for %s: give one for each",
			problem.Count(length, "value"), problem.Count(len(cells), "node"))
	}
	word := partition.Words[p.part][0]
	for i := range length {
		at := split%splits*length + i
		if p.isByColumn {
			at = i*splits + split%splits
		}
		value := p.values[at]
		node := i
		switch {
		case p.isMask && value == 0:
			continue
		case p.isMask:
		case value < 0 || value >= float64(len(cells)) || value != math.Trunc(value):
			return problem.At(0, "%v is no node from 0 to %d: mend it", value, len(cells)-1)
		default:
			node = int(value)
		}
		if cells[node] != "" && cells[node] != word {
			return problem.At(0, "split %d has node %d for both %s and %s: keep it in one part",
				split+1, node, cells[node], word)
		}
		cells[node] = word
	}
	return nil
}

// asFile spells the splits out as a table would. At least so many nodes are known.
func (s *splitArrays) asFile(nodes int) (*nodeFile, error) {
	f := &nodeFile{rows: nodes}
	count := 1
	for _, p := range s.parts {
		p.orient(nodes)
		splits, length := p.size()
		if splits > 1 && count > 1 && splits != count {
			return nil, problem.At(0, "the array %q has %d splits, and another has %d: give each as many",
				p.name, splits, count)
		}
		count = max(count, splits)
		if p.isMask && f.array == "" {
			f.rows = length
			f.array = p.name
		}
	}
	const bytesPerCell = 32
	if err := stream.CheckMemory(bytesPerCell * int64(count) * int64(f.rows)); err != nil {
		return nil, err
	}
	columns := slices.Collect(slices.Chunk(make([]string, count*f.rows), f.rows))
	for split, cells := range columns {
		for _, p := range s.parts {
			if err := p.mark(cells, split); err != nil {
				return nil, inArray(p.name, err)
			}
		}
	}
	f.cells = columns[0]
	if count > 1 {
		f.moreCells = columns[1:]
	}
	return f, nil
}
