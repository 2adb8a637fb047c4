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

func open(t *testing.T, path string) (f *Folder, missing []int) {
	t.Helper()
	f, err := Open(path, "squares", "all", squares)
	check(t, err)
	results, err := Results[uint64](f)
	check(t, err)
	for i, result := range results {
		if result != nil && *result != squares[i].Of*squares[i].Of {
			t.Errorf("job %d has the result %d", i, *result)
		}
	}
	return f, Missing(results)
}

func finished(t *testing.T) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "new", "[a] *")
	f, missing := open(t, path)
	check(t, Run(t.Context(), f, missing, doSquare, Options{}))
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
		f, missing := open(t, path)
		ctx, cancel := context.WithCancel(t.Context())
		err := Run(ctx, f, missing, func(ctx context.Context, job square) (uint64, error) {
			if job == squares[cut] {
				cancel()
				return 999, nil
			}
			return doSquare(ctx, job)
		}, Options{Workers: 1})
		cancel()
		if f, missing = open(t, path); !errors.Is(err, context.Canceled) || len(missing) != len(squares)-cut {
			t.Fatalf("cut at %d: %v, and %v are missing", cut, err, missing)
		}
		stored := 0
		check(t, Run(t.Context(), f, missing, doSquare, Options{Workers: 3, Stored: func() { stored++ }}))
		if got := contents(t, path); stored != len(missing) || !maps.Equal(got, want) {
			t.Errorf("cut at %d: stored %d, and ended with %v", cut, stored, got)
		}
	}
}

func TestSeveralRunnersShareAFolder(t *testing.T) {
	path := t.TempDir()
	var runners sync.WaitGroup
	for _, numbers := range [][]int{{0, 2, 4}, {1, 3, 5}, {5, 4, 0}} {
		runners.Go(func() {
			f, err := Open(path, "squares", "all", squares)
			if err == nil {
				err = Run(t.Context(), f, numbers, doSquare, Options{})
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	if runners.Wait(); !maps.Equal(contents(t, path), contents(t, finished(t))) {
		t.Errorf("the folder holds %v", contents(t, path))
	}
}

func TestAFailedJobSparesTheOthers(t *testing.T) {
	path, odd := t.TempDir(), errors.New("odd")
	f, missing := open(t, path)
	err := Run(t.Context(), f, missing, func(ctx context.Context, job square) (uint64, error) {
		if job.Of%2 == 1 {
			return 0, odd
		}
		return doSquare(ctx, job)
	}, Options{})
	if _, missing = open(t, path); !errors.Is(err, odd) || err.Error() != "job 1: odd" || !slices.Equal(missing, []int{1, 3, 5}) {
		t.Errorf("%v, and %v are missing", err, missing)
	}
}

func TestAResultThatCannotBeStoredStopsTheRun(t *testing.T) {
	path, started := t.TempDir(), 0
	f, missing := open(t, path)
	check(t, os.Remove(filepath.Join(path, "jobs")))
	err := Run(t.Context(), f, missing, func(context.Context, square) (int, error) { started++; return 0, nil }, Options{Workers: 1})
	if !errors.Is(err, fs.ErrNotExist) || started != 1 {
		t.Errorf("%v, after %d jobs", err, started)
	}
}

func TestWhatAKillOrABadCopyLeavesIsMended(t *testing.T) {
	path := finished(t)
	want := contents(t, path)
	for name, text := range map[string]string{"jobs/000001.json": `{"job":{"Of`, "jobs/000004.json": "{}", "jobs/.hyptool-A.tmp": "{", ".hyptool-B.tmp": ""} {
		check(t, os.WriteFile(filepath.Join(path, name), []byte(text), 0o666))
	}
	f, missing := open(t, path)
	check(t, Run(t.Context(), f, missing, doSquare, Options{}))
	if f.Tidy(); !slices.Equal(missing, []int{1, 4}) || !maps.Equal(contents(t, path), want) {
		t.Errorf("redid %v, and ended with %v", missing, contents(t, path))
	}
}

func TestAnotherPlanIsRefused(t *testing.T) {
	path := finished(t)
	want := contents(t, path)
	errorOf := func(_ any, err error) error { return err }
	for _, err := range []error{
		errorOf(Open(path, "cubes", "all", squares)),
		errorOf(Open(path, "squares", "some", squares)),
		errorOf(Open(path, "squares", "all", squares[1:])),
	} {
		if !errors.Is(err, fs.ErrExist) || !strings.Contains(err.Error(), "different plan") || !maps.Equal(contents(t, path), want) {
			t.Errorf("%v, leaving %v", err, contents(t, path))
		}
	}
	f, _ := open(t, path)
	check(t, os.Rename(filepath.Join(path, "jobs/000001.json"), filepath.Join(path, "jobs/000002.json")))
	if _, err := Results[uint64](f); !errors.Is(err, fs.ErrExist) {
		t.Errorf("another job's result gives %v", err)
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
		if _, err := Open(path, "squares", "all", squares); !errors.Is(err, fs.ErrExist) || !strings.Contains(err.Error(), want) || !maps.Equal(contents(t, path), before) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
