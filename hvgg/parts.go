package hvgg

import (
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

// part is some of the images of a set.
type part struct {
	*dataset.Images
	items []int32
}

func whole(images *dataset.Images) part { return part{images, adjacency.Identity(images.Len())} }

func (p part) labels() []int32 {
	labels := make([]int32, len(p.items))
	for i, item := range p.items {
		labels[i] = p.Labels[item]
	}
	return labels
}

type parts struct {
	train, validation, test part
	notices                 []string
}

func validateImages(images *dataset.Images) error {
	if images == nil {
		return unusablef("there are no images")
	}
	if err := images.Validate(); err != nil {
		return unusableError(err.Error())
	}
	return nil
}

// validateSplit wants labelled images, each in one part at most.
func validateSplit(images *dataset.Images, split dataset.Split) error {
	isTaken := make([]bool, images.Len())
	for _, item := range slices.Concat(split.Train, split.Validation, split.Test) {
		if item < 0 || int(item) >= len(isTaken) || isTaken[item] || images.Labels[item] < 0 {
			return unusablef("image %d of the split does not exist, has no label, or is there twice", item)
		}
		isTaken[item] = true
	}
	return nil
}

// divide completes a split, as Train describes.
func divide(images *dataset.Images, split dataset.Split, seed uint64) (p parts, err error) {
	if err := validateImages(images); err != nil {
		return p, err
	} else if images.Labels == nil {
		return p, unusablef("the images have no labels to learn: put them in a subfolder for each class")
	} else if err := validateSplit(images, split); err != nil {
		return p, err
	}
	if split.IsEmpty() {
		split = dataset.SplitByClass(images.Labels, dataset.SplitOptions{Train: 8, Validation: 1, Test: 1, Seed: seed})
		p.notices = append(p.notices, "the images have no split, so every class is divided 80/10/10 by the seed")
	} else if len(split.Validation) == 0 {
		labels := slices.Repeat([]int32{-1}, images.Len())
		for _, item := range split.Train {
			labels[item] = images.Labels[item]
		}
		inner := dataset.SplitByClass(labels, dataset.SplitOptions{Train: 9, Validation: 1, Seed: seed})
		split.Train, split.Validation = inner.Train, inner.Validation
	}
	p.train, p.validation, p.test = part{images, split.Train}, part{images, split.Validation}, part{images, split.Test}

	seen := slices.Compact(slices.Sorted(slices.Values(p.train.labels())))
	if len(seen) < 2 {
		return p, unusablef("the training images must have two classes or more, and have %d", len(seen))
	}
	if unseen := len(images.Classes) - len(seen); unseen > 0 {
		p.notices = append(p.notices, fmt.Sprintf("%d of the %d classes have no training image", unseen, len(images.Classes)))
	}
	if len(split.Validation) == 0 {
		p.notices = append(p.notices, "there are too few images for validation, so the last epoch is kept")
	}
	if len(split.Test) == 0 {
		p.notices = append(p.notices, "there are no test images, so there are no test scores")
	}
	return p, nil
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
