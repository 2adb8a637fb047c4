package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/internal/learning/scores"
	"github.com/hyptool/hyptool/nn"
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
   hyptool predict model.safetensors tree -o depths.csv

Exit status: 0 done; 1 failed; 2 bad usage or input; 3 not enough memory; 130 interrupted.`,
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write the predictions to `FILE`", DefaultText: "standard output"},
			&cli.StringFlag{Name: "pairs", Usage: "for a model of links, judge the pairs of nodes in `FILE`"},
		}, embeddingFlags(), deviceFlags(), nodeDataFlags()),
		Action: runPredict,
	}
}

// predictions are the classes of nodes or images.
type predictions struct {
	name    func(item int) string
	classes []string
	labels  []int32
	// probabilities has a row for each item, and a column for each class.
	probabilities []float32
	curvature     float64
	// truth, if the data has labels, gives them as positions in trueClasses, or -1.
	truth       []int32
	trueClasses []string
	// test lists the items to score. If it is empty, all with a label are.
	test []int32
}

func runPredict(c *cli.Context) error {
	if c.NArg() != 2 && (c.NArg() != 1 || !c.IsSet("edges")) {
		return usagef("predict needs a model and its data")
	}
	if _, err := deviceOptions(c); err != nil {
		return err
	}
	if err := checkEmbeddingFlags(c); err != nil {
		return err
	}
	flags := []string{"output", "embeddings"}
	if !c.IsSet("output") || c.String("output") == "-" {
		if flags[0] = ""; c.Bool("json") {
			return usagef("--json prints the scores: give -o FILE for the predictions")
		}
	}
	file, data := c.Args().Get(0), c.Args().Get(1)
	outputs, discard, err := createOutputs(c, append(imageFiles(data), file, c.String("pairs")), flags...)
	defer discard()
	if err != nil {
		return err
	}
	model, err := openModel(file)
	if err != nil {
		return err
	}
	kind, stored := model.Kind, model.bytes

	var table predictionTable
	switch {
	case kind != "vgg" && kind != "hypvgg":
		table, err = predictGraph(c, stored, data, outputs[1])
	case c.IsSet("pairs") || c.IsSet("embeddings"):
		return usagef("--pairs and --embeddings are for models of graphs, and this is %s", kind)
	default:
		table, err = predictImages(c, stored, data)
	}
	if err != nil || table == nil {
		return err
	}
	if outputs[0] == nil {
		return table.write(c.App.Writer)
	}
	if err := outputs[0].write(table.write); err != nil {
		return err
	}
	row := table.summary()
	row.Partial = model.Partial
	if row.Model, row.Output = kind, outputs[0].path; row.Scored > 0 && row.ScoredSet != "test" {
		tellAll(cmp.Or(data, c.String("edges")), []string{"there is no test set, so the scores include any items that the model was trained on"})
	}
	if row.strangers != nil {
		tellAll(cmp.Or(data, c.String("edges")), []string{fmt.Sprintf("the model has no class %.40q, so such items count as misses", row.strangers[:min(len(row.strangers), 5)])})
	}
	return newPrinter(c, row, newDetailsPrinter(c.App.Writer))(row)
}

// storedModel is a model's file, with what its description says of any kind of model.
type storedModel struct {
	// Kind is its name, such as hypgcn.
	Kind    string `json:"model"`
	Partial bool   `json:"partial"`
	bytes   []byte
}

// openModel is readModel for a model that is to be used. Its error is a status.
func openModel(path string) (storedModel, error) {
	model, err := readModel(path)
	if err != nil {
		return model, convertFailure(path, cause(err), statusBadInput)
	}
	if model.Partial {
		warnOfPartial(path)
	}
	return model, nil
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

type predictionTable interface {
	write(w io.Writer) error
	summary() predictionRow
}

func (p *predictions) write(w io.Writer) error {
	headings := []string{"id", "label", "probability"}
	for _, class := range p.classes {
		headings = append(headings, "p_"+class)
	}
	return writeTable(w, headings, len(p.labels), func(item int) ([]string, []float32) {
		all := p.probabilities[item*len(p.classes):][:len(p.classes)]
		return []string{p.name(item), p.classes[p.labels[item]]}, append([]float32{all[p.labels[item]]}, all...)
	})
}

// summary matches classes by name. One that the model does not know is always missed.
func (p *predictions) summary() predictionRow {
	position := map[string]int32{}
	for _, class := range slices.Concat(p.classes, p.trueClasses) {
		if _, isKnown := position[class]; !isKnown {
			position[class] = int32(len(position))
		}
	}
	row := predictionRow{Rows: len(p.labels), Curvature: number(p.curvature), ScoredSet: "test"}
	for _, class := range p.trueClasses {
		if int(position[class]) >= len(p.classes) {
			row.strangers = append(row.strangers, class)
		}
	}
	if len(p.test) == 0 {
		row.ScoredSet = "labelled"
	}
	var truth, guesses []int32
	for item, label := range p.truth {
		if _, isTest := slices.BinarySearch(p.test, int32(item)); label >= 0 && (isTest || len(p.test) == 0) {
			truth, guesses = append(truth, position[p.trueClasses[label]]), append(guesses, p.labels[item])
		}
	}
	s := scores.OfClasses(truth, guesses, max(1, len(position)))
	row.Scored, row.testScores = len(truth), testScores{number(s.Accuracy), number(s.BalancedAccuracy), number(s.MacroF1), number(s.MajorityAccuracy)}
	return row
}

type predictionRow struct {
	Model     string `json:"model"`
	Curvature number `json:"curvature"`
	Output    string `json:"output"`
	Rows      int    `json:"rows"`
	Scored    int    `json:"scored"`
	ScoredSet string `json:"scored_set"`
	testScores
	Partial bool `json:"partial"`
	// strangers are the data's classes that the model lacks.
	strangers []string
}

func (r predictionRow) fields() []field {
	return slices.Concat([]field{
		{"model", r.Model}, {"curvature", r.Curvature}, {"output", r.Output}, {"rows", r.Rows}, {"scored", r.Scored}, {"scored_set", r.ScoredSet},
	}, r.testScores.fields(), []field{{"partial", r.Partial}})
}

func (r predictionRow) details() []field {
	lines := []field{{"model", r.Model}, {"curvature", describeCurvature(r.Curvature)}, {"output", fmt.Sprintf("%s, %d rows", printable(r.Output), r.Rows)}}
	if r.Scored == 0 {
		return lines
	}
	return append(lines, r.testScores.details(fmt.Sprintf(" of %d %s items", r.Scored, r.ScoredSet))...)
}
