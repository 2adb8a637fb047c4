// Package layout has only tests, which hold the module to the layout in docs/development.md.
package layout

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const (
	root   = "../../.."
	module = "github.com/hyptool/hyptool/"
)

// goList returns a line for each package, with the module's name taken off.
func goList(t *testing.T, args ...string) []string {
	t.Helper()
	command := exec.Command("go", append([]string{"list"}, args...)...)
	command.Dir = root
	command.Env = append(os.Environ(), "CGO_ENABLED=0")
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.ReplaceAll(strings.TrimSpace(string(output)), module, "/"), "\n")
}

// imports maps each package to those of the module that it imports, tests apart.
func imports(t *testing.T) map[string][]string {
	all := map[string][]string{}
	for _, line := range goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...") {
		paths := strings.Fields(line)
		for _, path := range paths[1:] {
			if own, isOurs := strings.CutPrefix(path, "/"); isOurs {
				all[paths[0][1:]] = append(all[paths[0][1:]], own)
			}
		}
	}
	return all
}

// owner returns the public package that a package belongs to, or "internal" for a shared one.
func owner(path string) string {
	if strings.HasPrefix(path, "internal/") {
		return "internal"
	}
	public, _, _ := strings.Cut(path, "/internal/")
	return public
}

func manual(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile(root + "/docs/development.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestPackagesImportOnlyFromLowerRows(t *testing.T) {
	rows := map[string]int{}
	for _, match := range regexp.MustCompile("(?m)^\\| (\\d) \\| `([^`]+)` \\|").FindAllStringSubmatch(manual(t), -1) {
		rows[match[2]], _ = strconv.Atoi(match[1])
	}
	// The shared packages build on the basic types of the two lowest rows, and serve every row.
	const basic = 2
	for from, imported := range imports(t) {
		if owner(from) != "internal" && rows[owner(from)] == 0 {
			t.Errorf("%s has no row in docs/development.md", from)
		}
		for _, to := range imported {
			limit := rows[owner(from)]
			if owner(from) == "internal" {
				limit = basic + 1
			}
			if owner(to) != owner(from) && rows[owner(to)] >= limit {
				t.Errorf("%s imports %s, which is not in a lower row", from, to)
			}
		}
	}
}

func TestSharedPackagesAreInAFewDocumentedGroups(t *testing.T) {
	groups, err := os.ReadDir(root + "/internal")
	if err != nil || len(groups) > 10 {
		t.Errorf("internal/ has %d folders (%v)", len(groups), err)
	}
	for _, group := range groups {
		if !strings.Contains(manual(t), "| `internal/"+group.Name()+"` |") {
			t.Errorf("internal/%s has no line in docs/development.md", group.Name())
		}
	}
}

// What the command needs beyond these, Go users need too, so it belongs in a public package.
func TestTheCommandUsesFewSharedPackages(t *testing.T) {
	var used []string
	for from, imported := range imports(t) {
		for _, to := range imported {
			if owner(from) == "cmd/hyptool" && owner(to) == "internal" && !slices.Contains(used, to) {
				used = append(used, to)
			}
		}
	}
	if len(used) == 0 || len(used) > 5 {
		t.Errorf("the command imports %q", used)
	}
}

// Go initialises all that it links, at every start.
func TestProgramsLinkOnlyWhatTheyNeed(t *testing.T) {
	for program, unwanted := range map[string][]string{
		"./cmd/hyptool": {"/hypgorgonia", "gorgonia.org/gorgonia", "gorgonia.org/tensor"},
		"./gromov":      {"/nn", "/loaders", "/internal/render/plot", "/internal/render/page", "image", "archive/zip"},
	} {
		for _, linked := range goList(t, "-deps", program) {
			if slices.Contains(unwanted, linked) {
				t.Errorf("%s links %s", program, linked)
			}
		}
	}
}
