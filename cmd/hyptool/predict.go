package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/outfile"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/hgcn"
	"github.com/hyptool/hyptool/hvgg"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/internal/render/record"
)

func predictCommand() *cli.Command {
	return &cli.Command{
		Name:      "predict",
		Usage:     "apply a trained model to nodes or images",
		ArgsUsage: "MODEL DATA",
		Description: `MODEL comes from "hyptool train -o". DATA is of the kind that it was trained on, and
needs no labels. The predictions are CSV with the columns id, label, probability, and
p_CLASS for each class. With -o they go to that file, and the scores against DATA's
labels are printed: of its test set, or else of all that is labelled.

A model of links needs --pairs, and writes id1, id2 and probability.

Example:

   hyptool generate treedepth --depth 8 -o tree
   hyptool train hypgcn tree -o model.safetensors
   hyptool predict model.safetensors tree -o depths.csv`,
		Flags: slices.Concat([]cli.Flag{
			outputFlag("write the predictions to `FILE`: CSV, or arrays if it ends in .npz", "standard output"),
			&cli.StringFlag{Name: "pairs", Usage: "for a model of links, judge the pairs of nodes in `FILE`"},
			deviceFlag(),
		}, nodeEmbeddingFlags(), nodeDataFlags()),
		Action: action(runPredict),
	}
}

func runPredict(c *call) error {
	if c.NArg() != 2 && (c.NArg() != 1 || !c.IsSet("edges") && !c.IsSet("features")) {
		return exit.Usagef("predict needs a model and its data")
	}
	name := c.Args().Get(1)
	if err := cmp.Or(c.checkDevice(), c.files.Reads(append(imageFiles(name), c.String("pairs"))...)); err != nil {
		return err
	}
	embeddings, err := c.nodeEmbeddingsFile()
	if err != nil {
		return err
	}
	model, err := c.openModel(c.Args().First())
	if err != nil {
		return err
	}
	if ofImages, ok := model.(*hvgg.Model); ok {
		return predictImages(c, ofImages, name)
	}
	return predictGraph(c, model.(*hgcn.Model), name, embeddings)
}

// predictionsFile is standard output unless -o names a file.
func (c *call) predictionsFile() (*outfile.File, error) {
	if c.IsSet("output") && c.String("output") != "-" {
		return c.output("output")
	}
	if c.Bool("json") {
		return nil, exit.Usagef("--json prints the scores: give -o FILE for the predictions")
	}
	return c.files.Create("--output", "-")
}

// finishPrediction writes the table and, unless that takes standard output, prints the scores.
func (c *call) finishPrediction(file *outfile.File, write func(io.Writer) error, s hgcn.Answers) error {
	c.console.Clear()
	if err := file.Write(write); err != nil || file.Path == "-" {
		return err
	}
	c.console.Notice(s.Caveats...)
	result := predictionResult(file.Path, s)
	result.Show = func(sheet *printer.Sheet) {
		sheet.Row("model", s.Kind)
		showCurvature(sheet, s.Curvature)
		sheet.Rowf("output", "%s, %d rows", display.Text(file.Path), s.Rows)
		if s.Scored > 0 {
			showAccuracy(sheet, s.Classification, fmt.Sprintf(" of %d %s items", s.Scored, s.ScoredSet))
		}
		if !math.IsNaN(s.ROCAUC) {
			sheet.Row("ROC AUC", percent(s.ROCAUC))
		}
	}
	return c.print(result)
}

func predictionResult(output string, s hgcn.Answers) printer.Result {
	return printer.Result{
		Value:   record.Of(s).With("output", output),
		Columns: strings.Fields("model curvature output rows scored scored_set" + scoreColumns + "partial roc_auc"),
	}
}

// trainedModel is a *hgcn.Model or a *hvgg.Model.
type trainedModel interface {
	Kind() string
	IsPartial() bool
}

// openModel reads a model that is to be used, and warns of a partial one.
func (c *call) openModel(path string) (trainedModel, error) {
	if err := c.files.Reads(path); err != nil {
		return nil, err
	}
	model, err := read(c, path, func(context.Context) (trainedModel, error) { return loadModel(path) })
	// What goes wrong from here on is not this file's fault.
	c.console.Begin("")
	if err == nil && model.IsPartial() {
		c.console.NoticeAbout(path, "this is a partial result: its training was cut short")
	}
	return model, err
}

func loadModel(path string) (trainedModel, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// The file may be a pipe, which can be read only once.
	var content bytes.Buffer
	ofGraphs, err := hgcn.Load(io.TeeReader(file, &content))
	if !errors.Is(err, hgcn.ErrOtherKind) {
		return ofGraphs, err
	}
	ofImages, err := hvgg.Load(&content)
	if errors.Is(err, hvgg.ErrOtherKind) {
		return nil, fault.Unusablef("it holds a network that hyptool train did not make")
	}
	return ofImages, err
}

func holdsPartialModel(path string) bool {
	model, err := loadModel(path)
	return err == nil && model.IsPartial()
}
