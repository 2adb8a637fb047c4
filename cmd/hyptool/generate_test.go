package main

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"regexp"
	"strings"
	"testing"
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
