package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/hvgg"
	"github.com/hyptool/hyptool/internal/system/atomicfile"
)

// imageRunFiles are the paths that a run writes. An empty one is not wanted.
type imageRunFiles struct {
	model, checkpoint, history string
	// partial has the best weights until training ends. It is the model, unless a finished one is there.
	partial string
	// ownsCheckpoint is false until this run has read or written it.
	ownsCheckpoint bool
}

// newImageRunFiles finds out whether all can be written.
func newImageRunFiles(c *cli.Context, data string) (*imageRunFiles, error) {
	files := &imageRunFiles{model: c.String("output"), history: c.String("history")}
	// A device, such as /dev/null, has no checkpoint beside it, and gets the model once.
	if files.model != "" && !atomicfile.IsStream(files.model) {
		files.checkpoint = files.model + ".checkpoint"
	} else if info, err := os.Stat(files.model); err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
		return nil, usagef("-o is a pipe, and a model of images is saved after every epoch: name a file")
	}
	_, discard, err := createOutputs(c, append(imageFiles(data), files.checkpoint), "output", "history")
	discard()
	if err != nil || files.model == "" {
		return files, err
	}
	files.partial = partialPath(files.model, isPartialModel)
	if files.checkpoint == "" {
		return files, nil
	}
	file, err := createOutput(files.checkpoint)
	if err == nil {
		file.Discard()
	}
	return files, err
}

// readCheckpoint returns nil if the run starts at the beginning.
func (f *imageRunFiles) readCheckpoint(mustResume bool) (io.Reader, error) {
	stored, err := os.ReadFile(f.checkpoint)
	switch _, modelErr := os.Stat(f.model); {
	case err == nil:
		f.ownsCheckpoint = true
		return bytes.NewReader(stored), nil
	case !errors.Is(err, fs.ErrNotExist):
		return nil, convertFailure(f.checkpoint, cause(err), statusBadInput)
	case mustResume && modelErr == nil:
		return nil, convertFailure(f.model, errors.New("it has no checkpoint to resume from: to train it anew, leave out --resume"), statusBadInput)
	case mustResume:
		tellAll(f.model, []string{"there is no checkpoint yet, so training starts at the beginning"})
	}
	return nil, nil
}

func (f *imageRunFiles) saveEpoch(s hvgg.Snapshot) error {
	if f.checkpoint == "" {
		return nil
	}
	// A kill must not leave a model without a checkpoint.
	if err := f.saveCheckpoint(s); err != nil || !s.IsBest {
		return err
	}
	return writeWhole(f.partial, s.SaveModel)
}

func (f *imageRunFiles) saveCheckpoint(s hvgg.Snapshot) error {
	if f.ownsCheckpoint {
		return writeWhole(f.checkpoint, s.SaveCheckpoint)
	}
	var content bytes.Buffer
	if err := s.SaveCheckpoint(&content); err != nil {
		return err
	}
	err := atomicfile.WriteNew(f.checkpoint, content.Bytes())
	if errors.Is(err, fs.ErrExist) {
		return errCheckpointTaken
	} else if err != nil {
		return cannotWrite(f.checkpoint, err)
	}
	f.ownsCheckpoint = true
	return nil
}

var errCheckpointTaken = errors.New("another run has begun to write it meanwhile: give each run its own -o")

// saveResult leaves a finished model alone unless this one is finished too.
func (f *imageRunFiles) saveResult(trained *hvgg.Result) error {
	var history bytes.Buffer
	if err := historyTable(trained.History)(&history); err != nil {
		return err
	}
	writeHistory := func(w io.Writer) error {
		_, err := history.WriteTo(w)
		return err
	}
	if !trained.Model.IsPartial() {
		err := writeWhole(f.model, trained.Model.Save)
		if err == nil && f.partial != f.model && isPartialModel(f.partial) {
			err = os.Remove(f.partial)
		}
		return cmp.Or(err, writeWhole(f.history, writeHistory))
	}
	// The history of the same run's earlier epochs loses nothing by growing.
	historyPath := partialPath(f.history, func(path string) bool {
		earlier, err := os.ReadFile(path)
		return err == nil && bytes.HasPrefix(history.Bytes(), earlier)
	})
	tellOfPartial(f.model, f.partial)
	tellOfPartial(f.history, historyPath)
	return cmp.Or(writeWhole(f.partial, trained.Model.Save), writeWhole(historyPath, writeHistory))
}

// writeWhole does nothing if the path is empty.
func writeWhole(path string, content func(w io.Writer) error) error {
	if path == "" {
		return nil
	}
	file, err := atomicfile.Create(path)
	if err != nil {
		return cannotWrite(path, err)
	}
	defer file.Discard()
	return (&output{path, file}).write(content)
}

func cannotWrite(path string, err error) error {
	return fmt.Errorf("%s: cannot write it: %w", printable(path), cause(err))
}
