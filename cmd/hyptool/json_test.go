package main

import (
	"encoding/json"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/loaders"
	"github.com/hyptool/hyptool/report"
)

// wantSameKeys checks that every key of a library's result is printed with the same value.
func wantSameKeys(t *testing.T, library, printed map[string]any) {
	t.Helper()
	for key, want := range library {
		inner, isObject := want.(map[string]any)
		got, isPrinted := printed[key]
		if gotInner, ok := got.(map[string]any); ok && isObject {
			wantSameKeys(t, inner, gotInner)
		} else if !isPrinted || !reflect.DeepEqual(got, want) {
			t.Errorf("%s is %v in the library, and is printed as %v", key, want, got)
		}
	}
}

func TestMarshalGivesWhatTheCommandPrints(t *testing.T) {
	const karate = "../../testdata/karate.edgelist"
	loaded, err := loaders.ReadGraphFile(t.Context(), karate, loaders.Options{})
	if err != nil {
		t.Fatal(err)
	}
	// A wide gap leaves figures unsettled, which are NaN in Go.
	search := gromov.Options{Gap: 5, Seed: 1}
	delta, errDelta := gromov.Delta(t.Context(), loaded.Graph, search)
	whole, errReport := report.OfGraph(t.Context(), loaded.Graph, report.Options{Search: search})
	if errDelta != nil || errReport != nil {
		t.Fatal(errDelta, errReport)
	}
	for command, result := range map[string]any{"delta": delta, "report": whole} {
		marshalled, errMarshal := json.Marshal(result)
		output, errRun := exec.Command("hyptool", command, karate, "--gap", "5", "--json").Output()
		var library, printed map[string]any
		if json.Unmarshal(marshalled, &library) != nil || json.Unmarshal(output, &printed) != nil || len(library) < 9 {
			t.Fatalf("%s: %s (%v), and %s (%v)", command, marshalled, errMarshal, output, errRun)
		}
		wantSameKeys(t, library, printed)
	}
}

func TestEveryCommandTakesTheLimitsAndFailsAsAnObject(t *testing.T) {
	var check func(path []string, commands []*cli.Command)
	check = func(path []string, commands []*cli.Command) {
		for _, command := range commands {
			path := append(slices.Clone(path), command.Name)
			if len(command.Subcommands) > 0 {
				check(path, command.Subcommands)
				continue
			}
			output, err := exec.Command("hyptool", append(path, "--json", "--memory", "1GB", "--timeout", "soon")...).Output()
			var printed struct{ Error, Version string }
			if json.Unmarshal(output, &printed) != nil || exitStatus(err) != 2 || printed.Version == "" ||
				!strings.HasPrefix(printed.Error, `--timeout is "soon"`) {
				t.Errorf("%q printed %s (%v)", path, output, err)
			}
		}
	}
	check(nil, commandsFor(nil))
}
