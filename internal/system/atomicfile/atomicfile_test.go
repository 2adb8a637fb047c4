package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func start(path, text string) *File {
	f := must(Create(path))
	must(io.WriteString(f, text))
	return f
}

func TestWholeOrNotAtAll(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "out")
	first := start(path, "first")
	if _, err := os.Stat(path); err == nil {
		t.Error("the file appeared before Commit")
	}
	if err := first.Commit(); err != nil {
		t.Fatal(err)
	}
	first.Discard()
	start(path, "second").Discard()
	if got, files := string(must(os.ReadFile(path))), must(os.ReadDir(folder)); got != "first" || len(files) != 1 {
		t.Errorf("got %q, among %v", got, files)
	}
	usual := must(os.Create(filepath.Join(folder, "usual")))
	defer usual.Close()
	if got, want := must(os.Stat(path)).Mode(), must(usual.Stat()).Mode(); got != want {
		t.Errorf("mode %v, want %v", got, want)
	}
}

func TestKeepsLinksAndPermissions(t *testing.T) {
	folder := t.TempDir()
	path, link := filepath.Join(folder, "out"), filepath.Join(folder, "link")
	if os.WriteFile(path, nil, 0o600) != nil || os.Symlink(path, link) != nil {
		t.Skip("cannot make a link")
	}
	before := must(os.Stat(path)).Mode()
	if err := start(link, "new").Commit(); err != nil || string(must(os.ReadFile(path))) != "new" || must(os.Stat(path)).Mode() != before {
		t.Errorf("the link's target was not replaced in kind: %v", err)
	}
}

func TestUnwritablePathsFailAtOnce(t *testing.T) {
	folder := t.TempDir()
	for _, path := range []string{"", folder, filepath.Join(folder, "missing", "out"), filepath.Join(folder, "missing") + "/"} {
		if _, err := Create(path); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("%q: %v", path, err)
		}
	}
}

func TestJustOneClaimSucceeds(t *testing.T) {
	path := filepath.Join(t.TempDir(), "plan")
	var (
		claims  sync.WaitGroup
		results [16]error
	)
	for i := range results {
		claims.Go(func() { results[i] = WriteNew(path, []byte{byte(i)}) })
	}
	claims.Wait()
	winner := must(os.ReadFile(path))[0]
	for i, err := range results {
		if (err == nil) != (i == int(winner)) || err != nil && !errors.Is(err, fs.ErrExist) {
			t.Errorf("claim %d gives %v, and the file is that of %d", i, err, winner)
		}
	}
	if entries := must(os.ReadDir(filepath.Dir(path))); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestOnlyAbandonedTemporariesAreTidied(t *testing.T) {
	folder, longAgo := t.TempDir(), time.Now().Add(-2*time.Hour)
	for name, c := range map[string]struct{ isOld, stays bool }{
		filepath.Base(temporaryIn(folder)):          {isOld: true, stays: true},
		".hyptool-" + machine() + "-99999999-A.tmp": {},
		".hyptool-elsewhere-1-A.tmp":                {stays: true},
		".hyptool-elsewhere-1-B.tmp":                {isOld: true},
		".hyptool-UNSIGNED.tmp":                     {isOld: true},
		".hyptool-notes.txt":                        {isOld: true, stays: true},
	} {
		path := filepath.Join(folder, name)
		if err := os.WriteFile(path, nil, 0o600); err != nil || c.isOld && os.Chtimes(path, longAgo, longAgo) != nil {
			t.Fatal(name, err)
		}
		Tidy(folder)
		if _, err := os.Stat(path); (err == nil) != c.stays {
			t.Errorf("%s: %v", name, err)
		}
	}
}
