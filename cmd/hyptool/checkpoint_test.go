//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/internal/testkit/metrictest"
)

// slowDelta returns a command whose search lasts several seconds on one core: points near
// the rim of the Poincaré disk leave little to prune, if only their distances are given.
func slowDelta(t *testing.T) []string {
	points := mat.NewDense(900, 2, nil)
	rng := rand.New(rand.NewPCG(1, 1))
	for i := range points.RawMatrix().Rows {
		y, x := math.Sincos(2 * math.Pi * rng.Float64())
		norm := math.Tanh(4 + rng.Float64())
		points.SetRow(i, []float64{norm * x, norm * y})
	}
	var text strings.Builder
	distances := metrictest.Distances(points, "poincare")
	for i := range points.RawMatrix().Rows {
		fmt.Fprintln(&text, strings.Trim(fmt.Sprint(distances.RawRowView(i)), "[]"))
	}
	file := filepath.Join(t.TempDir(), "disk.txt")
	if err := os.WriteFile(file, []byte(text.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	return []string{"delta", file, "--as", "distances", "--json"}
}

// awaitParts returns once a checkpoint holds more than its bounds.
func awaitParts(t *testing.T, file string) {
	t.Helper()
	eventually(t, file+" has parts of the search", func() bool {
		info, err := os.Stat(file)
		return err == nil && info.Size() > 1000
	})
}

var seconds = regexp.MustCompile(`"seconds":[^,}]*`)

// printsThePlainResult waits for the run.
func (s *submitter) printsThePlainResult(command []string, messages ...string) {
	s.t.Helper()
	s.exits(0, messages...)
	got, want := seconds.ReplaceAllString(s.stdout.String(), ""), seconds.ReplaceAllString(mustRun(s.t, "hyptool", command...), "")
	if got != want {
		s.t.Errorf("got %swant %s", got, want)
	}
}

// printsBounds waits for the run.
func (s *submitter) printsBounds(status int, messages ...string) (row partialRow) {
	s.t.Helper()
	s.exits(status, messages...)
	if err := json.Unmarshal([]byte(s.stdout.String()), &row); err != nil || len(row.Witness) != 4 || row.Delta >= row.UpperBound {
		s.t.Fatalf("%v in %s", err, &s.stdout)
	}
	return row
}

func TestAKilledSearchGoesOnFromItsCheckpoint(t *testing.T) {
	if testing.Short() {
		t.Skip("runs a long search twice")
	}
	t.Parallel()
	command, file := slowDelta(t), filepath.Join(t.TempDir(), "search")
	killed := background(t, command, "--checkpoint", file, "--threads", "1")
	awaitParts(t, file)
	_ = killed.Process.Kill()
	killed.exits(-1)

	// With no memory there is no search, so better bounds are the file's.
	fresh := background(t, command, "--memory", "1KB").printsBounds(3)
	if kept := background(t, command, "--memory", "1KB", "--checkpoint", file).printsBounds(3); kept.Delta < fresh.Delta || kept.UpperBound >= fresh.UpperBound {
		t.Errorf("%+v is no better than %+v", kept, fresh)
	}
	background(t, command, "--checkpoint", file).printsThePlainResult(command)
}

func TestSlurmSplitsASearch(t *testing.T) {
	needSlurm(t)
	command := slowDelta(t)
	// Two tasks fill the node, so the third is missing to the end.
	s := background(t, command, "--slurm", "3", "--threads", "1", "--sbatch=--cpus-per-task=2")
	s.job()
	s.printsThePlainResult(command, "the tasks work in hyptool-delta-", "with 3 tasks")
	if files, _ := os.ReadDir("."); len(files) > 0 {
		t.Errorf("%v are left", files)
	}
}

func TestSlurmMergesTheBoundsOfLostTasks(t *testing.T) {
	needSlurm(t)
	plain := slowDelta(t)
	command := slices.Concat(plain, []string{"--checkpoint", "search"})
	s := background(t, command, "--slurm", "2", "--sbatch=--hold")
	s.job()
	_ = syscall.Kill(-s.Process.Pid, syscall.SIGINT)
	first := s.printsBounds(130, "cancelled Slurm job", "kept in search.slurm")

	s = background(t, command, "--slurm", "2", "--sbatch=--hold")
	mustRun(t, "scontrol", "release", s.job()+"_1")
	awaitParts(t, "search.slurm/jobs/task-1.checkpoint")
	mustRun(t, "scancel", "--batch", "--signal=KILL", s.job()+"_1")
	s.await(s.log, `task 1 of Slurm job \d+ failed`)
	mustRun(t, "scancel", s.job())
	if merged := s.printsBounds(1, "2 of the 2 tasks"); merged.Delta < first.Delta || merged.UpperBound >= first.UpperBound {
		t.Errorf("%+v is no better than %+v", merged, first)
	}

	// The array outlives this run, and the next one waits for it.
	s = background(t, command, "--slurm", "3", "--sbatch=--hold")
	job := s.job()
	_ = s.Process.Kill()
	s.exits(-1)
	s = background(t, command, "--slurm", "2")
	s.await(s.log, "job "+job+", of an earlier run")
	mustRun(t, "scontrol", "release", job)
	s.printsThePlainResult(plain)
	if files, _ := filepath.Glob("*"); !slices.Equal(files, []string{"search"}) {
		t.Errorf("%v are left", files)
	}
}
