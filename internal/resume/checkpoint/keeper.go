package checkpoint

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/hyptool/hyptool/internal/resume/ledger"
	"github.com/hyptool/hyptool/internal/system/atomicfile"
)

// The pauses between saves grow so that saving takes a twentieth of the time at most.
const leastPause, pausePerCost = time.Second, 19

// Keeper holds what is known of one search, and keeps its file up to date. Calls of Sync,
// Share and During must not overlap one another.
type Keeper struct {
	place  Place
	input  Input
	gap    float64
	ledger *ledger.Ledger

	mutex   sync.Mutex
	summary summary

	// seen has the shared files as they were when last read.
	seen map[string]fs.FileInfo
	// The file holds savedText and so many entries.
	savedText    []byte
	savedEntries int
	own          claim
}

// Open starts or resumes a search that may stop within the gap. It writes the file, unless
// that has the result already. Any error is a *Refusal.
func Open(place Place, input Input, gap float64) (*Keeper, error) {
	gap = StorableGap(gap)
	k := &Keeper{
		place: place, input: input, gap: gap, ledger: ledger.New().Shard(place.task, max(place.tasks, 1)),
		summary: summary{Input: input, Method: ledger.Method, LeastGap: gap}, seen: map[string]fs.FileInfo{},
	}
	// A task's file is ours to replace.
	switch stored, err := read(place.File, input); {
	case err != nil && place.tasks == 0:
		return nil, err
	case stored != nil:
		k.take(stored, true)
	}
	if k.Result() != nil {
		// A finished checkpoint may be read-only.
		k.place.File = ""
	}
	k.listen()
	err := k.save()
	if refusal, isRefusal := errors.AsType[*Refusal](err); isRefusal {
		return nil, refusal
	} else if err != nil {
		return nil, unusable(place.File, "write", err)
	}
	return k, nil
}

// StorableGap returns a finite gap to the same effect, since JSON has no infinity.
func StorableGap(gap float64) float64 { return min(gap, math.MaxFloat64) }

func (k *Keeper) take(c *contents, isOwn bool) {
	if isOwn {
		k.ledger.Adopt(c.entries)
	} else {
		k.ledger.Learn(c.entries)
	}
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.summary.merge(c.summary)
}

// known returns a copy. What it points to is replaced, never changed.
func (k *Keeper) known() summary {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	return k.summary
}

// Note takes in proven bounds, and returns the best so far.
func (k *Keeper) Note(b Bounds) Bounds {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.summary.tighten(b)
	return *k.summary.Bounds
}

// Finish takes in the result of a search that was not cut short.
func (k *Keeper) Finish(r Result) {
	r.Gap = k.gap
	k.take(&contents{summary: summary{LeastGap: k.gap, Bounds: &r.Bounds, Result: &r}}, true)
}

// Bounds returns the best so far, or nil.
func (k *Keeper) Bounds() *Bounds { return k.known().Bounds }

// Result returns that of any run which has finished the search, or nil.
func (k *Keeper) Result() *Result {
	s := k.known()
	return s.resultFor(k.gap)
}

// IsAnswered reports whether there is a result, or bounds that make one needless.
func (k *Keeper) IsAnswered() bool {
	s := k.known()
	return s.resultFor(k.gap) != nil || s.boundsSuffice(k.gap)
}

// Sync reads the shared files that have changed, and writes the own one if there is news.
func (k *Keeper) Sync() error {
	k.listen()
	if err := k.save(); err != nil {
		return fmt.Errorf("cannot save the checkpoint: %w", err)
	}
	return nil
}

// listen passes over a file that it cannot use: whatever that held is computed again.
func (k *Keeper) listen() {
	folder := filepath.Join(k.place.Folder, sharedFolder)
	listed, _ := os.ReadDir(folder)
	for _, entry := range listed {
		path := filepath.Join(folder, entry.Name())
		if filepath.Ext(path) != extension || path == k.place.File {
			continue
		}
		info, err := entry.Info()
		if err != nil || isUnchanged(k.seen[path], info) {
			continue
		}
		if c, _ := read(path, k.input); c != nil {
			// A user's checkpoint must do without the folder. A task need not repeat the others.
			k.take(c, k.place.tasks == 0)
			k.seen[path] = info
		}
	}
}

func (k *Keeper) snapshot() (summaryText []byte, entries []ledger.Entry, err error) {
	s := k.known()
	// After an exact result, no run needs the entries.
	if s.resultFor(0) == nil {
		entries = k.ledger.Own()
	}
	summaryText, err = json.Marshal(s)
	return summaryText, entries, err
}

func (k *Keeper) save() error {
	text, entries, err := k.snapshot()
	if err != nil || k.place.File == "" || bytes.Equal(text, k.savedText) && len(entries) == k.savedEntries {
		return err
	}
	if err := k.write(encode(text, entries)); err != nil {
		return err
	}
	k.savedText, k.savedEntries = text, len(entries)
	return nil
}

func (k *Keeper) write(content []byte) error {
	path := k.place.File
	if k.place.tasks > 0 {
		return atomicfile.WriteFile(path, content)
	}
	return k.own.replace(path, content, func() error {
		_, err := read(path, k.input)
		return err
	})
}

// claim remembers a file as this run last left it.
type claim struct{ written fs.FileInfo }

// replace writes over only what this run wrote, or what passes the check. Another file may have come
// since it was last read, from a run that was started on the same name at the same time.
func (c *claim) replace(path string, content []byte, check func() error) error {
	now, err := os.Stat(path)
	if err != nil {
		err = atomicfile.WriteNew(path, content)
	}
	if now != nil || errors.Is(err, fs.ErrExist) {
		if !isUnchanged(c.written, now) {
			if err := check(); err != nil {
				return err
			}
		}
		err = atomicfile.WriteFile(path, content)
	}
	c.written, _ = os.Stat(path)
	return err
}

func isUnchanged(before, now fs.FileInfo) bool {
	return before != nil && now != nil && before.Size() == now.Size() && before.ModTime().Equal(now.ModTime())
}

// Share puts all that is known in the folder, for an array to start from.
func (k *Keeper) Share() error {
	text, entries, err := k.snapshot()
	if err != nil {
		return err
	}
	return atomicfile.WriteFile(k.place.shared("start"), encode(text, entries))
}

// Ledger returns the parts of the search that are done, for the search to use and add to.
func (k *Keeper) Ledger() *ledger.Ledger { return k.ledger }

// During runs a search, and syncs meanwhile and at the end. The search's
// context ends early once there is an answer, or if the file cannot be written, which is
// the only error.
func (k *Keeper) During(ctx context.Context, search func(context.Context)) (err error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if k.IsAnswered() {
		stop()
	}
	var syncing sync.WaitGroup
	syncing.Go(func() {
		defer stop()
		for pause := leastPause; err == nil && !k.IsAnswered(); {
			select {
			case <-ctx.Done():
				return
			case <-time.After(pause):
			}
			start := time.Now()
			err = k.Sync()
			pause = max(leastPause, pausePerCost*time.Since(start))
		}
	})
	search(ctx)
	stop()
	syncing.Wait()
	if err != nil {
		return err
	}
	return k.Sync()
}
