package nodefile

import (
	"errors"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// The layout is that of Rozemberczki, Allen and Sarkar, "Multi-scale Attributed Node Embedding" (2021),
// which SNAP's LastFM and Deezer graphs share: X_edges.csv, X_target.csv, and X.json or X_features.json.
// The tables of targets have these headings:
//
//	Twitch                     id, days, mature, views, partner, new_id
//	Facebook                   id, facebook_id, page_name, page_type
//	GitHub                     id, name, ml_target
//	Wikipedia, LastFM, Deezer  id, target

// musaeFiles returns the features or the labels that go with a file of edges.
func musaeFiles(names []string, edges string, part int) []string {
	prefix, isMUSAE := strings.CutSuffix(stemOf(edges), "edges")
	if !isMUSAE {
		return nil
	}
	targets := those(names, func(name string) bool {
		return stemOf(name) == prefix+"target" && lists.IsAmong(path.Ext(stream.PlainName(name)), ".csv", ".tsv", ".txt")
	})
	if part == labelsPart {
		return targets
	}
	if features := those(names, func(name string) bool { return stemOf(name) == prefix+"features" }); len(features) > 0 {
		return features
	}
	// Without the targets, X.json could be anything.
	return those(names, func(name string) bool {
		return len(targets) > 0 && stream.PlainName(name) == strings.TrimSuffix(prefix, "_")+".json"
	})
}

// twitchNodeColumn returns the column that names the nodes in Twitch's table, whose id is
// the account's. For other tables it returns -1.
func twitchNodeColumn(headings table.Row) int {
	if headings.Column("mature") < 0 && headings.Column("partner") < 0 {
		return -1
	}
	return headings.Column("new_id")
}

// benchmarkLabelColumn returns the column that the paper predicts, or -1.
func benchmarkLabelColumn(headings table.Row) int {
	if twitchNodeColumn(headings) >= 0 {
		return headings.Column("mature")
	}
	return max(headings.Column("page_type"), headings.Column("ml_target"))
}

// isMUSAE reports whether the labels that were read are from a table of targets.
func (t *cellTable) isMUSAE(s stream.Source) bool {
	return twitchNodeColumn(t.headings) >= 0 ||
		strings.HasSuffix(stemOf(s.Name), "_target") && t.headings.Column("target") == t.cellColumn
}

// dropRepeatedRows keeps each node's first row. Twitch's French table has some twice.
func dropRepeatedRows(f *nodeFile) {
	labelOf := make(map[string]string, len(f.names))
	kept, differing := 0, 0
	for row, name := range f.names {
		if label, isSeen := labelOf[name]; isSeen {
			if label != f.cells[row] {
				differing++
			}
			continue
		}
		labelOf[name] = f.cells[row]
		f.names[kept] = name
		f.cells[kept] = f.cells[row]
		f.lines[kept] = f.lines[row]
		kept++
	}
	if kept < len(f.names) {
		f.Notice("kept each node's first row, and dropped %s, of which %d had another label",
			problem.Count(len(f.names)-kept, "later one"), differing)
	}
	f.names = f.names[:kept]
	f.cells = f.cells[:kept]
	f.lines = f.lines[:kept]
}

// binMeasurements makes classes of targets that are amounts, as Wikipedia's monthly visitors are.
// There are five, as in Pei et al. (2020), and they are as nearly equal in size as ties allow.
func binMeasurements(f *nodeFile) {
	const (
		classes = 5
		// Classes are numbered from 0 without gaps, or are few, or have many nodes each. LastFM's
		// 18 countries are the most that a benchmark of this layout has.
		mostCodes, fewestNodesInClass = 100, 10
	)
	values := make([]float64, len(f.cells))
	for row, cell := range f.cells {
		value, isNumber := table.ParseFloat([]byte(cell))
		if !isNumber || !isFeature(value) {
			return
		}
		values[row] = value
	}
	sorted := slices.Sorted(slices.Values(values))
	different := len(slices.Compact(slices.Clone(sorted)))
	if different <= 2*classes || different*fewestNodesInClass <= len(values) ||
		sorted[len(sorted)-1] <= float64(max(mostCodes, different)) {
		return
	}
	var starts []float64
	for class := 1; class < classes; class++ {
		starts = append(starts, sorted[class*len(sorted)/classes])
	}
	starts = slices.Compact(starts)
	for row, value := range values {
		class, isStart := slices.BinarySearch(starts, value)
		if isStart {
			class++
		}
		f.cells[row] = strconv.Itoa(class)
	}
	f.Notice("the labels are amounts, with %d different values, so they were cut at %.10g into classes of "+
		"like size: for other classes, give NodeOptions.Labels a table of them", different, starts)
}

// readJSONFeatures reads an object with a list of numbers for each node.
func readJSONFeatures(f *nodeFile, text stream.Text) error {
	guard := &stream.TokenGuard{R: text, Line: func() int { return 0 }}
	decoder := jsontext.NewDecoder(guard)
	next := func() (jsontext.Token, error) {
		token, err := decoder.ReadToken()
		guard.Gathered = len(decoder.UnreadBuffer())
		return token, err
	}
	all := &featureLists{file: f}
	var (
		name string
		list []float32
	)
	for isFirst := true; isFirst || decoder.StackDepth() > 0; isFirst = false {
		depth := decoder.StackDepth()
		token, err := next()
		if err != nil {
			return explainJSON(err)
		}
		switch kind := token.Kind(); {
		case depth == 0 && kind == '{', depth == 1 && kind == '}':
		case depth == 1 && kind == '"' && isAfterName(decoder):
			name = token.String()
		case depth == 1 && kind == '[':
			list = list[:0]
		case depth == 2 && kind == '0' && len(list) < stream.MaxImplied:
			value, isNumber := table.ParseFloat([]byte(token.String()))
			if !isNumber || !isFeature(value) {
				return problem.At(0, "the node %.60q has %.40s, which is too large: mend it", name, token.String())
			}
			list = append(list, float32(value))
		case depth == 2 && kind == ']':
			if err := all.add(0, name, list); err != nil {
				return err
			}
		default:
			return problem.At(0, `this JSON is not a list of numbers for each node, as {"0": [3, 17], "1": [5]} is: `+
				"save the features as CSV, or with numpy.save or scipy.sparse.save_npz")
		}
	}
	if _, err := next(); err == nil {
		return problem.At(0, "more JSON follows the first object: put all the nodes in one")
	} else if !errors.Is(err, io.EOF) {
		return explainJSON(err)
	}
	return all.finish(all.looksLikeValues())
}

// isAfterName reports whether the last token was the name of an object's member, and not its value.
func isAfterName(decoder *jsontext.Decoder) bool {
	_, tokens := decoder.StackIndex(decoder.StackDepth())
	return tokens%2 == 1
}

func explainJSON(err error) error {
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case problem.IsExplained(err):
		return err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return problem.CutShort(0, "the end of the JSON")
	case isSyntax && errors.Is(err, jsontext.ErrDuplicateName):
		return problem.At(0, "the node %.60q is listed twice: keep one list for each node",
			syntax.JSONPointer.LastToken())
	case isSyntax:
		return problem.At(0, "the JSON is malformed at byte %d (%v): mend it, or %s",
			syntax.ByteOffset+1, syntax.Err, problem.FetchAgain)
	}
	return problem.Damaged(err)
}
