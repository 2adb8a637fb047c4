package arguments

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
)

// Parsed is the command line of one command. Its errors are mistakes of usage.
type Parsed struct {
	*cli.Context
}

// Has reports whether the command has such a flag.
func (p Parsed) Has(name string) bool { return Find(p.Command, name) != nil }

// Word returns the value of a flag whose choices are words, in which case does not matter.
func (p Parsed) Word(name string) string { return strings.ToLower(p.String(name)) }

// List returns the items of a flag that lists them between commas, or nil if it has none.
func (p Parsed) List(name string) (items []string) {
	if p.String(name) == "" && !p.IsSet(name) {
		return nil
	}
	for item := range strings.SplitSeq(p.String(name), ",") {
		items = append(items, strings.TrimSpace(item))
	}
	return items
}

// Time reads a time such as 90s or 1.5h; a bare number is seconds. It is 0 if it is not given.
func (p Parsed) Time(name string) (time.Duration, error) {
	if !p.IsSet(name) {
		return 0, nil
	}
	text := p.String(name)
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	duration, err := time.ParseDuration(text)
	if err != nil || duration < 0 {
		return 0, exit.Usagef("--%s is %q: give a time such as 30s, 10m or 2h", name, p.String(name))
	}
	return duration, nil
}

// Size reads a size such as 500MB or 4GiB, in bytes. It is 0 if it is not given.
func (p Parsed) Size(name string) (int64, error) {
	if !p.IsSet(name) {
		return 0, nil
	}
	size, err := humanize.ParseBytes(p.String(name))
	if err != nil || size == 0 || size > math.MaxInt64 {
		return 0, exit.Usagef("--%s is %q: give a size such as 500MB or 4GiB", name, p.String(name))
	}
	return int64(size), nil
}

// Need refuses a command line that lacks any of the flags.
func (p Parsed) Need(names ...string) error {
	var missing []string
	for _, name := range names {
		if !p.IsSet(name) {
			missing = append(missing, "--"+name)
		}
	}
	if len(missing) > 0 {
		return exit.Usagef("%s needs %s", p.Command.Name, strings.Join(missing, " and "))
	}
	return nil
}

// NeedAboveZero refuses a 0, which a library would take for an option that was not given.
func (p Parsed) NeedAboveZero(names ...string) error {
	for _, name := range names {
		if !p.IsSet(name) || p.Float64(name) > 0 {
			continue
		}
		if _, isWhole := Find(p.Command, name).(*cli.IntFlag); isWhole {
			return exit.Usagef("--%s is %v: give 1 or more", name, p.Value(name))
		}
		return exit.Usagef("--%s is %v: give a number above 0", name, p.Value(name))
	}
	return nil
}

// NeedNoArguments refuses anything but flags.
func (p Parsed) NeedNoArguments() error {
	if p.Args().Present() {
		return exit.Usagef("%s takes only flags, not %q", p.Command.Name, p.Args().First())
	}
	return nil
}

// Repeated is the value of a flag that may be given many times. It keeps each value whole,
// where the parser's own lists would split it at commas.
type Repeated []string

// Set implements flag.Value.
func (r *Repeated) Set(value string) error {
	*r = append(*r, value)
	return nil
}

func (r *Repeated) String() string { return strings.Join(*r, " ") }
