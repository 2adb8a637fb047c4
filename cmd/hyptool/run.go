package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/resume/checkpoint"
	"github.com/hyptool/hyptool/internal/resume/jobs"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/report"
)

// job is one file on its way through a command that measures.
type job struct {
	input
	file     string
	start    time.Time
	options  searchOptions
	progress *progress
	// remarks are told once the progress line is gone.
	remarks []string
}

// work returns a result, perhaps with the error that stopped it early, or only an error.
type work func(ctx context.Context, j *job) (result, error)

// eachFile reads the files in turn, works on them and prints the results as they come.
func eachFile(c *cli.Context, options searchOptions, printer printer, work work) error {
	if !options.isRemote {
		limitRuntime(options.search)
	}
	worst := statusDone
	for _, file := range c.Args().Slice() {
		row, outcome := (&job{file: file, start: time.Now(), options: options}).run(c.Context, work)
		if err := printer(row); err != nil {
			return fmt.Errorf("cannot write the result: %w", err)
		}
		if worst = worst.worse(outcome); c.Err() != nil {
			return statusInterrupted
		}
	}
	return worst
}

// limitRuntime holds the reader and the garbage collector to the search's limits.
func limitRuntime(options gromov.Options) {
	if options.Threads > 0 && options.Threads < runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(options.Threads)
	}
	// Below this the collector would run without pause.
	const leastHeap = 32 << 20
	debug.SetMemoryLimit(min(max(options.Memory, leastHeap), debug.SetMemoryLimit(-1)))
}

func (j *job) run(ctx context.Context, work work) (result, status) {
	if j.options.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, j.options.timeout)
		defer cancel()
	}
	var err error
	j.progress = startProgress(printable(j.file), j.start)
	j.input, err = readInput(ctx, j.file, j.options.input)
	j.progress.stop()
	if reason, outcome := whyStopped(ctx.Err()); errors.Is(err, context.Canceled) {
		return j.fail(reason+" before the file was read; part of a file proves nothing about δ", outcome)
	} else if err != nil {
		return j.fail(cause(err).Error(), statusBadInput)
	}
	tellAll(j.file, j.notices)

	j.progress = startProgress(printable(j.file), j.start)
	j.progress.setStage("searching")
	j.options.search.Progress = j.progress.setBounds
	row, err := work(ctx, j)
	j.progress.stop()
	if flaw, ok := errors.AsType[*metric.Flaw](err); ok {
		return j.fail(flaw.Describe(func(point int) string { return printableWord(j.name(int64(point))) }), statusBadInput)
	}
	reason, outcome := whyStopped(err)
	if row == nil {
		return j.fail(reason, outcome)
	}
	tellAll(j.file, j.remarks)
	return row, outcome
}

func (j *job) fail(message string, outcome status) (result, status) {
	tellAll(j.file, []string{message})
	return failure{j.file, withFlags(message)}, outcome
}

func (j *job) remarkf(format string, args ...any) {
	j.remarks = append(j.remarks, fmt.Sprintf(format, args...))
}

// name returns the name of a node or point.
func (j *job) name(id int64) string {
	if j.graph != nil {
		return j.graph.Name(id)
	}
	return j.matrix.Names[id]
}

func whyStopped(err error) (reason string, outcome status) {
	switch {
	case err == nil:
		return "", statusDone
	case errors.Is(err, context.Canceled):
		return "interrupted", statusInterrupted
	case errors.Is(err, context.DeadlineExceeded):
		return "stopped by --timeout", statusLimit
	case errors.Is(err, gromov.ErrMemoryLimit):
		return "stopped by --memory", statusLimit
	case errors.Is(err, report.ErrTooSmall):
		return err.Error(), statusBadInput
	case errors.As(err, new(*checkpoint.Refusal)), errors.As(err, new(*jobs.Refusal)):
		return printable(err.Error()), statusBadInput
	}
	return err.Error(), statusFailed
}
