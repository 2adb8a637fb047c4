package main

import (
	"context"
	"errors"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/generators"
	"github.com/hyptool/hyptool/internal/system/sysmem"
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

func seededFlags() []cli.Flag { return []cli.Flag{seedFlag(), memoryFlag(), threadsFlag()} }

func applySeedAndLimits(c *cli.Context) (o generators.Options, err error) {
	if c.Int("threads") < 0 {
		return o, usagef("--threads is %d: give 1 or more", c.Int("threads"))
	}
	o.Seed = uint64(c.Int64("seed"))
	if o.Memory, err = sizeFlag(c, "memory", sysmem.DefaultLimit); err == nil {
		limitRuntime(c.Int("threads"), o.Memory)
	}
	return o, err
}

func refuseArguments(c *cli.Context) error {
	if c.Args().Present() {
		return usagef("%s takes only flags, not %q", c.Command.Name, c.Args().First())
	}
	return nil
}

func needFlags(c *cli.Context, names ...string) error {
	var missing []string
	for _, name := range names {
		if !c.IsSet(name) {
			missing = append(missing, "--"+name)
		}
	}
	if len(missing) > 0 {
		return usagef("%s needs %s", c.Command.Name, strings.Join(missing, " and "))
	}
	return nil
}

const writerStatuses = "Exit status: 0 done; 1 failed; 2 bad usage or input; 130 interrupted."

func needPositive(c *cli.Context, names ...string) error {
	for _, name := range names {
		if c.Int(name) < 1 {
			return usagef("--%s is %d: give a positive number", name, c.Int(name))
		}
	}
	return nil
}
