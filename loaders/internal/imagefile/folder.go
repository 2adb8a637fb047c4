package imagefile

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/partition"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// folderTree is what a folder holds, each kind in natural order.
type folderTree struct {
	name    string
	files   []string
	folders []*folderTree
}

// isClutter recognises what operating systems and archivers leave in folders.
func isClutter(name string) bool {
	return stream.IsHidden(name) ||
		lists.IsAmong(strings.ToLower(name), "__macosx", "thumbs.db", "desktop.ini", "@eadir", "__pycache__", "icon\r")
}

func isPictureName(name string) bool {
	return lists.IsAmong(strings.ToLower(path.Ext(name)),
		".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".gif", ".bmp", ".webp", ".tif", ".tiff", ".heic", ".heif", ".avif", ".ppm", ".pgm")
}

func (t *folderTree) hasPictures() bool { return slices.ContainsFunc(t.files, isPictureName) }

// listFolder follows links, but to no folder twice, so that loops end and nothing counts double.
func (r *imageReader) listFolder(folder string, seen map[string]bool) (*folderTree, error) {
	tree := &folderTree{name: filepath.Base(folder)}
	real, err := filepath.Abs(folder)
	if err == nil {
		real, err = filepath.EvalSymlinks(real)
	}
	if err != nil || r.ctx.Err() != nil {
		return nil, cmp.Or(r.ctx.Err(), err)
	}
	if seen[real] {
		r.notice("%s: skipped the folder, which is one that has been read already", folder)
		return tree, nil
	}
	seen[real] = true
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	for _, at := range lists.NaturalOrder(names) {
		name := names[at]
		isFolder := entries[at].IsDir()
		if entries[at].Type()&fs.ModeSymlink != 0 {
			target, err := os.Stat(filepath.Join(folder, name))
			isFolder = err == nil && target.IsDir()
		}
		switch {
		case isClutter(name):
		case !isFolder:
			tree.files = append(tree.files, name)
		default:
			inner, err := r.listFolder(filepath.Join(folder, name), seen)
			if err != nil {
				return nil, err
			}
			tree.folders = append(tree.folders, inner)
		}
	}
	return tree, nil
}

// pictureFile is a file that may be a picture.
type pictureFile struct {
	// name is its path in the folder that was given. class is empty if it has none.
	name, class string
	// part is a position in Words, or -1.
	part int
}

// appendAll lists the files at any depth. The name and class of like are those of the folder.
func (t *folderTree) appendAll(files []pictureFile, like pictureFile) []pictureFile {
	for _, name := range t.files {
		files = append(files, pictureFile{name: path.Join(like.name, name), class: like.class, part: like.part})
	}
	for _, inner := range t.folders {
		files = inner.appendAll(files, pictureFile{
			name:  path.Join(like.name, inner.name),
			class: like.class,
			part:  like.part,
		})
	}
	return files
}

// appendByClass takes each subfolder as a class.
func (t *folderTree) appendByClass(files []pictureFile, name string, part int) []pictureFile {
	files = (&folderTree{files: t.files}).appendAll(files, pictureFile{name: name, class: "", part: -1})
	for _, class := range t.folders {
		files = class.appendAll(files, pictureFile{name: path.Join(name, class.name), class: class.name, part: part})
	}
	return files
}

// isDivided tells the folders train and test from classes, one of which may be trains.
func (t *folderTree) isDivided() bool {
	isPart := func(inner *folderTree) bool { return partition.Named(inner.name) >= 0 }
	return len(t.folders) > 0 && lists.InAll(t.folders, isPart) ||
		slices.ContainsFunc(t.folders, func(inner *folderTree) bool {
			return isPart(inner) && len(inner.folders) > 0 && !inner.hasPictures()
		})
}

// repeatsSubfolders says that the would-be classes hold only folders, of the same several names.
func (t *folderTree) repeatsSubfolders() bool {
	sameName := func(a, b *folderTree) bool { return a.name == b.name }
	return len(t.folders) > 1 && lists.InAll(t.folders, func(inner *folderTree) bool {
		return len(inner.folders) > 1 && !inner.hasPictures() &&
			slices.EqualFunc(inner.folders, t.folders[0].folders, sameName)
	})
}

func soundsLikeTraining(t *folderTree) bool {
	return strings.Contains(strings.ToLower(t.name), "train")
}

func (r *imageReader) readOne(path string) error {
	folder, name := filepath.Split(path)
	if filepath.Ext(name) == ".bin" {
		return r.readBatches(folder, []string{name})
	}
	return r.readPictures(filepath.Clean(folder), []pictureFile{{name: name, part: -1}})
}

func (r *imageReader) readFolder(folder string) error {
	tree, err := r.listFolder(folder, map[string]bool{})
	if err != nil {
		return err
	}
	// Unpacking an archive leaves a folder around the data.
	within := ""
	for len(tree.folders) == 1 && !tree.hasPictures() && !slices.ContainsFunc(tree.files, isBatch) &&
		!tree.isDivided() && !tree.folders[0].hasPictures() {
		tree, within = tree.folders[0], path.Join(within, tree.folders[0].name)
	}
	if batches := slices.DeleteFunc(slices.Clone(tree.files), func(name string) bool {
		return !isBatch(name)
	}); len(batches) > 0 {
		return r.readBatches(filepath.Join(folder, within), batches)
	}
	if slices.Contains(tree.files, pickledClassNames) {
		return problem.At(0, "this is the Python version of CIFAR-10, whose pickles are not read: "+
			"fetch the binary version, as hyptool datasets get cifar10 does")
	}
	if !tree.isDivided() {
		if tree.repeatsSubfolders() {
			names := [2]string{tree.folders[0].name, tree.folders[1].name}
			if slices.ContainsFunc(tree.folders, soundsLikeTraining) {
				return problem.At(0, "folders such as %.40q and %.40q look like parts of a split, not classes: "+
					"name them train, val and test", names[0], names[1])
			}
			r.notice("took folders such as %.40q as the classes, though they share subfolders such as %.40q",
				tree.folders[0].name, tree.folders[0].folders[0].name)
		}
		return r.readPictures(folder, tree.appendByClass(nil, within, -1))
	}
	var files []pictureFile
	for _, inner := range tree.folders {
		if part := partition.Named(inner.name); part >= 0 {
			files = inner.appendByClass(files, path.Join(within, inner.name), part)
		} else {
			r.notice("%s: skipped the folder, which is none of train, val and test",
				filepath.Join(folder, within, inner.name))
		}
	}
	if tree.hasPictures() {
		r.notice("%s: skipped the pictures that are in none of train, val and test", filepath.Join(folder, within))
	}
	return r.readPictures(folder, files)
}
