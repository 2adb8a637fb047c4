package main

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/console"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/outfile"
	"github.com/hyptool/hyptool/hvgg"
	"github.com/hyptool/hyptool/internal/fault"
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

// newImageRunFiles finds out whether all can be written. It keeps none open, since each epoch
// writes them anew.
func newImageRunFiles(c *call) (*imageRunFiles, error) {
	defer c.files.Discard()
	f := &imageRunFiles{model: c.String("output"), history: c.String("history")}
	if info, err := os.Stat(f.model); err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
		return nil, exit.Usagef("-o is a pipe, and a model of images is saved after every epoch: name a file")
	}
	if err := c.files.Reads(imageFiles(c.Args().First())...); err != nil {
		return nil, err
	}
	if _, err := c.output("output"); err != nil {
		return nil, err
	}
	// A device, such as /dev/null, has no checkpoint beside it, and gets the model once.
	if f.model != "" && !atomicfile.IsStream(f.model) {
		f.checkpoint = f.model + ".checkpoint"
		if _, err := c.files.Create("the checkpoint", f.checkpoint); err != nil {
			return nil, err
		}
	}
	f.partial = outfile.PartialPath(f.model, holdsPartialModel)
	_, err := c.output("history")
	return f, err
}

// readCheckpoint returns nil if the run starts at the beginning.
func (f *imageRunFiles) readCheckpoint(c *call) (io.Reader, error) {
	stored, err := os.ReadFile(f.checkpoint)
	switch {
	case err == nil:
		f.ownsCheckpoint = true
		return bytes.NewReader(stored), nil
	case !errors.Is(err, fs.ErrNotExist):
		return nil, exit.Unreadable(f.checkpoint, err)
	case !c.Bool("resume"):
		return nil, nil
	}
	if _, err := os.Stat(f.model); err == nil {
		const reason = "it has no checkpoint to resume from: to train it anew, leave out --resume"
		return nil, exit.About(f.model, fault.Unusablef(reason))
	}
	c.console.NoticeAbout(f.model, "there is no checkpoint yet, so training starts at the beginning")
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
		err = errCheckpointTaken
	}
	f.ownsCheckpoint = err == nil
	return outfile.Failure(f.checkpoint, err)
}

var errCheckpointTaken = fault.Unusablef("another run has begun to write it meanwhile: give each run its own -o")

// saveResult leaves a finished model alone unless this one is finished too.
func (f *imageRunFiles) saveResult(c *call, trained *hvgg.Result) error {
	if !trained.Model.IsPartial() {
		err := writeWhole(f.model, trained.Model.Save)
		if err == nil && f.partial != f.model && holdsPartialModel(f.partial) {
			err = os.Remove(f.partial)
		}
		return cmp.Or(err, writeWhole(f.history, trained.WriteHistory))
	}
	// The history of the same run's earlier epochs loses nothing by growing.
	isEarlierHistory := func(path string) bool {
		var history bytes.Buffer
		earlier, err := os.ReadFile(path)
		return err == nil && trained.WriteHistory(&history) == nil && bytes.HasPrefix(history.Bytes(), earlier)
	}
	return cmp.Or(
		writeWhole(c.files.PartialPath(f.model, holdsPartialModel), trained.Model.Save),
		writeWhole(c.files.PartialPath(f.history, isEarlierHistory), trained.WriteHistory),
	)
}

// writeWhole does nothing if the path is empty.
func writeWhole(path string, content func(w io.Writer) error) error {
	if path == "" {
		return nil
	}
	file, err := atomicfile.Create(path)
	if err != nil {
		return outfile.Failure(path, err)
	}
	defer file.Discard()
	var w io.Writer = file
	if file.Stream() != nil {
		w = console.Harmless(file.Stream())
	}
	if err := content(w); err != nil {
		return outfile.Failure(path, err)
	}
	return outfile.Failure(path, file.Commit())
}
