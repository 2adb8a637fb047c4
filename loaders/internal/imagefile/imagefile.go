// Package imagefile reads data sets of images: folders of pictures, and CIFAR-10's batches.
package imagefile

import (
	"context"
	"os"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/loaders/internal/partition"
	"github.com/hyptool/hyptool/loaders/internal/problem"
)

// Images are read at CIFAR-10's size.
const imageSide, imageBytes = 32, 32 * 32 * 3

// ImageData has the fields of loaders.ImageData, which documents them.
type ImageData struct {
	dataset.Images
	Split   dataset.Split
	Notices problem.Notices
}

// Read is loaders.ReadImages. It decodes so many pictures at once.
func Read(ctx context.Context, path string, threads int) (*ImageData, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	r := &imageReader{ctx: ctx, threads: threads}
	r.Height, r.Width = imageSide, imageSide
	if info.IsDir() {
		err = r.readFolder(path)
	} else {
		err = r.readOne(path)
	}
	if err != nil {
		return nil, problem.InFile(path, err)
	}
	return &r.ImageData, nil
}

type imageReader struct {
	ImageData
	ctx     context.Context
	threads int
}

func (r *imageReader) notice(format string, args ...any) { r.Notices.Notice(format, args...) }

// addToSplit takes a position in Words.
func (r *imageReader) addToSplit(part, image int) {
	members := partition.Members(&r.Split)[part]
	*members = append(*members, int32(image))
}
