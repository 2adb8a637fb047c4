package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/hyptool/hyptool/internal/testkit/imagetest"
)

// writePictures fills a folder with 30 pictures, in a subfolder for each class.
func writePictures(folder string) error {
	images := imagetest.Tints(30)
	for i, pixels := range slices.Collect(slices.Chunk(images.Pixels, len(images.Pixels)/images.Len())) {
		picture := &image.RGBA{Stride: 4 * images.Width, Rect: image.Rect(0, 0, images.Width, images.Height)}
		for pixel := range slices.Chunk(pixels, 3) {
			picture.Pix = append(append(picture.Pix, pixel...), 255)
		}
		var encoded bytes.Buffer
		class := filepath.Join(folder, images.Classes[images.Labels[i]])
		if err := errors.Join(png.Encode(&encoded, picture), os.MkdirAll(class, 0o700)); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(class, fmt.Sprint(i, ".png")), encoded.Bytes(), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func TestImageScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/images", Cmds: scriptCommands,
		Setup: func(env *testscript.Env) error { return writePictures(filepath.Join(env.WorkDir, "pictures")) },
	})
}

func TestAKilledRunResumesToTheSameModel(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs signals")
	}
	folder := t.TempDir()
	if err := writePictures(filepath.Join(folder, "pictures")); err != nil {
		t.Fatal(err)
	}
	train := func(args ...string) *exec.Cmd {
		args = append(strings.Fields("train hypvgg pictures --width-divisor 32 --batch-size 8 --json"), args...)
		cmd := exec.CommandContext(t.Context(), "hyptool", args...)
		cmd.Dir = folder
		return cmd
	}
	// stop signals an endless run once it has saved an epoch.
	stop := func(signal os.Signal) (status int, stdout string) {
		var out strings.Builder
		cmd := train("--epochs", "1000000", "-o", "broken", "--resume")
		cmd.Stdout = &out
		stderr, _ := cmd.StderrPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		for lines := bufio.NewScanner(stderr); lines.Scan() && !strings.HasPrefix(lines.Text(), "epoch "); {
		}
		_ = cmd.Process.Signal(signal)
		_, _ = io.Copy(io.Discard, stderr)
		return exitStatus(cmd.Wait()), out.String()
	}

	stop(os.Kill)
	var partial struct {
		Epochs   int
		Accuracy *float64
		Stopped  string
	}
	status, stdout := stop(os.Interrupt)
	if err := json.Unmarshal([]byte(stdout), &partial); err != nil || status != 130 || partial.Epochs < 2 || partial.Accuracy != nil || partial.Stopped != "interrupted" {
		t.Fatalf("status %d, %q, %v", status, stdout, err)
	}
	var files [2][]byte
	for i, name := range []string{"broken", "unbroken"} {
		err := train("--epochs", fmt.Sprint(partial.Epochs+2), "-o", name, "--resume").Run()
		model, errModel := os.ReadFile(filepath.Join(folder, name))
		state, errState := os.ReadFile(filepath.Join(folder, name+".checkpoint"))
		if err := errors.Join(err, errModel, errState); err != nil {
			t.Fatal(err)
		}
		files[i] = append(model, state...)
	}
	if !bytes.Equal(files[0], files[1]) {
		t.Error("the resumed run ends with other files")
	}
}
