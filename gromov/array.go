package gromov

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/resume/checkpoint"
	"github.com/hyptool/hyptool/internal/resume/datacopy"
	"github.com/hyptool/hyptool/internal/resume/jobs"
	"github.com/hyptool/hyptool/internal/resume/slurm"
)

// arrayOrder is what the tasks of an array are asked for.
type arrayOrder struct {
	Gap float64 `json:"gap"`
}

// deltaRace is set by init, since a task calls Delta, and Delta uses the race.
var deltaRace *jobs.Race[arrayOrder]

func init() { deltaRace = jobs.DeclareRace(jobs.Race[arrayOrder]{Name: "delta", Run: runTask}) }

// runTask leaves all that it finds in its checkpoint.
func runTask(ctx context.Context, task jobs.Entrant, order arrayOrder) error {
	data, err := datacopy.Parse(task.Input)
	if err != nil {
		return err
	}
	options := Options{
		Threads:  task.Threads,
		Memory:   task.Memory,
		Gap:      order.Gap,
		Weighted: data.Lengths != nil,
		place:    new(checkpoint.OfTask(task.Folder, task.Task, task.Tasks)),
	}
	switch {
	case data.Coordinates != nil:
		_, err = DeltaOfPoints(ctx, data.Points(), Metric(data.Metric), options)
		return err
	case data.Distances != nil:
		_, err = DeltaOfDistances(ctx, data.Square(), options)
		return err
	}
	g, err := data.Graph()
	if err != nil {
		return err
	}
	_, err = Delta(ctx, g, options)
	return err
}

// splitSearch is a search as the process that waits for the array sees it.
type splitSearch struct {
	Options
	subject subject
	place   checkpoint.Place
	// folder is nil until it has been opened.
	folder *jobs.Folder
	keeper *checkpoint.Keeper
}

func splitOverArray(ctx context.Context, subject subject, options Options) (Result, error) {
	input := subject.describe()
	s := &splitSearch{Options: options, subject: subject, place: checkpoint.At(options.Checkpoint)}
	if options.Checkpoint == "" {
		s.place.Folder = fmt.Sprintf("hyptool-delta-%.12s", input.Fingerprint)
	}
	first, err := s.look(ctx)
	if err != nil || first.Nodes == 0 {
		return first, err
	}
	s.keeper, err = checkpoint.Open(s.place, input, s.Gap)
	if err != nil {
		return Result{}, err
	}

	// An answered search may still have a folder to remove, and an array in the queue.
	_, noFolder := os.Stat(s.place.Folder)
	noSlurm := slurm.Find()
	switch {
	case s.keeper.IsAnswered() && (noFolder != nil || noSlurm != nil):
		return s.look(ctx)
	case noSlurm != nil:
		return Result{}, noSlurm
	}

	stopped := s.open(ctx)
	if stopped == nil {
		stopped = s.race(ctx, first)
	} else if !errors.Is(stopped, ctx.Err()) {
		return Result{}, stopped
	}
	return s.conclude(ctx, stopped)
}

// conclude merges what the tasks have left. One may have finished at the last moment.
func (s *splitSearch) conclude(ctx context.Context, stopped error) (Result, error) {
	// In this order, r has whatever answer the keeper has seen.
	unsaved := s.keeper.Sync()
	r, err := s.look(ctx)
	if r.Nodes == 0 {
		// The checkpoint has become unusable, and the folder has all that it had.
		s.place.File = ""
		r, _ = s.look(ctx)
	}
	err = cmp.Or(unsaved, err)
	if err == nil && !s.keeper.IsAnswered() {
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
func (s *splitSearch) look(ctx context.Context) (Result, error) {
	ended, end := context.WithCancel(ctx)
	end()
	quiet := s.Options
	quiet.Progress = nil
	r, err := resume(ended, s.subject, newRun(quiet, search.DefaultTuning()), s.place)
	if errors.Is(err, ended.Err()) || errors.Is(err, ErrMemoryLimit) {
		return r, nil
	}
	return r, err
}

// open makes the folder, with a copy of the data and all that the checkpoint knows.
func (s *splitSearch) open(ctx context.Context) error {
	data, err := s.subject.copy(ctx)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	text, err := json.Marshal(data)
	if err != nil {
		return err
	}
	s.folder, err = deltaRace.Open(s.place.Folder, text)
	if err != nil || s.place.File == "" {
		return err
	}
	return s.keeper.Share()
}

// race runs the array until the tasks' files hold an answer.
func (s *splitSearch) race(ctx context.Context, first Result) error {
	s.notify("the tasks work in %s", s.place.Folder)
	racing, stop := context.WithCancel(ctx)
	defer stop()
	var (
		unsaved error
		shown   Progress
	)
	isWon := func() bool {
		unsaved = cmp.Or(unsaved, s.keeper.Sync())
		if unsaved != nil {
			stop()
		}
		now := Progress{Delta: first.Delta, UpperBound: first.UpperBound}
		if b := s.keeper.Bounds(); b != nil {
			now.Delta = max(now.Delta, b.Delta)
			now.UpperBound = min(now.UpperBound, b.UpperBound)
		}
		if s.Progress != nil && now != shown {
			s.Progress(now)
		}
		shown = now
		return s.keeper.IsAnswered()
	}
	options := jobs.Options{
		Machine: jobs.Machine{Threads: s.Threads, Memory: s.Memory},
		Slurm:   jobs.Slurm(s.Slurm),
	}
	err := deltaRace.Hold(racing, s.folder, arrayOrder{Gap: checkpoint.StorableGap(s.Gap)}, options, isWon)
	return cmp.Or(unsaved, err)
}

func (s *splitSearch) notify(format string, args ...any) {
	if s.Slurm.Notify != nil {
		s.Slurm.Notify(fmt.Sprintf(format, args...))
	}
}
