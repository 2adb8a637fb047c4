package gromov

import (
	"math"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/resume/checkpoint"
	"github.com/hyptool/hyptool/internal/resume/ledger"
	"github.com/hyptool/hyptool/internal/resume/slurm"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/internal/system/sysmem"
)

// Options tunes a measurement. The zero value asks for the exact δ, on all cores.
type Options struct {
	// Threads is the most threads to use; 0 means all cores. It does not change
	// the result.
	Threads int
	// Gap lets the search stop once UpperBound − Delta is at most this.
	Gap float64
	// Memory limits the bytes that the graph and the search take together; 0 means
	// half of what the process may use, cgroup limits included. The graph and its
	// first bounds are held even if they exceed it.
	Memory int64
	// Progress, if set, is given the proven bounds whenever they move. Calls do
	// not overlap, and should return quickly.
	Progress func(Progress)
	// Weighted takes the weights of a graph.Weighted as lengths, which must not be
	// negative. The search then needs 12 bytes for each pair of nodes in a block, unless
	// that is wide, as road networks, meshes and cycles are.
	Weighted bool
	// Sample, for points and distances, measures only so many, drawn at random by
	// Seed. 0 means all.
	Sample int
	Seed   uint64
	// Name, if set, names a node or a row in Result.WitnessNames and in errors. Otherwise
	// a *csr.Graph gives its own names, and other data its IDs.
	Name func(id int64) string

	// Checkpoint names a file in which the search is saved about every second. Called
	// again on the same data, after a stop or a kill, it goes on from there and ends
	// with the result of an unbroken search. The other options may change meanwhile,
	// except those that say what is measured.
	//
	// A file that is no sound checkpoint of this data is left as it is, and the error
	// is fs.ErrExist. If a write fails, the search stops with its bounds and that error.
	Checkpoint string
	// Slurm, if set, splits the search over the tasks of an array, to the same result. No
	// task waits for another, and each can finish the search alone. Progress is given the
	// bounds of all tasks together.
	//
	// The tasks work in a folder: Checkpoint with ".slurm" added, or else one in the working
	// directory that is named after the data. Slurm.Notify is told which. It is removed at
	// the end. If no task finishes, it is kept for the next call to go on from.
	Slurm Slurm

	// place is where a task of an array keeps its search, instead of Checkpoint.
	place *checkpoint.Place
	// ledger remembers the parts of the search that are done. It is nil if nothing is kept.
	ledger *ledger.Ledger
}

// Slurm has work done by a Slurm job array, which the call submits and waits for. If its
// context ends, the array is cancelled. The nodes must see the folder of the work. The zero
// value leaves the work on this machine.
//
// The options Threads and Memory are then those of each task, and 0 means what Slurm gave it.
type Slurm struct {
	// Tasks is the most tasks that the array has.
	Tasks int
	// Sbatch holds further options of sbatch, each with its value, such as "--time=2:00:00".
	Sbatch []string
	// Program is the hyptool executable that the tasks run a copy of; empty means the one in PATH.
	Program string
	// Notify, if set, is told in a sentence of the submission, and of each mishap.
	Notify func(message string)
	// Progress, if set, is told how many tasks wait and run. Neither call overlaps another,
	// or one of the options' own Progress.
	Progress func(waiting, running int)
}

// Validate reports what cannot be passed to sbatch.
func (s Slurm) Validate() error { return slurm.Options(s).Validate() }

// Validate reports an option that is out of range.
func (o Options) Validate() error {
	switch {
	case o.Threads < 0:
		return fault.Unusablef("Options.Threads is %d: give 1 or more", o.Threads)
	case o.Gap < 0 || math.IsNaN(o.Gap):
		return fault.Unusablef("Options.Gap is %v: give 0 or more", o.Gap)
	case o.Memory < 0:
		return fault.Unusablef("Options.Memory is %d, and must not be negative", o.Memory)
	case o.Sample < 0:
		return fault.Unusablef("Options.Sample is %d, and must not be negative", o.Sample)
	}
	return o.Slurm.Validate()
}

// run is one search in this process: its options, with their defaults, and its tools.
type run struct {
	Options
	team     *parallel.Team
	tuning   *search.Tuning
	reporter *reporter
}

func newRun(options Options, tuning search.Tuning) *run {
	if options.Memory == 0 {
		options.Memory = sysmem.DefaultLimit()
	}
	return &run{
		Options:  options,
		team:     parallel.NewTeam(options.Threads),
		tuning:   &tuning,
		reporter: newReporter(options.Progress),
	}
}
