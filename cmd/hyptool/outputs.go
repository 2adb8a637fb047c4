package main

import (
	"io"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/internal/system/atomicfile"
)

// output is a file that a flag may ask for. It is nil if the flag does not.
type output struct {
	path string
	file *atomicfile.File
}

// createOutputs opens the files that the flags name, none of which may be another, or one of the inputs.
func createOutputs(c *cli.Context, inputs []string, flags ...string) (outputs []*output, discard func(), err error) {
	outputs = make([]*output, len(flags))
	discard = func() {
		for _, o := range outputs {
			if o != nil {
				o.file.Discard()
			}
		}
	}
	for i, flag := range flags {
		path := c.String(flag)
		if !c.IsSet(flag) {
			continue
		}
		if path == "" || path == "-" {
			return outputs, discard, usagef("--%s needs the name of a file", flag)
		}
		if err := checkUnused(flag, path, inputs); err != nil {
			return outputs, discard, err
		}
		// A reader of the notices that goes away must not cost the file.
		signal.Ignore(syscall.SIGPIPE)
		file, err := createOutput(path)
		if err != nil {
			return outputs, discard, err
		}
		outputs[i], inputs = &output{path, file}, append(inputs, path)
	}
	return outputs, discard, nil
}

func checkUnused(flag, path string, others []string) error {
	if path != "" && path != "-" && slices.ContainsFunc(others, func(other string) bool { return isSamePath(other, path) }) {
		return usagef("--%s is %s, which this command also uses: name another file", flag, printable(path))
	}
	return nil
}

// write fills the file and puts it in place, if it was asked for.
func (o *output) write(content func(w io.Writer) error) error {
	if o == nil {
		return nil
	}
	err := content(writerOf(o.file))
	if err == nil {
		err = o.file.Commit()
	}
	if err != nil {
		return cannotWrite(o.path, err)
	}
	return nil
}

// isSamePath is isSameFile for files that need not exist yet.
func isSamePath(a, b string) bool {
	first, errFirst := filepath.Abs(a)
	second, errSecond := filepath.Abs(b)
	return errFirst == nil && errSecond == nil && first == second || isSameFile(a, b)
}
