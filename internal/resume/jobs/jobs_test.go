package jobs

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hyptool/hyptool/internal/system/atomicfile"
)

type square struct {
	Of uint64
	// Note needs escaping in JSON.
	Note string
}

var squares = []square{{0, "<&>"}, {1, "é\u2028"}, {2, `"`}, {3, ""}, {4, ""}, {1<<32 - 1, ""}}

func doSquare(_ context.Context, job square) (uint64, error) { return job.Of * job.Of, nil }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type squaresPlan = Plan[string, square]

var allSquares = squaresPlan{Settings: "all", Jobs: squares}

// runWith also returns the jobs that it began.
func runWith(ctx context.Context, path string, options Options, do func(context.Context, square) (uint64, error)) (outcome *Outcome[uint64], begun []int, err error) {
	var noting sync.Mutex
	kind := Kind[string, square, uint64]{Name: "squares", Start: func(_ context.Context, site Site[string]) (Worker[square, uint64], error) {
		return Worker[square, uint64]{site.Threads, func(ctx context.Context, job square) (uint64, error) {
			noting.Lock()
			begun = append(begun, slices.Index(squares, job))
			noting.Unlock()
			return do(ctx, job)
		}}, nil
	}}
	outcome, err = kind.Run(ctx, path, allSquares, options)
	slices.Sort(begun)
	return outcome, begun, err
}

var oneThread = Options{Machine: Machine{Threads: 1}}

// finish returns the jobs that were missing.
func finish(t *testing.T, path string) (redone []int) {
	t.Helper()
	outcome, redone, err := runWith(t.Context(), path, Options{Machine: Machine{Threads: 3}}, doSquare)
	check(t, err)
	for i, result := range outcome.Results {
		if *result != squares[i].Of*squares[i].Of {
			t.Errorf("job %d has the result %d", i, *result)
		}
	}
	return redone
}

func finished(t *testing.T) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "new", "[a] *")
	finish(t, path)
	return path
}

func contents(t *testing.T, path string) map[string]string {
	t.Helper()
	files := map[string]string{}
	check(t, fs.WalkDir(os.DirFS(path), ".", func(name string, _ fs.DirEntry, err error) error {
		text, _ := os.ReadFile(filepath.Join(path, name))
		files[name] = string(text)
		return err
	}))
	return files
}

func TestARunCutShortAnywhereResumesToTheSameBytes(t *testing.T) {
	want := contents(t, finished(t))
	for cut := range squares {
		path := t.TempDir()
		ctx, cancel := context.WithCancel(t.Context())
		_, _, err := runWith(ctx, path, oneThread, func(ctx context.Context, job square) (uint64, error) {
			if job == squares[cut] {
				cancel()
				return 999, nil
			}
			return doSquare(ctx, job)
		})
		cancel()
		if redone := finish(t, path); !errors.Is(err, context.Canceled) || len(redone) != len(squares)-cut || !maps.Equal(contents(t, path), want) {
			t.Errorf("cut at %d: %v; redid %v, and ended with %v", cut, err, redone, contents(t, path))
		}
	}
}

func TestSeveralRunsShareAFolder(t *testing.T) {
	path := t.TempDir()
	var runs sync.WaitGroup
	for range 8 {
		runs.Go(func() {
			if _, _, err := runWith(t.Context(), path, Options{}, doSquare); err != nil {
				t.Error(err)
			}
		})
	}
	if runs.Wait(); !maps.Equal(contents(t, path), contents(t, finished(t))) {
		t.Errorf("the folder holds %v", contents(t, path))
	}
}

func TestAFinishedRunSparesWhatAnotherIsWriting(t *testing.T) {
	path := finished(t)
	for _, name := range []string{"results.csv", "jobs/000002.json"} {
		file, err := atomicfile.Create(filepath.Join(path, name))
		check(t, err)
		finish(t, path)
		check(t, file.Commit())
	}
}

func TestAFailedJobSparesTheOthers(t *testing.T) {
	path, odd := t.TempDir(), errors.New("odd")
	outcome, _, err := runWith(t.Context(), path, Options{}, func(ctx context.Context, job square) (uint64, error) {
		if job.Of%2 == 1 {
			return 0, odd
		}
		return doSquare(ctx, job)
	})
	if redone := finish(t, path); !errors.Is(err, odd) || err.Error() != "job 1: odd" || *outcome.Results[2] != 4 || !slices.Equal(redone, []int{1, 3, 5}) {
		t.Errorf("%v, and %v were missing", err, redone)
	}
}

func TestAResultThatCannotBeStoredStopsTheRun(t *testing.T) {
	path := t.TempDir()
	_, begun, err := runWith(t.Context(), path, oneThread, func(context.Context, square) (uint64, error) {
		return 0, os.Remove(filepath.Join(path, "jobs"))
	})
	if !errors.Is(err, fs.ErrNotExist) || len(begun) != 1 {
		t.Errorf("%v, after the jobs %v", err, begun)
	}
}

func TestWhatAKillOrABadCopyLeavesIsMended(t *testing.T) {
	path := finished(t)
	want, yesterday := contents(t, path), time.Now().Add(-24*time.Hour)
	for name, text := range map[string]string{"jobs/000001.json": `{"job":{"Of`, "jobs/000004.json": "{}", "jobs/.hyptool-A.tmp": "{"} {
		check(t, os.WriteFile(filepath.Join(path, name), []byte(text), 0o666))
		check(t, os.Chtimes(filepath.Join(path, name), yesterday, yesterday))
	}
	if redone := finish(t, path); !slices.Equal(redone, []int{1, 4}) || !maps.Equal(contents(t, path), want) {
		t.Errorf("redid %v, and ended with %v", redone, contents(t, path))
	}
}

func errorOf(_ any, err error) error { return err }

func TestAnotherPlanIsRefused(t *testing.T) {
	path := finished(t)
	want := contents(t, path)
	for _, err := range []error{
		errorOf(open(path, "cubes", allSquares)),
		errorOf(open(path, "squares", squaresPlan{Settings: "some", Jobs: squares})),
		errorOf(open(path, "squares", squaresPlan{Settings: "all", Jobs: squares[1:]})),
		errorOf(open(path, "squares", squaresPlan{"all", squares, map[string][]byte{"data": nil}})),
	} {
		if !errors.Is(err, fs.ErrExist) || !strings.Contains(err.Error(), "different plan") || !maps.Equal(contents(t, path), want) {
			t.Errorf("%v, leaving %v", err, contents(t, path))
		}
	}
	check(t, os.Rename(filepath.Join(path, "jobs/000001.json"), filepath.Join(path, "jobs/000002.json")))
	if _, _, err := runWith(t.Context(), path, Options{}, doSquare); !errors.Is(err, fs.ErrExist) {
		t.Errorf("another job's result gives %v", err)
	}
}

func TestTheFolderKeepsAndChecksTheInputs(t *testing.T) {
	path, plan := t.TempDir(), squaresPlan{"all", squares, map[string][]byte{"data": []byte("1 2")}}
	f, err := open(path, "squares", plan)
	check(t, err)
	check(t, os.WriteFile(filepath.Join(path, "inputs/data"), []byte("1 3"), 0o666))
	if data, err := f.input("data"); err == nil {
		t.Errorf("a changed input gives %q", data)
	}
	check(t, errorOf(open(path, "squares", plan)))
	if data, err := f.input("data"); string(data) != "1 2" {
		t.Errorf("%q, %v", data, err)
	}
}

func TestResultsOfDifferentHardwareGiveANotice(t *testing.T) {
	for want, kinds := range map[string][]hardware{
		"": {{}, hardwareOf("avx2", ""), hardwareOf("avx2", "cuda:0 (H100)"), hardwareOf("avx2", "cuda:1 (H100)")},
		`devices (1 from "cpu", 1 from "cuda (H100)")`:     {hardwareOf("avx2", "cpu"), hardwareOf("avx2", "cuda:0 (H100)")},
		`kernels (2 from "amd64 AVX2", 1 from "arm64 Go")`: {{"amd64 AVX2", ""}, {"arm64 Go", ""}, {"amd64 AVX2", ""}},
	} {
		var records []record[int]
		for _, h := range kinds {
			records = append(records, record[int]{hardware: h})
		}
		if got := mixedHardware(records); len(got) != min(len(want), 1) || !strings.Contains(strings.Join(got, ""), want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOtherFilesAreLeftAlone(t *testing.T) {
	for want, file := range map[string][2]string{
		`holds "results.csv"`: {"results.csv", "mine"},
		"not hyptool's":       {"plan.json", `{"holiday": true}`},
		"damaged":             {"plan.json", `{"format": 1, "jo`},
		"in format 2":         {"plan.json", `{"jobs": 7, "format": 2}`},
	} {
		path := t.TempDir()
		check(t, os.WriteFile(filepath.Join(path, file[0]), []byte(file[1]), 0o666))
		before := contents(t, path)
		if _, err := open(path, "squares", allSquares); !errors.Is(err, fs.ErrExist) || !strings.Contains(err.Error(), want) || !maps.Equal(contents(t, path), before) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
