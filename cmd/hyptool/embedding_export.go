package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/urfave/cli/v2"
	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/embedding"
	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/internal/system/atomicfile"
	"github.com/hyptool/hyptool/loaders"
)

func embeddingExportCommand() *cli.Command {
	return &cli.Command{
		Name:      "export",
		Usage:     "write an embedding's points as floats, for other programs",
		ArgsUsage: "EMBEDDING",
		Description: `FILE.npy is a float64 array with a row for each node, and FILE.names.txt beside it has a
name on each line. FILE.csv has the name first. FILE.txt, .vec or .w2v is word2vec text.
max_error is the largest error found in a distance at the precision of the format's
readers: float32 for word2vec, and float64 for the others. Floats cannot hold points far
from the origin: above an error of 0.01 nothing is written, and a form that works is named.
` + embeddingExample("export tree.emb -o tree.npy") + writerStatuses,
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to `FILE`"},
			&cli.StringFlag{Name: "to", Aliases: []string{"format"}, Usage: "write the format `npy|csv|word2vec`", DefaultText: "from FILE's ending"},
			&cli.StringFlag{Name: "coordinates", Usage: "give points in the model `poincare|lorentz|halfspace`", DefaultText: "poincare, unless the embedding is euclidean"},
			threadsFlag(),
		}, outputFlags()...),
		Action: embeddingAction(1, "an embedding", runEmbeddingExport),
	}
}

var exportFormats = map[string]string{".npy": "npy", ".csv": "csv", ".txt": "word2vec", ".vec": "word2vec", ".w2v": "word2vec", ".word2vec": "word2vec"}

// mostExportError is the largest error in a distance that an export may have. Distances are in the
// unit that the curvature sets, and this keeps two decimals of them.
const mostExportError = 0.01

// hyperbolicModels has the one that most programs expect first.
var hyperbolicModels = []string{"poincare", "halfspace", "lorentz"}

func runEmbeddingExport(c *cli.Context, file string, e *embedding.Embedding, _ time.Time) error {
	out, discard, err := requiredOutput(c, file)
	defer discard()
	if err != nil {
		return err
	}
	format := cmp.Or(strings.ToLower(c.String("to")), exportFormats[strings.ToLower(filepath.Ext(out.path))])
	if exportFormats["."+format] != format || format == "" {
		return usagef("give an --output that ends in .npy, .csv or .txt, or else --to npy, csv or word2vec")
	}
	row := exportRow{File: file, Output: out.path, Coordinates: cmp.Or(strings.ToLower(c.String("coordinates")), "poincare")}
	if e.Describe().Space == "euclidean" && !c.IsSet("coordinates") {
		row.Coordinates = "euclidean"
	}
	points, maxError, err := exportedPoints(e, format, row.Coordinates)
	if err != nil {
		return embeddingFailure(file, err)
	}
	if maxError > mostExportError {
		return embeddingFailure(file, fmt.Errorf("%s: %s", describeLoss(e, format, row.Coordinates, maxError), findRemedy(e, format, row.Coordinates)))
	}
	row.Rows, row.Columns = points.Dims()
	row.MaxError = number(maxError)
	switch format {
	case "npy":
		row.Names, err = exportArray(out, file, e.Graph(), points)
	case "csv":
		err = out.write(func(w io.Writer) error { return writePoints(w, e.Graph(), points.RawMatrix().Data, row.Columns) })
	default:
		err = exportWord2vec(out, file, e.Graph(), points)
	}
	if err != nil {
		return err
	}
	return newPrinter(c, row, newDetailsPrinter(c.App.Writer))(row)
}

func modelsOf(e *embedding.Embedding) []string {
	if e.Describe().Space == "euclidean" {
		return []string{"euclidean"}
	}
	return hyperbolicModels
}

// exportedPoints gives the error at the precision of the format's readers.
func exportedPoints(e *embedding.Embedding, format, model string) (points *mat.Dense, maxError float64, err error) {
	coordinates := e.Coordinates
	if format == "word2vec" {
		coordinates = e.CoordinatesForFloat32
	}
	points, maxError, err = coordinates(model)
	if err != nil && slices.Contains(modelsOf(e), model) {
		// The model suits the embedding, so its points are past the range of floats.
		return nil, math.Inf(1), nil
	}
	return points, maxError, err
}

func describeLoss(e *embedding.Embedding, format, model string, maxError float64) string {
	precision := "float64"
	if format == "word2vec" {
		precision = "float32"
	}
	loss := "off by up to " + display.Round(maxError, 2)
	if math.IsInf(maxError, 1) {
		loss = "infinite or undefined"
	}
	return fmt.Sprintf("%s is read as %s, which cannot hold %s coordinates up to %.0f from the origin, so some distances would be %s",
		format, precision, model, e.Describe().Radius, loss)
}

// findRemedy names an export that it has tried, keeping the coordinates if it can.
func findRemedy(e *embedding.Embedding, refusedFormat, refusedModel string) string {
	format := refusedFormat
	models := slices.DeleteFunc(slices.Clone(modelsOf(e)), func(model string) bool { return model == refusedModel })
	if refusedFormat == "word2vec" {
		format = "npy"
		models = slices.Insert(models, 0, refusedModel)
	}
	if slices.ContainsFunc(nodeNames(e.Graph()), hasLineBreak) {
		format = "csv"
	}
	for _, model := range models {
		_, maxError, err := exportedPoints(e, format, model)
		if err == nil && maxError <= mostExportError {
			return fmt.Sprintf("export with --to %s --coordinates %s, where the error is %s", format, model, display.Round(maxError, 2))
		}
	}
	return `no export holds these points, but "hyptool embedding distance" gives their distances exactly`
}

func nodeNames(g *csr.Graph) []string {
	names := make([]string, g.NodeCount())
	for node := range names {
		names[node] = g.Name(int64(node))
	}
	return names
}

func hasLineBreak(name string) bool { return strings.ContainsAny(name, "\r\n") }

// exportArray returns the path of the names.
func exportArray(out *output, file string, g *csr.Graph, points *mat.Dense) (string, error) {
	path := strings.TrimSuffix(out.path, filepath.Ext(out.path)) + ".names.txt"
	if isSamePath(path, file) {
		return "", usagef("the names would go to %s, which is the embedding: name another --output", printable(path))
	}
	names := nodeNames(g)
	if at := slices.IndexFunc(names, hasLineBreak); at >= 0 {
		return "", embeddingFailure(file, fmt.Errorf("the name %.60q does not fit on a line: export to .csv", names[at]))
	}
	text := strings.Join(names, "\n") + "\n"
	// The user named only the array, so a file of names is replaced only if it is our own.
	folder, base := filepath.Split(path)
	receipt := atomicfile.Receipt(filepath.Join(folder, "."+base+".sha256"))
	if !receipt.Allows(base, strings.NewReader(text)) {
		return "", usagef("the names would replace %s, which is not as hyptool wrote it: move it, or name another --output", printable(path))
	}
	beside, err := createOutput(path)
	if err != nil {
		return "", err
	}
	defer beside.Discard()
	err = out.write(func(w io.Writer) error {
		return loaders.WriteNPY64(w, points.RawMatrix().Data, points.RawMatrix().Cols)
	})
	if err != nil {
		return "", err
	}
	err = (&output{path, beside}).write(func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
	if err != nil {
		return "", err
	}
	return path, receipt.Write(base)
}

// exportWord2vec writes blanks in names as underscores, since the format has no quotes.
func exportWord2vec(out *output, file string, g *csr.Graph, points *mat.Dense) error {
	words, names, changed := nodeNames(g), map[string]string{}, 0
	for node, name := range words {
		if !utf8.ValidString(name) {
			return embeddingFailure(file, fmt.Errorf("gensim reads only UTF-8, which the name %.60q is not: export to .npy", name))
		}
		if strings.ContainsFunc(name, unicode.IsSpace) {
			words[node], changed = strings.Join(strings.FieldsFunc("_"+name+"_", unicode.IsSpace), "_"), changed+1
			words[node] = words[node][1 : len(words[node])-1]
		}
		if other, isTaken := names[words[node]]; isTaken {
			return embeddingFailure(file, fmt.Errorf("word2vec text has no blanks in names, so %.60q and %.60q would be one: export to .csv or .npy", other, name))
		}
		names[words[node]] = name
	}
	if changed > 0 {
		tellAll(out.path, []string{fmt.Sprintf("wrote the blanks in %s names as underscores, as word2vec text needs", display.Count(changed))})
	}
	return out.write(func(w io.Writer) error {
		text := bufio.NewWriter(w)
		fmt.Fprintln(text, len(words), points.RawMatrix().Cols)
		for node, word := range words {
			line := []byte(word)
			for _, x := range points.RawRowView(node) {
				line = strconv.AppendFloat(append(line, ' '), x, 'g', -1, 64)
			}
			_, _ = text.Write(append(line, '\n'))
		}
		return text.Flush()
	})
}

type exportRow struct {
	File        string `json:"file"`
	Output      string `json:"output"`
	Names       string `json:"names_file,omitempty"`
	Coordinates string `json:"coordinates"`
	Rows        int    `json:"rows"`
	Columns     int    `json:"columns"`
	MaxError    number `json:"max_error"`
}

func (r exportRow) fields() []field {
	return []field{
		{"file", r.File}, {"output", r.Output}, {"names_file", r.Names}, {"coordinates", r.Coordinates},
		{"rows", r.Rows}, {"columns", r.Columns}, {"max_error", r.MaxError},
	}
}

func (r exportRow) details() []field {
	lines := []field{{"output", fmt.Sprintf("%s: %s rows of %d %s coordinates", printable(r.Output), display.Count(r.Rows), r.Columns, r.Coordinates)}}
	if r.Names != "" {
		lines = append(lines, field{"names", printable(r.Names)})
	}
	return append(lines, field{"max error", display.Round(float64(r.MaxError), 2)})
}
