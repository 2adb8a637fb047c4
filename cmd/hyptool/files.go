package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/hyptool/hyptool/internal/system/atomicfile"
)

// createOutput finds out before the work starts whether a file can be written.
func createOutput(path string) (*atomicfile.File, error) {
	// The shell's redirections are no part of the arguments, and replacing their files would lose them.
	switch {
	case isFileOf(os.Stdin, path):
		return nil, usagef("%s is the file to read, as standard input: name another to write", printable(path))
	case !atomicfile.IsStream(path) && (isFileOf(os.Stdout, path) || isFileOf(os.Stderr, path)):
		return nil, usagef("%s is also where this command's output is redirected: name another file", printable(path))
	}
	file, err := atomicfile.Create(path)
	if err != nil {
		tellAll(path, []string{fmt.Sprint("cannot write it: ", cause(err))})
		return nil, statusBadInput
	}
	return file, nil
}

// writerOf is for content that may hold the user's names.
func writerOf(file *atomicfile.File) io.Writer {
	if stream := file.Stream(); stream != nil {
		return harmless(stream)
	}
	return file
}

func isFileOf(stream *os.File, path string) bool {
	open, errOpen := stream.Stat()
	named, errNamed := os.Stat(path)
	return errOpen == nil && errNamed == nil && open.Mode().IsRegular() && os.SameFile(open, named)
}

func isSameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return a != "-" && errFirst == nil && errSecond == nil && first.Mode().IsRegular() && os.SameFile(first, second)
}

// cause strips an error of the file's name, which the message has already.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func tellAll(file string, messages []string) {
	for _, message := range messages {
		fmt.Fprintf(os.Stderr, "hyptool: %s: %s\n", printable(file), harmlessText(withFlags(message)))
	}
}
