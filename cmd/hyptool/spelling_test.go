package main

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/console"
)

func flagNames(commands []*cli.Command) (names []string) {
	for _, command := range commands {
		for _, flag := range command.Flags {
			names = append(names, flag.Names()...)
		}
		names = append(names, flagNames(command.Subcommands)...)
	}
	return names
}

// libraryStrings calls visit with the content of each string literal outside the command and the tests.
func libraryStrings(t *testing.T, visit func(path, text string)) {
	err := filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		name := entry.Name()
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (name == "cmd" || name != ".." && strings.HasPrefix(name, ".")):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		source, err := os.ReadFile(path)
		var tokens scanner.Scanner
		tokens.Init(token.NewFileSet().AddFile(path, -1, len(source)), source, nil, 0)
		for _, kind, text := tokens.Scan(); kind != token.EOF; _, kind, text = tokens.Scan() {
			if kind == token.STRING {
				visit(filepath.ToSlash(path), text[1:len(text)-1])
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestLibrariesNameOptionsThatAreFlags(t *testing.T) {
	known := flagNames(prepare(commandsFor(nil)))
	flag := regexp.MustCompile(`(?:^|[ (])--([a-z][a-z-]+)`)
	// No command line can give these a bad value.
	onlyInGo := []string{"search-time", "model"}
	named := 0
	libraryStrings(t, func(path, text string) {
		// These packages write the command lines of Slurm and of its tasks.
		if strings.Contains(path, "internal/resume/") {
			return
		}
		if flag.MatchString(text) {
			t.Errorf("%s spells a flag, which means nothing to a Go program: %q", path, text)
		}
		for _, match := range flag.FindAllStringSubmatch(console.WithFlags(text), -1) {
			named++
			if !slices.Contains(known, match[1]) && !slices.Contains(onlyInGo, match[1]) {
				t.Errorf("%s: %q would name --%s, which no command has", path, text, match[1])
			}
		}
	})
	if named < 100 {
		t.Errorf("only %d options are named", named)
	}
}

func TestAUsersTextIsNotRespelled(t *testing.T) {
	got := console.WithFlags(`"Options.Header" is no node: give NodeOptions.Header=no, or Options.WeightColumn`)
	if want := `"Options.Header" is no node: give --node-header no, or --weight-column`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
