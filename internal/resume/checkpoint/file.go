// Package checkpoint keeps a search for δ on disk: its proven bounds, its ledger, and at
// last its result. The tasks of an array talk through such files too, each writing its
// own and reading the others'. Format 1 of a file is:
//
//	hyptool delta checkpoint 1, on a line
//	a summary, as a line of JSON
//	the ledger, deflated: for each entry a key of 16 bytes, a uvarint length and a value
//	the SHA-256 of all the above
//
// A [Descent] of hyptool embed is kept in a file of the same four parts.
package checkpoint

import (
	"bufio"
	"bytes"
	"compress/flate"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/resume/ledger"
	"github.com/hyptool/hyptool/internal/system/atomicfile"
)

const (
	format = 1
	delta  = "delta"
)

// firstLine has a verb for the format's number.
func firstLine(command string) string { return "hyptool " + command + " checkpoint %d\n" }

// Refusal says that a file cannot serve as the checkpoint, and was left as it is. It is
// fs.ErrExist if what is there is in the way.
type Refusal struct {
	path, reason string
	cause        error
}

func (r *Refusal) Error() string { return "checkpoint " + r.path + ": " + r.reason }

func (r *Refusal) Unwrap() []error { return []error{fault.ErrUnusable, r.cause} }

func occupied(path, format string, args ...any) error {
	return &Refusal{path, fmt.Sprintf(format, args...), fs.ErrExist}
}

func damaged(path string) error {
	return occupied(path, "it is damaged or cut short: remove it to start again, or name another file")
}

func unusable(path, verb string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return &Refusal{path, fmt.Sprintf("cannot %s it: %v", verb, err), err}
}

func encode(summaryText []byte, entries []ledger.Entry) []byte {
	return seal(delta, summaryText, func(packer *flate.Writer) {
		for _, entry := range entries {
			_, _ = packer.Write(binary.AppendUvarint(entry.Key[:], uint64(len(entry.Value))))
			_, _ = packer.Write(entry.Value)
		}
	})
}

// seal returns a whole file, whose deflated part is what pack writes.
func seal(command string, summaryText []byte, pack func(*flate.Writer)) []byte {
	file := bytes.NewBuffer(fmt.Appendf(nil, firstLine(command)+"%s\n", format, summaryText))
	// The level is valid, and writes to memory do not fail.
	packer, _ := flate.NewWriter(file, flate.BestSpeed)
	pack(packer)
	_ = packer.Close()
	sum := sha256.Sum256(file.Bytes())
	return append(file.Bytes(), sum[:]...)
}

// contents is what a file holds.
type contents struct {
	summary
	entries []ledger.Entry
}

// read returns nil for a missing or empty file, and a *Refusal for any that is no sound
// checkpoint of the input.
func read(path string, input Input) (*contents, error) {
	data, err := readWhole(path, delta)
	if data == nil {
		return nil, err
	}
	c, isSound := decode(data)
	switch {
	case !isSound:
		return nil, damaged(path)
	case c.Input != input:
		return nil, occupied(path, "it is of another input (%v), or of another metric, sample or weights: remove it to start again, or name another file", c.Input)
	}
	return c, nil
}

// readWhole looks at the first line before it reads on, since the file may be someone's data.
func readWhole(path, command string) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, unusable(path, "read", err)
	case info.IsDir() || atomicfile.IsStream(path):
		return nil, occupied(path, "it is a folder or a device: name a file")
	case info.Size() == 0:
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, unusable(path, "read", err)
	}
	defer file.Close()
	reader, version := bufio.NewReader(file), 0
	// An error shows again below, or as a start that does not match.
	start, _ := reader.Peek(2 * len(firstLine(command)))
	if _, err := fmt.Sscanf(string(start), firstLine(command), &version); err != nil {
		return nil, occupied(path, "it is not a checkpoint of hyptool %s: name another file", command)
	} else if version > format {
		return nil, occupied(path, "it is in format %d, and this release reads format %d: use a later release, or name another file", version, format)
	}
	data, err := io.ReadAll(reader)
	if err != nil {
		return nil, unusable(path, "read", err)
	}
	return data, nil
}

// unseal reads the line of JSON into summary, and returns the deflated part.
func unseal(data []byte, summary any) (packed []byte, isSound bool) {
	end := len(data) - sha256.Size
	if end < 0 || sha256.Sum256(data[:end]) != [sha256.Size]byte(data[end:]) {
		return nil, false
	}
	lines := bytes.SplitN(data[:end], []byte("\n"), 3)
	if len(lines) < 3 || json.Unmarshal(lines[1], summary) != nil {
		return nil, false
	}
	return lines[2], true
}

func decode(data []byte) (c *contents, isSound bool) {
	c = &contents{}
	packed, isSound := unseal(data, &c.summary)
	if !isSound || !c.isSound() {
		return nil, false
	}
	if c.Method != ledger.Method {
		return c, true
	}
	rest, err := io.ReadAll(flate.NewReader(bytes.NewReader(packed)))
	for len(rest) > 0 {
		var key ledger.Key
		rest = rest[copy(key[:], rest):]
		length, width := binary.Uvarint(rest)
		if width <= 0 || length > uint64(len(rest)-width) {
			return nil, false
		}
		// A copy, so that one new entry does not keep a whole file in memory.
		c.entries = append(c.entries, ledger.Entry{Key: key, Value: bytes.Clone(rest[width:][:length])})
		rest = rest[width+int(length):]
	}
	return c, err == nil
}
