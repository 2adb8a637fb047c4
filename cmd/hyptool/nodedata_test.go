package main

import (
	"testing"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
)

func TestReadNodeData(t *testing.T) {
	const karate, tiny = "../../testdata/karate.edgelist", "../../testdata/planetoid/ind.tiny"
	for _, test := range []struct {
		args    []string
		nodes   int
		outcome exit.Status
	}{
		{args: []string{tiny}, nodes: 6},
		{args: []string{"--edges", karate, "--node-header", "NO"}, nodes: 34},
		{args: []string{"--labels", tiny + ".test.index", karate}, outcome: exit.BadInput},
		{args: []string{"--cache", t.TempDir(), "cora"}, outcome: exit.BadInput},
		{args: []string{"no such folder"}, outcome: exit.BadInput},
		{args: []string{"--node-names", "maybe", tiny}, outcome: exit.BadInput},
		{outcome: exit.BadInput},
		{args: []string{"--timeout", "soon", karate}, outcome: exit.BadInput},
	} {
		nodes := 0
		app := cli.App{Flags: append(nodeDataFlags(), commonFlags()...), Action: action(func(c *call) error {
			data, err := c.readNodeData(c.Args().First())
			if err == nil {
				nodes = data.Graph.NodeCount()
			}
			return err
		})}
		err := app.RunContext(t.Context(), append([]string{"hyptool"}, test.args...))
		if nodes != test.nodes || exit.StatusOf(err) != test.outcome {
			t.Errorf("%q: %d nodes, %v", test.args, nodes, err)
		}
	}
}
