// Package jobs runs a plan of independent jobs, and keeps their results in a folder.
//
// A job is a pure function of its description, which is JSON. Each stores its result
// whole or not at all, so a run that is killed resumes to the same bytes, and several
// processes can share the jobs of one folder without locks. Format 1 of the folder is:
//
//	plan.json         {"format": 1, "experiment": NAME, "settings": …, "inputs": {FILE: SHA256}, "jobs": [DESCRIPTION, …]}
//	inputs/FILE       data that the jobs read, if they read any
//	jobs/000007.json  {"job": DESCRIPTION, "result": …, "kernels": …, "device": …}, for job 7, counting from 0
//	slurm/            the lists of jobs that arrays were given, and the files of package slurm
//
// Other files beside the plan are the experiment's own summaries. A Race has such a folder too.
package jobs

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/system/atomicfile"
)

const (
	format     = 1
	planFile   = "plan.json"
	jobsFolder = "jobs"
)

type planOf[Settings, Job any] struct {
	Format     int               `json:"format"`
	Experiment string            `json:"experiment"`
	Settings   Settings          `json:"settings"`
	Inputs     map[string]string `json:"inputs,omitempty"`
	Jobs       []Job             `json:"jobs"`
}

type plan = planOf[json.RawMessage, json.RawMessage]

// Folder holds one plan, and the results so far.
type Folder struct {
	path string
	plan plan
}

// Refusal says that a folder cannot be used. It is fs.ErrExist if what is there is in the way.
type Refusal struct {
	Path string
	// Reason does not repeat the path.
	Reason string
	cause  error
}

func (r *Refusal) Error() string { return r.Path + ": " + r.Reason }

func (r *Refusal) Unwrap() []error { return []error{fault.ErrUnusable, r.cause} }

func occupied(path, format string, args ...any) error {
	return &Refusal{path, fmt.Sprintf(format, args...), fs.ErrExist}
}

func unusable(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return &Refusal{path, fmt.Sprint("cannot use it as a folder: ", err), err}
}

// open starts a plan in a new or empty folder, or resumes one that holds the same plan.
// Any other folder is left as it is, and gives a *Refusal.
func open[Settings, Job any](path, experiment string, p Plan[Settings, Job]) (*Folder, error) {
	digests := map[string]string{}
	for name, data := range p.Inputs {
		digests[name] = digest(data)
	}
	text, err := json.MarshalIndent(planOf[Settings, Job]{format, experiment, p.Settings, digests, p.Jobs}, "", "\t")
	if err != nil {
		return nil, err
	}
	f := &Folder{path: path}
	if err := json.Unmarshal(text, &f.plan); err != nil {
		return nil, err
	}
	if err := f.claim(append(text, '\n')); err != nil {
		return nil, err
	}
	if err := cmp.Or(f.probe(), f.keepInputs(p.Inputs)); err != nil {
		return nil, unusable(path, err)
	}
	return f, nil
}

func (f *Folder) claim(planText []byte) error {
	if err := os.MkdirAll(f.path, 0o777); err != nil {
		return unusable(f.path, err)
	}
	entries, err := os.ReadDir(f.path)
	if err != nil {
		return unusable(f.path, err)
	}
	// Hidden files are a file manager's, or another run's that is about to write its plan.
	visible := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), ".") })
	planPath := filepath.Join(f.path, planFile)
	if visible >= 0 {
		// A listing can miss a plan that another run wrote meanwhile, so the file itself is asked for.
		if _, err := os.Lstat(planPath); err != nil {
			return occupied(f.path, "it holds %q and no experiment: choose a new or empty folder", entries[visible].Name())
		}
		return f.checkPlan()
	}
	switch err := atomicfile.WriteNew(planPath, planText); {
	case errors.Is(err, fs.ErrExist):
		return f.checkPlan()
	case err != nil:
		return unusable(f.path, err)
	}
	return nil
}

func readPlan(path string) (found plan, err error) {
	text, err := os.ReadFile(filepath.Join(path, planFile))
	if err != nil {
		return found, unusable(path, err)
	}
	// A later format may give its other keys other types.
	switch err := json.Unmarshal(text, &found); {
	case found.Format > format:
		return found, occupied(path, "it is in format %d, and this release reads format %d: use a later release, or another folder", found.Format, format)
	case err != nil || found.Format < 1:
		return found, occupied(path, "its %s is damaged, or not hyptool's: choose another folder", planFile)
	}
	return found, nil
}

func (f *Folder) checkPlan() error {
	switch found, err := readPlan(f.path); {
	case err != nil:
		return err
	case found.Experiment != f.plan.Experiment || !isSame(found.Settings, f.plan.Settings):
		return occupied(f.path, "it holds a different plan, %.40s %.300s: ask for that to resume it, or choose another folder", found.Experiment, compact(found.Settings))
	case !maps.Equal(found.Inputs, f.plan.Inputs):
		return occupied(f.path, "it holds a different plan, with the same settings but other data: choose another folder")
	case !slices.EqualFunc(found.Jobs, f.plan.Jobs, isSame):
		return occupied(f.path, "it holds a different plan, with the same settings but other jobs: choose another folder")
	}
	return nil
}

func compact(text json.RawMessage) []byte {
	var packed bytes.Buffer
	// The text has been parsed already, or is empty.
	_ = json.Compact(&packed, text)
	return packed.Bytes()
}

func isSame(a, b json.RawMessage) bool { return bytes.Equal(compact(a), compact(b)) }

// probe finds out before the work starts whether results can be stored.
func (f *Folder) probe() error {
	if err := os.MkdirAll(filepath.Join(f.path, jobsFolder), 0o777); err != nil {
		return err
	}
	file, err := atomicfile.Create(filepath.Join(f.path, jobsFolder, "probe"))
	if err == nil {
		file.Discard()
	}
	return err
}

// WriteFile puts a file in the folder, whole or not at all.
func (f *Folder) WriteFile(name string, write func(io.Writer) error) error {
	var text bytes.Buffer
	if err := write(&text); err != nil {
		return err
	}
	return f.writeBytes(name, text.Bytes())
}

func (f *Folder) writeBytes(name string, text []byte) error {
	return atomicfile.WriteFile(filepath.Join(f.path, name), text)
}

// tidy removes the half-written files that kills have left.
func (f *Folder) tidy() {
	for _, place := range []string{".", jobsFolder, inputsFolder, slurmFolder} {
		atomicfile.Tidy(filepath.Join(f.path, place))
	}
}
