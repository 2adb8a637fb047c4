package imagefile

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/partition"
	"github.com/hyptool/hyptool/loaders/internal/picture"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// readPictures decodes the files, and keeps those that are pictures.
func (r *imageReader) readPictures(folder string, files []pictureFile) error {
	if err := stream.CheckMemory(int64(len(files)) * imageBytes); err != nil {
		return err
	}
	pixels := make([]uint8, len(files)*imageBytes)
	originals := make([]picture.Original, len(files))
	errs := make([]error, len(files))
	decoder := &picture.Decoder{Side: imageSide, CheckMemory: stream.CheckMemory}
	parallel.NewTeam(r.threads).For(len(files), func(i int) {
		if r.ctx.Err() == nil {
			originals[i], errs[i] = decoder.Read(filepath.Join(folder, files[i].name), pixels[i*imageBytes:][:imageBytes])
		}
	})
	if r.ctx.Err() != nil {
		return r.ctx.Err()
	}
	var (
		kept    []pictureFile
		others  []string
		unread  []int
		changes pictureChanges
	)
	for i, file := range files {
		switch {
		case errs[i] == nil:
			copy(pixels[len(kept)*imageBytes:], pixels[i*imageBytes:][:imageBytes])
			kept = append(kept, file)
			r.Names = append(r.Names, file.name)
			changes.add(originals[i])
		case errors.Is(errs[i], picture.ErrFormat) && !isPictureName(file.name) && len(files) > 1:
			others = append(others, file.name)
		default:
			unread = append(unread, i)
		}
	}
	if len(kept) == 0 && len(unread) > 0 {
		return problem.InFile(filepath.Join(folder, files[unread[0]].name), problem.At(0, "%v; there is no picture "+
			"that can be read", errs[unread[0]]))
	}
	if len(kept) == 0 {
		return problem.At(0, "there are no images: "+
			"give a folder with PNG or JPEG pictures in a subfolder for each class, or with CIFAR-10's %s_1.bin",
			trainingBatch)
	}
	for _, i := range unread {
		r.notice("%s: left the picture out: %v", filepath.Join(folder, files[i].name), errs[i])
	}
	if len(others) > 0 {
		r.notice("%s: skipped %s other than PNG or JPEG, such as %.80q",
			folder, problem.Count(len(others), "file"), others[0])
	}
	r.Pixels = pixels[:len(kept)*imageBytes]
	r.Notices.NoticeIn(folder, append(changes.notices(), r.labelPictures(kept)...))
	return nil
}

type pictureChanges struct{ resized, stretched, transparent int }

func (c *pictureChanges) add(original picture.Original) {
	if original.Width != imageSide || original.Height != imageSide {
		c.resized++
	}
	if original.Width != original.Height {
		c.stretched++
	}
	if original.IsTransparent {
		c.transparent++
	}
}

func (c *pictureChanges) notices() (n problem.Notices) {
	if c.resized > 0 {
		n.Notice("brought %s to %d by %[2]d pixels, by averaging over areas",
			problem.Count(c.resized, "picture"), imageSide)
	}
	if c.stretched > 0 {
		n.Notice("stretched %s to a square", problem.Count(c.stretched, "picture"))
	}
	if c.transparent > 0 {
		n.Notice("put white behind %s with transparent parts", problem.Count(c.transparent, "picture"))
	}
	return n
}

func (r *imageReader) labelPictures(files []pictureFile) (n problem.Notices) {
	isTrained := map[string]bool{}
	unlabelled := 0
	for _, file := range files {
		if file.class == "" {
			unlabelled++
		} else {
			isTrained[file.class] = isTrained[file.class] || file.part == partition.Training
		}
	}
	if unlabelled == len(files) {
		return nil
	}
	if unlabelled > 0 {
		n.Notice("gave no label to %s outside the folders of classes", problem.Count(unlabelled, "picture"))
	}
	classes := slices.Collect(maps.Keys(isTrained))
	r.Classes = lists.Permuted(classes, lists.NaturalOrder(classes))
	labelOf := lists.IndexOf(r.Classes)
	labelOf[""] = -1
	for i, file := range files {
		r.Labels = append(r.Labels, int32(labelOf[file.class]))
		if file.part >= 0 {
			r.addToSplit(file.part, i)
		}
	}
	if untrained := slices.DeleteFunc(slices.Clone(r.Classes), func(class string) bool {
		return isTrained[class]
	}); len(untrained) > 0 && len(r.Split.Train) > 0 {
		n.Notice("there is no training picture for the classes %.60q: check the names of their folders",
			problem.Few(untrained))
	}
	return n
}
