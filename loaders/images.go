package loaders

import (
	"context"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/loaders/internal/imagefile"
)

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
	data, err := imagefile.Read(ctx, path, options.Threads)
	if err != nil {
		return nil, exported(err)
	}
	return &ImageData{Images: data.Images, Split: data.Split, Notices: data.Notices}, nil
}
