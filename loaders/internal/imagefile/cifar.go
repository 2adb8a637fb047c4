package imagefile

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/partition"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// A record of CIFAR-10 (Krizhevsky, 2009) is a label, and then the red, green and blue planes.
const (
	recordBytes                   = 1 + imageBytes
	trainingBatch, testBatch      = "data_batch", "test_batch"
	classNames, pickledClassNames = "batches.meta.txt", "batches.meta"
)

func isBatch(name string) bool {
	return filepath.Ext(name) == ".bin" && (strings.HasPrefix(name, trainingBatch) || strings.HasPrefix(name, testBatch))
}

func (r *imageReader) readBatches(folder string, names []string) error {
	if err := r.readClassNames(filepath.Join(folder, classNames)); err != nil {
		return err
	}
	records := make([]int, len(names))
	var total int64
	for i, name := range names {
		info, err := os.Stat(filepath.Join(folder, name))
		if err != nil {
			return err
		}
		if info.Size() == 0 || info.Size()%recordBytes != 0 {
			return problem.InFile(filepath.Join(folder, name), problem.At(0, "%d bytes are not one or more of "+
				"CIFAR-10's records of %d: %s", info.Size(), recordBytes, problem.FetchAgain))
		}
		records[i] = int(info.Size() / recordBytes)
		total += info.Size()
	}
	if err := stream.CheckMemory(total); err != nil {
		return err
	}
	r.Pixels = make([]uint8, 0, total)
	for i, name := range names {
		if err := r.readBatch(filepath.Join(folder, name), records[i]); err != nil {
			return problem.InFile(filepath.Join(folder, name), err)
		}
	}
	return nil
}

func (r *imageReader) readBatch(path string, records int) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	const plane = imageSide * imageSide
	name := filepath.Base(path)
	in := bufio.NewReaderSize(file, 1<<18)
	record := make([]byte, recordBytes)
	for i := range records {
		if _, err := io.ReadFull(in, record); err != nil || r.ctx.Err() != nil {
			return cmp.Or(r.ctx.Err(), problem.Damaged(err))
		}
		if int(record[0]) >= len(r.Classes) {
			return problem.At(0, "record %d has the label %d, and the classes run from 0 to %d: "+
				"%s, or name each class in %s", i, record[0], len(r.Classes)-1, problem.FetchAgain, classNames)
		}
		if strings.HasPrefix(name, trainingBatch) {
			r.addToSplit(partition.Training, len(r.Labels))
		} else if strings.HasPrefix(name, testBatch) {
			r.addToSplit(partition.Test, len(r.Labels))
		}
		r.Labels = append(r.Labels, int32(record[0]))
		r.Names = append(r.Names, name+":"+strconv.Itoa(i))
		for at := 1; at <= plane; at++ {
			r.Pixels = append(r.Pixels, record[at], record[at+plane], record[at+2*plane])
		}
	}
	return nil
}

func (r *imageReader) readClassNames(path string) error {
	if _, err := os.Stat(path); err != nil {
		r.Classes = strings.Fields("0 1 2 3 4 5 6 7 8 9")
		r.notice("%s: numbered the classes, since there is no %s to name them", filepath.Dir(path), classNames)
		return nil
	}
	classes, err := stream.ReadFile(r.ctx, path, stream.Options{}, func(s stream.Source) (*[]string, error) {
		var classes []string
		t, err := s.Text()
		if err != nil {
			return nil, err
		}
		return &classes, stream.EachLine(t, func(line int, words [][]byte) error {
			const mostClasses = 256
			if class := string(bytes.Join(words, []byte(" "))); slices.Contains(classes, class) ||
				len(classes) == mostClasses && class != "" {
				return problem.At(line, "%.60q names a class again, or is past the limit of %d classes: remove the line",
					class, mostClasses)
			} else if class != "" {
				classes = append(classes, class)
			}
			return nil
		})
	})
	if err == nil && len(*classes) == 0 {
		err = problem.At(0, "the file names no class: %s, or remove it", problem.FetchAgain)
	}
	if err != nil {
		return problem.InFile(path, err)
	}
	r.Classes = *classes
	return nil
}
