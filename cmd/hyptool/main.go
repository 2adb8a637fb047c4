// Command hyptool measures how tree-like a graph or a set of points is.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second Ctrl-C ends the process at once.
	context.AfterFunc(ctx, stop)
	os.Exit(int(run(ctx, os.Args)))
}

func run(ctx context.Context, args []string) status {
	app := &cli.App{
		Name:    "hyptool",
		Usage:   "measure how tree-like a graph or a set of points is",
		Version: version(),
		Writer:  harmless(os.Stdout),
		Commands: []*cli.Command{
			deltaCommand(), reportCommand(), convertCommand(),
			generateCommand(), surveyCommand(), compareCommand(), studyCommand(),
			trainCommand(), predictCommand(), datasetsCommand(), devicesCommand(),
			embedCommand(), embeddingCommand(),
			taskCommand(),
		},
		Action: func(c *cli.Context) error {
			if c.Args().Present() {
				return usagef("unknown command %q", c.Args().First())
			}
			return cli.ShowAppHelp(c)
		},
		OnUsageError:   onUsageError,
		ExitErrHandler: func(*cli.Context, error) {},
	}
	prepare(app.Commands)

	args, err := flagsFirst(app, args)
	if err == nil {
		err = app.RunContext(ctx, args)
	}
	var (
		reported  status
		usage     usageError
		badHelpOn cli.ExitCoder
	)
	switch {
	case err == nil:
		return statusDone
	case errors.As(err, &reported):
		return reported
	case errors.As(err, &usage), errors.As(err, &badHelpOn):
		fmt.Fprintf(os.Stderr, "hyptool: %s (see hyptool help)\n", harmlessText(withFlags(err.Error())))
		return statusBadInput
	}
	fmt.Fprintf(os.Stderr, "hyptool: %s\n", harmlessText(withFlags(err.Error())))
	return statusFailed
}

// prepare makes every mistake on the command line a usageError, at any depth.
func prepare(commands []*cli.Command) {
	for _, command := range commands {
		command.OnUsageError, command.HideHelpCommand = onUsageError, true
		if len(command.Subcommands) > 0 {
			command.Action = needSubcommand
			prepare(command.Subcommands)
		}
	}
}

func needSubcommand(c *cli.Context) error {
	var names []string
	for _, command := range c.Command.Subcommands {
		names = append(names, command.Name)
	}
	if c.Args().Present() {
		return usagef("%s has no %q: choose from %s", c.Command.Name, c.Args().First(), strings.Join(names, ", "))
	}
	return usagef("%s needs one of %s", c.Command.Name, strings.Join(names, ", "))
}

func onUsageError(_ *cli.Context, err error, _ bool) error { return usageError{err} }

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
