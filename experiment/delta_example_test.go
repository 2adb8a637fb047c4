package experiment_test

import (
	"context"
	"fmt"
	"log"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/experiment"
	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/loaders"
)

func ExampleDelta() {
	ctx := context.Background()
	loaded, err := loaders.ReadGraphFile(ctx, "../testdata/karate.edgelist", loaders.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := experiment.Delta(ctx, experiment.Data{Nodes: &dataset.Nodes{Graph: loaded.Graph}}, experiment.DeltaOptions{})
	fmt.Println(result.Delta, result.Exact, err)
	// Output: 1 true <nil>
}

func ExampleDelta_slurm() {
	ctx := context.Background()
	points, err := loaders.ReadMatrixFile(ctx, "points.npy", loaders.Options{As: "points"})
	if err != nil {
		log.Fatal(err)
	}
	result, err := experiment.Delta(ctx, experiment.Data{Points: points.Values, Metric: gromov.Poincare}, experiment.DeltaOptions{
		Search: gromov.Options{Threads: 8, Checkpoint: "points.checkpoint"},
		Slurm:  experiment.Slurm{Tasks: 20, Sbatch: []string{"--time=4:00:00"}, Notify: func(message string) { log.Print(message) }},
	})
	// The bounds are proven even if no task has finished.
	fmt.Println(result.Delta, result.UpperBound, err)
}
