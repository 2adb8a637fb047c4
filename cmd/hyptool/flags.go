package main

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v2"
)

// flagsFirst moves a command's flags ahead of its file names, since the flag
// parser stops at the first of those.
func flagsFirst(app *cli.App, args []string) ([]string, error) {
	var command *cli.Command
	named := 1
	for choices := app.Commands; len(choices) > 0; choices = command.Subcommands {
		at := slices.IndexFunc(choices, func(c *cli.Command) bool { return named < len(args) && c.HasName(args[named]) })
		if at < 0 {
			return args, nil
		}
		command, named = choices[at], named+1
	}
	takesValue := func(name string) bool {
		return slices.ContainsFunc(command.Flags, func(flag cli.Flag) bool {
			_, isSwitch := flag.(*cli.BoolFlag)
			return !isSwitch && slices.Contains(flag.Names(), name)
		})
	}
	// The parser would read 010, as seq -w writes it, as 8.
	inDecimal := func(name, value string) string {
		isWhole := slices.ContainsFunc(command.Flags, func(flag cli.Flag) bool {
			_, isInt := flag.(*cli.IntFlag)
			_, isInt64 := flag.(*cli.Int64Flag)
			return (isInt || isInt64) && slices.Contains(flag.Names(), strings.TrimLeft(name, "-"))
		})
		if number, err := strconv.ParseInt(value, 10, 64); isWhole && err == nil {
			return strconv.FormatInt(number, 10)
		}
		return value
	}
	flags, files := slices.Clone(args[:named]), []string{}
	for rest := args[named:]; len(rest) > 0; rest = rest[1:] {
		switch arg := rest[0]; {
		case arg == "--help" || arg == "-h":
			return append(flags[:named], arg), nil
		case arg == "--":
			return slices.Concat(flags, []string{"--"}, files, rest[1:]), nil
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			files = append(files, arg)
		case !takesValue(strings.TrimLeft(arg, "-")):
			if name, value, hasValue := strings.Cut(arg, "="); hasValue {
				arg = name + "=" + inDecimal(name, value)
			}
			flags = append(flags, arg)
		case len(rest) == 1:
			return nil, usagef("%s needs a value", arg)
		default:
			flags, rest = append(flags, arg, inDecimal(arg, rest[1])), rest[1:]
		}
	}
	return slices.Concat(flags, []string{"--"}, files), nil
}

// durationFlag reads a time such as 90s or 1.5h; a bare number is seconds.
func durationFlag(c *cli.Context, name string) (time.Duration, error) {
	text := c.String(name)
	if !c.IsSet(name) {
		return 0, nil
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	duration, err := time.ParseDuration(text)
	if err != nil || duration < 0 {
		return 0, usagef("--%s is %q: give a time such as 30s, 10m or 2h", name, c.String(name))
	}
	return duration, nil
}

// applyTimeout limits the context of the command by --timeout.
func applyTimeout(c *cli.Context) (cancel context.CancelFunc, err error) {
	timeout, err := durationFlag(c, "timeout")
	if err != nil || timeout == 0 {
		return func() {}, err
	}
	c.Context, cancel = context.WithTimeout(c.Context, timeout)
	return cancel, nil
}

// sizeFlag reads a size such as 500MB or 4GiB.
func sizeFlag(c *cli.Context, name string, fallback func() int64) (int64, error) {
	if !c.IsSet(name) {
		return fallback(), nil
	}
	size, err := humanize.ParseBytes(c.String(name))
	if err != nil || size == 0 || size > math.MaxInt64 {
		return 0, usagef("--%s is %q: give a size such as 500MB or 4GiB", name, c.String(name))
	}
	return int64(size), nil
}
