package experiment

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/resume/checkpoint"
	"github.com/hyptool/hyptool/internal/resume/jobs"
	"github.com/hyptool/hyptool/internal/resume/slurm"
	"github.com/hyptool/hyptool/internal/space/graphmetric"
	"github.com/hyptool/hyptool/internal/space/metric"
)

// DeltaOptions tunes Delta. The zero value asks for the exact δ, on this machine.
type DeltaOptions struct {
	// Search is as in package gromov. With Slurm, its Threads and Memory are each task's,
	// and its Progress is given the bounds of all tasks together.
	Search gromov.Options
	Slurm  Slurm
}

// Delta measures δ as package gromov does, and to the same result, with the one search
// split over the tasks of a Slurm array. No task waits for another, and each can finish
// the search alone.
//
// The tasks work in a folder: Search.Checkpoint with ".slurm" added, or else one in the
// working directory that is named after the data. Slurm.Notify is told which. It is
// removed at the end. If no task finishes, it is kept for the next call to go on from, and
// the error comes with the bounds that the tasks have proven. If the data, the options,
// the checkpoint or the folder cannot be used, or there is no Slurm, the result is empty.
func Delta(ctx context.Context, data Data, options DeltaOptions) (gromov.Result, error) {
	data.Weighted = data.Weighted || options.Search.Weighted
	if err := cmp.Or(data.checkKind(), slurm.Options(options.Slurm).Validate()); err != nil {
		return gromov.Result{}, err
	}
	if options.Slurm.Tasks == 0 {
		return data.delta(ctx, options.Search)
	}
	if data.Nodes != nil {
		data.Nodes = &dataset.Nodes{Graph: data.Nodes.Graph}
	}
	input, err := data.describe(options.Search)
	if err != nil {
		return gromov.Result{}, err
	}
	s := &splitSearch{DeltaOptions: options, data: data, place: checkpoint.At(options.Search.Checkpoint)}
	if s.place.File == "" {
		s.place.Folder = fmt.Sprintf("hyptool-delta-%.12s", input.Fingerprint)
	}
	return s.run(ctx, input)
}

func (d Data) delta(ctx context.Context, search gromov.Options) (gromov.Result, error) {
	switch search.Weighted = d.Weighted; {
	case d.Points != nil:
		return gromov.DeltaOfPoints(ctx, d.Points, d.Metric, search)
	case d.Distances != nil:
		return gromov.DeltaOfDistances(ctx, d.Distances, search)
	}
	return gromov.Delta(ctx, d.Nodes.Graph, search)
}

func (d Data) describe(search gromov.Options) (checkpoint.Input, error) {
	if d.Nodes != nil {
		whole, err := graphmetric.From(d.Nodes.Graph, d.Weighted, nil)
		return checkpoint.OfGraph(whole), err
	}
	space, err := (&jobData{Data: d}).space()
	if err != nil {
		return checkpoint.Input{}, err
	}
	// A negative sample is refused with the other options.
	return checkpoint.OfSpace(space, metric.Sample(search.Seed, space.Len(), max(search.Sample, 0))), nil
}

// deltaOrder is what the tasks of an array are asked for.
type deltaOrder struct {
	Gap float64 `json:"gap"`
}

var deltaRace = jobs.DeclareRace(jobs.Race[deltaOrder]{Name: "delta", Run: runDeltaTask, ErrMemory: gromov.ErrMemoryLimit})

// runDeltaTask leaves all that it finds in its checkpoint.
func runDeltaTask(ctx context.Context, e jobs.Entrant, order deltaOrder) error {
	data, err := readData(e.Input)
	if err == nil {
		ctx = checkpoint.With(ctx, checkpoint.OfTask(e.Folder, e.Task, e.Tasks))
		_, err = data.delta(ctx, gromov.Options{Threads: e.Threads, Memory: e.Memory, Gap: order.Gap})
	}
	return err
}

// splitSearch is Delta as the process that waits for the array sees it.
type splitSearch struct {
	DeltaOptions
	data  Data
	place checkpoint.Place
	// folder is nil until it has been opened.
	folder *jobs.Folder
	keeper *checkpoint.Keeper
}

func (s *splitSearch) run(ctx context.Context, input checkpoint.Input) (gromov.Result, error) {
	first, err := s.look(ctx)
	if err != nil || first.Nodes == 0 {
		return first, err
	}
	if s.keeper, err = checkpoint.Open(s.place, input, s.Search.Gap); err != nil {
		return gromov.Result{}, err
	}
	// An answered search may still have a folder to remove, and an array in the queue.
	_, noFolder := os.Stat(s.place.Folder)
	switch noSlurm := slurm.Find(); {
	case s.keeper.IsAnswered() && (noFolder != nil || noSlurm != nil):
		return s.look(ctx)
	case noSlurm != nil:
		return gromov.Result{}, noSlurm
	}

	stopped := s.open(ctx)
	if stopped != nil && !errors.Is(stopped, ctx.Err()) {
		return gromov.Result{}, stopped
	} else if stopped == nil {
		stopped = s.race(ctx, first)
	}
	return s.conclude(ctx, stopped)
}

// conclude merges what the tasks have left. One may have finished at the last moment.
func (s *splitSearch) conclude(ctx context.Context, stopped error) (gromov.Result, error) {
	// In this order, r has whatever answer the keeper has seen.
	unsaved := s.keeper.Sync()
	r, err := s.look(ctx)
	if r.Nodes == 0 {
		// The checkpoint has become unusable, and the folder has all that it had.
		s.place.File = ""
		r, _ = s.look(ctx)
	}
	if err = cmp.Or(unsaved, err); err == nil && !s.keeper.IsAnswered() {
		err = stopped
	}
	switch {
	case s.folder == nil:
	case err != nil:
		s.notify("the search is kept in %s: run it again to go on", s.place.Folder)
	default:
		if err := s.folder.Remove(); err != nil {
			s.notify("could not remove all of %s: %v", s.place.Folder, err)
		}
	}
	return r, err
}

// look returns what the files hold, together with the cheap first bounds, which are all
// that a search finds if it is stopped at its start.
func (s *splitSearch) look(ctx context.Context) (gromov.Result, error) {
	ended, end := context.WithCancel(checkpoint.With(ctx, s.place))
	end()
	search := s.Search
	search.Progress = nil
	r, err := s.data.delta(ended, search)
	if errors.Is(err, ended.Err()) || errors.Is(err, gromov.ErrMemoryLimit) {
		return r, nil
	}
	return r, err
}

func (s *splitSearch) open(ctx context.Context) error {
	stored, err := s.data.store(ctx, s.Search.Sample, s.Search.Seed)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	text, err := json.Marshal(stored)
	if err != nil {
		return err
	}
	if s.folder, err = deltaRace.Open(s.place.Folder, text); err != nil || s.place.File == "" {
		return err
	}
	return s.keeper.Share()
}

func (s *splitSearch) race(ctx context.Context, first gromov.Result) error {
	s.notify("the tasks work in %s", s.place.Folder)
	racing, stop := context.WithCancel(ctx)
	defer stop()
	var (
		unsaved error
		shown   gromov.Progress
	)
	isWon := func() bool {
		if unsaved = cmp.Or(unsaved, s.keeper.Sync()); unsaved != nil {
			stop()
		}
		now := gromov.Progress{Delta: first.Delta, UpperBound: first.UpperBound}
		if b := s.keeper.Bounds(); b != nil {
			now = gromov.Progress{Delta: max(now.Delta, b.Delta), UpperBound: min(now.UpperBound, b.UpperBound)}
		}
		if s.Search.Progress != nil && now != shown {
			s.Search.Progress(now)
		}
		shown = now
		return s.keeper.IsAnswered()
	}
	options := jobs.Options{Machine: jobs.Machine{Threads: s.Search.Threads, Memory: s.Search.Memory}, Slurm: jobs.Slurm(s.Slurm)}
	err := deltaRace.Hold(racing, s.folder, deltaOrder{checkpoint.StorableGap(s.Search.Gap)}, options, isWon)
	return cmp.Or(unsaved, err)
}

func (s *splitSearch) notify(format string, args ...any) {
	if s.Slurm.Notify != nil {
		s.Slurm.Notify(fmt.Sprintf(format, args...))
	}
}
