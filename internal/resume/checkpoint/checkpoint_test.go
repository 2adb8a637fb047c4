package checkpoint

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hyptool/hyptool/internal/resume/ledger"
)

var someInput = Input{"graph", 9, "abc"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func between(lower, upper float64) Bounds {
	return Bounds{lower, upper, []int64{0, 1, 2, 3 + int64(lower)}, lower, upper, Figure(math.NaN())}
}

// step reports whether a step had to be computed.
func step(t *testing.T, k *Keeper, name string) (isComputed bool) {
	t.Helper()
	check(t, k.During(t.Context(), func(ctx context.Context) {
		if got := ledger.Once(ctx, k.Ledger(), func() []any { return []any{name} }, func() string { isComputed = true; return name }); got != name {
			t.Errorf("step %s gave %q", name, got)
		}
	}))
	return isComputed
}

// arrayPlace returns the place of a checkpoint whose array has a folder.
func arrayPlace(t *testing.T) Place {
	place := At(filepath.Join(t.TempDir(), "search"))
	check(t, os.MkdirAll(filepath.Join(place.Folder, sharedFolder), 0o777))
	return place
}

func TestUnsoundFilesAreRefusedAndLeftAlone(t *testing.T) {
	place := arrayPlace(t)
	k := must(Open(place, someInput, 0))
	k.Note(between(1, 4))
	step(t, k, "a")
	sound := must(os.ReadFile(place.File))
	refuses := func(data []byte, reason string) {
		t.Helper()
		check(t, os.WriteFile(place.File, data, 0o666))
		_, err := Open(place, someInput, 0)
		if !errors.Is(err, fs.ErrExist) || !strings.Contains(err.Error(), reason) || !bytes.Equal(must(os.ReadFile(place.File)), data) {
			t.Fatalf("%q gave %v, want %q", data, err, reason)
		}
	}
	for i := range sound {
		flipped := slices.Clone(sound)
		flipped[i] ^= 1
		refuses(flipped, "")
		refuses(sound[:max(i, 1)], "")
	}
	refuses(sound[:len(sound)/2], "damaged or cut short")
	refuses(bytes.ReplaceAll(sound, []byte("\n"), []byte("\r\n")), "damaged")
	refuses([]byte("a b\nb c\n"), "not a checkpoint")
	refuses([]byte("hyptool delta checkpoint 2\nanything"), "in format 2")
	outside := between(6, 7)
	refuses(encode(must(json.Marshal(summary{Input: someInput, Bounds: &outside})), nil), "damaged")
	refuses(encode(must(json.Marshal(summary{Input: Input{"graph", 9, "abd"}})), nil), "another input (graph, size 9)")

	for _, path := range []string{place.Folder, filepath.Join(place.Folder, "none", "search")} {
		if _, err := Open(At(path), someInput, 0); !errors.As(err, new(*Refusal)) {
			t.Errorf("%s gave %v", path, err)
		}
	}
	// As mktemp leaves it.
	check(t, os.WriteFile(place.File, nil, 0o666))
	must(Open(place, someInput, 0))
}

func TestAnotherMethodKeepsOnlyTheBounds(t *testing.T) {
	place, bounds := arrayPlace(t), between(1, 4)
	k := must(Open(place, someInput, 0))
	step(t, k, "a")
	text := must(json.Marshal(summary{Input: someInput, Method: ledger.Method - 1, Bounds: &bounds}))
	check(t, os.WriteFile(place.File, encode(text, k.ledger.Own()), 0o666))
	if k = must(Open(place, someInput, 0)); k.Bounds().UpperBound != 4 || !step(t, k, "a") {
		t.Errorf("%+v", k.Bounds())
	}
}

func TestASearchMovesBetweenACheckpointAndTasks(t *testing.T) {
	place := arrayPlace(t)
	laptop := must(Open(place, someInput, 0))
	laptop.Note(between(1, 9))
	step(t, laptop, "a")
	check(t, laptop.Share())

	// A task's file that is damaged stops nobody, not even its owner.
	for _, task := range []int{1, 2} {
		check(t, os.WriteFile(OfTask(place.Folder, task, 3).File, []byte("hyptool delta checkpoint 1\n"), 0o666))
	}
	first, second := must(Open(OfTask(place.Folder, 0, 3), someInput, 0)), must(Open(OfTask(place.Folder, 1, 3), someInput, 0))
	first.Note(between(2, 8))
	second.Note(between(1, 5))
	if step(t, first, "a") || !step(t, first, "b") || !step(t, second, "c") || step(t, second, "b") {
		t.Error("the tasks do not share their steps")
	}
	if entries := must(read(second.place.File, someInput)).entries; len(entries) != 1 {
		t.Errorf("a task's file repeats the others': %v", entries)
	}

	check(t, laptop.Sync())
	check(t, os.RemoveAll(place.Folder))
	laptop = must(Open(place, someInput, 0))
	if b := laptop.Bounds(); b.Delta != 2 || b.Witness[3] != 5 || b.UpperBound != 5 || step(t, laptop, "b") || step(t, laptop, "c") || laptop.IsAnswered() {
		t.Errorf("the checkpoint has %+v, or lacks a step", b)
	}
}

func TestATaskStopsOnceAnotherHasFinished(t *testing.T) {
	folder := arrayPlace(t).Folder
	slow, quick := must(Open(OfTask(folder, 0, 2), someInput, 0)), must(Open(OfTask(folder, 1, 2), someInput, 0))
	check(t, slow.During(t.Context(), func(ctx context.Context) {
		quick.Finish(Result{Bounds: between(2, 2)})
		check(t, quick.Sync())
		<-ctx.Done()
	}))
	if r := slow.Result(); r == nil || r.Delta != 2 {
		t.Errorf("%+v", r)
	}
}

func TestAFailedWriteStopsTheSearch(t *testing.T) {
	place := arrayPlace(t)
	k := must(Open(place, someInput, 0))
	err := k.During(t.Context(), func(ctx context.Context) {
		check(t, os.RemoveAll(filepath.Dir(place.File)))
		k.Note(between(1, 2))
		<-ctx.Done()
	})
	if !errors.Is(err, fs.ErrNotExist) {
		t.Error(err)
	}
}

func TestOnlyAStricterSearchAnswers(t *testing.T) {
	stopped, finished := arrayPlace(t), arrayPlace(t)
	k := must(Open(stopped, someInput, 1))
	k.Note(between(1, 2))
	check(t, k.Sync())
	k = must(Open(finished, someInput, 1))
	k.Finish(Result{Bounds: between(1, 2)})
	check(t, k.Sync())
	for _, c := range []struct {
		place                 Place
		gap                   float64
		hasResult, isAnswered bool
	}{
		{stopped, 1, false, false}, {stopped, 1.5, false, true}, {stopped, 0.5, false, false},
		{finished, 1, true, true}, {finished, math.Inf(1), true, true}, {finished, 0, false, false},
	} {
		if k := must(Open(c.place, someInput, c.gap)); (k.Result() != nil) != c.hasResult || k.IsAnswered() != c.isAnswered {
			t.Errorf("%+v: result %+v, answered %v", c, k.Result(), k.IsAnswered())
		}
	}
}
