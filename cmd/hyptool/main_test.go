package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/hyptool/hyptool/internal/testkit/graphtest"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"hyptool": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Cmds: scriptCommands, ContinueOnError: true})
}

var scriptCommands = map[string]func(*testscript.TestScript, bool, []string){
	// exits STATUS ARGS... runs hyptool and checks its exit status.
	"exits": func(ts *testscript.TestScript, _ bool, args []string) {
		if got := exitStatus(ts.Exec("hyptool", args[1:]...)); strconv.Itoa(got) != args[0] {
			ts.Fatalf("exit status %d, want %s", got, args[0])
		}
	},
	// noise FILE ROWS writes a table of random points.
	"noise": func(ts *testscript.TestScript, _ bool, args []string) {
		rows, err := strconv.Atoi(args[1])
		ts.Check(err)
		var text strings.Builder
		for rng := rand.New(rand.NewPCG(1, 1)); rows > 0; rows-- {
			fmt.Fprintf(&text, "%v,%v,%v\n", rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64())
		}
		ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text.String()), 0o600))
	},
	// roundedline FILE ROWS writes points on a slanted line, to six digits.
	"roundedline": func(ts *testscript.TestScript, _ bool, args []string) {
		rows, err := strconv.Atoi(args[1])
		ts.Check(err)
		var text strings.Builder
		for rng := rand.New(rand.NewPCG(1, 1)); rows > 0; rows-- {
			x := rng.NormFloat64()
			fmt.Fprintf(&text, "%.6g,%.6g\n", x, 0.3*x)
		}
		ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text.String()), 0o600))
	},
	"hardgraph": func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(hardGraph()), 0o600))
	},
}

func exitStatus(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}

// hardGraph is a large, long ring with shortcuts, which takes far longer to solve
// than any test waits. Its one repeated edge gives a notice once it has been read.
func hardGraph() string {
	const n = 60_000
	var text strings.Builder
	for _, edge := range graphtest.Cycle(n).Sprinkle(rand.New(rand.NewPCG(1, 1)), n, 3000) {
		fmt.Fprintln(&text, edge[0], edge[1])
	}
	return text.String() + "1 0\n"
}
