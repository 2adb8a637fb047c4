package main

import (
	"os"
	"strings"
	"testing"
)

func TestTheCitationAndTheChangelogHaveThisVersion(t *testing.T) {
	for file, want := range map[string]string{
		"CITATION.cff": "\nversion: " + version + "\n",
		"CHANGELOG.md": "Version " + version,
	} {
		text, err := os.ReadFile("../../" + file)
		if err != nil || !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %q (%v)", file, want, err)
		}
	}
}
