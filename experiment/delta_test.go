package experiment

import (
	"os"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/gromov"
)

// The tests of arrays need the program, and so are in cmd/hyptool.

func TestDeltaRefusesBadArgumentsBeforeItMakesAFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	square, array := mat.NewDense(4, 2, []float64{0, 0, 0, 1, 1, 0, 1, 1}), Slurm{Tasks: 2}
	for name, c := range map[string]struct {
		Data
		DeltaOptions
	}{
		"no data":          {},
		"two kinds":        {Data: Data{Points: square, Distances: square}},
		"no graph":         {Data{Nodes: &dataset.Nodes{}}, DeltaOptions{Slurm: array}},
		"no metric":        {Data{Distances: square}, DeltaOptions{Slurm: array}},
		"outside the ball": {Data{Points: square, Metric: gromov.Poincare}, DeltaOptions{Slurm: array}},
		"negative gap":     {Data{Points: square}, DeltaOptions{gromov.Options{Gap: -1, Checkpoint: "search"}, array}},
		"negative sample":  {Data{Points: square}, DeltaOptions{gromov.Options{Sample: -1}, array}},
		"negative tasks":   {Data{Points: square}, DeltaOptions{Slurm: Slurm{Tasks: -1}}},
	} {
		r, err := Delta(t.Context(), c.Data, c.DeltaOptions)
		if files, _ := os.ReadDir("."); err == nil || r.Nodes > 0 || len(files) > 0 {
			t.Errorf("%s: %+v, %v, and the files %v", name, r, err, files)
		}
	}
}
