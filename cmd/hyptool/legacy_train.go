package main

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/render/spreadsheet"
	"github.com/hyptool/hyptool/nn"
)

// What is in this file serves only legacy.go and the commands that do not use call yet.

// explainStop tells why a network stopped, if it did, and returns the status for that.
func explainStop(err error) status {
	reason, outcome := whyStopped(err)
	if errors.Is(err, nn.ErrOutOfMemory) {
		reason = err.Error()
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "hyptool: %s\n", harmlessText(withFlags(reason)))
	}
	return outcome
}

func cannotWrite(path string, err error) error {
	return fmt.Errorf("%s: cannot write it: %w", printable(path), cause(err))
}

// storedModel is a model's file, with what its description says of any kind of model.
type storedModel struct {
	// Kind is its name, such as hypgcn.
	Kind    string `json:"model"`
	Partial bool   `json:"partial"`
	bytes   []byte
}

func readModel(path string) (model storedModel, err error) {
	file, err := os.Open(path)
	if err != nil {
		return model, err
	}
	defer file.Close()
	var content bytes.Buffer
	parameters, err := nn.Load(io.TeeReader(file, &content), &model, nn.Options{Threads: 1, Device: "cpu"})
	if err != nil {
		return model, err
	}
	parameters.Close()
	if model.Kind == "" {
		return model, errors.New("it holds a network that hyptool train did not make")
	}
	model.bytes = content.Bytes()
	return model, nil
}

func hasEnding(path, ending string) bool { return strings.EqualFold(filepath.Ext(path), ending) }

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
