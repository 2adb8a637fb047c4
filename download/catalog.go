// Package download fetches public data sets into a cache, whole or not at all.
package download

import (
	_ "embed"
	"slices"
	"strings"
)

// Set is a data set with a public home.
type Set struct {
	Name, About string
	// Home is the address of the folder that holds the files.
	Home string
	// Megabytes is about how much there is to download.
	Megabytes int

	files []file
}

type file struct {
	name, sha256 string
	// members are what is kept of a .tar.gz file, by their paths in it.
	members []member
}

type member struct {
	path string
	// bytes is 0 if it is not known.
	bytes int64
}

// checksums is as sha256sum prints it. That of CIFAR-10 is the one that TensorFlow Datasets lists.
//
//go:embed SHA256SUMS
var checksums string

func filesNamed(prefix string) (files []file) {
	for line := range strings.Lines(checksums) {
		if fields := strings.Fields(line); strings.HasPrefix(fields[1], prefix) {
			files = append(files, file{name: fields[1], sha256: fields[0]})
		}
	}
	return files
}

// Sets lists what can be downloaded.
func Sets() []Set {
	const planetoid = "https://raw.githubusercontent.com/kimiyoung/planetoid/master/data"
	const folder, batchBytes = "cifar-10-batches-bin/", 10_000 * (1 + 3*32*32)
	cifar := filesNamed("cifar-10-binary")
	cifar[0].members = []member{{path: folder + "batches.meta.txt"}}
	for _, batch := range []string{"data_batch_1", "data_batch_2", "data_batch_3", "data_batch_4", "data_batch_5", "test_batch"} {
		cifar[0].members = append(cifar[0].members, member{folder + batch + ".bin", batchBytes})
	}
	return []Set{
		{"cora", "2,708 papers in 7 classes, joined by citations", planetoid, 1, filesNamed("ind.cora.")},
		{"citeseer", "3,327 papers in 6 classes, joined by citations", planetoid, 1, filesNamed("ind.citeseer.")},
		{"pubmed", "19,717 papers in 3 classes, joined by citations", planetoid, 9, filesNamed("ind.pubmed.")},
		{"cifar10", "60,000 images of 32 by 32 pixels in 10 classes", "https://www.cs.toronto.edu/~kriz", 170, cifar},
	}
}

// Find takes a name in any case, with or without its hyphen.
func Find(name string) (set Set, isKnown bool) {
	sets := Sets()
	at := slices.IndexFunc(sets, func(set Set) bool { return strings.EqualFold(set.Name, strings.Replace(name, "-10", "10", 1)) })
	if at < 0 {
		return Set{}, false
	}
	return sets[at], true
}
