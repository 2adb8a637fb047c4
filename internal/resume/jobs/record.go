package jobs

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hyptool/hyptool/internal/system/lazy"
)

// record repeats the description, so that a file from another plan is found out.
type record[Result any] struct {
	Job    json.RawMessage `json:"job"`
	Result *Result         `json:"result"`
	hardware
}

// hardware is what decides the rounding of a result. The earliest folders do not have it.
type hardware struct {
	Kernels string `json:"kernels,omitempty"`
	// Device is "cpu" or the model of a GPU, for a job that has the choice.
	Device string `json:"device,omitempty"`
}

// ordinal tells two GPUs of a node apart, which makes no difference to their results.
var ordinal = lazy.Regexp(`^cuda:\d+`)

func hardwareOf(kernels, device string) hardware {
	return hardware{Kernels: runtime.GOARCH + " " + kernels, Device: ordinal().ReplaceAllString(device, "cuda")}
}

func resultFile(number int) string {
	return filepath.Join(jobsFolder, fmt.Sprintf("%06d.json", number))
}

// readRecord gives no result for a missing or damaged file, and a *Refusal for that of
// another job.
func readRecord[Result any](f *Folder, number int) (none record[Result], err error) {
	text, err := os.ReadFile(filepath.Join(f.path, resultFile(number)))
	var stored record[Result]
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return none, nil
	case err != nil:
		return none, err
	case json.Unmarshal(text, &stored) != nil || stored.Result == nil:
		return none, nil
	case !isSame(stored.Job, f.plan.Jobs[number]):
		return none, occupied(f.path, "%s belongs to a different plan: remove it, or choose another folder", resultFile(number))
	}
	return stored, nil
}

func (*Kind[Settings, Job, Result]) isDone(f *Folder, number int) bool {
	stored, _ := readRecord[Result](f, number)
	return stored.Result != nil
}

func readRecords[Result any](f *Folder) (records []record[Result], err error) {
	records = make([]record[Result], len(f.plan.Jobs))
	for number := range records {
		records[number], err = readRecord[Result](f, number)
		if err != nil {
			return nil, err
		}
	}
	return records, nil
}

// missing returns the numbers of the jobs that have no result.
func missing[Result any](records []record[Result]) (numbers []int) {
	for number, r := range records {
		if r.Result == nil {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// mixedHardware warns of results that no one machine would give again to the last digit.
func mixedHardware[Result any](records []record[Result]) (notices []string) {
	kernels, devices := map[string]int{}, map[string]int{}
	for _, r := range records {
		kernels[r.Kernels]++
		devices[r.Device]++
	}
	warn := func(what string, counts map[string]int) {
		delete(counts, "")
		var parts []string
		for _, name := range slices.Sorted(maps.Keys(counts)) {
			parts = append(parts, fmt.Sprintf("%d from %q", counts[name], name))
		}
		if len(parts) > 1 {
			notices = append(notices, fmt.Sprintf("the results come from different %s (%s), which round differently: a run on one machine may give other digits", what, strings.Join(parts, ", ")))
		}
	}
	warn("kernels", kernels)
	warn("devices", devices)
	return notices
}
