package embedding

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/learning/pointset"
	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/internal/render/spreadsheet"
	"github.com/hyptool/hyptool/loaders"
)

// ExportOptions say what to export. The zero value gives a NumPy array of Poincaré coordinates.
type ExportOptions struct {
	// Format is "npy", "csv", "word2vec", or "text", which has a line for each node and nothing else. By default
	// it is that of the ending of Name, the file's name. Polar coordinates go to text, as "name r theta", unless
	// the ending is that of an array, a table or word2vec alone.
	Format, Name string
	// Coordinates is a model of Embedding.Coordinates: by default "poincare", unless the embedding is
	// Euclidean. The networks' names "ball" and "unit-ball" both mean "poincare", since the curvature is −1.
	Coordinates string
}

const (
	formatNPY      = "npy"
	formatCSV      = "csv"
	formatWord2vec = "word2vec"
	formatText     = "text"
)

var formatOfEnding = map[string]string{
	".npy": formatNPY,
	".csv": formatCSV,
	".txt": formatWord2vec, ".vec": formatWord2vec, ".w2v": formatWord2vec, ".word2vec": formatWord2vec,
}

// mostExportError is the largest error in a distance that an export may have. Distances are in the
// unit that the curvature sets, and this keeps two decimals of them.
const mostExportError = 0.01

// Validate reports options that choose no format.
func (o ExportOptions) Validate() error {
	if !slices.Contains([]string{formatNPY, formatCSV, formatWord2vec, formatText}, o.format()) {
		return fault.Unusablef("name a file that ends in .npy, .csv or .txt, " +
			"or else give ExportOptions.Format=npy, csv, word2vec or text")
	}
	return nil
}

func (o ExportOptions) format() string {
	if o.Name == "" {
		return cmp.Or(o.Format, formatNPY)
	}
	ending := strings.ToLower(filepath.Ext(o.Name))
	format := formatOfEnding[ending]
	// The programs that read maps know nothing of word2vec, and have no ending of their own.
	if o.Coordinates == string(polar) && (format == "" || ending == ".txt") {
		format = formatText
	}
	return cmp.Or(o.Format, format)
}

// Export is an embedding's points as floats, checked and ready to write.
type Export struct {
	Format      string `json:"format" record:"nocsv"`
	Coordinates string `json:"coordinates"`
	Rows        int    `json:"rows"`
	Columns     int    `json:"columns"`
	// MaxError is that of Embedding.Coordinates, at the precision of the format's readers: float32
	// for word2vec, and float64 for the others.
	MaxError float64 `json:"max_error"`
	// Notices say how names were changed.
	Notices []string `json:"notices" record:"nocsv"`

	points *mat.Dense
	names  []string
	// headings, if any, replace x1, x2 and so on.
	headings []string
}

// Export prepares the points for other programs. It refuses a format that cannot hold the names, or
// in which a distance would be off by more than 0.01, and then names one that works, if any does.
func (e *Embedding) Export(options ExportOptions) (*Export, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	model := cmp.Or(options.Coordinates, e.models()[0])
	if model == "ball" || model == "unit-ball" {
		model = string(pointset.Poincare)
	}
	x, err := e.tryExport(options.format(), model)
	if err != nil {
		return nil, err
	}
	if x.MaxError > mostExportError {
		return nil, fault.Unusablef("%s: %s", e.describeLoss(x), e.findRemedy(x))
	}
	x.Rows, x.Columns = x.points.Dims()
	at := slices.IndexFunc(x.names, hasLineBreak)
	if at >= 0 && x.HasNamesApart() {
		return nil, fault.Unusablef("the name %.60q does not fit on a line: export to .csv", x.names[at])
	}
	if model == string(polar) {
		x.headings = append([]string{"id"}, polarHeadings(e.points.Shape())...)
	}
	if x.Format == formatWord2vec || x.Format == formatText {
		if err := x.spellAsWords(); err != nil {
			return nil, err
		}
	}
	return x, nil
}

// tryExport gives points past the range of floats an infinite MaxError.
func (e *Embedding) tryExport(format, model string) (x *Export, err error) {
	x = &Export{Format: format, Coordinates: model, names: make([]string, e.graph.NodeCount())}
	for node := range x.names {
		x.names[node] = e.graph.Name(int64(node))
	}
	coordinates := e.Coordinates
	if format == formatWord2vec {
		coordinates = e.CoordinatesForFloat32
	}
	x.points, x.MaxError, err = coordinates(model)
	if errors.Is(err, errPastFloats) {
		x.MaxError = math.Inf(1)
		return x, nil
	}
	return x, err
}

func (e *Embedding) describeLoss(refused *Export) string {
	precision := "float64"
	if refused.Format == formatWord2vec {
		precision = "float32"
	}
	loss := "off by up to " + display.Round(refused.MaxError, 2)
	if math.IsInf(refused.MaxError, 1) {
		loss = "infinite or undefined"
	}
	return fmt.Sprintf("%s is read as %s, which cannot hold %s coordinates up to %.0f from the origin, "+
		"so some distances would be %s", refused.Format, precision, refused.Coordinates, pointset.Reach(e.points), loss)
}

// findRemedy names an export that it has tried, keeping the coordinates if it can.
func (e *Embedding) findRemedy(refused *Export) string {
	format := refused.Format
	models := slices.DeleteFunc(e.models(), func(model string) bool { return model == refused.Coordinates })
	if format == formatWord2vec {
		format = formatNPY
		models = slices.Insert(models, 0, refused.Coordinates)
	}
	if slices.ContainsFunc(refused.names, hasLineBreak) {
		format = formatCSV
	}
	holds := func(model string) (maxError string, ok bool) {
		x, err := e.tryExport(format, model)
		if err != nil || x.MaxError > mostExportError {
			return "", false
		}
		return display.Round(x.MaxError, 2), true
	}
	for _, model := range models {
		maxError, ok := holds(model)
		if !ok {
			continue
		}
		remedy := fmt.Sprintf("export with ExportOptions.Format=%s ExportOptions.Coordinates=%s, where the error is %s",
			format, model, maxError)
		// Whoever has to change coordinates may well want those of maps.
		if model != refused.Coordinates && model != string(polar) && slices.Contains(models, string(polar)) {
			if maxError, ok := holds(string(polar)); ok {
				remedy += ", or with ExportOptions.Coordinates=polar, where it is " + maxError
			}
		}
		return remedy
	}
	return `no export holds these points, but "hyptool embedding distance" gives their distances exactly`
}

func hasLineBreak(name string) bool { return strings.ContainsAny(name, "\r\n") }

// spellAsWords turns each run of blanks in a name into an underscore, since the formats of plain text have no quotes.
func (x *Export) spellAsWords() error {
	kind := "plain text"
	if x.Format == formatWord2vec {
		kind = "word2vec text"
	}
	nameOfWord := map[string]string{}
	changed := 0
	for node, name := range x.names {
		if x.Format == formatWord2vec && !utf8.ValidString(name) {
			return fault.Unusablef("gensim reads only UTF-8, which the name %.60q is not: export to .npy", name)
		}
		word := name
		if strings.ContainsFunc(name, unicode.IsSpace) {
			// The brackets keep blanks at the ends from being dropped.
			word = strings.Join(strings.Fields("["+name+"]"), "_")
			word = word[1 : len(word)-1]
			changed++
		}
		if other, isTaken := nameOfWord[word]; isTaken {
			return fault.Unusablef("%s has no blanks in names, so %.60q and %.60q would be one: "+
				"export to .csv or .npy", kind, other, name)
		}
		nameOfWord[word] = name
		x.names[node] = word
	}
	if changed > 0 {
		x.Notices = append(x.Notices,
			fmt.Sprintf("wrote the blanks in %s names as underscores, as %s needs", display.Count(changed), kind))
	}
	return nil
}

// HasNamesApart reports whether the format lacks the names, as an array does. WriteNames gives them.
func (x *Export) HasNamesApart() bool { return x.Format == formatNPY }

// WriteNames writes each row's name on a line.
func (x *Export) WriteNames(w io.Writer) error {
	_, err := io.WriteString(w, strings.Join(x.names, "\n")+"\n")
	return err
}

// Write writes a row for each node, with every digit.
func (x *Export) Write(w io.Writer) error {
	values := x.points.RawMatrix().Data
	name := func(node int) string { return x.names[node] }
	switch {
	case x.Format == formatNPY:
		return loaders.WriteNPY64(w, values, x.Columns)
	case x.Format == formatCSV && x.headings == nil:
		return spreadsheet.WritePoints(w, values, x.Columns, name)
	case x.Format == formatCSV:
		return spreadsheet.WriteTable(w, x.headings, x.Rows, func(node int) ([]string, []float64) {
			return x.names[node : node+1], x.points.RawRowView(node)
		})
	case x.Format == formatWord2vec:
		if _, err := fmt.Fprintln(w, x.Rows, x.Columns); err != nil {
			return err
		}
	}
	return spreadsheet.WriteLines(w, values, x.Columns, name)
}
