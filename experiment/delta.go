package experiment

import (
	"context"

	"github.com/hyptool/hyptool/gromov"
)

// Slurm has the jobs of an experiment done by a job array.
type Slurm = gromov.Slurm

// DeltaOptions tunes Delta. The zero value asks for the exact δ, on this machine.
type DeltaOptions struct {
	Search gromov.Options
	// Slurm, if it has tasks, takes the place of Search.Slurm.
	Slurm Slurm
}

// Delta measures δ of whichever kind of data is given, with package gromov.
func Delta(ctx context.Context, data Data, options DeltaOptions) (gromov.Result, error) {
	if err := data.checkKind(); err != nil {
		return gromov.Result{}, err
	}
	search := options.Search
	search.Weighted = search.Weighted || data.Weighted
	if options.Slurm.Tasks != 0 {
		search.Slurm = options.Slurm
	}
	switch {
	case data.Points != nil:
		return gromov.DeltaOfPoints(ctx, data.Points, data.Metric, search)
	case data.Distances != nil:
		return gromov.DeltaOfDistances(ctx, data.Distances, search)
	}
	return gromov.Delta(ctx, data.Nodes.Graph, search)
}
