// Package arguments reads the command line as users write it, where the flag parser would not.
package arguments

import (
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
)

// FlagsFirst moves a command's flags ahead of its file names, since the flag parser stops at
// the first of those.
func FlagsFirst(commands []*cli.Command, args []string) ([]string, error) {
	command, named := findCommand(commands, args)
	if command == nil {
		return args, nil
	}
	flags := slices.Clone(args[:named])
	var files []string
	for rest := args[named:]; len(rest) > 0; rest = rest[1:] {
		arg := rest[0]
		name, value, hasValue := strings.Cut(arg, "=")
		flag := Find(command, strings.TrimLeft(name, "-"))
		_, isSwitch := flag.(*cli.BoolFlag)
		switch {
		case arg == "--help" || arg == "-h":
			return append(flags[:named], arg), nil
		case arg == "--":
			return slices.Concat(flags, []string{"--"}, files, rest[1:]), nil
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			files = append(files, arg)
		case hasValue:
			flags = append(flags, name+"="+inDecimal(flag, value))
		case flag == nil || isSwitch:
			flags = append(flags, arg)
		case len(rest) == 1:
			return nil, exit.Usagef("%s needs a value", arg)
		default:
			rest = rest[1:]
			flags = append(flags, arg, inDecimal(flag, rest[0]))
		}
	}
	return slices.Concat(flags, []string{"--"}, files), nil
}

// findCommand returns the command without subcommands that the first few arguments name, if any.
func findCommand(commands []*cli.Command, args []string) (command *cli.Command, named int) {
	for named = 1; len(commands) > 0; named++ {
		at := slices.IndexFunc(commands, func(c *cli.Command) bool { return named < len(args) && c.HasName(args[named]) })
		if at < 0 {
			return nil, 0
		}
		command = commands[at]
		commands = command.Subcommands
	}
	return command, named
}

// Find returns a command's flag by any of its names, or nil.
func Find(command *cli.Command, name string) cli.Flag {
	for _, flag := range command.Flags {
		if slices.Contains(flag.Names(), name) {
			return flag
		}
	}
	return nil
}

// inDecimal drops the leading zeros of a whole number. The parser would read 010, as seq -w
// writes it, as 8.
func inDecimal(flag cli.Flag, value string) string {
	switch flag.(type) {
	case *cli.IntFlag, *cli.Int64Flag:
		if number, err := strconv.ParseInt(value, 10, 64); err == nil {
			return strconv.FormatInt(number, 10)
		}
	}
	return value
}

// HasSwitch reports whether a switch is on, in arguments that could not be parsed.
func HasSwitch(args []string, name string) bool {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	return slices.ContainsFunc(args, func(arg string) bool {
		arg = strings.TrimSuffix(arg, "=true")
		return arg == "--"+name || arg == "-"+name
	})
}
