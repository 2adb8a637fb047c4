package treefit

import (
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/treefit/internal/refine"
)

// Objective is the measure of the errors that a fit makes small. The zero value is Mean.
type Objective string

// The objectives. An error is the gap between a pair's distances in the tree and in the data.
const (
	Mean Objective = "mean"
	RMS  Objective = "rms"
	Max  Objective = "max"
)

var objectives = map[Objective]refine.Objective{Mean: refine.Mean, RMS: refine.RMS, Max: refine.Max}

// Options tunes a fit. The zero value makes the mean error small, on all cores.
type Options struct {
	Objective Objective
	// Plain stops after neighbour joining, and raises its negative lengths to 0.
	Plain bool
	// OnlyTree spares the time for the errors and δ, which are then NaN. The tree is the same.
	OnlyTree bool
	// Weighted takes the weights of a graph.Weighted as lengths, which must not be negative.
	Weighted bool
	// Seed draws the order of the moves, and any sample.
	Seed uint64
	// Threads is the most threads to use; 0 means all cores. It does not change the result.
	Threads int
	// Memory limits the bytes that the data and the fit take together; 0 means half of what the process
	// may use. Less of it means a smaller sample. If not even a small one fits, the error is
	// gromov.ErrMemoryLimit.
	Memory int64
	// Name, if set, names a node or a row in the tree and in errors. Otherwise a *csr.Graph gives its own
	// names, and other data its IDs.
	Name func(id int64) string
	// Stage, if set, is told in a few words what the fit does next.
	Stage func(stage string)
}

// Validate reports an option that is out of range.
func (o Options) Validate() error {
	_, isKnown := objectives[o.Objective]
	switch {
	case o.Objective != "" && !isKnown:
		return fault.Unusablef("Options.Objective is %q: use mean, rms or max", o.Objective)
	case o.Objective != "" && o.Plain:
		return fault.Unusablef("plain joining has no objective: choose one of Options.Plain and Options.Objective")
	case o.Threads < 0:
		return fault.Unusablef("Options.Threads is %d: give 1 or more", o.Threads)
	case o.Memory < 0:
		return fault.Unusablef("Options.Memory is %d, and must not be negative", o.Memory)
	}
	return nil
}
