package nodefile

import (
	"bufio"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/system/atomicfile"
	"github.com/hyptool/hyptool/loaders/internal/partition"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// folderFiles are the files of a data set folder, as they are written.
var folderFiles = []string{"edges.csv", "features.csv", "labels.csv", "split.csv"}

// Write is loaders.WriteNodeData.
func Write(ctx context.Context, folder string, nodes *dataset.Nodes) error {
	if err := nodes.Validate(); err != nil {
		return err
	}
	labels, err := spellClasses(nodes.Classes)
	if err != nil {
		return err
	}
	out, err := atomicfile.CreateFolder(folder)
	if err != nil {
		return err
	}
	defer out.Discard()
	if err := refuseOtherContent(folder); err != nil {
		return err
	}
	var written []string
	for i, appendNode := range []nodeWriter{
		edgeLines(nodes), featureLines(nodes.Features), labelLines(nodes.Labels, labels), splitLines(nodes),
	} {
		if appendNode == nil {
			continue
		}
		path := filepath.Join(out.Draft, folderFiles[i])
		if err := writeNodeFile(ctx, path, nodes.Graph.NodeCount(), appendNode); err != nil {
			return err
		}
		written = append(written, folderFiles[i])
	}
	if err := refuseUsersFiles(folder, out.Draft); err != nil {
		return err
	}
	if err := atomicfile.Receipt(filepath.Join(out.Draft, receiptName)).Write(written...); err != nil {
		return err
	}
	return out.Commit(append([]string{receiptName}, folderFiles...)...)
}

// receiptName is the file that lists what WriteNodeData wrote.
const receiptName = ".hyptool.sha256"

// occupiedError says that a folder's content is in the way.
type occupiedError string

func (e occupiedError) Error() string { return string(e) }
func (occupiedError) Unwrap() error   { return fs.ErrExist }

func occupied(folder, format string, args ...any) error {
	return &fs.PathError{Op: "write", Path: folder, Err: occupiedError(fmt.Sprintf(format, args...))}
}

func refuseUsersFiles(folder, draft string) error {
	for _, name := range folderFiles {
		// A file that the new set lacks cannot be opened, and so equals no other.
		replacement, _ := os.Open(filepath.Join(draft, name))
		isAllowed := atomicfile.Receipt(filepath.Join(folder, receiptName)).Allows(name, replacement)
		replacement.Close()
		if !isAllowed {
			return occupied(folder, "the folder is not empty, and its %s is not as hyptool wrote it: "+
				"choose a new or empty one", name)
		}
	}
	return nil
}

func refuseOtherContent(folder string) error {
	// A folder that is not there yet has no entries.
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasPrefix(name, ".") && (entry.IsDir() || !slices.Contains(folderFiles, name)) {
			return occupied(folder, "the folder holds %q, which is no part of a data set: choose a new or empty one",
				name)
		}
	}
	return nil
}

// A nodeWriter appends one node's lines.
type nodeWriter func(text []byte, node int) []byte

func writeNodeFile(ctx context.Context, path string, nodes int, appendNode nodeWriter) error {
	file, err := atomicfile.Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	out := bufio.NewWriterSize(file, 1<<18)
	for node := range nodes {
		if node%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if _, err := out.Write(appendNode(out.AvailableBuffer(), node)); err != nil {
			return err
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return file.Commit()
}

func edgeLines(nodes *dataset.Nodes) nodeWriter {
	offsets, neighbors := nodes.Graph.Adjacency()
	// With no other file to count the nodes, or no edge at all, a loop declares a node.
	needsLoops := nodes.Features == nil && nodes.Labels == nil || len(neighbors) == 0
	return func(text []byte, node int) []byte {
		row := neighbors[offsets[node]:offsets[node+1]]
		if len(row) == 0 && needsLoops {
			row = []int32{int32(node)}
		}
		for _, neighbor := range row {
			if int(neighbor) >= node {
				text = append(strconv.AppendInt(text, int64(node), 10), ',')
				text = append(strconv.AppendInt(text, int64(neighbor), 10), '\n')
			}
		}
		return text
	}
}

func featureLines(features *dataset.Features) nodeWriter {
	if features == nil {
		return nil
	}
	row := make([]float32, features.Columns)
	return func(text []byte, node int) []byte {
		features.Row(node, row)
		for _, value := range row {
			text = append(strconv.AppendFloat(text, float64(value), 'g', -1, 32), ',')
		}
		text[len(text)-1] = '\n'
		return text
	}
}

// spellClasses returns the cell for each label, from -1 on. That of no label is as pandas
// writes it, since most programs skip an empty line.
func spellClasses(classes []string) ([]string, error) {
	cells := []string{`""`}
	read, labelOf := findClasses(classes)
	for _, class := range classes {
		cell := class
		if needsApostrophe(class) {
			cell = "'" + class
		}
		cell, ok := table.Quote(cell, " \t\",;|")
		if label := labelOf[class]; !ok || label < 0 || read[label] != class {
			return nil, problem.At(0, "the class %.60q would not be read back as it is: rename it", class)
		}
		cells = append(cells, cell)
	}
	return cells, nil
}

func labelLines(labels []int32, cells []string) nodeWriter {
	if labels == nil {
		return nil
	}
	return func(text []byte, node int) []byte { return append(append(text, cells[labels[node]+1]...), '\n') }
}

func splitLines(nodes *dataset.Nodes) nodeWriter {
	if nodes.Split.IsEmpty() {
		return nil
	}
	words := []string{"none", "train", "val", "test"}
	var columns [][]uint8
	for _, split := range nodes.Splits() {
		column := make([]uint8, nodes.Graph.NodeCount())
		for part, members := range partition.Members(&split) {
			for _, node := range *members {
				column[node] = uint8(part + 1)
			}
		}
		columns = append(columns, column)
	}
	return func(text []byte, node int) []byte {
		for _, column := range columns {
			text = append(append(text, words[column[node]]...), ',')
		}
		text[len(text)-1] = '\n'
		return text
	}
}
