package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/hvgg"
	"github.com/hyptool/hyptool/internal/atomicfile"
)

// imageRunFiles are the paths that a run writes. An empty one is not wanted.
type imageRunFiles struct{ model, checkpoint, history string }

// newImageRunFiles finds out whether all can be written. It keeps none open, so that a
// kill leaves no temporary file.
func newImageRunFiles(c *cli.Context, data string) (imageRunFiles, error) {
	files := imageRunFiles{model: c.String("output"), history: c.String("history")}
	// A device, such as /dev/null, has no checkpoint beside it.
	if info, err := os.Stat(files.model); files.model != "" && (err != nil || info.Mode().IsRegular()) {
		files.checkpoint = files.model + ".checkpoint"
	} else if err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
		return files, usagef("-o is a pipe, and a model of images is saved after every epoch: name a file")
	}
	_, discard, err := createOutputs(c, append(imageFiles(data), files.checkpoint), "output", "history")
	discard()
	if err != nil || files.checkpoint == "" {
		return files, err
	}
	file, err := createOutput(files.checkpoint)
	if err == nil {
		file.Discard()
	}
	return files, err
}

// readCheckpoint returns nil if the run starts at the beginning.
func (f imageRunFiles) readCheckpoint(resume bool) (io.Reader, error) {
	if !resume {
		if _, err := os.Stat(f.checkpoint); err == nil {
			tellAll(f.checkpoint, []string{"the first epoch will replace it; to go on from it instead, stop now and add --resume"})
		}
		return nil, nil
	}
	stored, err := os.ReadFile(f.checkpoint)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(f.model); err == nil {
			tellAll(f.model, []string{"it has no checkpoint to resume from: to train it anew, remove it or leave out --resume"})
			return nil, statusBadInput
		}
		tellAll(f.model, []string{"there is no checkpoint yet, so training starts at the beginning"})
		return nil, nil
	} else if err != nil {
		tellAll(f.checkpoint, []string{cause(err).Error()})
		return nil, statusBadInput
	}
	return bytes.NewReader(stored), nil
}

func (f imageRunFiles) saveEpoch(s hvgg.Snapshot) error {
	// A kill must not leave a model without a checkpoint.
	if err := writeWhole(f.checkpoint, s.SaveCheckpoint); err != nil || !s.IsBest || f.checkpoint == "" {
		return err
	}
	return writeWhole(f.model, s.SaveModel)
}

// writeWhole does nothing if the path is empty.
func writeWhole(path string, content func(w io.Writer) error) error {
	if path == "" {
		return nil
	}
	file, err := atomicfile.Create(path)
	if err != nil {
		return fmt.Errorf("%s: cannot write it: %w", printable(path), cause(err))
	}
	defer file.Discard()
	return (&output{path, file}).write(content)
}
