//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

type partialRow struct {
	Delta      float64
	UpperBound float64 `json:"upper_bound"`
	Witness    []string
	Error      string
}

// start runs delta --json, and returns a function that waits for its one row.
func start(t *testing.T, args ...string) (cmd *exec.Cmd, stdin io.WriteCloser, stderr io.Reader, wait func() (partialRow, int)) {
	t.Helper()
	var stdout strings.Builder
	cmd = exec.CommandContext(t.Context(), "hyptool", append([]string{"delta", "--json"}, args...)...)
	cmd.Stdout = &stdout
	stdin, _ = cmd.StdinPipe()
	stderr, _ = cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	return cmd, stdin, stderr, func() (row partialRow, status int) {
		_, _ = io.Copy(io.Discard, stderr)
		status = exitStatus(cmd.Wait())
		if err := json.Unmarshal([]byte(stdout.String()), &row); err != nil {
			t.Fatalf("status %d, output %q: %v", status, stdout.String(), err)
		}
		return row, status
	}
}

func TestASignalEndsTheRunWithBounds(t *testing.T) {
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		cmd, stdin, stderr, wait := start(t, "-", "never-reached")
		_, _ = io.WriteString(stdin, hardGraph())
		_ = stdin.Close()
		if _, err := bufio.NewReader(stderr).ReadString('\n'); err != nil {
			t.Fatal(err)
		}
		_ = cmd.Process.Signal(signal)
		if row, status := wait(); status != 130 || len(row.Witness) != 4 || row.Delta >= row.UpperBound {
			t.Errorf("%v: status %d, %+v", signal, status, row)
		}
	}
}

func TestTheTimeLimitEndsAStalledRead(t *testing.T) {
	_, stdin, _, wait := start(t, "-", "--timeout", "1ms")
	_, _ = io.WriteString(stdin, "1 2\n")
	if row, status := wait(); status != 3 || !strings.Contains(row.Error, "before the file was read") {
		t.Errorf("status %d, %+v", status, row)
	}
}

func TestASupervisorGetsProgressAndStopsTheRunByClosingItsInput(t *testing.T) {
	t.Setenv(supervisedVariable, "1")
	file := filepath.Join(t.TempDir(), "hard.txt")
	if err := os.WriteFile(file, []byte(hardGraph()), 0o600); err != nil {
		t.Fatal(err)
	}
	_, stdin, stderr, wait := start(t, file)
	lines := bufio.NewScanner(stderr)
	for lines.Scan() {
		var line struct{ Progress string }
		if json.Unmarshal(lines.Bytes(), &line) == nil && strings.Contains(line.Progress, "≤ δ ≤") {
			break
		}
	}
	_ = stdin.Close()
	if row, status := wait(); status != 130 || len(row.Witness) != 4 || row.Delta >= row.UpperBound {
		t.Errorf("status %d, %+v", status, row)
	}
}
