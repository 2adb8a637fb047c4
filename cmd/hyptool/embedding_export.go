package main

import (
	"bytes"
	"cmp"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/outfile"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/embedding"
	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/internal/system/atomicfile"
)

func embeddingExportCommand() *cli.Command {
	return &cli.Command{
		Name:      "export",
		Usage:     "write an embedding's points as floats, for other programs",
		ArgsUsage: "EMBEDDING",
		Description: `FILE.npy is a float64 array with a row for each node, and FILE.names.txt beside it has a
name on each line. FILE.csv has the name first. FILE.txt, .vec or .w2v is word2vec text.
With --coordinates polar, FILE.txt has just the lines "name r theta", as maps of networks do.
max_error is the largest error found in a distance at the precision of the format's
readers: float32 for word2vec, and float64 for the others. Floats cannot hold points far
from the origin: above an error of 0.01 nothing is written, and a form that works is named.
` + embeddingExample("export tree.emb -o tree.npy"),
		Flags: []cli.Flag{
			outputFlag("write to `FILE`", ""),
			&cli.StringFlag{
				Name:        "to",
				Aliases:     []string{"format"},
				Usage:       "write the format `npy|csv|word2vec|text`",
				DefaultText: "from FILE's ending",
			},
			&cli.StringFlag{
				Name:        "coordinates",
				Usage:       "give points in the model `poincare|polar|lorentz|halfspace`; ball and unit-ball mean poincare",
				DefaultText: "poincare, unless the embedding is euclidean",
			},
		},
		Action: action(runEmbeddingExport),
	}
}

type exported struct {
	fromTo
	NamesFile string `json:"names_file,omitempty"`
	*embedding.Export
}

func runEmbeddingExport(c *call) error {
	options := embedding.ExportOptions{Name: c.String("output"), Format: c.Word("to"), Coordinates: c.Word("coordinates")}
	if err := options.Validate(); err != nil {
		return exit.Usage(err)
	}
	e, out, err := c.readEmbeddingForOutput()
	if err != nil {
		return err
	}
	c.console.Stage("checking the distances")
	export, err := unlessStopped(c, func() (*embedding.Export, error) { return e.Export(options) })
	if err != nil {
		return err
	}

	c.console.Clear()
	r := exported{fromTo: c.fromTo(), Export: export}
	if export.HasNamesApart() {
		r.NamesFile = strings.TrimSuffix(out.Path, filepath.Ext(out.Path)) + ".names.txt"
		err = c.writeWithNames(export, out, r.NamesFile)
	} else {
		err = out.Write(export.Write)
	}
	if err != nil {
		return err
	}
	c.console.NoticeAbout(out.Path, export.Notices...)
	return c.print(printer.Result{Value: r, Show: r.show})
}

// writeWithNames replaces a file of names only if it is our own, since the user named only the array.
func (c *call) writeWithNames(export *embedding.Export, array *outfile.File, path string) error {
	var text bytes.Buffer
	names, err := c.files.Create("the file of names", path)
	if err := cmp.Or(err, export.WriteNames(&text)); err != nil {
		return err
	}
	folder, base := filepath.Split(path)
	receipt := atomicfile.Receipt(filepath.Join(folder, "."+base+".sha256"))
	if !receipt.Allows(base, &text) {
		return exit.Usagef("the names would replace %s, which is not as hyptool wrote it: move it, or name another --output",
			display.Text(path))
	}
	// Neither file takes its place before both are written.
	if err := names.Fill(export.WriteNames); err != nil {
		return err
	}
	if err := array.Write(export.Write); err != nil {
		return err
	}
	if err := names.Commit(); err != nil {
		return err
	}
	return receipt.Write(base)
}

func (r exported) show(sheet *printer.Sheet) {
	sheet.Rowf("output", "%s: %s rows of %d %s coordinates",
		display.Text(r.Output), display.Count(r.Rows), r.Columns, r.Coordinates)
	if r.NamesFile != "" {
		sheet.Row("names", display.Text(r.NamesFile))
	}
	sheet.Row("max error", display.Round(r.MaxError, 2))
}
