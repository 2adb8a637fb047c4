package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestPipelines runs each of the scripts, which need bash and awk, in the test of its name.
func TestPipelines(t *testing.T) {
	root := os.Getenv("HYPTOOL_CHECKOUT")
	if root == "" {
		t.Skip("see make test-scripts")
	}
	scripts, err := os.ReadDir(filepath.Join(root, "scripts"))
	if err != nil {
		t.Fatal(err)
	}
	var tests []string
	for _, script := range scripts {
		tests = append(tests, filepath.Join("testdata/pipelines", strings.TrimSuffix(script.Name(), ".sh")+".txtar"))
	}
	testscript.Run(t, testscript.Params{
		Files: tests, Cmds: scriptCommands,
		Condition: func(condition string) (bool, error) {
			return condition == "data" && os.Getenv("HYPTOOL_DATA") != "", nil
		},
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", root)
			env.Setenv("DATA", os.Getenv("HYPTOOL_DATA"))
			return writePictures(filepath.Join(env.WorkDir, "pictures, small"))
		},
	})
}
