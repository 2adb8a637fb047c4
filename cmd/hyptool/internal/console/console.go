// Package console is what the user reads on standard error: messages, and on a terminal a line
// of progress.
package console

import (
	"encoding/json"
	"fmt"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/hyptool/hyptool/internal/render/display"
)

// redrawEvery is quick enough to look alive, and slow enough to cost nothing.
const redrawEvery = 200 * time.Millisecond

// ProgressAsJSON is for a program that runs this one, and shows the progress itself. Set it before any work.
var ProgressAsJSON bool

// Console is safe for concurrent use. The zero value is ready.
type Console struct {
	mutex sync.Mutex
	// subject is the input that is being worked on, since start.
	subject string
	start   time.Time
	notices []string

	// stage is empty while there is no line of progress.
	stage string
	// drawn is the width of the line on the screen.
	drawn   int
	drawing sync.Once
}

// Begin says which input the notices and the progress are about from now on.
func (c *Console) Begin(subject string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.subject = subject
	c.start = time.Now()
}

// Subject returns what Begin gave.
func (c *Console) Subject() string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.subject
}

// Tell prints a message that is no part of the result. The subject may be empty.
func (c *Console) Tell(subject, message string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.wipe()
	if subject != "" {
		subject = display.Text(subject) + ": "
	}
	fmt.Fprintf(os.Stderr, "hyptool: %s%s\n", subject, harmlessText(WithFlags(message)))
}

// Notice tells what the user should know of the input, and keeps it for the result.
func (c *Console) Notice(messages ...string) { c.NoticeAbout(c.Subject(), messages...) }

// Noticef is Notice with a format.
func (c *Console) Noticef(format string, args ...any) { c.Notice(fmt.Sprintf(format, args...)) }

// NoticeAbout is Notice for another subject, such as a file that is written, or for none.
func (c *Console) NoticeAbout(subject string, messages ...string) {
	for _, message := range messages {
		c.Tell(subject, message)
		message = WithFlags(message)
		c.mutex.Lock()
		if subject != c.subject && subject != "" {
			message = subject + ": " + message
		}
		c.notices = append(c.notices, message)
		c.mutex.Unlock()
	}
}

// TakeNotices returns those that were kept since it was last called. It is never nil.
func (c *Console) TakeNotices() []string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	notices := append([]string{}, c.notices...)
	c.notices = nil
	return notices
}

// Stage shows what is being done, until Clear. Nothing is drawn unless stderr is a terminal.
func (c *Console) Stage(stage string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.stage = stage
	c.drawing.Do(func() {
		if ProgressAsJSON {
			go c.keepReporting()
		} else if terminal := int(os.Stderr.Fd()); term.IsTerminal(terminal) {
			go c.keepDrawing(terminal)
		}
	})
}

// Stagef is Stage with a format.
func (c *Console) Stagef(format string, args ...any) { c.Stage(fmt.Sprintf(format, args...)) }

// Clear takes the line of progress away.
func (c *Console) Clear() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.stage = ""
	c.wipe()
}

func (c *Console) wipe() {
	if c.drawn > 0 {
		fmt.Fprintf(os.Stderr, "\r%*s\r", c.drawn, "")
		c.drawn = 0
	}
}

// keepDrawing ends with the process.
func (c *Console) keepDrawing(terminal int) {
	for range time.Tick(redrawEvery) {
		c.mutex.Lock()
		if c.stage != "" {
			c.draw(terminal)
		}
		c.mutex.Unlock()
	}
}

// keepReporting ends with the process. It also reports an empty stage, so that a reader never waits long.
func (c *Console) keepReporting() {
	lines := json.NewEncoder(os.Stderr)
	for range time.Tick(redrawEvery) {
		c.mutex.Lock()
		_ = lines.Encode(map[string]string{"progress": c.stage})
		c.mutex.Unlock()
	}
}

func (c *Console) draw(terminal int) {
	line := []rune(fmt.Sprintf("%s  %.1fs  %s", c.stage, time.Since(c.start).Seconds(), display.Text(c.subject)))
	// A line that wraps cannot be redrawn.
	if width, _, err := term.GetSize(terminal); err == nil && width > 0 {
		line = line[:min(len(line), width-1)]
	}
	c.drawn = max(c.drawn, len(line))
	fmt.Fprintf(os.Stderr, "\r%-*s", c.drawn, string(line))
}
