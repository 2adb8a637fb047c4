package jobs

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/hyptool/hyptool/internal/resume/slurm"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/internal/system/sysmem"
)

// Kind is a kind of experiment. Its three types are stored as JSON, in folders that later
// releases must resume.
type Kind[Settings, Job, Result any] struct {
	Name string
	// Start readies a process to do jobs: the user's own, or a task of an array. It is not
	// called if there is nothing to do. No result may depend on the site's limits.
	Start func(context.Context, Site[Settings]) (Worker[Job, Result], error)
	// Kernels is nn.CPUKernels, which is stored with each result.
	Kernels string
	// Device, if set, returns the nn.Model.Device that gave a result, or "" if none did.
	Device func(Result) string
}

// Site is all that a process knows of the experiment that it works on.
type Site[Settings any] struct {
	Settings Settings
	// Machine has Threads and Memory above 0.
	Machine
	// Input reads one of the plan's inputs from the folder.
	Input func(name string) ([]byte, error)
}

// Machine is what one process may use for all its jobs together. It is no part of a plan.
type Machine struct {
	// Threads and Memory are as in gromov.Options, and Device as in nn.Options.
	Threads int
	Memory  int64
	Device  string
}

// Worker does jobs.
type Worker[Job, Result any] struct {
	// AtOnce is how many calls of Do may overlap; 0 means one for each core.
	AtOnce int
	Do     func(context.Context, Job) (Result, error)
}

// Plan is what an experiment has to do.
type Plan[Settings, Job any] struct {
	// Settings are what the user asked for, and are shown to whoever brings another plan.
	Settings Settings
	Jobs     []Job
	// Inputs is the data that jobs read, by file name. The folder keeps a copy, since a
	// task cannot read the user's standard input, and the user's files may change.
	Inputs map[string][]byte
}

// Options says where and how jobs are done.
type Options struct {
	Machine
	Slurm Slurm
	// Progress, if set, is called at the start and as results come. Calls do not overlap.
	Progress func(done, planned int)
}

// Slurm is what experiment.Slurm converts to.
type Slurm = slurm.Options

// Outcome is what a folder holds after a run.
type Outcome[Result any] struct {
	*Folder
	// Results are in the plan's order, and nil for the jobs that are not done.
	Results []*Result
	Notices []string
}

// anyKind is a Kind without its types.
type anyKind interface {
	work(ctx context.Context, f *Folder, numbers []int, machine Machine, stored func()) error
	isDone(f *Folder, number int) bool
}

// kinds lets a task of an array find the code for its folder.
var kinds = map[string]anyKind{}

// Declare is for the initialiser of a package's variable.
func Declare[Settings, Job, Result any](kind Kind[Settings, Job, Result]) *Kind[Settings, Job, Result] {
	kinds[kind.Name] = &kind
	return &kind
}

// SettingsIn returns the settings of the plan that a folder holds, if it has one of this kind.
// Whatever is wrong with a folder is left for Run to say.
func (k *Kind[Settings, Job, Result]) SettingsIn(path string) (settings Settings, exists bool) {
	found, err := readPlan(path)
	exists = err == nil && found.Experiment == k.Name && json.Unmarshal(found.Settings, &settings) == nil
	return settings, exists
}

// Run starts or resumes a plan in a folder, and does the jobs that have no result there.
//
// The error is nil only if every job is done. With an error there is still an outcome,
// unless the options are invalid, or the folder gave a *Refusal or could not be read.
func (k *Kind[Settings, Job, Result]) Run(ctx context.Context, path string, plan Plan[Settings, Job], options Options) (*Outcome[Result], error) {
	if err := options.Slurm.Validate(); err != nil {
		return nil, err
	}
	f, err := open(path, k.Name, plan)
	if err != nil {
		return nil, err
	}
	records, err := readRecords[Result](f)
	if err != nil {
		return nil, err
	}
	todo := missing(records)
	done := len(plan.Jobs) - len(todo)
	advance := func(by int) {
		done += by
		if options.Progress != nil {
			options.Progress(done, len(plan.Jobs))
		}
	}
	advance(0)

	var stopped error
	if options.Slurm.Tasks > 0 {
		stopped = spread(ctx, k, f, todo, options, func() { advance(1) })
	} else {
		stopped = k.work(ctx, f, todo, options.Machine, func() { advance(1) })
	}

	// Reading back what was stored makes a first run, a resumed one and an array alike.
	records, err = readRecords[Result](f)
	if err != nil {
		return nil, err
	}
	outcome := &Outcome[Result]{Folder: f, Notices: mixedHardware(records)}
	for _, r := range records {
		outcome.Results = append(outcome.Results, r.Result)
	}
	left := len(missing(records))
	// Another process may have stored some meanwhile.
	if unseen := len(plan.Jobs) - left - done; unseen != 0 {
		advance(unseen)
	}
	if left > 0 {
		return outcome, cmp.Or(stopped, fmt.Errorf("%s: results were removed during the run", path))
	}
	f.tidy()
	slurm.Tidy(filepath.Join(path, slurmFolder))
	return outcome, nil
}

// work does the jobs of the given numbers in this process, from the folder alone.
func (k *Kind[Settings, Job, Result]) work(ctx context.Context, f *Folder, numbers []int, machine Machine, stored func()) error {
	if len(numbers) == 0 || ctx.Err() != nil {
		return ctx.Err()
	}
	machine.Threads, machine.Memory = parallel.NewTeam(machine.Threads).Size(), cmp.Or(machine.Memory, sysmem.DefaultLimit())
	site := Site[Settings]{Machine: machine, Input: func(name string) ([]byte, error) {
		return slurm.Await(ctx, func() ([]byte, error) { return f.input(name) })
	}}
	if err := json.Unmarshal(f.plan.Settings, &site.Settings); err != nil {
		return err
	}
	worker, err := k.Start(ctx, site)
	if err != nil {
		return err
	}
	return k.doAll(ctx, f, numbers, worker, stored)
}
