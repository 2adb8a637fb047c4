package main

import "github.com/urfave/cli/v2"

func imageTrainCommands() []*cli.Command { return nil }

func predictImages(*cli.Context, []byte, string) (*predictions, error) {
	return nil, usagef("this release has no image models")
}
