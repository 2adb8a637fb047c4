package main

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/system/sysmem"
	"github.com/hyptool/hyptool/loaders"
)

// searchFlags are those of every command that measures δ.
func searchFlags(timeoutDefault, sampleDefault string) []cli.Flag {
	return slices.Concat([]cli.Flag{
		&cli.StringFlag{Name: "timeout", Usage: "stop after this `TIME`, such as 30s, reading included", DefaultText: timeoutDefault},
		&cli.Float64Flag{Name: "gap", Usage: "stop the search once its bounds are at most `X` apart"},
		memoryFlag(),
		threadsFlag(),
		seedFlag(),
	}, outputFlags(), inputFlags(), []cli.Flag{
		&cli.StringFlag{Name: "metric", Usage: "the distance of points: `euclidean|angular|poincare`", DefaultText: "euclidean"},
		&cli.IntFlag{Name: "sample", Usage: "measure δ of `N` random points, a lower bound for them all", DefaultText: sampleDefault},
	})
}

type searchOptions struct {
	input   loaders.Options
	metric  gromov.Metric
	search  gromov.Options
	timeout time.Duration
	// isRemote says that the limits of search are for other processes.
	isRemote bool
}

func parseSearchOptions(c *cli.Context) (o searchOptions, err error) {
	if o.input, err = inputOptions(c); err != nil {
		return o, err
	}
	o.search = gromov.Options{
		Threads: c.Int("threads"), Gap: c.Float64("gap"), Weighted: o.input.Weighted,
		Sample: c.Int("sample"), Seed: uint64(c.Int64("seed")),
	}
	o.metric = gromov.Metric(strings.ToLower(c.String("metric")))
	files := c.Args().Slice()
	stdin := slices.Index(files, "-")
	isGraph := o.input.As != "points" && o.input.As != "distances"
	switch {
	case len(files) == 0:
		return o, usagef("%s needs a file, or - for standard input", c.Command.Name)
	case stdin >= 0 && slices.Contains(files[stdin+1:], "-"):
		return o, usagef("standard input can be read only once")
	case c.Bool("json") && c.Bool("csv"):
		return o, usagef("choose one of --json and --csv")
	case o.search.Threads < 0:
		return o, usagef("--threads is %d: give 1 or more", o.search.Threads)
	case o.search.Gap < 0 || math.IsNaN(o.search.Gap):
		return o, usagef("--gap is %v: give 0 or more", o.search.Gap)
	case !slices.Contains([]gromov.Metric{"", gromov.Euclidean, gromov.Angular, gromov.Poincare}, o.metric):
		return o, usagef("--metric is %q: give euclidean, angular (the metric of cosine similarity) or poincare", o.metric)
	case o.metric != "" && o.input.As != "points":
		return o, usagef("--metric is for points: give --as points too")
	case c.IsSet("sample") && isGraph:
		return o, usagef("--sample is for --as points and --as distances; for a large graph, use --timeout or --gap")
	case c.IsSet("sample") && o.search.Sample < 4:
		return o, usagef("--sample is %d: give 4 or more", o.search.Sample)
	case o.input.Weighted && !isGraph:
		return o, usagef("weights are for graphs, not for --as %s", o.input.As)
	}
	if o.timeout, err = durationFlag(c, "timeout"); err != nil {
		return o, err
	}
	o.search.Memory, err = sizeFlag(c, "memory", sysmem.DefaultLimit)
	return o, err
}
