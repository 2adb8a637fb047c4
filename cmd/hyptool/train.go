package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/hgcn"
	"github.com/hyptool/hyptool/hvgg"
	"github.com/hyptool/hyptool/nn"
)

func trainCommand() *cli.Command {
	return &cli.Command{
		Name:  "train",
		Usage: "train a Euclidean or hyperbolic network on a graph or on images",
		Description: `Example:

   hyptool generate treedepth --depth 8 -o tree
   hyptool train hypgcn tree`,
		Subcommands: slices.Concat(graphTrainCommands(), imageTrainCommands()),
	}
}

// deviceFlags are those of every command that runs a network.
func deviceFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "device", Value: "auto", Usage: "run on `auto|cpu|cuda|cuda:N`; auto takes a GPU for large work, if it agrees with the CPU"},
		threadsFlag(),
		&cli.BoolFlag{Name: "json", Usage: "print the result as a JSON object on one line", DisableDefaultText: true},
		&cli.BoolFlag{Name: "csv", Usage: "print the result as a CSV row", DisableDefaultText: true},
	}
}

// trainFlags are those of every model.
func trainFlags() []cli.Flag {
	return append([]cli.Flag{
		&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "save the model in `FILE`, as safetensors"},
		seedFlag(),
		&cli.StringFlag{Name: "timeout", Usage: "stop after this `TIME`, such as 10m, and keep the best so far", DefaultText: "no limit"},
	}, deviceFlags()...)
}

// deviceOptions checks the device flags, and that the device can be used, before any data is read.
func deviceOptions(c *cli.Context) (nn.Options, error) {
	options := nn.Options{Seed: uint64(c.Int64("seed")), Threads: c.Int("threads"), Device: strings.ToLower(c.String("device"))}
	switch {
	case c.Bool("json") && c.Bool("csv"):
		return options, usagef("choose one of --json and --csv")
	case options.Threads < 0:
		return options, usagef("--threads is %d: give 1 or more", options.Threads)
	}
	model, err := nn.NewModel(options)
	if errors.Is(err, nn.ErrUnknownDevice) {
		return options, exit.Usage(err)
	} else if err != nil {
		return options, explainStop(err)
	}
	model.Close()
	explainUnusedGPU(options.Device)
	return options, nil
}

// needAboveZero refuses a 0, which a library would take for a flag that was not given.
func needAboveZero(c *cli.Context, flags ...string) error {
	for _, flag := range flags {
		if c.IsSet(flag) && !(c.Float64(flag) > 0) {
			return usagef("--%s is %v: give a number above 0", flag, c.Value(flag))
		}
	}
	return nil
}

// explainFailure is explainStop, but blames the named file if the error is about its content.
func explainFailure(name string, err error) status {
	if errors.Is(err, hgcn.ErrUnusable) || errors.Is(err, hvgg.ErrUnusable) || errors.Is(err, nn.ErrNotAModel) {
		return convertFailure(name, err, statusBadInput)
	}
	return explainStop(err)
}

// explainStop tells why a network stopped, if it did, and returns the status for that.
func explainStop(err error) status {
	reason, outcome := whyStopped(err)
	if errors.Is(err, nn.ErrOutOfMemory) {
		reason = err.Error()
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "hyptool: %s\n", harmlessText(withFlags(reason)))
	}
	return outcome
}
