package filetest

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/hyptool/hyptool/gromov"
	. "github.com/hyptool/hyptool/loaders"
)

const savedFiles = "../../../testdata/saved-files"

// measureSaved reads a file as the command would with those flags, and finds its δ.
func measureSaved(t *testing.T, path, flags string) (nodes, edges int, delta float64, err error) {
	var result gromov.Result
	kind, isMatrix := strings.CutPrefix(flags, "--as ")
	if !isMatrix {
		loaded, err := ReadGraphFile(t.Context(), path, Options{Weighted: flags == "--weighted"})
		if err != nil {
			return 0, 0, 0, err
		}
		result, err = gromov.Delta(t.Context(), loaded.Graph, gromov.Options{Weighted: flags == "--weighted"})
		return loaded.Graph.NodeCount(), loaded.Graph.EdgeCount(), result.Delta, err
	}
	m, err := ReadMatrixFile(t.Context(), path, Options{As: kind})
	switch {
	case err != nil:
		return 0, 0, 0, err
	case kind == "points":
		result, err = gromov.DeltaOfPoints(t.Context(), m.Values, gromov.Euclidean, gromov.Options{})
	default:
		result, err = gromov.DeltaOfDistances(t.Context(), m.Values, gromov.Options{})
	}
	return len(m.Names), 0, result.Delta, err
}

func TestFilesAsOtherToolsSaveThem(t *testing.T) {
	expected, err := os.ReadFile(filepath.Join(savedFiles, "expected.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(expected)), "\n")[1:] {
		row := strings.Split(line, "\t")
		file, flags, mayRefuse := row[0], row[1], row[5] == "yes"
		wantNodes, _ := strconv.Atoi(row[2])
		wantEdges, _ := strconv.Atoi(row[3])
		wantDelta, _ := strconv.ParseFloat(row[4], 64)
		t.Run(file, func(t *testing.T) {
			nodes, edges, delta, err := measureSaved(t, filepath.Join(savedFiles, file), flags)
			if refusal, ok := errors.AsType[*InputError](err); ok && mayRefuse && strings.Contains(refusal.Problem, "Options.") {
				return
			}
			// The table has twelve digits.
			if err != nil || nodes != wantNodes || edges != wantEdges || math.Abs(delta-wantDelta) > 1e-10*wantDelta {
				t.Errorf("%d nodes, %d edges, δ = %v and the error %v; want %s", nodes, edges, delta, err, row[2:5])
			}
		})
	}
}
