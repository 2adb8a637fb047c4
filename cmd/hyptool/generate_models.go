package main

import (
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/generators"
	"github.com/hyptool/hyptool/loaders"
)

// countFlag has no default.
func countFlag(name, usage string) cli.Flag {
	return &cli.IntFlag{Name: name, Usage: usage, DefaultText: "none"}
}

func nodesFlag() cli.Flag { return countFlag("nodes", "make `N` nodes") }

func unlabelled(g *csr.Graph, err error) (generated, error) { return generated{graph: g}, err }

func graphModels() []graphModel {
	return []graphModel{{
		name:  "ba",
		usage: "Barabási–Albert: scale-free, by preferential attachment",
		about: `From a star of M + 1 nodes, each new node is joined to M different earlier ones, drawn
in proportion to their degrees, as in networkx.`,
		example: "--nodes 1000 --attach 3",
		needs:   []string{"nodes", "attach"},
		flags:   []cli.Flag{nodesFlag(), countFlag("attach", "give each new node `M` edges")},
		build: func(c *call, o generators.Options) (generated, error) {
			return unlabelled(generators.BarabasiAlbert(c.ctx, c.Int("nodes"), c.Int("attach"), o))
		},
	}, {
		name:  "nws",
		usage: "Newman–Watts–Strogatz: a ring with random shortcuts",
		about: `Each node of a ring is joined to its K nearest, or K − 1 if K is odd, as in networkx.
Each of those edges adds a shortcut with probability P.`,
		example: "--nodes 1000 --neighbors 6 --p 0.15",
		needs:   []string{"nodes", "neighbors"},
		flags: []cli.Flag{
			nodesFlag(),
			countFlag("neighbors", "join each node to the `K` nearest on the ring"),
			&cli.Float64Flag{Name: "p", Value: 0.15, Usage: "add a shortcut for each ring edge with probability `P`"},
		},
		build: func(c *call, o generators.Options) (generated, error) {
			return unlabelled(generators.NewmanWattsStrogatz(c.ctx, c.Int("nodes"), c.Int("neighbors"), c.Float64("p"), o))
		},
	}, {
		name:  "sbm",
		usage: "stochastic block model: communities",
		about: `Blocks are runs of consecutive nodes, and each pair is joined independently. Give
--nodes, --blocks, --p-in and --p-out for equal blocks, or --sizes and --probabilities.`,
		example: "--nodes 1000 --blocks 10 --p-in 0.1 --p-out 0.001",
		flags: []cli.Flag{
			nodesFlag(),
			countFlag("blocks", "split the nodes into `B` blocks, as equal as can be"),
			&cli.Float64Flag{Name: "p-in", Usage: "join two nodes of one block with probability `P`", DefaultText: "none"},
			&cli.Float64Flag{Name: "p-out", Usage: "join two nodes of different blocks with probability `Q`", DefaultText: "none"},
			&cli.StringFlag{Name: "sizes", Usage: "make blocks of `A,B,...` nodes"},
			&cli.StringFlag{
				Name:  "probabilities",
				Usage: "read a symmetric matrix, with a row for each block, from `FILE`: a table or a NumPy array",
			},
			&cli.StringFlag{Name: "header", Usage: "whether that file has headings: `yes|no`", DefaultText: guessed},
			&cli.StringFlag{Name: "labels", Usage: "write each node's block to `FILE`, a node a line"},
		},
		build: buildBlockModel,
	}, {
		name:  "tree",
		usage: "a uniform random tree, perhaps with extra edges",
		about: `Every labelled tree is equally likely. Extra edges are drawn uniformly from the other
pairs, and leave the tree beneath as it is.`,
		example: "--nodes 1000 --extra-edges 5",
		needs:   []string{"nodes"},
		flags:   []cli.Flag{nodesFlag(), &cli.IntFlag{Name: "extra-edges", Usage: "add `M` random edges"}},
		build: func(c *call, o generators.Options) (generated, error) {
			return unlabelled(generators.RandomTree(c.ctx, c.Int("nodes"), c.Int("extra-edges"), o))
		},
	}, {
		name:    "balanced",
		usage:   "a balanced tree",
		about:   "Every node above depth D has B children. Nodes are numbered level by level.",
		example: "--depth 5 --branching 3",
		needs:   []string{"depth"},
		flags:   []cli.Flag{countFlag("depth", "put the leaves `D` edges from the root"), branchingFlag()},
		build: func(c *call, o generators.Options) (generated, error) {
			return unlabelled(generators.BalancedTree(c.ctx, c.Int("branching"), c.Int("depth"), o))
		},
	}, {
		name:    "grid",
		usage:   "a square lattice",
		about:   "Nodes are numbered row by row. δ is min(R, C) − 1.",
		example: "--rows 20 --columns 30",
		needs:   []string{"rows", "columns"},
		flags:   []cli.Flag{countFlag("rows", "make `R` rows"), countFlag("columns", "make `C` columns")},
		build: func(c *call, o generators.Options) (generated, error) {
			return unlabelled(generators.Grid(c.ctx, c.Int("rows"), c.Int("columns"), o))
		},
	}, {
		name:    "cycle",
		usage:   "a cycle",
		about:   "Each node is joined to the next, and the last to the first. δ is about N/4.",
		example: "--nodes 100",
		needs:   []string{"nodes"},
		flags:   []cli.Flag{nodesFlag()},
		build: func(c *call, o generators.Options) (generated, error) {
			return unlabelled(generators.Cycle(c.ctx, c.Int("nodes"), o))
		},
	}, {
		name:    "gnm",
		usage:   "Erdős–Rényi: a uniform random graph",
		about:   "Every graph with N nodes and M edges is equally likely.",
		example: "--nodes 1000 --edges 3000",
		needs:   []string{"nodes", "edges"},
		flags:   []cli.Flag{nodesFlag(), countFlag("edges", "make `M` edges")},
		build: func(c *call, o generators.Options) (generated, error) {
			return unlabelled(generators.Gnm(c.ctx, c.Int("nodes"), c.Int("edges"), o))
		},
	}, {
		name:  "hrg",
		usage: "a hyperbolic random graph",
		about: `Nodes are random points in a hyperbolic disc of radius R (Krioukov et al., 2010). At
temperature 0 they are joined if they are at most R apart. Above it, two at the distance d
are joined with probability 1/(1 + exp((d − R)/2T)), and there are fewer triangles.`,
		example: "--nodes 1000 --degree 10 --exponent 2.5 --temperature 0.3",
		needs:   []string{"nodes"},
		flags: []cli.Flag{
			nodesFlag(),
			&cli.Float64Flag{Name: "degree", Value: 10, Usage: "make the expected average degree `K`"},
			&cli.Float64Flag{Name: "exponent", Value: 3, Usage: "give the degrees a power law of exponent `G`, above 2"},
			&cli.Float64Flag{Name: "temperature", Usage: "join nodes by chance, at a temperature `T` below 1"},
			&cli.StringFlag{Name: "coordinates", Usage: "write each node's point to `FILE`, in lines of \"name r theta\""},
		},
		build: buildHyperbolic,
	}}
}

func buildHyperbolic(c *call, o generators.Options) (generated, error) {
	m, err := generators.HyperbolicRandomMap(c.ctx,
		c.Int("nodes"), c.Float64("degree"), c.Float64("exponent"), c.Float64("temperature"), o)
	if err != nil {
		return generated{}, err
	}
	return generated{graph: m.Graph, points: m}, nil
}

func branchingFlag() cli.Flag {
	return &cli.IntFlag{Name: "branching", Value: 2, Usage: "give a node `B` children"}
}

// equalBlockFlags describe blocks of one size, in place of --sizes and --probabilities.
var equalBlockFlags = []string{"nodes", "blocks", "p-in", "p-out"}

func buildBlockModel(c *call, o generators.Options) (generated, error) {
	if c.IsSet("sizes") || c.IsSet("probabilities") {
		return buildGivenBlocks(c, o)
	}
	if err := c.Need(equalBlockFlags...); err != nil {
		return generated{}, err
	}
	inside, between := c.Float64("p-in"), c.Float64("p-out")
	g, labels, err := generators.PlantedPartition(c.ctx, c.Int("nodes"), c.Int("blocks"), inside, between, o)
	return generated{graph: g, labels: labels}, err
}

func buildGivenBlocks(c *call, o generators.Options) (generated, error) {
	for _, name := range equalBlockFlags {
		if c.IsSet(name) {
			return generated{}, exit.Usagef("--%s is for equal blocks: leave it out, or else --sizes and --probabilities", name)
		}
	}
	if err := c.Need("sizes", "probabilities"); err != nil {
		return generated{}, err
	}
	var sizes []int
	for _, text := range c.List("sizes") {
		size, err := strconv.Atoi(text)
		if err != nil {
			return generated{}, exit.Usagef("--sizes has %q: give whole numbers, as in 100,50,50", text)
		}
		sizes = append(sizes, size)
	}
	in, err := c.readInput(c.String("probabilities"), loaders.Options{As: "points", Header: c.Word("header")})
	if err != nil {
		return generated{}, err
	}
	c.console.Clear()
	g, labels, err := generators.BlockModel(c.ctx, sizes, in.matrix.Values, o)
	return generated{graph: g, labels: labels}, err
}
