package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hyptool/hyptool/embedding"
	"github.com/hyptool/hyptool/internal/system/atomicfile"
	"github.com/hyptool/hyptool/report"
)

// A partialTest reports whether a file is a partial result of ours, which another may replace.
type partialTest func(path string) bool

// partialPath returns where a result goes that was cut short: to the path itself, unless that
// would replace anything but another partial result. Then it goes beside, as NAME.partial.EXT.
func partialPath(path string, isPartial partialTest) string {
	isFree := func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || atomicfile.IsStream(path) || info.Mode().IsRegular() && (info.Size() == 0 || isPartial(path))
	}
	ending := filepath.Ext(path)
	name := strings.TrimSuffix(path, ending)
	for number := 1; !isFree(path); number++ {
		path = name + ".partial" + ending
		if number > 1 {
			path = fmt.Sprint(name, ".partial-", number, ending)
		}
	}
	return path
}

// divert makes the output that of a partial result.
func (o *output) divert(isPartial partialTest) error {
	if o == nil {
		return nil
	}
	beside := partialPath(o.path, isPartial)
	if beside == o.path {
		return nil
	}
	file, err := createOutput(beside)
	if err != nil {
		return err
	}
	tellOfPartial(o.path, beside)
	o.file.Discard()
	o.path, o.file = beside, file
	return nil
}

func tellOfPartial(path, beside string) {
	if beside != path {
		tellAll(path, []string{"it stays as it was, and the partial result is in " + printable(beside)})
	}
}

func warnOfPartial(file string) {
	tellAll(file, []string{"this is a partial result: its training was cut short"})
}

// hasNoMark is for arrays and tables, which have no room for one.
func hasNoMark(string) bool { return false }

func isPartialModel(path string) bool {
	model, err := readModel(path)
	return err == nil && model.Partial
}

func isPartialEmbedding(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	e, err := embedding.Read(file)
	return err == nil && e.IsPartial()
}

func isPartialPage(path string) bool {
	page, _ := os.ReadFile(path)
	return bytes.Contains(page, []byte(report.PartialMark))
}
