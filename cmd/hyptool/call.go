package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/arguments"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/console"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/outfile"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/render/record"
)

// call is one run of a command: its command line, its limits, and its ways to answer.
type call struct {
	arguments.Parsed
	limits
	// ctx ends with Ctrl-C or --timeout.
	ctx   context.Context
	start time.Time

	console *console.Console
	printer *printer.Printer
	files   *outfile.Set
}

func newCall(stdout io.Writer) *call {
	messages := new(console.Console)
	return &call{
		ctx:     context.Background(),
		start:   time.Now(),
		console: messages,
		printer: printer.New(stdout, printer.ForPeople),
		files:   &outfile.Set{Console: messages},
	}
}

// action makes a command's action. It reads the common flags, explains whatever error run
// returns, and drops the files that run did not finish.
func action(run func(*call) error) cli.ActionFunc {
	return func(parsed *cli.Context) error {
		c := newCall(parsed.App.Writer)
		c.Parsed = arguments.Parsed{Context: parsed}
		defer c.files.Discard()
		defer c.console.Clear()

		if err := cmp.Or(c.readFormat(), c.readLimits()); err != nil {
			return c.fail(err)
		}
		defer c.begin("")()
		return c.fail(run(c))
	}
}

func (c *call) readFormat() error {
	switch {
	case c.Bool("json"):
		c.printer.Format = printer.JSON
	case c.Bool("csv"):
		c.printer.Format = printer.CSV
	}
	if c.Bool("json") && c.Bool("csv") {
		return exit.Usagef("choose one of --json and --csv")
	}
	return nil
}

// begin starts the clock and --timeout anew, for one of several inputs.
func (c *call) begin(input string) (end context.CancelFunc) {
	c.start = time.Now()
	c.console.Begin(input)
	interruptible := c.Context.Context
	if c.timeout == 0 {
		c.ctx, end = context.WithCancel(interruptible)
	} else {
		c.ctx, end = context.WithTimeout(interruptible, c.timeout)
	}
	return end
}

func (c *call) seconds() float64 { return time.Since(c.start).Seconds() }

func (c *call) seed() uint64 { return uint64(c.Int64("seed")) }

// output creates the file that a flag names, and returns nil if the flag is not given.
// Declare the inputs with c.files.Reads.
func (c *call) output(flag string) (*outfile.File, error) {
	path := c.String(flag)
	switch {
	case !c.IsSet(flag):
		return nil, nil
	case path == "" || path == "-":
		return nil, exit.Usagef("--%s needs the name of a file", flag)
	}
	return c.files.Create("--"+flag, path)
}

// print prints a result. As JSON it also gets the settings that decide it, the notices so far,
// and the release.
func (c *call) print(r printer.Result) error { return c.printWith(r, c.settings()) }

func (c *call) printWith(r printer.Result, common record.Record) error {
	c.console.Clear()
	// The console has the library's notices too, with flags for its options.
	notices := c.console.TakeNotices()
	if r.Value != nil && c.printer.Format == printer.JSON {
		r.Value = record.Of(r.Value).With("notices", notices)
	}
	return c.write(r, common.With("notices", notices).With("version", version))
}

func (c *call) write(r printer.Result, common record.Record) error {
	if err := c.printer.Print(r, common); err != nil {
		return fmt.Errorf("cannot write the result: %w", err)
	}
	return nil
}

// settings are those of the command's flags that decide a result.
func (c *call) settings() (s record.Record) {
	s = c.inputSettings()
	if c.Has("seed") {
		s = s.With("seed", c.Int64("seed"))
	}
	if c.IsSet("gap") {
		s = s.With("gap", c.Float64("gap"))
	}
	return s
}

// finish prints a result that an error may have cut short, and returns the status for that error.
func (c *call) finish(r printer.Result, stopped error) error {
	stopped = c.trueCause(stopped)
	status := exit.StatusOf(stopped)
	common := c.settings()
	if !isTold(stopped) {
		reason := exit.Reason(stopped)
		c.console.NoticeAbout(cmp.Or(exit.SubjectOf(stopped), c.console.Subject()), reason)
		if status == exit.Failed || status == exit.BadInput {
			common = common.With("error", console.WithFlags(reason))
		}
	}
	return cmp.Or[error](c.printWith(r, common), status)
}

// failure is the result of an input that gave none.
type failure struct {
	File  string `json:"file,omitempty"`
	Error string `json:"error"`
}

// explain tells the user of an error that left no result.
func (c *call) explain(err error) failure {
	f := failure{File: exit.SubjectOf(err), Error: console.WithFlags(exit.Reason(err))}
	c.console.Tell(f.File, f.Error)
	return f
}

// fail explains an error, if there is one, and returns its status. With --json, the error is
// the result.
func (c *call) fail(err error) exit.Status {
	err = c.trueCause(err)
	if !isTold(err) {
		f := c.explain(exit.About(c.console.Subject(), err))
		if c.printer.Format == printer.JSON {
			// If this cannot be printed, the first error is still the one that counts.
			_ = c.printWith(printer.Result{Value: f}, nil)
		}
	}
	return exit.StatusOf(err)
}

func isTold(err error) bool { return err == nil || errors.As(err, new(exit.Status)) }

// trueCause tells a stop by enforceMemory from one by Ctrl-C, since both cancel the context.
func (c *call) trueCause(err error) error {
	if errors.Is(err, context.Canceled) && errors.Is(context.Cause(c.ctx), fault.ErrMemoryLimit) {
		return exit.About(exit.SubjectOf(err), fault.ErrMemoryLimit)
	}
	return err
}
