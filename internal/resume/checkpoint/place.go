package checkpoint

import (
	"fmt"
	"path/filepath"
)

const (
	// sharedFolder lies in a search's folder, and holds the files that every run reads.
	sharedFolder = "jobs"
	extension    = ".checkpoint"
)

// Place says where a search is kept.
type Place struct {
	// File is the one that this run writes, if any.
	File string
	// Folder is that of an array on the same search. It need not exist.
	Folder string

	// tasks is 0 unless this run is a task of that array.
	task, tasks int
}

// At returns the place of a user's checkpoint.
func At(file string) Place { return Place{File: file, Folder: file + ".slurm"} }

// OfTask returns the place of one of an array's tasks, counted from 0.
func OfTask(folder string, task, tasks int) Place {
	p := Place{Folder: folder, task: task, tasks: tasks}
	p.File = p.shared(fmt.Sprint("task-", task))
	return p
}

func (p Place) shared(name string) string {
	return filepath.Join(p.Folder, sharedFolder, name+extension)
}
