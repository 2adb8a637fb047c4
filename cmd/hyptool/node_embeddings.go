package main

import (
	"path/filepath"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/outfile"
	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/hgcn"
)

func nodeEmbeddingFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "embeddings", Usage: "write each node's last hidden layer, before its activation, to `FILE`: .npy or .csv"},
		&cli.StringFlag{
			Name:  "coordinates",
			Value: "ball",
			Usage: "give hyperbolic embeddings in `poincare|ball|tangent` coordinates: " +
				"the unit ball, the model's own of radius 1/√c, or the tangent space",
		},
	}
}

func (c *call) graphPredictOptions() hgcn.PredictOptions {
	return hgcn.PredictOptions{
		Coordinates: c.Word("coordinates"),
		Threads:     c.threads,
		Device:      c.Word("device"),
		Memory:      c.memory,
	}
}

// nodeEmbeddingsFile checks nodeEmbeddingFlags, and creates the file if one is asked for.
func (c *call) nodeEmbeddingsFile() (*outfile.File, error) {
	ending := filepath.Ext(c.Word("embeddings"))
	if c.IsSet("embeddings") && ending != ".npy" && ending != ".csv" {
		return nil, exit.Usagef("--embeddings is %q: give a file that ends in .npy or .csv", c.String("embeddings"))
	}
	if err := c.graphPredictOptions().Validate(); err != nil {
		return nil, exit.Usage(err)
	}
	return c.output("embeddings")
}

func (c *call) writeNodeEmbeddings(file *outfile.File, g *csr.Graph, p *hgcn.Prediction) error {
	if filepath.Ext(c.Word("embeddings")) != ".npy" {
		return file.Write(p.WriteEmbeddingCSV)
	}
	if !namesAreRowNumbers(g) {
		c.console.NoticeAbout(file.Path,
			"an array has no names: its rows are in the order of predict's, and a .csv file would name them")
	}
	return file.Write(p.WriteEmbeddingNPY)
}

func namesAreRowNumbers(g *csr.Graph) bool {
	for node := range g.NodeCount() {
		if g.Name(int64(node)) != strconv.Itoa(node) {
			return false
		}
	}
	return true
}
