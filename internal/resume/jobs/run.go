package jobs

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/hyptool/hyptool/internal/system/parallel"
)

// doAll does the jobs of the given numbers, and calls stored after each result is stored.
// Those calls do not overlap.
//
// A job that fails stores nothing, and the others go on. If ctx ends or a result cannot
// be stored, doAll stops and returns that error; otherwise that of the first job to fail.
func (k *Kind[Settings, Job, Result]) doAll(ctx context.Context, f *Folder, numbers []int, worker Worker[Job, Result], stored func()) error {
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var reporting sync.Mutex
	failures := make([]error, len(numbers))
	parallel.NewTeam(worker.AtOnce).For(len(numbers), func(i int) {
		if running.Err() != nil {
			return
		}
		text, err := k.perform(running, f.plan.Jobs[numbers[i]], worker)
		if err != nil {
			failures[i] = fmt.Errorf("job %d: %w", numbers[i], err)
		} else if err := f.writeBytes(resultFile(numbers[i]), text); err != nil {
			stop(err)
		} else {
			reporting.Lock()
			defer reporting.Unlock()
			stored()
		}
	})
	return cmp.Or(ctx.Err(), context.Cause(running), cmp.Or(failures...))
}

// perform gives a job only what its description holds, as it would be in another process.
func (k *Kind[Settings, Job, Result]) perform(ctx context.Context, description json.RawMessage, worker Worker[Job, Result]) ([]byte, error) {
	var job Job
	if err := json.Unmarshal(description, &job); err != nil {
		return nil, err
	}
	result, err := worker.Do(ctx, job)
	// A job that was cut short may not know that its result is partial.
	err = cmp.Or(err, ctx.Err())
	if err != nil {
		return nil, err
	}
	device := ""
	if k.Device != nil {
		device = k.Device(result)
	}
	text, err := json.Marshal(record[Result]{description, &result, hardwareOf(k.Kernels, device)})
	return append(text, '\n'), err
}
