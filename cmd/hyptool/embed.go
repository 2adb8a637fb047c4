package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/embedding"
	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/loaders"
)

func embedCommand() *cli.Command {
	return &cli.Command{
		Name:      "embed",
		Usage:     "place the nodes of a graph or a hierarchy in hyperbolic space",
		ArgsUsage: "FILE",
		Description: `FILE is a graph in any format that delta reads. With --hierarchy each row is a child and
its parent or any ancestor, and the scores are about all ancestors. The methods:

   rsgd     Riemannian gradient descent, for any graph and in any space
   nested   nested intervals, from which a hierarchy can be read back almost perfectly
   sarkar   a tree, or a spanning tree, in the plane with almost no distortion

htiling and ltiling are accurate at any distance from the origin; the other spaces are
plain floats. "hyptool embedding" works with the result.

Example:

   printf 'cat mammal\ndog mammal\nmammal animal\nbird animal\n' > animals.txt
   hyptool embed animals.txt --hierarchy -o animals.emb

Exit status: 0 done; 1 failed; 2 bad usage or input; 3 stopped by --timeout or for lack
of memory; 130 interrupted. After a stop, what rsgd or nested has trained by then is
scored, and saved with a mark that it is partial: as NAME.partial.EXT if a finished file
is in the way. sarkar leaves nothing.`,
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write the embedding to `FILE`", DefaultText: "only print the scores"},
			&cli.BoolFlag{Name: "hierarchy", Usage: "read each row as a child and an ancestor", DisableDefaultText: true},
			&cli.BoolFlag{Name: "parent-first", Usage: "with --hierarchy, rows have the ancestor first", DisableDefaultText: true},
			&cli.IntFlag{Name: "dim", Value: 2, Usage: "embed in `N` dimensions"},
			&cli.StringFlag{Name: "method", Usage: "`rsgd|nested|sarkar`", DefaultText: "nested for a hierarchy, unless a flag needs rsgd"},
			&cli.StringFlag{Name: "space", Usage: "`euclidean|poincare|lorentz|halfspace|ltiling|htiling`", DefaultText: "htiling; ltiling for sarkar"},
			&cli.StringFlag{Name: "loss", Usage: "rsgd puts relatives nearest, or fits all distances: `ranking|distortion`", DefaultText: "ranking"},
			&cli.IntFlag{Name: "epochs", Usage: "train for `N` epochs", DefaultText: "300 for ranking; 30 or more for distortion; 150 or 100 for nested"},
			&cli.IntFlag{Name: "burn-in", Usage: "for ranking, start with `N` more epochs at a hundredth of the rate", DefaultText: "20"},
			&cli.IntFlag{Name: "negatives", Usage: "for ranking, draw `N` negatives for each pair", DefaultText: "50"},
			&cli.Float64Flag{Name: "lr", Usage: "for ranking, start at the learning rate `X`", DefaultText: "0.15; above dimension 2, 0.1 or for euclidean 2"},
			&cli.Float64Flag{Name: "epsilon", Usage: "for sarkar, keep the worst distortion within 1 + `X`", DefaultText: "0.1"},
			&cli.Float64Flag{Name: "edge-length", Usage: "for sarkar, give edges the length `X` instead", DefaultText: "from --epsilon"},
			scoreFlag("none|N|all"),
			&cli.StringFlag{Name: "timeout", Usage: "stop after this `TIME`, such as 10m, and keep what there is", DefaultText: "no limit"},
		}, seededFlags(), outputFlags(), inputFlags()),
		Action: runEmbed,
	}
}

func embedOptions(c *cli.Context) (embedding.Options, error) {
	word := func(flag string) string { return strings.ToLower(c.String(flag)) }
	seeded, err := applySeedAndLimits(c)
	options := embedding.Options{
		Method: word("method"), Space: word("space"), Dim: c.Int("dim"), Loss: word("loss"),
		Epochs: c.Int("epochs"), BurnIn: c.Int("burn-in"), Negatives: c.Int("negatives"), Rate: c.Float64("lr"),
		Epsilon: c.Float64("epsilon"), EdgeLength: c.Float64("edge-length"), Seed: seeded.Seed, Threads: c.Int("threads"), Memory: seeded.Memory,
	}
	// To the library, 0 asks for the default.
	for _, flag := range []string{"dim", "epochs", "negatives", "lr", "epsilon", "edge-length"} {
		if c.IsSet(flag) && c.Float64(flag) == 0 {
			return options, usagef("--%s is 0: give a positive number", flag)
		}
	}
	switch {
	case err != nil:
		return options, err
	case options.BurnIn < 0:
		return options, usagef("--burn-in is %d: give 0 or more", options.BurnIn)
	case c.Bool("parent-first") && !c.Bool("hierarchy"):
		return options, usagef("--parent-first needs --hierarchy")
	case c.IsSet("burn-in"):
		options.BurnIn = cmp.Or(options.BurnIn, -1)
	}
	if err := options.Validate(c.Bool("hierarchy")); err != nil {
		return options, exit.Usage(err)
	}
	return options, nil
}

func runEmbed(c *cli.Context) error {
	if c.NArg() != 1 {
		return usagef("embed needs one file")
	}
	file, start := c.Args().First(), time.Now()
	options, optionsErr := embedOptions(c)
	reading, readingErr := inputOptions(c)
	sample, sampleErr := parseScoreFlag(c)
	cancel, timeoutErr := applyTimeout(c)
	defer cancel()
	if err := cmp.Or(optionsErr, readingErr, sampleErr, timeoutErr, refuseTwoFormats(c)); err != nil {
		return err
	}
	if reading.As != "" && reading.As != "graph" {
		return usagef("embed takes graphs, not %s", reading.As)
	}
	outputs, discard, err := createOutputs(c, []string{file}, "output")
	defer discard()
	if err != nil {
		return err
	}

	line := startProgress(printable(file), start)
	options.Progress = line.setEmbedding
	e, notices, stopped := readAndEmbed(c, file, reading, options)
	line.stop()
	if tellAll(file, notices); e == nil {
		return embeddingFailure(file, stopped)
	}
	trained := time.Since(start)
	if e.IsPartial() {
		if err := outputs[0].divert(isPartialEmbedding); err != nil {
			return err
		}
	}
	if err := outputs[0].write(e.Write); err != nil {
		return err
	}
	row, err := scoreEmbedding(c, file, e, sample, start)
	row.EmbeddingSeconds = new(number(trained.Seconds()))
	if outputs[0] != nil {
		row.Output = outputs[0].path
	}
	return printScores(c, row, cmp.Or(stopped, err))
}

func readAndEmbed(c *cli.Context, file string, reading loaders.Options, options embedding.Options) (e *embedding.Embedding, notices []string, err error) {
	if !c.Bool("hierarchy") {
		loaded, readErr := readInputOld(c.Context, file, reading)
		if readErr != nil {
			return nil, nil, cmp.Or(c.Err(), readErr)
		}
		notices = loaded.notices
		e, err = embedding.Embed(c.Context, loaded.graph, options)
	} else {
		loaded, readErr := abandonWhenDone(c.Context, func(ctx context.Context) (*loaders.Hierarchy, error) {
			if file == "-" {
				return loaders.ReadHierarchy(ctx, os.Stdin, reading, c.Bool("parent-first"))
			}
			return loaders.ReadHierarchyFile(ctx, file, reading, c.Bool("parent-first"))
		})
		if readErr != nil {
			return nil, nil, readErr
		}
		notices = loaded.Notices
		e, err = embedding.EmbedHierarchy(c.Context, loaded.Graph, loaded.Rows, options)
	}
	if e != nil {
		notices = append(notices, e.Notices...)
	}
	return e, notices, err
}

func (p *progress) setEmbedding(at embedding.Progress) {
	count := display.Count(at.Done)
	if at.Total > 0 {
		count += " of " + display.Count(at.Total)
	}
	if at.Stage == "scoring" {
		p.setStage(fmt.Sprintf("scored %s nodes", count))
	} else {
		p.setStage(fmt.Sprintf("epoch %s, loss %.4g", count, at.Loss))
	}
}

// embeddingFailure tells of an error, which is the input's unless it is a stop or a limit.
func embeddingFailure(file string, err error) status {
	reason, outcome := whyStopped(cause(err))
	switch {
	case errors.Is(err, embedding.ErrMemoryLimit):
		outcome = statusLimit
	case outcome == statusFailed:
		outcome = statusBadInput
	}
	tellAll(file, []string{reason})
	return outcome
}
