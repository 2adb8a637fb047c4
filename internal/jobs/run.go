package jobs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/hyptool/hyptool/internal/parallel"
)

// record repeats the description, so that a file from another plan is found out.
type record[Result any] struct {
	Job    json.RawMessage `json:"job"`
	Result *Result         `json:"result"`
}

func resultFile(number int) string {
	return filepath.Join(jobsFolder, fmt.Sprintf("%06d.json", number))
}

// Results returns each job's result, in the plan's order, or nil where it has none. A
// damaged file counts as none. The result of another job gives a *Refusal.
func Results[Result any](f *Folder) ([]*Result, error) {
	results := make([]*Result, len(f.plan.Jobs))
	for number, job := range f.plan.Jobs {
		text, err := os.ReadFile(filepath.Join(f.path, resultFile(number)))
		var stored record[Result]
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return nil, err
		case json.Unmarshal(text, &stored) != nil || stored.Result == nil:
		case !isSame(stored.Job, job):
			return nil, occupied(f.path, "%s belongs to a different plan: remove it, or choose another folder", resultFile(number))
		default:
			results[number] = stored.Result
		}
	}
	return results, nil
}

// Missing returns the numbers of the jobs that have no result.
func Missing[Result any](results []*Result) (numbers []int) {
	for number, result := range results {
		if result == nil {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// Options tunes a run. The zero value runs a job on each core.
type Options struct {
	// Workers is how many jobs run at once.
	Workers int
	// Stored, if set, is called after each result is stored. Calls do not overlap.
	Stored func()
}

// Run does the jobs of the given numbers, and stores their results. A job is given only
// what its description in the plan holds, as it would be in another process.
//
// A job that fails stores nothing, and the others go on. If ctx ends or a result cannot
// be stored, Run stops and returns that error; otherwise that of the first job to fail.
func Run[Job, Result any](ctx context.Context, f *Folder, numbers []int, do func(context.Context, Job) (Result, error), options Options) error {
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var reporting sync.Mutex
	failures := make([]error, len(numbers))
	parallel.NewTeam(options.Workers).For(len(numbers), func(i int) {
		if running.Err() != nil {
			return
		}
		text, err := perform(running, f.plan.Jobs[numbers[i]], do)
		if err != nil {
			failures[i] = fmt.Errorf("job %d: %w", numbers[i], err)
		} else if err := f.writeBytes(resultFile(numbers[i]), text); err != nil {
			stop(err)
		} else if options.Stored != nil {
			reporting.Lock()
			defer reporting.Unlock()
			options.Stored()
		}
	})
	return cmp.Or(ctx.Err(), context.Cause(running), cmp.Or(failures...))
}

func perform[Job, Result any](ctx context.Context, description json.RawMessage, do func(context.Context, Job) (Result, error)) ([]byte, error) {
	var job Job
	if err := json.Unmarshal(description, &job); err != nil {
		return nil, err
	}
	result, err := do(ctx, job)
	// A job that was cut short may not know that its result is partial.
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	text, err := json.Marshal(record[Result]{description, &result})
	return append(text, '\n'), err
}
