package jobs

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hyptool/hyptool/internal/resume/slurm"
)

func TestEntrantsKeepToTheFirstOnesMemory(t *testing.T) {
	var limits []int64
	race := DeclareRace(Race[string]{Name: "test race", Run: func(_ context.Context, e Entrant, order string) error {
		if limits = append(limits, e.Memory); string(e.Input) != "input" || order != "go" || e.Task != len(limits)-1 || e.Tasks != 3 {
			t.Errorf("%+v was told %q", e, order)
		}
		return nil
	}})
	f, err := race.Open(filepath.Join(t.TempDir(), "race"), []byte("input"))
	if err != nil {
		t.Fatal(err)
	}
	order := f.ofArray("order.json")
	err = errors.Join(os.Mkdir(filepath.Dir(order), 0o777), os.WriteFile(order, []byte(`"go"`), 0o666))
	for task, memory := range []int64{200, 300, 100} {
		err = errors.Join(err, RunTask(t.Context(), order, slurm.Task{Index: task, Count: 3}, Machine{Memory: memory}, nil))
	}
	if err != nil || !slices.Equal(limits, []int64{200, 200, 100}) {
		t.Errorf("limits %v, %v", limits, err)
	}

	notes := filepath.Join(f.path, "notes.txt")
	if err := os.WriteFile(notes, nil, 0o666); err != nil || f.Remove() == nil {
		t.Fatalf("a folder with a user's file was removed, or %v", err)
	}
	if left, _ := filepath.Glob(filepath.Join(f.path, "*")); !slices.Equal(left, []string{notes}) {
		t.Errorf("%v are left", left)
	}
}
