//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// The tasks of slowSurvey last long enough to be stopped on the way.
var (
	quickSurvey = strings.Fields("survey --min-nodes 32 --max-nodes 32")
	slowSurvey  = strings.Fields("survey --min-nodes 128 --max-nodes 128 --runs 4")
)

// needSlurm keeps the tests off any cluster that people use. They share a small one, so
// none is parallel.
func needSlurm(t *testing.T) {
	if os.Getenv("HYPTOOL_SLURM") == "" {
		t.Skip("needs a throw-away Slurm: see make test-slurm")
	}
	t.Chdir(t.TempDir())
	t.Cleanup(func() {
		eventually(t, "the queue is empty", func() bool { return mustRun(t, "squeue", "--noheader") == "" })
	})
}

func mustRun(t *testing.T, name string, args ...string) string {
	t.Helper()
	cmd := exec.Command(name, args...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	text, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s%s", cmd, err, text, &stderr)
	}
	return string(text)
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for giveUp := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatalf("it never came about that %s", what)
		}
	}
}

// submitter is a hyptool that runs in the background.
type submitter struct {
	*exec.Cmd
	t           *testing.T
	folder, log string
	stdout      strings.Builder
}

func submit(t *testing.T, command []string, folder string, flags ...string) *submitter {
	t.Helper()
	s := background(t, slices.Concat(command, []string{"--out", folder}), flags...)
	s.folder = folder
	return s
}

func background(t *testing.T, command []string, flags ...string) *submitter {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "hyptool", slices.Concat(command, flags)...)
	s := &submitter{Cmd: cmd, t: t, log: filepath.Join(t.TempDir(), "stderr")}
	log, err := os.Create(s.log)
	if err == nil {
		defer log.Close()
		s.Stdout, s.Stderr, s.SysProcAttr = &s.stdout, log, &syscall.SysProcAttr{Setpgid: true}
		err = s.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// await returns the last group of the pattern, once a file matches it.
func (s *submitter) await(file, pattern string) string {
	s.t.Helper()
	var found []string
	eventually(s.t, file+" has "+pattern, func() bool {
		text, _ := os.ReadFile(file)
		found = regexp.MustCompile(pattern).FindStringSubmatch(string(text))
		return found != nil
	})
	return found[len(found)-1]
}

func (s *submitter) job() string {
	id := s.await(s.log, `submitted Slurm job (\d+) `)
	// A test that fails must not leave the node to a frozen task.
	s.t.Cleanup(func() { _ = exec.Command("scancel", id).Run() })
	return id
}

// awaitTask returns the task's name for Slurm's commands.
func (s *submitter) awaitTask(index, pattern string) string {
	task := s.job() + "_" + index
	s.await(filepath.Join(s.folder, "slurm", task+".log"), pattern)
	return task
}

// freeze stops a task soon after its first job, so that it cannot end before its mishap.
func (s *submitter) freeze(index string) string {
	task := s.awaitTask(index, ": 1 of")
	mustRun(s.t, "scancel", "--batch", "--signal=STOP", task)
	// Slurm notes the stop later, even over a state that has followed it.
	awaitState(s.t, task, "STOPPED")
	return task
}

func awaitState(t *testing.T, task, state string) {
	t.Helper()
	eventually(t, task+" is "+state, func() bool { return mustRun(t, "squeue", "--noheader", "--format=%T", "--jobs="+task) == state+"\n" })
}

func (s *submitter) exits(want int, messages ...string) {
	s.t.Helper()
	status := exitStatus(s.Wait())
	text, _ := os.ReadFile(s.log)
	if status != want || slices.ContainsFunc(messages, func(m string) bool { return !regexp.MustCompile(m).Match(text) }) {
		s.t.Fatalf("want status %d and %q, got %d and:\n%s", want, messages, status, text)
	}
}

// matchLocalRun compares every file, the stored jobs too.
func matchLocalRun(t *testing.T, command []string, folders ...string) (stdout string) {
	t.Helper()
	local := submit(t, command, t.TempDir())
	local.exits(0)
	for _, folder := range folders {
		mustRun(t, "diff", "-r", "-x", "slurm", "-x", ".hyptool-*.tmp", "--", local.folder, folder)
	}
	return local.stdout.String()
}

func TestSlurmTakesNamesAsText(t *testing.T) {
	needSlurm(t)
	folders := []string{`-a "b" 'c' $HOME $(touch x) %j%% ,;é`, "back\\slash %a\nline"}
	const comment = `--comment=a, "b" $c %d`
	for _, folder := range folders {
		s := submit(t, quickSurvey, folder, "--slurm", "2", "--sbatch", comment)
		s.exits(0, "with 2 tasks")
		if got := mustRun(t, "squeue", "--noheader", "--states=all", "--format=--comment=%k", "--jobs="+s.job()+"_0"); got != comment+"\n" {
			t.Errorf("Slurm has %q", got)
		}
		if files, _ := os.ReadDir(filepath.Join(folder, "slurm")); len(files) != 3 {
			t.Errorf("%v are not two logs and a list of jobs", files)
		}
	}
	if files, _ := os.ReadDir("."); len(files) != len(folders) {
		t.Errorf("stray files among %v", files)
	}
	matchLocalRun(t, quickSurvey, folders...)
}

func TestSlurmComparesAndStudies(t *testing.T) {
	needSlurm(t)
	const data = `the "$data" %j`
	mustRun(t, "hyptool", "generate", "treedepth", "--depth", "5", "--features", "4", "-o", data)
	for _, command := range [][]string{
		{"compare", data, "--task", "classify"},
		{"compare", data, "--task", "link"},
		{"compare", data + "/edges.csv", "--task", "distortion"},
		{"study", data, "--quick", "--nodes", "64"},
	} {
		command = append(command, "--dims", "2", "--runs", "2", "--trials", "1", "--json")
		folder := t.TempDir()
		s := submit(t, command, folder, "--slurm", "3")
		s.exits(0, "with 3 tasks")
		if local := matchLocalRun(t, command, folder); local == "" || s.stdout.String() != local {
			t.Errorf("%q printed %s, and by itself %s", command, &s.stdout, local)
		}
	}
}

func TestSlurmGetsTheUsersOptions(t *testing.T) {
	needSlurm(t)
	submit(t, quickSurvey, "out", "--slurm", "1", "--sbatch=--partition=none").exits(1, "Invalid partition")
	for name, value := range map[string]string{"SBATCH_PARTITION": "urgent", "SBATCH_EXPORT": "NONE", "SBATCH_ARRAY_INX": "5", "SBATCH_WAIT": "1", "SQUEUE_USERS": "nobody"} {
		t.Setenv(name, value)
	}
	s := submit(t, quickSurvey, "out", "--slurm", "100", "--sbatch=--time=7", "--sbatch=--mem=600M")
	s.exits(0, "allows no array of 15 tasks", "with 8 tasks")
	task := s.awaitTask("7", "threads: 1, memory: 300 MiB")
	if got := mustRun(t, "squeue", "--noheader", "--me", "--states=all", "--format=%P %l", "--jobs="+task); got != "urgent 7:00\n" {
		t.Errorf("Slurm has %q", got)
	}
	matchLocalRun(t, quickSurvey, "out")
}

func TestSlurmRedoesOnlyWhatLostTasksLeft(t *testing.T) {
	needSlurm(t)
	// The two tasks fill the node, so an urgent job pre-empts one.
	s := submit(t, slowSurvey, "out", "--slurm", "2", "--threads", "1", "--sbatch=--cpus-per-task=2")
	mustRun(t, "scancel", "--batch", "--signal=KILL", s.freeze("0"))
	s.exits(1, `task 0 of Slurm job \d+ failed; its log is`, "1 of the 2 tasks", "run it again")

	s = submit(t, slowSurvey, "out", "--slurm", "1", "--threads", "1", "--sbatch=--cpus-per-task=4")
	s.freeze("0")
	mustRun(t, "sbatch", "--partition=urgent", "--output=/dev/null", "--wrap=true")
	s.exits(1, `task 0 of Slurm job \d+ was pre-empted`)

	kept := map[string]os.FileInfo{}
	names, _ := filepath.Glob("out/jobs/*.json")
	for _, name := range names {
		kept[name], _ = os.Stat(name)
	}
	submit(t, slowSurvey, "out", "--slurm", "4").exits(0)
	for name, before := range kept {
		if after, err := os.Stat(name); err != nil || !after.ModTime().Equal(before.ModTime()) {
			t.Errorf("%s was done again", name)
		}
	}
	matchLocalRun(t, slowSurvey, "out")
}

func TestSlurmRequeuesATask(t *testing.T) {
	needSlurm(t)
	s := submit(t, slowSurvey, "out", "--slurm", "2")
	task := s.freeze("1")
	mustRun(t, "scontrol", "requeue", task)
	// Slurm would keep it back for two minutes, and fails one that starts again at once.
	awaitState(t, task, "PENDING")
	mustRun(t, "scontrol", "update", "JobId="+task, "StartTime=now+3")
	s.exits(0, `task 1 of Slurm job \d+ was requeued`)
	s.awaitTask("1", `(?s)0 of 30 jobs.*: 0 of [12]?\d jobs`)
}

func TestSlurmArrayEndsWithCtrlC(t *testing.T) {
	needSlurm(t)
	s := submit(t, slowSurvey, "out", "--slurm", "2", "--threads", "4")
	s.freeze("0")
	// A terminal signals the whole group.
	_ = syscall.Kill(-s.Process.Pid, syscall.SIGINT)
	s.exits(130, "cancelled Slurm job", "are done and kept")
	if queue := mustRun(t, "squeue", "--noheader", "--states=PENDING,RUNNING"); queue != "" {
		t.Errorf("the queue has %s", queue)
	}

	s = submit(t, slowSurvey, "out", "--slurm", "3", "--sbatch=--hold")
	mustRun(t, "scancel", s.job())
	s.exits(1, `tasks 0-2 of Slurm job \d+ never started: each was cancelled`)
}

func TestSlurmArrayOutlivesItsSubmitter(t *testing.T) {
	needSlurm(t)
	first := submit(t, quickSurvey, "out", "--slurm", "2", "--sbatch=--hold")
	job := first.job()
	_ = first.Process.Kill()
	first.exits(-1)

	second := submit(t, quickSurvey, "out", "--slurm", "2")
	second.await(second.log, "(?s)job "+job+", of an earlier run.*JobHeldUser")
	mustRun(t, "scontrol", "release", job)
	second.exits(0)
	if logs, _ := filepath.Glob("out/slurm/*.log"); !slices.Equal(logs, []string{"out/slurm/" + job + "_0.log", "out/slurm/" + job + "_1.log"}) {
		t.Errorf("the logs are %v", logs)
	}
	matchLocalRun(t, quickSurvey, "out")
}
