package hvgg

import (
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/learning/classifier"
)

// part is some of the images of a set.
type part struct {
	*dataset.Images
	items []int32
}

func whole(images *dataset.Images) part {
	return part{Images: images, items: adjacency.Identity(images.Len())}
}

func (p part) labels() []int32 { return classifier.LabelsOf(p.Labels, p.items) }

// parts is a split of the images, with what the user should know of it.
type parts struct {
	train, validation, test part
	notices                 []string
}

func validateImages(images *dataset.Images) error {
	if images == nil {
		return fault.Unusablef("there are no images")
	}
	if err := images.Validate(); err != nil {
		return fault.Unusablef("%w", err)
	}
	return nil
}

// validateSplit wants labelled images, each in one part at most.
func validateSplit(images *dataset.Images, split dataset.Split) error {
	if images.Labels == nil {
		return fault.Unusablef("the images have no labels to learn: put them in a subfolder for each class")
	}
	isTaken := make([]bool, images.Len())
	for _, item := range slices.Concat(split.Train, split.Validation, split.Test) {
		if item < 0 || int(item) >= len(isTaken) || isTaken[item] || images.Labels[item] < 0 {
			return fault.Unusablef("image %d of the split does not exist, has no label, or is there twice", item)
		}
		isTaken[item] = true
	}
	return nil
}

// divide completes a split, as Train describes.
func divide(images *dataset.Images, split dataset.Split, seed uint64) (p parts, err error) {
	if err := validateImages(images); err != nil {
		return p, err
	}
	if err := validateSplit(images, split); err != nil {
		return p, err
	}
	switch {
	case split.IsEmpty():
		split = dataset.SplitByClass(images.Labels, dataset.SplitOptions{Train: 8, Validation: 1, Test: 1, Seed: seed})
		p.notices = append(p.notices, "the images have no split, so every class is divided 80/10/10 by the seed")
	case len(split.Validation) == 0:
		split = classifier.HoldOut(images.Labels, split, 10, seed)
	}
	if len(split.Validation) == 0 {
		p.notices = append(p.notices, "there are too few images for validation, so the last epoch is kept")
	}
	notices, err := classifier.CheckSplit(images.Labels, len(images.Classes), split, "image")
	return parts{
		train:      part{Images: images, items: split.Train},
		validation: part{Images: images, items: split.Validation},
		test:       part{Images: images, items: split.Test},
		notices:    append(p.notices, notices...),
	}, err
}

// checksum covers all that training sees of the data.
func (p parts) checksum() string {
	sum := crc32.NewIEEE()
	for _, seen := range []part{p.train, p.validation} {
		fmt.Fprint(sum, seen.labels())
		for _, item := range seen.items {
			sum.Write(pixelsOf(seen.Images, item))
		}
	}
	return fmt.Sprintf("%08x", sum.Sum32())
}
