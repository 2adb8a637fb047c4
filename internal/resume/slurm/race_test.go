//go:build unix

package slurm

import (
	"errors"
	"strings"
	"testing"
)

func (f *fake) race(polls int) error {
	return f.Race(f.t.Context(), func() bool { return len(f.calls("squeue")) >= polls }, func() (Work, error) { return Work{Name: "test"}, nil })
}

func TestTheLosersOfARaceAreCancelledAndAwaited(t *testing.T) {
	f := newFake(t, 3)
	f.answer("squeue", running, running, running, "echo 0 COMPLETING 0 None", "echo 0 CANCELLED 0 None")
	check(t, f.race(2))
	contains(t, f.calls("sbatch"), "--array=0-2 ")
	if len(f.calls("scancel")) != 1 || len(f.calls("squeue")) != 5 || strings.Contains(f.heard, "was cancelled") {
		t.Errorf("scancel %q, squeue %q, and the user heard %s", f.calls("scancel"), f.calls("squeue"), f.heard)
	}
}

func TestARaceGoesOnWhileAnyTaskDoes(t *testing.T) {
	f := newFake(t, 2)
	oneLeft := "echo 0 FAILED 0 None; echo 1 RUNNING 0 None"
	f.answer("squeue", oneLeft, oneLeft, "echo 0 FAILED 0 None; echo 1 TIMEOUT 0 None")
	err := f.race(never)
	if !errors.Is(err, errUnfinished) || len(f.calls("squeue")) != 3 {
		t.Errorf("%v, after squeue %q", err, f.calls("squeue"))
	}
	contains(t, err, "2 of the 2 tasks")
	contains(t, f.heard, "task 0 of Slurm job 7 failed", "task 1 of Slurm job 7 ran out of time")
}

func TestARaceThatIsWonNeedsNoArray(t *testing.T) {
	f := newFake(t, 2)
	if check(t, f.race(0)); len(f.calls("sbatch")) > 0 {
		t.Errorf("sbatch %q", f.calls("sbatch"))
	}
}
