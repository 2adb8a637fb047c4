package main

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/hyptool/hyptool/generators"
	"github.com/hyptool/hyptool/loaders"
)

func TestTheExampleOfEachModelRuns(t *testing.T) {
	example := regexp.MustCompile(`(?m)^ +hyptool (generate .*?)( \| hyptool delta -)?$`)
	for _, model := range generateCommand().Subcommands {
		words := example.FindStringSubmatch(model.Description)
		generate := exec.CommandContext(t.Context(), "hyptool", strings.Fields(words[1])...)
		generate.Dir = t.TempDir()
		edges, err := generate.Output()
		if err != nil {
			t.Fatalf("%s: %v", words[1], err)
		}
		if words[2] == "" {
			continue
		}
		delta := exec.CommandContext(t.Context(), "hyptool", "delta", "-", "--json")
		delta.Stdin = bytes.NewReader(edges)
		text, _ := delta.Output()
		var got struct{ Edges int }
		if want := len(bytes.Fields(edges)) / 2; json.Unmarshal(text, &got) != nil || got.Edges != want || want == 0 {
			t.Errorf("%s wrote %d edges, and delta says %s", words[1], want, text)
		}
	}
}

func TestNumberedEdgeListsAreThoseOfTheLoaders(t *testing.T) {
	for _, size := range [][2]int{{1, 0}, {2, 1}, {40, 9}, {1000, 1 << 14}, {100_000, 50_000}, {900, 300_000}} {
		g, err := generators.Gnm(t.Context(), size[0], size[1], generators.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var got, want bytes.Buffer
		notices, err := writeNumbered(t.Context(), &got, g, "edgelist")
		wantNotices, _ := loaders.WriteGraph(t.Context(), &want, g, "edgelist")
		if err != nil || !bytes.Equal(got.Bytes(), want.Bytes()) || len(notices) != len(wantNotices) {
			t.Errorf("%v: %d bytes with %q and the error %v; want %d bytes with %q", size, got.Len(), notices, err, want.Len(), wantNotices)
		}
	}
}
