package loaders

import (
	"context"
	"os"

	"github.com/hyptool/hyptool/dataset"
)

// Images are read at CIFAR-10's size.
const imageSide, imageBytes = 32, 32 * 32 * 3

// ImageOptions has a zero value that works.
type ImageOptions struct {
	// Threads is how many pictures are decoded at once. 0 means all cores.
	Threads int
}

// ImageData is images, and an account of how they were read.
type ImageData struct {
	dataset.Images
	// Split has the labelled images of CIFAR-10's training and test batches, or of the folders
	// train, val and test. Any part may be empty, and all are if the data has no such division.
	Split dataset.Split
	// Notices say what was skipped or changed. Each starts with a path.
	Notices []string
}

// ReadImages reads CIFAR-10's binary batches, or PNG and JPEG pictures, as images of 32 by
// 32 pixels. The path is one file, or a folder. Pictures get their classes from subfolders,
// above which there may be the folders train, val and test. docs/data.md gives the layouts.
//
// The images are named by their paths in the folder, and come in the order of those. A record
// of a batch is named as "test_batch.bin:0". A picture that cannot be read is left out, and
// named in a notice.
//
// Bad content gives an *InputError inside an *fs.PathError that names the file. If ctx ends,
// it returns ctx's error.
func ReadImages(ctx context.Context, path string, options ImageOptions) (*ImageData, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	r := &imageReader{ctx: ctx, options: options}
	r.Height, r.Width = imageSide, imageSide
	if info.IsDir() {
		err = r.readFolder(path)
	} else {
		err = r.readOne(path)
	}
	if err != nil {
		return nil, inFile(path, err)
	}
	r.Notices = r.notices
	return &r.ImageData, nil
}

type imageReader struct {
	ImageData
	ctx     context.Context
	options ImageOptions
	notices
}

// addToSplit takes a position in splitParts.
func (r *imageReader) addToSplit(part, image int) {
	members := partsOf(&r.Split)[part]
	*members = append(*members, int32(image))
}
