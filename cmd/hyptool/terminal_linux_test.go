package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// onATerminal returns what a command shows there.
func (w workshop) onATerminal(line string) string {
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	if err != nil {
		w.Skip("needs a pseudo-terminal: ", err)
	}
	defer master.Close()
	number, err := unix.IoctlGetInt(int(master.Fd()), unix.TIOCGPTN)
	if err != nil || unix.IoctlSetPointerInt(int(master.Fd()), unix.TIOCSPTLCK, 0) != nil {
		w.Fatal("cannot unlock the terminal: ", err)
	}
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		w.Fatal(err)
	}
	cmd := w.command(line)
	cmd.Stdout = terminal
	if err := cmd.Start(); err != nil {
		w.Fatal(err)
	}
	terminal.Close()
	// Reading ends with an error once the command has closed its side.
	shown, _ := io.ReadAll(master)
	if err := cmd.Wait(); err != nil {
		w.Fatalf("%s: %v", line, err)
	}
	return string(shown)
}

func TestNamesCannotActOnATerminal(t *testing.T) {
	w := workshop{t, t.TempDir()}
	const name = "\x1b[2J\u009bx"
	edges, labels := "source,target\n", "id,label\n"
	for i := range 4 {
		edges += fmt.Sprintf("%s%d,%s%d\n", name, i, name, (i+1)%4)
		labels += fmt.Sprintf("%s%d,%s%d\n", name, i, name, i%2)
	}
	for file, text := range map[string]string{"edges.csv": edges, "labels.csv": labels} {
		if err := os.WriteFile(filepath.Join(w.folder, file), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	w.run(0, "train gcn . --epochs 1 -o model")
	for _, line := range []string{"predict model .", "delta edges.csv --csv", "delta edges.csv --json", "convert edges.csv /dev/stdout --to csv"} {
		if shown := w.onATerminal(line); strings.ContainsAny(shown, "\x1b\u009b") || !strings.Contains(shown, "[2J") {
			t.Errorf("%s shows %q", line, shown)
		}
	}
	if piped := w.run(0, "predict model ."); !strings.Contains(piped, name) {
		t.Errorf("a pipe gets %q", piped)
	}
}
