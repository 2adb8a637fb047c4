package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/arguments"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
)

// completionScripts ask the program itself, so they never go stale. Where it offers nothing, they offer files.
// The parser's own completion is not used, since it runs the command if the line holds "--".
var completionScripts = map[string]string{
	"bash": `_hyptool() {
	local IFS=$'\n'
	COMPREPLY=($(hyptool completion --for -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _hyptool hyptool
`,
	"zsh": `#compdef hyptool
_hyptool() {
	local -a offers=(${(f)"$(hyptool completion --for -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
	compadd -a offers || _files
}
if [[ $funcstack[1] == _hyptool ]]; then _hyptool; else compdef _hyptool hyptool; fi
`,
	"fish": `function __hyptool_offers
	set -l word (commandline --current-token --cut-at-cursor)
	hyptool completion --for -- (commandline --current-process --cut-at-cursor --tokenize)[2..] "$word" 2>/dev/null
end
complete --command hyptool --no-files --condition '__hyptool_offers | string length --quiet' --arguments '(__hyptool_offers)'
`,
}

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print the script that lets a shell complete commands and flags",
		ArgsUsage: "bash|zsh|fish",
		Description: `Load it from the shell's start-up file:

   ~/.bashrc                     eval "$(hyptool completion bash)"
   ~/.zshrc, after compinit      eval "$(hyptool completion zsh)"
   ~/.config/fish/config.fish    hyptool completion fish | source

Example:

   hyptool completion bash`,
		// The scripts give --for, and then the words up to the cursor.
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "for", Hidden: true}},
		Action: action(runCompletion),
	}
}

func runCompletion(c *call) error {
	text, isShell := completionScripts[c.Args().First()]
	switch {
	case c.Bool("for") && c.Args().Present():
		text = ""
		for _, offer := range completions(c.Args().Slice()) {
			text += offer + "\n"
		}
	case !isShell || c.NArg() != 1:
		return exit.Usagef("completion needs one of bash, zsh, fish")
	}
	_, err := fmt.Fprint(c.App.Writer, text)
	return err
}

// completions returns the commands, flags or choices that start with the last word.
func completions(words []string) (offers []string) {
	before, start := words[:len(words)-1], words[len(words)-1]
	command := &cli.Command{Subcommands: prepare(commandsFor(nil)), Flags: []cli.Flag{cli.VersionFlag}}
	var flag cli.Flag
	for _, word := range before {
		if subcommand := command.Command(word); subcommand != nil {
			command = subcommand
		}
		flag = nil
		if strings.HasPrefix(word, "-") {
			flag = arguments.Find(command, strings.TrimLeft(word, "-"))
		}
	}
	described, isFlag := flag.(cli.DocGenerationFlag)
	switch {
	case isFlag && described.TakesValue():
		offers = choicesIn(described.GetUsage())
	case strings.HasPrefix(start, "-"):
		for _, flag := range append(command.VisibleFlags(), cli.HelpFlag) {
			offers = append(offers, "--"+flag.Names()[0])
		}
	case strings.Contains(command.ArgsUsage, "|"):
		offers = strings.Split(command.ArgsUsage, "|")
	default:
		for _, subcommand := range command.VisibleCommands() {
			offers = append(offers, subcommand.Name)
		}
	}
	return slices.DeleteFunc(offers, func(offer string) bool { return !strings.HasPrefix(offer, start) })
}

// choicesIn finds those that a flag's help lists as `a|b|c`. Capitals stand for a number.
func choicesIn(usage string) []string {
	listed := regexp.MustCompile("`([^`]*\\|[^`]*)`").FindStringSubmatch(usage)
	if listed == nil {
		return nil
	}
	return slices.DeleteFunc(strings.Split(listed[1], "|"), func(choice string) bool {
		return choice != strings.ToLower(choice)
	})
}
