//go:build unix

package slurm

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hyptool/hyptool/internal/system/sysmem"
)

// These tests stand in for what a one-node Slurm cannot be made to do. Those against a real
// one are in cmd/hyptool.

// standIn notes its arguments, and runs the next of the answers that it was given.
const standIn = `#!/bin/sh
printf '%s\n' "$*" >>"$0.calls"
answer=$0.$(($(wc -l <"$0.calls")))
[ -f "$answer" ] || answer=$0.last
. "$answer"
`

type fake struct {
	*Cluster
	t          *testing.T
	bin, heard string
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newFake(t *testing.T, tasks int) *fake {
	old := pace
	t.Cleanup(func() { pace = old })
	pace.leastPause, pace.mostPause = time.Millisecond, time.Millisecond
	f := &fake{t: t, bin: t.TempDir()}
	t.Setenv("PATH", f.bin+":"+os.Getenv("PATH"))
	for _, name := range []string{"sbatch", "squeue", "scancel", "hyptool"} {
		check(t, os.WriteFile(filepath.Join(f.bin, name), []byte(standIn), 0o755))
		f.answer(name, ":")
	}
	f.answer("sbatch", "echo 7")
	var err error
	f.Cluster, err = Open(filepath.Join(t.TempDir(), `a "b" $c`), Options{Tasks: tasks, Notify: func(message string) { f.heard += message + "\n" }})
	check(t, err)
	return f
}

// answer gives a command a line of shell for each call. The last is repeated.
func (f *fake) answer(name string, lines ...string) {
	for i, line := range lines {
		call := fmt.Sprint(i + 1)
		if i == len(lines)-1 {
			call = "last"
		}
		check(f.t, os.WriteFile(filepath.Join(f.bin, name+"."+call), []byte(line), 0o666))
	}
}

func (f *fake) calls(name string) []string {
	text, _ := os.ReadFile(filepath.Join(f.bin, name+".calls"))
	return slices.Collect(strings.Lines(string(text)))
}

// doneAfter has the pieces missing until squeue has been asked so many times.
func (f *fake) doneAfter(polls int, pieces ...int) func() []int {
	return func() []int {
		if len(f.calls("squeue")) >= polls {
			return nil
		}
		return pieces
	}
}

const (
	never     = 1 << 30
	running   = "echo 0 RUNNING 0 None"
	timedOut  = "echo 'slurm_load_jobs error: Socket timed out on send/recv operation' >&2; exit 1"
	forgotten = "echo 'slurm_load_jobs error: Invalid job id specified' >&2; exit 1"
)

func (f *fake) run(missing func() []int) error {
	return f.Run(f.t.Context(), Work{Name: "test", Pieces: 6, Missing: missing})
}

func contains(t *testing.T, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(got), part) {
			t.Errorf("%q is not in: %v", part, got)
		}
	}
}

func TestOptionsOfSbatch(t *testing.T) {
	check(t, Options{Sbatch: []string{"--time=2:00:00", "-pgpu", "--exclusive", "--comment=a, $b", "--wait-all-nodes=1"}}.Validate())
	for _, option := range []string{"", "gpu", "--", "-p gpu", "--time 5", "--time=5 --mem=1G", "--array=0-3", "-a1", "--wait", "--wrap=ls", "--test-only", "-Q"} {
		if (Options{Sbatch: []string{option}}).Validate() == nil {
			t.Errorf("%q passed", option)
		}
	}
}

func TestAJobIsFollowedToItsCluster(t *testing.T) {
	f := newFake(t, 100)
	f.answer("sbatch", "echo 'Your account has 12 hours left'; echo '7;east'")
	ctx, cancel := context.WithCancel(t.Context())
	err := f.Run(ctx, Work{Pieces: 6, Threads: 3, Missing: func() []int { cancel(); return []int{0} }})
	if !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	contains(t, f.calls("sbatch"), "--array=0-5 ", "--cpus-per-task=3 ")
	contains(t, f.calls("squeue"), "--clusters=east ", "--jobs=7\n")
	contains(t, f.calls("scancel"), "--clusters=east 7\n")
}

func TestAnInterruptDuringSbatchCancelsTheJob(t *testing.T) {
	f := newFake(t, 2)
	f.answer("sbatch", `until [ -f "$0.go" ]; do sleep 0.01; done; echo 7`)
	f.answer("scancel", timedOut, ":")
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for len(f.calls("sbatch")) == 0 && sleep(ctx, time.Millisecond) {
		}
		cancel()
		_ = os.WriteFile(filepath.Join(f.bin, "sbatch.go"), nil, 0o666)
	}()
	if err := f.Run(ctx, Work{Pieces: 2}); !errors.Is(err, context.Canceled) || len(f.calls("scancel")) != 2 {
		t.Errorf("%v, after scancel %q", err, f.calls("scancel"))
	}
	contains(t, f.heard, "cancelled Slurm job 7")
}

func TestASqueueThatFailsIsNoEnd(t *testing.T) {
	f := newFake(t, 1)
	f.answer("squeue", timedOut, running, timedOut, timedOut, running)
	check(t, f.run(f.doneAfter(6, 0)))

	pace.outage = 0
	f.answer("squeue", timedOut)
	contains(t, f.run(f.doneAfter(never, 0)), "lost sight of Slurm job 7", "Socket timed out")
	if _, isKnown := f.lastSubmitted(); !isKnown || len(f.calls("scancel")) > 0 {
		t.Error("a job that may go on was given up")
	}
}

func TestResultsMayShowLate(t *testing.T) {
	f := newFake(t, 2)
	f.answer("squeue", "echo 0 COMPLETED 0 None", forgotten)
	check(t, f.run(f.doneAfter(4, 0)))
	contains(t, f.heard, "waiting for the file system")

	f = newFake(t, 2)
	pace.lateFiles = 0
	f.answer("squeue", "echo 0 COMPLETED 0 None; echo 1 RUNNING 0 None", forgotten)
	contains(t, f.run(f.doneAfter(never, 2, 5)), "2 of the 2 tasks")
	contains(t, f.heard, "task 0 of Slurm job 7 completed, yet", "task 1 of Slurm job 7 ended early")
}

func TestEachMishapIsToldOnce(t *testing.T) {
	f := newFake(t, 6)
	check(t, os.WriteFile(filepath.Join(f.folder, "7_1.log"), []byte("first\nlast words\n"), 0o666))
	ended := "echo 0 TIMEOUT 0 TimeLimit; echo 1 OUT_OF_MEMORY 0 OutOfMemory; "
	f.answer("squeue", ended+"echo 2 RUNNING 1 None; echo 3-5%2 PENDING 0 Resources,BeginTime",
		ended+"echo 2 RUNNING 1 None; echo 3-5 PENDING 0 PartitionTimeLimit", "echo 2 COMPLETED 1 None; echo 3-5 CANCELLED 0 None")
	var counts []int
	f.Progress = func(waiting, running int) { counts = append(counts, waiting, running) }
	contains(t, f.run(f.doneAfter(never, 0, 1, 3, 4, 5)), "5 of the 6 tasks of Slurm job 7 did not finish")
	contains(t, f.heard, "task 0 of Slurm job 7 ran out of time; there is no log", "ran out of memory", "ends: last words\n",
		"task 2 of Slurm job 7 was requeued", "reason PartitionTimeLimit", "tasks 3-5 of Slurm job 7 never started")
	if strings.Count(f.heard, "\n") != 6 || !slices.Equal(counts, []int{3, 1, 3, 1, 0, 0}) {
		t.Errorf("counted %v, and heard %s", counts, f.heard)
	}
}

func TestListsOfTasks(t *testing.T) {
	for list, want := range map[string][]int{"4": {4}, "0,3-5%2": {0, 3, 4, 5}, "1-7:3,9": {1, 4, 7, 9}, "1,3,...": {1, 3}, "N/A": nil} {
		if got := expand(list); !slices.Equal(got, want) {
			t.Errorf("%s gives %v", list, got)
		}
	}
}

func TestOnlyOurOwnJobIsRejoined(t *testing.T) {
	for _, queue := range []string{"echo /home/other/job.sh", "echo /copy/task-0123456789ab.sh", forgotten, timedOut} {
		f := newFake(t, 1)
		check(t, os.WriteFile(f.submittedFile(), []byte("7\n"), 0o666))
		f.answer("squeue", queue)
		err := f.Rejoin(t.Context(), f.doneAfter(never, 0))
		_, isKnown := f.lastSubmitted()
		if inDoubt := queue == timedOut; isKnown != inDoubt || (err != nil) != inDoubt || f.heard != "" {
			t.Errorf("%s: %v, and heard %q", queue, err, f.heard)
		}
	}
}

func TestTasksRunACopyOfTheProgramIfTheyCan(t *testing.T) {
	f := newFake(t, 1)
	f.Program = filepath.Join(t.TempDir(), "program")
	// A shell runs a file with no #! line as a script, while copyProgram takes it for a binary.
	check(t, os.WriteFile(f.Program, []byte(`echo "$HYPTOOL_TASKS" "$0" "$1"`), 0o755))
	_, err := f.submit(t.Context(), Work{Pieces: 1})
	check(t, err)
	copied := filepath.Join(f.folder, programCopy)
	for task, want := range []string{copied, f.Program} {
		cmd := exec.CommandContext(t.Context(), "sh", f.script, f.folder, "2", f.Program, "$(a) *")
		cmd.Env = []string{"SLURM_ARRAY_JOB_ID=7", fmt.Sprint("SLURM_ARRAY_TASK_ID=", task)}
		check(t, cmd.Run())
		log, _ := os.ReadFile(filepath.Join(f.folder, fmt.Sprintf("7_%d.log", task)))
		contains(t, string(log), "2 "+want+" $(a) *\n")
		check(t, os.Chmod(copied, 0o644))
	}
}

func TestATaskKeepsToItsAllocation(t *testing.T) {
	t.Setenv("SLURM_ARRAY_TASK_ID", "1")
	t.Setenv("SLURM_MEM_PER_NODE", "")
	t.Setenv("SLURM_MEM_PER_CPU", "10")
	t.Setenv("HYPTOOL_TASKS", "3")
	for _, processors := range []int{1, 4} {
		t.Setenv("SLURM_CPUS_ON_NODE", fmt.Sprint(processors))
		task, err := ThisTask()
		if err != nil || task != (Task{1, 3, min(processors, runtime.NumCPU()), int64(processors) * 5 << 20}) || !task.Has(4) || task.Has(5) {
			t.Errorf("%+v, %v", task, err)
		}
	}
	// Where Slurm deals out no memory, the tasks of one processor each must fit the node together.
	t.Setenv("SLURM_MEM_PER_CPU", "")
	t.Setenv("SLURM_CPUS_ON_NODE", "1")
	if task, err := ThisTask(); err != nil || task.Memory <= 0 || task.Memory*int64(runtime.NumCPU()) > sysmem.DefaultLimit() {
		t.Errorf("%+v, %v", task, err)
	}
	t.Setenv("HYPTOOL_TASKS", "1")
	if task, err := ThisTask(); err == nil {
		t.Errorf("%+v is outside its array", task)
	}
}

func TestAwaitWaitsOnlyForAMissingFile(t *testing.T) {
	newFake(t, 1)
	answers := []error{fs.ErrNotExist, fs.ErrNotExist, fs.ErrPermission, nil}
	tries := 0
	if _, err := Await(t.Context(), func() (int, error) { tries++; return 0, answers[tries-1] }); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("%v after %d tries", err, tries)
	}
}
