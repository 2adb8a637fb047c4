package main

import (
	"context"
	"errors"

	"github.com/urfave/cli/v2"
)

// What is in this file serves only the commands that do not use call yet.

func resolveDataSet(parsed *cli.Context, name string) (string, error) {
	c := newCall(parsed.App.Writer)
	c.Context = parsed
	return c.resolveDataSet(name)
}

func convertFailure(file string, err error, outcome status) status {
	if errors.Is(err, context.Canceled) {
		err, outcome = errors.New("interrupted"), statusInterrupted
	}
	tellAll(file, []string{err.Error()})
	return outcome
}
