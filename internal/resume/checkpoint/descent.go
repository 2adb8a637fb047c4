package checkpoint

import (
	"bytes"
	"compress/flate"
	"encoding/json"
	"errors"
	"io"
	"time"
)

const embed = "embed"

// Run tells one descent from all others.
type Run struct {
	Input Input `json:"input"`
	// Method is the version of the descent's rules.
	Method int `json:"method"`
	// A refusal names the first of the Settings that differs.
	Settings []Setting `json:"settings"`
}

// Setting is the value of a Go option.
type Setting struct {
	Option string `json:"option"`
	Value  string `json:"value"`
}

type descentSummary struct {
	Run
	// Done counts epochs. At 0 there is no state.
	Done int `json:"done"`
}

// Descent keeps the state of a run that goes by epochs. Its errors are of the type *Refusal.
type Descent struct {
	path string
	run  Run
	own  claim
	due  time.Time
}

// OpenDescent starts a run, and claims its file; or it hands the file's state to resume, whose
// error means that the state is damaged.
func OpenDescent(path string, run Run, resume func(done int, state []byte) error) (*Descent, error) {
	d := &Descent{path: path, run: run}
	done, packed, err := d.read()
	if err != nil {
		return nil, err
	}
	if done == 0 {
		err = d.Save(0, func(*flate.Writer) {})
		// The first epoch is saved however soon it ends.
		d.due = time.Time{}
		return d, err
	}
	state, err := io.ReadAll(flate.NewReader(bytes.NewReader(packed)))
	if err != nil || resume(done, state) != nil {
		return nil, damaged(path)
	}
	return d, nil
}

func (d *Descent) read() (done int, packed []byte, err error) {
	const remedy = "remove it to start again, or name another file"
	data, err := readWhole(d.path, embed)
	if data == nil {
		return 0, nil, err
	}
	var stored descentSummary
	packed, isSound := unseal(data, &stored)
	switch {
	case !isSound || stored.Done < 0:
		return 0, nil, damaged(d.path)
	case stored.Input != d.run.Input:
		return 0, nil, occupied(d.path, "it is of another input, or has other pairs held out: %s", remedy)
	case stored.Method != d.run.Method || len(stored.Settings) != len(d.run.Settings):
		return 0, nil, occupied(d.path, "it is of a release that descends in another way: go on with that, or %s", remedy)
	}
	for i, setting := range d.run.Settings {
		if stored.Settings[i] != setting {
			return 0, nil, occupied(d.path, "its Options.%s is %.40q, and not %q: %s",
				setting.Option, stored.Settings[i].Value, setting.Value, remedy)
		}
	}
	return stored.Done, packed, nil
}

// IsDue reports whether the pause since the last save is over.
func (d *Descent) IsDue() bool { return !time.Now().Before(d.due) }

// Save replaces the file with the state that pack writes, which is that after so many epochs.
func (d *Descent) Save(done int, pack func(*flate.Writer)) error {
	start := time.Now()
	// Numbers and text always have a form in JSON.
	summaryText, _ := json.Marshal(descentSummary{Run: d.run, Done: done})
	err := d.own.replace(d.path, seal(embed, summaryText, pack), func() error {
		_, _, err := d.read()
		return err
	})
	d.due = time.Now().Add(max(leastPause, pausePerCost*time.Since(start)))
	if _, isRefusal := errors.AsType[*Refusal](err); err != nil && !isRefusal {
		return unusable(d.path, "write", err)
	}
	return err
}
