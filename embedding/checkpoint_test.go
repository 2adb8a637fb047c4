package embedding

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/learning/pointset"
)

// embedUntil stops after so many more epochs, and returns the numbers of those that it ran.
func embedUntil(t *testing.T, stop int, rows [][2]int32, options Options) (e *Embedding, ran []int, err error) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options.Progress = func(at Progress) {
		ran = append(ran, at.Done)
		if len(ran) == stop {
			cancel()
		}
	}
	e, err = EmbedHierarchy(ctx, must(csr.Numbered(60, rows))(t), rows, options)
	return e, ran, err
}

func ternaryTree() (rows [][2]int32) {
	for child := int32(1); child < 60; child++ {
		rows = append(rows, [2]int32{child, (child - 1) / 3})
	}
	return rows
}

func TestResumingGivesTheSameBytes(t *testing.T) {
	rows := randomRows(rand.New(rand.NewPCG(2, 2)), 60, 5)
	for _, space := range pointset.Spaces {
		for _, options := range []Options{{Schedule: "annealed", Epochs: 8}, {Dim: 4, BurnIn: 2, Epochs: 6, Rate: 0.5}} {
			options.Method = "rsgd"
			options.Space = string(space)
			want := stored(t, embedRows(t, 60, rows, options))
			options.Checkpoint = filepath.Join(t.TempDir(), "run")
			// A run always saves its first epoch, so each of these gets one further.
			for epoch := 1; epoch <= 4; epoch++ {
				e, ran, err := embedUntil(t, 1, rows, options)
				if !errors.Is(err, context.Canceled) || !e.IsPartial() || !slices.Equal(ran, []int{epoch}) {
					t.Fatalf("%+v: run %d took the epochs %v: %v", options, epoch, ran, err)
				}
			}
			// The last run finds all done.
			for _, left := range []int{4, 0} {
				options.Threads = 1 + left
				e, ran, err := embedUntil(t, 0, rows, options)
				if err != nil || len(ran) != left || !bytes.Equal(stored(t, e), want) {
					t.Fatalf("%+v: the result differs after the epochs %v: %v", options, ran, err)
				}
			}
		}
	}
}

var storedRun = Options{Method: "rsgd", Epochs: 30, Seed: 1}

func copyOfStoredRun(t *testing.T) (path string, content []byte) {
	content = must(os.ReadFile("../testdata/checkpoints/embed-v1.checkpoint"))(t)
	path = filepath.Join(t.TempDir(), "run")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path, content
}

func TestAStoredCheckpointOpens(t *testing.T) {
	options := storedRun
	options.Checkpoint, _ = copyOfStoredRun(t)
	e, ran, err := embedUntil(t, 0, ternaryTree(), options)
	if err != nil || len(ran) != 5 || ran[0] != 26 {
		t.Fatalf("the epochs %v ran: %v", ran, err)
	}
	// The last five epochs could not do this from a random start.
	if got := scoreAll(t, e).MAP; got < 0.9 {
		t.Errorf("the MAP is %v", got)
	}
}

func TestOtherCheckpointsAreRefusedAndKept(t *testing.T) {
	path, sound := copyOfStoredRun(t)
	refuses := func(content []byte, rows [][2]int32, options Options, reason string) {
		t.Helper()
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		options.Checkpoint = path
		e, _, err := embedUntil(t, 0, rows, options)
		if e != nil || !errors.Is(err, ErrUnusable) || !strings.Contains(err.Error(), reason) {
			t.Errorf("got %v, and not %q", err, reason)
		}
		if !bytes.Equal(must(os.ReadFile(path))(t), content) {
			t.Errorf("%q: the file has changed", reason)
		}
	}
	for reason, change := range map[string]func(*Options){
		`Options.Epochs is "30", and not "31"`: func(o *Options) { o.Epochs++ },
		"Options.Seed":                         func(o *Options) { o.Seed++ },
		"Options.Rate":                         func(o *Options) { o.Rate = 0.4 },
		"Options.Negatives":                    func(o *Options) { o.Negatives = 11 },
		"Options.Space":                        func(o *Options) { o.Space = "halfspace" },
		"Options.Schedule":                     func(o *Options) { o.Schedule = "plain" },
		"Options.Dim":                          func(o *Options) { o.Dim = 3 },
		"other pairs held out":                 func(o *Options) { o.Holdout = 0.5 },
		"a checkpoint is for rsgd":             func(o *Options) { o.Method = "nested" },
	} {
		options := storedRun
		change(&options)
		refuses(sound, ternaryTree(), options, reason)
	}
	refuses(sound, append(ternaryTree(), [2]int32{59, 2}), storedRun, "another input")
	for reason, content := range map[string][]byte{
		"damaged":                           sound[:len(sound)-1],
		"use a later release":               []byte("hyptool embed checkpoint 2\n"),
		"not a checkpoint of hyptool embed": []byte("hyptool delta checkpoint 1\n"),
	} {
		refuses(content, ternaryTree(), storedRun, reason)
	}
}
