// Command hyptool measures how tree-like a graph or a set of points is.
//
// A command's file parses its flags, calls a library and prints the result. What all commands
// share is in call.go, and in the packages under internal.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/arguments"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/console"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/internal/system/sysmem"
)

// commands lists them all, in the order of the help.
func commands() []func() *cli.Command {
	return []func() *cli.Command{
		deltaCommand, reportCommand, treeCommand, convertCommand,
		generateCommand, surveyCommand, compareCommand, studyCommand,
		trainCommand, predictCommand, datasetsCommand, devicesCommand,
		embedCommand, embeddingCommand,
		completionCommand, taskCommand,
	}
}

// commandsFor returns only the command that the arguments name, or else all. Setting up the flags of
// all takes 2 ms, which is a fifth of a short run.
func commandsFor(args []string) (all []*cli.Command) {
	for _, newCommand := range commands() {
		command := newCommand()
		if len(args) > 1 && command.HasName(args[1]) {
			return []*cli.Command{command}
		}
		all = append(all, command)
	}
	return all
}

func main() {
	// Reading the system's limits takes half a millisecond, in which the flags can be parsed.
	go sysmem.DefaultLimit()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second Ctrl-C ends the process at once.
	context.AfterFunc(ctx, stop)
	os.Exit(int(run(supervised(ctx), os.Args)))
}

func run(ctx context.Context, args []string) exit.Status {
	app := &cli.App{
		Name:     "hyptool",
		Usage:    "measure how tree-like a graph or a set of points is",
		Version:  version,
		Writer:   console.Harmless(os.Stdout),
		Commands: prepare(commandsFor(args)),
		Action: func(c *cli.Context) error {
			if c.Args().Present() {
				return exit.Usagef("unknown command %q", c.Args().First())
			}
			return cli.ShowAppHelp(c)
		},
		OnUsageError:   onUsageError,
		ExitErrHandler: func(*cli.Context, error) {},
	}
	ordered, err := arguments.FlagsFirst(app.Commands, args)
	if err == nil {
		err = app.RunContext(ctx, ordered)
	}
	// The parser gives such an error for help on something that is no command.
	if errors.As(err, new(cli.ExitCoder)) {
		err = exit.Usage(err)
	}

	// A command explains its own errors. What is left came before any command could start.
	c := newCall(app.Writer)
	if arguments.HasSwitch(args, "json") {
		c.printer.Format = printer.JSON
	}
	return c.fail(err)
}

// prepare gives every command, at any depth, what all have in common.
func prepare(commands []*cli.Command) []*cli.Command {
	for _, command := range commands {
		command.OnUsageError = onUsageError
		command.HideHelpCommand = true
		if command.Description != "" && !strings.Contains(command.Description, "Exit status") {
			command.Description += "\n\n" + exit.Help
		}
		if len(command.Subcommands) > 0 {
			command.Action = needSubcommand
			prepare(command.Subcommands)
			continue
		}
		for _, flag := range commonFlags() {
			if arguments.Find(command, flag.Names()[0]) == nil {
				command.Flags = append(command.Flags, flag)
			}
		}
	}
	return commands
}

func needSubcommand(c *cli.Context) error {
	var names []string
	for _, command := range c.Command.Subcommands {
		names = append(names, command.Name)
	}
	if c.Args().Present() {
		return exit.Usagef("%s has no %q: choose from %s", c.Command.Name, c.Args().First(), strings.Join(names, ", "))
	}
	return exit.Usagef("%s needs one of %s", c.Command.Name, strings.Join(names, ", "))
}

func onUsageError(_ *cli.Context, err error, _ bool) error { return exit.Usage(err) }
