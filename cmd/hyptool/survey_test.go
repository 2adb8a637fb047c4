//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// signalOnce signals a command as soon as a file appears, and returns its exit status.
func signalOnce(t *testing.T, cmd *exec.Cmd, pattern string, signal os.Signal) int {
	t.Helper()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for {
		if found, _ := filepath.Glob(pattern); len(found) > 0 {
			_ = cmd.Process.Signal(signal)
			return exitStatus(<-ended)
		}
		select {
		case err := <-ended:
			t.Fatalf("it ended before %s appeared: %v", pattern, err)
		case <-time.After(time.Millisecond):
		}
	}
}

func TestAKilledSurveyResumesToTheSameBytes(t *testing.T) {
	if testing.Short() {
		t.Skip("runs two surveys")
	}
	survey := func(folder string) *exec.Cmd {
		return exec.CommandContext(t.Context(), "hyptool", "survey", "--out", folder, "--max-nodes", "128", "--runs", "3", "--threads", "1")
	}
	whole, resumed := t.TempDir(), t.TempDir()
	var stdout strings.Builder
	interrupted := survey(resumed)
	interrupted.Stdout = &stdout
	if status := signalOnce(t, interrupted, resumed+"/jobs/000002.json", os.Interrupt); status != 130 || !strings.Contains(stdout.String(), "\nba ") {
		t.Errorf("status %d, output %q", status, stdout.String())
	}
	if status := signalOnce(t, survey(resumed), resumed+"/jobs/000016.json", os.Kill); status != -1 {
		t.Errorf("status %d after a kill", status)
	}
	for _, cmd := range []*exec.Cmd{survey(resumed), survey(whole), exec.CommandContext(t.Context(), "diff", "-r", "-x", ".hyptool-*.tmp", whole, resumed)} {
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", cmd, err, output)
		}
	}
}

func TestAnInterruptedGeneratorLeavesNoFile(t *testing.T) {
	folder := t.TempDir()
	cmd := exec.CommandContext(t.Context(), "hyptool", "generate", "hrg", "--nodes", "1000000", "-o", folder+"/g.csv")
	status := signalOnce(t, cmd, folder+"/.*.tmp", os.Interrupt)
	if left, _ := os.ReadDir(folder); status != 130 || len(left) > 0 {
		t.Errorf("status %d, leaving %v", status, left)
	}
}
