package main

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/outfile"
)

// workshop runs commands in one folder.
type workshop struct {
	*testing.T
	folder string
}

func (w workshop) command(line string) *exec.Cmd {
	cmd := exec.CommandContext(w.Context(), "hyptool", strings.Fields(line)...)
	cmd.Dir = w.folder
	return cmd
}

func (w workshop) run(status int, line string) string {
	w.Helper()
	output, err := w.command(line).CombinedOutput()
	if exitStatus(err) != status {
		w.Fatalf("%s: %v, want status %d: %s", line, err, status, output)
	}
	return string(output)
}

func (w workshop) read(name string) []byte {
	content, _ := os.ReadFile(filepath.Join(w.folder, name))
	return content
}

// cutShort gives an endless command more and more time, until it has something to save.
func (w workshop) cutShort(line, saved string) {
	w.Helper()
	for limit := 200 * time.Millisecond; limit < time.Minute; limit *= 2 {
		before := w.read(saved)
		w.run(3, line+" --timeout "+limit.String())
		if !bytes.Equal(before, w.read(saved)) {
			return
		}
	}
	w.Fatalf("%s never wrote %s", line, saved)
}

func TestAPartialResultNeverReplacesAFinishedOne(t *testing.T) {
	w := workshop{t, t.TempDir()}
	w.run(0, "generate treedepth --depth 5 --features 3 -o tree")
	if err := writePictures(filepath.Join(w.folder, "pictures")); err != nil {
		t.Fatal(err)
	}
	for ending, c := range map[string]struct{ make, use string }{
		".graph": {"train gcn tree --patience 0 --embeddings rows.csv", "predict FILE tree"},
		".image": {"train vgg pictures --width-divisor 32 --history history.csv", "predict FILE pictures"},
		".emb":   {"embed tree/edges.csv --burn-in 0", "embedding nearest FILE 0"},
	} {
		isMarked := func(name string) bool {
			return strings.Contains(w.run(0, strings.Replace(c.use, "FILE", name+ending, 1)), "this is a partial result")
		}
		endless := c.make + " --epochs 100000000 -o "

		w.run(0, c.make+" --epochs 1 -o done"+ending)
		finished, rows := w.read("done"+ending), w.read("rows.csv")
		w.cutShort(endless+"done"+ending, "done.partial"+ending)
		if !bytes.Equal(w.read("done"+ending), finished) || !bytes.Equal(w.read("rows.csv"), rows) || isMarked("done") || !isMarked("done.partial") {
			t.Errorf("%s: a finished file changed, or the marks are wrong", ending)
		}

		// With nothing finished in the way, it has the name that was asked for.
		w.cutShort(endless+"new"+ending, "new"+ending)
		w.run(3, endless+"new"+ending+" --timeout 200ms")
		if !isMarked("new") || w.read("new.partial"+ending) != nil {
			t.Errorf("%s: a first partial result is not marked, or was kept from a second", ending)
		}
	}
}

func TestAPartialResultSparesAUsersFileOfItsName(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"m.bin", "m.partial.bin"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte("mine"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got := outfile.PartialPath(filepath.Join(folder, "m.bin"), holdsPartialModel); filepath.Base(got) != "m.partial-2.bin" {
		t.Error(got)
	}
}

func TestAPartialReportGoesBesideAFinishedPage(t *testing.T) {
	w := workshop{t, t.TempDir()}
	w.run(0, "generate grid --rows 5 --columns 5 -o small.txt")
	w.run(0, "generate grid --rows 25 --columns 25 -o large.txt")
	w.run(0, "report small.txt --html page.html")
	finished := w.read("page.html")
	w.cutShort("report large.txt --samples 100000000000 --html page.html", "page.partial.html")
	if !bytes.Equal(w.read("page.html"), finished) || !bytes.Contains(w.read("page.partial.html"), []byte("This report is partial")) {
		t.Error("the finished page changed, or the other is not marked")
	}
}

func TestImageTrainingGoesOnByItself(t *testing.T) {
	w := workshop{t, t.TempDir()}
	if err := writePictures(filepath.Join(w.folder, "pictures")); err != nil {
		t.Fatal(err)
	}
	const train = "train vgg pictures --width-divisor 32 "
	w.run(0, train+"--epochs 2 -o m")
	kept := append(w.read("m"), w.read("m.checkpoint")...)
	w.run(2, train+"--epochs 2 -o m --lr 0.01")
	w.run(2, train+"--epochs 1 -o m")
	if output := w.run(0, train+"--epochs 2 -o m"); strings.Contains(output, "epoch 1 of") || !bytes.Equal(kept, append(w.read("m"), w.read("m.checkpoint")...)) {
		t.Errorf("the run began anew, or its files changed: %s", output)
	}
	output := w.run(0, train+"--epochs 4 -o m")
	w.run(0, train+"--epochs 4 -o unbroken")
	if strings.Contains(output, "epoch 2 of") || !bytes.Equal(w.read("m"), w.read("unbroken")) || w.read("m.partial") != nil {
		t.Errorf("more epochs began anew, gave another model, or left a partial one: %s", output)
	}
}

func TestOfTwoRunsStartedTogetherOneGetsTheName(t *testing.T) {
	w := workshop{t, t.TempDir()}
	w.run(0, "generate grid --rows 5 --columns 5 -o grid.txt")
	w.run(0, "generate tree --nodes 25 -o tree.txt")
	if err := writePictures(filepath.Join(w.folder, "pictures")); err != nil {
		t.Fatal(err)
	}
	const compare, train = "compare --dims 2 --runs 1 --trials 1 --out NAME ", "train vgg pictures --width-divisor 32 --epochs 1 -o NAME --seed "
	for _, lines := range [][2]string{
		{compare + "grid.txt", compare + "tree.txt"},
		{"delta grid.txt --checkpoint NAME", "delta tree.txt --checkpoint NAME"},
		{train + "1", train + "2"},
	} {
		for range 8 {
			name := filepath.Join(t.TempDir(), "shared")
			first, second := w.command(strings.Replace(lines[0], "NAME", name, 1)), w.command(strings.Replace(lines[1], "NAME", name, 1))
			if err := errors.Join(first.Start(), second.Start()); err != nil {
				t.Fatal(err)
			}
			if a, b := exitStatus(first.Wait()), exitStatus(second.Wait()); min(a, b) != 0 || max(a, b) != 2 {
				t.Fatalf("%s: the statuses are %d and %d", lines[0], a, b)
			}
		}
	}
}

func TestAKillLeavesNothingThatTheNextRunKeeps(t *testing.T) {
	w := workshop{t, t.TempDir()}
	temporaries := func() []string {
		names, _ := filepath.Glob(filepath.Join(w.folder, ".hyptool-*.tmp"))
		return names
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	cmd := w.command("generate treedepth --depth 17 -o large")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for ; ctx.Err() == nil; time.Sleep(time.Millisecond) {
		if written, _ := filepath.Glob(filepath.Join(w.folder, ".hyptool-*.tmp", "edges.csv")); written != nil {
			break
		}
	}
	w.run(0, "generate cycle --nodes 5 -o meanwhile.txt")
	_ = cmd.Process.Kill()
	if cmd.Wait() == nil {
		t.Skip("the run ended before the kill")
	}
	if len(temporaries()) != 1 {
		t.Fatalf("a running process's files were taken away: %v", temporaries())
	}
	w.run(0, "generate cycle --nodes 5 -o after.txt")
	if left := temporaries(); left != nil {
		t.Errorf("%v are left", left)
	}
}
