package filetest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/hyptool/hyptool/loaders"
	"github.com/hyptool/hyptool/loaders/internal/partition"
)

func greyPicture(level uint8) string {
	var file bytes.Buffer
	_ = png.Encode(&file, &image.Gray{Pix: []uint8{level}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)})
	return file.String()
}

func cifarRecord(label, level byte) string {
	return string([]byte{label}) + strings.Repeat(string([]byte{level}), 32*32*3)
}

func saveTree(t *testing.T, content files) (folder string) {
	folder = t.TempDir()
	for name, text := range content {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o777); err != nil {
			t.Fatal(err)
		}
		save(t, folder, name, text)
	}
	return folder
}

// readImageFolder gives each image's name, last byte, class and part.
func readImageFolder(t *testing.T, path string) outcome {
	t.Helper()
	data, err := ReadImages(t.Context(), path, ImageOptions{})
	if _, isTyped := errors.AsType[*InputError](err); isTyped {
		return outcome{fault: err.Error()}
	} else if err != nil || data.Validate() != nil {
		t.Fatal(err, data)
	}
	var items []string
	for i, name := range data.Names {
		item := fmt.Sprint(name, ":", data.Pixels[(i+1)*32*32*3-1])
		if data.Labels != nil && data.Labels[i] >= 0 {
			item += "=" + data.Classes[data.Labels[i]]
		}
		for part, members := range partition.Members(&data.Split) {
			if slices.Contains(*members, int32(i)) {
				item += "/" + partition.Words[part][0]
			}
		}
		items = append(items, item)
	}
	return outcome{content: strings.Join(items, " "), notices: strings.Join(data.Notices, "\n")}
}

func TestImageFolders(t *testing.T) {
	a, b, c := greyPicture(1), greyPicture(2), greyPicture(3)
	for name, test := range map[string]struct {
		content             files
		want, notice, fault string
	}{
		"classes": {content: files{"bus/10.png": a, "bus/9.PNG": b, "train/x.jpg": c, "bus/.DS_Store": "", "__MACOSX/bus/._9.PNG": "", "bus/notes.txt": "x"},
			want: "bus/9.PNG:2=bus bus/10.png:1=bus train/x.jpg:3=train", notice: `skipped 1 file other than PNG or JPEG, such as "bus/notes.txt"`},
		"divided": {content: files{"all/Train/x/a.png": a, "all/val/y/more/b.png": b, "all/test/c.png": c, "README": ""},
			want: "all/Train/x/a.png:1=x/train all/test/c.png:3 all/val/y/more/b.png:2=y/val", notice: `no training picture for the classes ["y"]`},
		"flat":       {content: files{"b.png": b, "a": a}, want: "a:1 b.png:2", notice: "brought 2 pictures to 32 by 32"},
		"one broken": {content: files{"x/a.png": a[:40], "y/b.png": b}, want: "y/b.png:2=y", notice: "a.png: left the picture out: it is damaged"},
		"all broken": {content: files{"x/a.jpg": "<html>"}, fault: "a.jpg: this is neither PNG nor JPEG"},
		"none":       {content: files{"edges.csv": "0,1", "labels.csv": "0"}, fault: "there are no images"},
		"batches": {content: files{"bin/data_batch_10.bin": cifarRecord(1, 7), "bin/data_batch_2.bin": cifarRecord(0, 8), "bin/test_batch.bin": cifarRecord(1, 9), "bin/" + "batches.meta.txt": "\ufeffbig cat\r\ndog\r\n\r\n"},
			want: "data_batch_2.bin:0:8=big cat/train data_batch_10.bin:0:7=dog/train test_batch.bin:0:9=dog/test"},
		"unnamed classes": {content: files{"test_batch.bin": cifarRecord(9, 1)}, want: "test_batch.bin:0:1=9/test", notice: "numbered the classes"},
		"cut batch":       {content: files{"data_batch_1.bin": cifarRecord(0, 1)[1:]}, fault: "data_batch_1.bin: 3072 bytes are not"},
		"bad label":       {content: files{"data_batch_1.bin": cifarRecord(0, 1) + cifarRecord(10, 1)}, fault: "record 1 has the label 10"},
		"Python batches":  {content: files{"data_batch_1": "", "batches.meta": ""}, fault: "Python version"},
	} {
		got := readImageFolder(t, saveTree(t, test.content))
		if got.content != test.want || !strings.Contains(got.notices, test.notice) || !strings.Contains(got.fault, test.fault) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestLoneImagesLinksAndInterrupts(t *testing.T) {
	folder := saveTree(t, files{"x/a.png": greyPicture(1)})
	if got := readImageFolder(t, filepath.Join(folder, "x", "a.png")); got.content != "a.png:1" {
		t.Errorf("got %q", got)
	}
	if os.Symlink(folder, filepath.Join(folder, "x", "loop")) == nil {
		if got := readImageFolder(t, folder); got.content != "x/a.png:1=x" || !strings.Contains(got.notices, "read already") {
			t.Errorf("got %q", got)
		}
	}
	ended, end := context.WithCancel(t.Context())
	end()
	if _, err := ReadImages(ended, folder, ImageOptions{}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestBatchPlanesAreInterleaved(t *testing.T) {
	record := make([]byte, recordBytes)
	const row, column = 2, 5
	for channel := range 3 {
		record[1+1024*channel+32*row+column] = byte(10 + channel)
	}
	data, err := ReadImages(t.Context(), save(t, t.TempDir(), "any.bin", string(record)), ImageOptions{})
	if err != nil || !slices.Equal(data.Pixels[3*(32*row+column):][:3], []uint8{10, 11, 12}) {
		t.Fatal(err)
	}
}

func TestCIFARSubset(t *testing.T) {
	data, err := ReadImages(t.Context(), referenceData(t, "cifar10-subset"), ImageOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(data.Len(), len(data.Split.Train), len(data.Split.Test), data.Classes[:2], data.Notices); got != "12000 10000 2000 [airplane automobile] []" {
		t.Fatal(got)
	}
}

func FuzzBatches(f *testing.F) {
	f.Add("cat\ndog\n", byte(1), uint16(recordBytes))
	f.Fuzz(func(t *testing.T, classes string, label byte, size uint16) {
		batch := strings.Repeat(cifarRecord(label, 0), 2)
		readImageFolder(t, saveTree(t, files{"batches.meta.txt": classes, "data_batch_1.bin": batch[:min(int(size), len(batch))]}))
	})
}

// recordBytes is the size of a record of CIFAR-10: a label and three planes.
const recordBytes = 1 + 3*32*32
