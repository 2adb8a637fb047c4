package main

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"github.com/hyptool/hyptool/gromov"
)

const redrawEvery = 200 * time.Millisecond

// progress keeps one line of a terminal up to date with the bounds, or the stage of the work.
type progress struct {
	label   string
	start   time.Time
	stage   atomic.Pointer[string]
	done    chan struct{}
	drawing sync.WaitGroup
}

// startProgress draws nothing unless stderr is a terminal.
func startProgress(label string, start time.Time) *progress {
	p := &progress{label: label, start: start, done: make(chan struct{})}
	p.setStage("reading")
	if terminal := int(os.Stderr.Fd()); term.IsTerminal(terminal) {
		p.drawing.Go(func() { p.draw(terminal) })
	}
	return p
}

func (p *progress) setStage(stage string) { p.stage.Store(&stage) }

func (p *progress) setBounds(bounds gromov.Progress) { p.setStage(boundsStage(bounds)) }

func boundsStage(bounds gromov.Progress) string {
	if bounds.Delta == bounds.UpperBound {
		return fmt.Sprintf("δ = %v, finishing", number(bounds.Delta))
	}
	return fmt.Sprintf("%v ≤ δ ≤ %v", number(bounds.Delta), number(bounds.UpperBound))
}

// queueStage follows another stage.
func queueStage(waiting, running int) string {
	return fmt.Sprintf("; tasks: %d running, %d waiting", running, waiting)
}

// tell is tellAll for while the line is shown. It returns the line that takes this one's place.
func (p *progress) tell(file string, messages ...string) *progress {
	p.stop()
	tellAll(file, messages)
	next := startProgress(p.label, p.start)
	next.setStage(*p.stage.Load())
	return next
}

// stop returns once the line has been wiped.
func (p *progress) stop() {
	close(p.done)
	p.drawing.Wait()
}

func (p *progress) draw(terminal int) {
	ticks := time.Tick(redrawEvery)
	for drawn := 0; ; {
		select {
		case <-p.done:
			if drawn > 0 {
				fmt.Fprintf(os.Stderr, "\r%*s\r", drawn, "")
			}
			return
		case <-ticks:
		}
		line := []rune(fmt.Sprintf("%s  %.1fs  %s", *p.stage.Load(), time.Since(p.start).Seconds(), p.label))
		// A line that wraps cannot be redrawn.
		if width, _, err := term.GetSize(terminal); err == nil && width > 0 {
			line = line[:min(len(line), width-1)]
		}
		drawn = max(drawn, len(line))
		fmt.Fprintf(os.Stderr, "\r%-*s", drawn, string(line))
	}
}
