package main

import (
	"encoding/csv"
	"io"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/hgcn"
	"github.com/hyptool/hyptool/internal/render/spreadsheet"
	"github.com/hyptool/hyptool/loaders"
)

func embeddingFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "embeddings", Usage: "write each node's last hidden layer to `FILE`: .npy or .csv"},
		&cli.StringFlag{Name: "coordinates", Value: "ball", Usage: "give hyperbolic embeddings in the `ball|unit-ball|tangent` space"},
	}
}

func checkEmbeddingFlags(c *cli.Context) error {
	if path := c.String("embeddings"); c.IsSet("embeddings") && !hasEnding(path, ".npy") && !hasEnding(path, ".csv") {
		return usagef("--embeddings is %q: give a file that ends in .npy or .csv", path)
	}
	if coordinates := predictOptions(c).Coordinates; !slices.Contains([]string{"ball", "unit-ball", "tangent"}, coordinates) {
		return usagef("--coordinates is %q: give ball, unit-ball or tangent", coordinates)
	}
	return nil
}

func hasEnding(path, ending string) bool { return strings.EqualFold(filepath.Ext(path), ending) }

func predictOptions(c *cli.Context) hgcn.PredictOptions {
	return hgcn.PredictOptions{Coordinates: strings.ToLower(c.String("coordinates")), Threads: c.Int("threads"), Device: strings.ToLower(c.String("device"))}
}

func writeEmbedding(o *output, g *csr.Graph, p *hgcn.Prediction) error {
	return o.write(func(w io.Writer) error {
		isArray := hasEnding(o.path, ".npy")
		if isArray && !isNumbered(g) {
			tellAll(o.path, []string{"an array has no names: its rows are in the order of predict's, and a .csv file would name them"})
		}
		switch {
		case isArray && p.Precise != nil:
			return loaders.WriteNPY64(w, p.Precise, p.Dim)
		case isArray:
			return loaders.WriteNPY(w, p.Embedding, p.Dim)
		case p.Precise != nil:
			return writePoints(w, g, p.Precise, p.Dim)
		}
		return writePoints(w, g, p.Embedding, p.Dim)
	})
}

// writePoints writes a CSV row of coordinates for each node.
func writePoints[F float32 | float64](w io.Writer, g *csr.Graph, values []F, columns int) error {
	headings := []string{"id"}
	for i := range columns {
		headings = append(headings, "x"+strconv.Itoa(i+1))
	}
	return writeTable(w, headings, g.NodeCount(), func(node int) ([]string, []F) {
		return []string{g.Name(int64(node))}, values[node*columns:][:columns]
	})
}

func isNumbered(g *csr.Graph) bool {
	for node := range g.NodeCount() {
		if g.Name(int64(node)) != strconv.Itoa(node) {
			return false
		}
	}
	return true
}

// writeTable writes CSV rows of some of the user's words, and then some numbers.
func writeTable[F float32 | float64](w io.Writer, headings []string, rows int, row func(i int) ([]string, []F)) error {
	table, record := csv.NewWriter(w), headings
	for i := 0; table.Write(record) == nil && i < rows; i++ {
		words, values := row(i)
		record = record[:0]
		for _, word := range words {
			record = append(record, spreadsheet.Guard(word))
		}
		for _, value := range values {
			record = append(record, strconv.FormatFloat(float64(value), 'g', -1, reflect.TypeFor[F]().Bits()))
		}
	}
	table.Flush()
	return table.Error()
}
