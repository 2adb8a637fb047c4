package main

import (
	"context"
	"errors"
	"testing"

	"github.com/urfave/cli/v2"
)

func TestReadNodeData(t *testing.T) {
	const karate, tiny = "../../testdata/karate.edgelist", "../../testdata/planetoid/ind.tiny"
	ended, end := context.WithCancel(t.Context())
	end()
	for _, test := range []struct {
		ctx     context.Context
		args    []string
		nodes   int
		outcome status
		isUsage bool
	}{
		{ctx: t.Context(), args: []string{tiny}, nodes: 6},
		{ctx: t.Context(), args: []string{"--edges", karate, "--node-header", "NO"}, nodes: 34},
		{ctx: t.Context(), args: []string{"--labels", tiny + ".test.index", karate}, outcome: statusBadInput},
		{ctx: t.Context(), args: []string{"--cache", t.TempDir(), "cora"}, outcome: statusBadInput},
		{ctx: t.Context(), args: []string{"no such folder"}, outcome: statusBadInput},
		{ctx: t.Context(), args: []string{"--node-names", "maybe", tiny}, isUsage: true},
		{ctx: t.Context(), isUsage: true},
		{ctx: ended, args: []string{karate}, outcome: statusInterrupted},
	} {
		nodes := 0
		app := cli.App{Flags: nodeDataFlags(), Action: func(c *cli.Context) error {
			data, err := readNodeData(c, c.Args().First())
			if err == nil {
				nodes = data.Graph.NodeCount()
			}
			return err
		}}
		err := app.RunContext(test.ctx, append([]string{"hyptool"}, test.args...))
		outcome, _ := errors.AsType[status](err)
		if _, isUsage := errors.AsType[usageError](err); nodes != test.nodes || outcome != test.outcome || isUsage != test.isUsage {
			t.Errorf("%q: %d nodes, %v", test.args, nodes, err)
		}
	}
}
