package main

import (
	"cmp"
	"context"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/embedding"
	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/loaders"
)

func embedCommand() *cli.Command {
	return &cli.Command{
		Name:      "embed",
		Usage:     "place a graph, a hierarchy, points or distances in hyperbolic space",
		ArgsUsage: "FILE",
		Description: `FILE is anything that delta reads. With --hierarchy each row is a child and its parent or
any ancestor, and the scores are about all ancestors. The methods:

   map      a network with hubs in the middle and communities in sectors, for routing
            and for predicting links
   family   a hierarchy with each node nearest to its parents, children and siblings
   rsgd     Riemannian gradient descent, in any space. With --loss distortion it fits all
            distances, which is the default for points and distances
   nested   nested intervals, from which a hierarchy can be read back almost perfectly
   sarkar   a tree, or the tree nearest to the data, in the plane with almost no distortion

htiling and ltiling are accurate at any distance from the origin; the other spaces are
plain floats. --holdout tests whether the embedding predicts pairs that it has not seen.
"hyptool embedding" works with the result.

Example:

   printf 'cat mammal\ndog mammal\nmammal animal\nbird animal\n' > animals.txt
   hyptool embed animals.txt --hierarchy -o animals.emb

Exit status: 0 done; 1 failed; 2 bad usage or input; 3 stopped by --timeout or for lack
of memory; 130 interrupted. After a stop, what the method has trained by then is
scored, and saved with a mark that it is partial: as NAME.partial.EXT if a finished file
is in the way. sarkar leaves nothing. With --checkpoint, the same command goes on after a
stop or a kill.`,
		Flags: append([]cli.Flag{
			outputFlag("write the embedding to `FILE`", "only print the scores"),
			switchFlag("hierarchy", "read each row as a child and an ancestor"),
			switchFlag("parent-first", "with --hierarchy, rows have the ancestor first"),
			&cli.IntFlag{Name: "dim", Value: 2, Usage: "embed in `N` dimensions"},
			&cli.StringFlag{
				Name:        "method",
				Usage:       "`map|family|rsgd|nested|sarkar`",
				DefaultText: "map for a graph and family for a hierarchy, unless a flag needs rsgd",
			},
			&cli.StringFlag{
				Name:        "space",
				Usage:       "`euclidean|poincare|lorentz|halfspace|ltiling|htiling`",
				DefaultText: "htiling; ltiling for sarkar",
			},
			&cli.StringFlag{
				Name:        "loss",
				Usage:       "rsgd puts relatives nearest, or fits all distances: `ranking|distortion`",
				DefaultText: "ranking",
			},
			&cli.IntFlag{
				Name:        "epochs",
				Usage:       "train for `N` epochs",
				DefaultText: "80 for map; 60 for family; 300 for ranking; 30 or more for distortion; 150 or 100 for nested",
			},
			&cli.StringFlag{
				Name:        "schedule",
				Usage:       "for ranking, Nickel and Kiela's schedule, or one for dimension 2: `plain|annealed`",
				DefaultText: "annealed for a hierarchy in the hyperbolic plane, unless --burn-in is given",
			},
			&cli.IntFlag{
				Name:        "burn-in",
				Usage:       "in the plain schedule, start with `N` more epochs at a hundredth of the rate",
				DefaultText: "20",
			},
			&cli.IntFlag{
				Name:        "negatives",
				Usage:       "for ranking, draw `N` negatives for each pair",
				DefaultText: "50; 10 if annealed",
			},
			&cli.Float64Flag{
				Name:        "lr",
				Usage:       "for ranking, start at the learning rate `X`",
				DefaultText: "0.15; 0.5 if annealed; above dimension 2, 0.1 or for euclidean 2",
			},
			&cli.StringFlag{
				Name:  "checkpoint",
				Usage: "for ranking, save the descent in `FILE` as it goes, and resume from there",
			},
			&cli.Float64Flag{
				Name:        "epsilon",
				Usage:       "for sarkar, keep the worst distortion within 1 + `X`",
				DefaultText: "0.1",
			},
			&cli.Float64Flag{
				Name:        "edge-length",
				Usage:       "for sarkar, give edges the length `X` instead",
				DefaultText: "from --epsilon",
			},
			&cli.Float64Flag{
				Name:        "holdout",
				Usage:       "hide the share `F` of the edges, or of a hierarchy's pairs, and score on them",
				DefaultText: "none",
			},
			scoreFlag("none|N|all"),
			seedFlag(),
			timeoutFlag("stop after this `TIME`, such as 10m, and keep what there is", "no limit"),
		}, inputFlags()...),
		Action: action(runEmbed),
	}
}

func (c *call) embedOptions() (embedding.Options, error) {
	options := embedding.Options{
		Method:     c.Word("method"),
		Space:      c.Word("space"),
		Dim:        c.Int("dim"),
		Loss:       c.Word("loss"),
		Epochs:     c.Int("epochs"),
		Schedule:   c.Word("schedule"),
		BurnIn:     c.Int("burn-in"),
		Negatives:  c.Int("negatives"),
		Rate:       c.Float64("lr"),
		Checkpoint: c.String("checkpoint"),
		Epsilon:    c.Float64("epsilon"),
		EdgeLength: c.Float64("edge-length"),
		Holdout:    c.Float64("holdout"),
		Seed:       c.seed(),
		Threads:    c.threads,
		Memory:     c.memory,
		Progress:   c.showEmbeddingProgress,
	}
	switch {
	case options.BurnIn < 0:
		return options, exit.Usagef("--burn-in is %d: give 0 or more", options.BurnIn)
	case c.IsSet("checkpoint") && (options.Checkpoint == "" || options.Checkpoint == "-"):
		return options, exit.Usagef("--checkpoint needs the name of a file")
	case c.Bool("parent-first") && !c.Bool("hierarchy"):
		return options, exit.Usagef("--parent-first needs --hierarchy")
	case c.Bool("hierarchy") && !c.givenInput().GivesGraph():
		return options, exit.Usagef("a hierarchy is rows of two names, and not --as %s", c.Word("as"))
	case options.Holdout > 0 && c.Word("score") == "none":
		return options, exit.Usagef("--holdout is for scoring, so it does not go with --score none")
	case c.IsSet("burn-in") && options.BurnIn == 0:
		// To the library, 0 is the default, and less is none.
		options.BurnIn = -1
	}
	errZero := c.NeedAboveZero("dim", "epochs", "negatives", "lr", "epsilon", "edge-length")
	return options, cmp.Or(exit.Usage(options.Validate(c.Bool("hierarchy"))), errZero)
}

func runEmbed(c *call) error {
	if c.NArg() != 1 {
		return exit.Usagef("embed needs one file")
	}
	file := c.Args().First()
	options, errOptions := c.embedOptions()
	reading, errReading := c.inputOptions()
	scoring, errScoring := c.scoreOptions()
	if err := cmp.Or(errOptions, errReading, errScoring, c.files.Reads(file)); err != nil {
		return err
	}
	if options.Checkpoint != "" {
		if err := c.files.Reads(options.Checkpoint); err != nil {
			return err
		}
	}
	out, err := c.output("output")
	if err != nil {
		return err
	}

	e, stopped := c.readAndEmbed(file, reading, options)
	if e == nil {
		return stopped
	}
	embeddingSeconds := c.seconds()
	c.console.Clear()
	c.console.Notice(e.Notices...)
	if e.IsPartial() {
		if err := out.Divert(holdsPartialEmbedding); err != nil {
			return err
		}
	}
	if err := out.Write(e.Write); err != nil {
		return err
	}

	r, err := c.evaluate(e, scoring)
	r.EmbeddingSeconds = embeddingSeconds
	if out != nil {
		r.Output = out.Path
	}
	return c.finish(r.result(), cmp.Or(stopped, err))
}

func (c *call) readAndEmbed(file string, reading loaders.Options, options embedding.Options) (*embedding.Embedding, error) {
	if !c.Bool("hierarchy") {
		in, err := c.readInput(file, reading)
		if err != nil {
			return nil, err
		}
		e, err := c.embedInput(in, reading, options)
		return e, in.explain(reading, err)
	}
	h, err := read(c, file, func(ctx context.Context) (*loaders.Hierarchy, error) {
		if file == "-" {
			return loaders.ReadHierarchy(ctx, os.Stdin, reading, c.Bool("parent-first"))
		}
		return loaders.ReadHierarchyFile(ctx, file, reading, c.Bool("parent-first"))
	})
	if err != nil {
		return nil, err
	}
	c.console.Notice(h.Notices...)
	return embedding.EmbedHierarchy(c.ctx, h.Graph, h.Rows, options)
}

func (c *call) embedInput(in input, reading loaders.Options, options embedding.Options) (*embedding.Embedding, error) {
	if in.graph != nil {
		return embedding.Embed(c.ctx, in.graph, options)
	}
	options.Name = in.name
	if reading.As == "points" {
		return embedding.EmbedPoints(c.ctx, in.matrix.Values, c.metric(), options)
	}
	return embedding.EmbedDistances(c.ctx, in.matrix.Values, options)
}

func holdsPartialEmbedding(path string) bool {
	e, err := embedding.ReadFile(path)
	return err == nil && e.IsPartial()
}

func (c *call) showEmbeddingProgress(at embedding.Progress) {
	count := display.Count(at.Done)
	if at.Total > 0 {
		count += " of " + display.Count(at.Total)
	}
	if at.Stage == "scoring" {
		c.console.Stagef("scored %s nodes", count)
	} else if at.Loss == 0 {
		c.console.Stagef("epoch %s", count)
	} else {
		c.console.Stagef("epoch %s, loss %.4g", count, at.Loss)
	}
}
