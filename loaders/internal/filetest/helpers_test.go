// Package filetest tests the loaders through their exported calls, on files of every kind.
package filetest

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/fault"
	. "github.com/hyptool/hyptool/loaders"
	"github.com/hyptool/hyptool/loaders/internal/lists"
)

const (
	numbered = "1~2|2~3"
	letters  = "a~b|b~c"
)

var weighted = Options{Weighted: true}

// fileTest is a file, and what reading it gives.
type fileTest struct {
	// name is empty for a stream.
	name, text string
	options    Options
	// want is the content as describe gives it, and format is checked if it is set.
	want, format string
	// notice is a part of the notices. If it is empty, so must they be.
	notice string
	// fault is a part of the error. With the remedy's options, the file gives want.
	fault  string
	remedy *Options
}

// outcome is what a reader gave, as text.
type outcome struct{ content, format, notices, fault string }

// describe lists the edges and isolated nodes by name, in a fixed order.
func describe(g *csr.Graph) string {
	var items []string
	for u := range int64(g.NodeCount()) {
		neighbors := g.From(u)
		if neighbors.Len() == 0 {
			items = append(items, g.Name(u))
		}
		for neighbors.Next() {
			v := neighbors.Node().ID()
			if length, _ := g.Weight(u, v); g.Name(u) < g.Name(v) && g.Lengths() != nil {
				items = append(items, fmt.Sprint(g.Name(u), "~", g.Name(v), "=", length))
			} else if g.Name(u) < g.Name(v) {
				items = append(items, g.Name(u)+"~"+g.Name(v))
			}
		}
	}
	slices.Sort(items)
	return strings.Join(items, "|")
}

func describeMatrix(m *Matrix) string {
	rows := make([]string, len(m.Names))
	for i, name := range m.Names {
		rows[i] = fmt.Sprint(name, m.Values.RawRowView(i))
	}
	return strings.Join(rows, "|")
}

// readAny reads points, distances or a graph. Any error must be an InputError.
func readAny(t *testing.T, name string, r io.Reader, options Options) outcome {
	t.Helper()
	if !options.GivesGraph() {
		m, err := readAs(t, name, r, options, ReadMatrix, ReadMatrixFile)
		if err != nil {
			return outcome{fault: err.Error()}
		}
		if rows, _ := m.Values.Dims(); len(lists.IndexOf(m.Names)) != rows {
			t.Fatalf("%d rows are named %q", rows, m.Names)
		}
		return outcome{describeMatrix(m), m.Format, strings.Join(m.Notices, "\n"), ""}
	}
	loaded, err := readAs(t, name, r, options, ReadGraph, ReadGraphFile)
	if err != nil {
		return outcome{fault: err.Error()}
	}
	return outcome{describe(loaded.Graph), loaded.Format, strings.Join(loaded.Notices, "\n"), ""}
}

func readAs[T any](t *testing.T, name string, r io.Reader, options Options,
	stream func(context.Context, io.Reader, Options) (*T, error), file func(context.Context, string, Options) (*T, error),
) (result *T, err error) {
	t.Helper()
	if name == "" {
		result, err = stream(t.Context(), r, options)
	} else {
		data, _ := io.ReadAll(r)
		result, err = file(t.Context(), save(t, t.TempDir(), name, string(data)), options)
	}
	if _, isTyped := errors.AsType[*InputError](err); err != nil && (!isTyped || !errors.Is(err, fault.ErrUnusable)) {
		t.Fatalf("untyped error %v", err)
	}
	return result, err
}

func save(t *testing.T, folder, name, text string) string {
	t.Helper()
	name = filepath.Join(folder, name)
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

// checkFiles also wants each file to read the same however it is saved.
func checkFiles(t *testing.T, files map[string]fileTest) {
	for name, test := range files {
		t.Run(name, func(t *testing.T) {
			got := readAny(t, test.name, strings.NewReader(test.text), test.options)
			test.check(t, got)
			if trickled := readAny(t, test.name, iotest.OneByteReader(strings.NewReader(test.text)), test.options); trickled != got {
				t.Errorf("a byte at a time: %q", trickled)
			}
			for way, text := range resaved(test.text) {
				if other := readAny(t, test.name, strings.NewReader(text), test.options); other != got {
					t.Errorf("with %s: %q", way, other)
				}
			}
		})
	}
}

func (test fileTest) check(t *testing.T, got outcome) {
	t.Helper()
	if test.fault == "" {
		if got.fault != "" || got.content != test.want || test.format != "" && got.format != test.format ||
			!strings.Contains(got.notices, test.notice) || test.notice == "" && got.notices != "" {
			t.Fatalf("got %q", got)
		}
		return
	}
	if !strings.Contains(got.fault, test.fault) {
		t.Fatalf("got %q, want the fault %q", got, test.fault)
	}
	if test.remedy != nil {
		if got := readAny(t, test.name, strings.NewReader(test.text), *test.remedy); got.content != test.want {
			t.Fatalf("with the remedy: %q", got)
		}
	}
}

func isUnixText(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsAny(text, "\r\x00\x1f\ufeff")
}

// resaved returns a text with other line ends and encodings, and packed.
func resaved(text string) map[string]string {
	if !isUnixText(text) {
		return nil
	}
	return map[string]string{
		"CRLF":         strings.ReplaceAll(text, "\n", "\r\n"),
		"a UTF-8 mark": "\ufeff" + text,
		"UTF-16":       utf16(unicode.LittleEndian, unicode.UseBOM, text),
		"gzip":         zipped(text),
	}
}

func zipped(text string) string {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func utf16(order unicode.Endianness, mark unicode.BOMPolicy, text string) string {
	encoded, _ := unicode.UTF16(order, mark).NewEncoder().String(text)
	return encoded
}

func pathGraph(edges int) string {
	var text strings.Builder
	for v := range edges {
		fmt.Fprintln(&text, v, v+1)
	}
	return text.String()
}
