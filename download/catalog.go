// Package download fetches public data sets into a cache, whole or not at all.
//
// Find or Sets gives a Set, its Fetch downloads it, and its In says where it lies. Package loaders
// reads that folder. Every file is checked against a known checksum, a download that was cut
// short goes on from what has arrived, and any number of processes may share a cache.
package download

import (
	_ "embed"
	"strings"

	"github.com/hyptool/hyptool/internal/fault"
)

// ErrUnusable is matched by the errors for an unknown name, a mirror that is no web address, and
// a system without a cache folder. A download that fails does not match it.
var ErrUnusable = fault.ErrUnusable

// Set is a data set with a public home. Only those of Sets and Find know their files.
type Set struct {
	Name  string `json:"name"`
	About string `json:"description"`
	// Megabytes is about how much there is to download.
	Megabytes int `json:"megabytes"`
	// Home is the address of the folder that holds the files.
	Home string `json:"source"`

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
		fields := strings.Fields(line)
		if strings.HasPrefix(fields[1], prefix) {
			files = append(files, file{name: fields[1], sha256: fields[0]})
		}
	}
	return files
}

// Sets lists what can be downloaded.
func Sets() []Set {
	return []Set{
		planetoid("cora", "2,708 papers in 7 classes, joined by citations", 1),
		planetoid("citeseer", "3,327 papers in 6 classes, joined by citations", 1),
		planetoid("pubmed", "19,717 papers in 3 classes, joined by citations", 9),
		cifar10(),
	}
}

func planetoid(name, about string, megabytes int) Set {
	const home = "https://raw.githubusercontent.com/kimiyoung/planetoid/master/data"
	return Set{Name: name, About: about, Megabytes: megabytes, Home: home, files: filesNamed("ind." + name + ".")}
}

func cifar10() Set {
	const folder = "cifar-10-batches-bin/"
	// An image is a label and three planes of 32 by 32 bytes.
	const batchBytes = 10_000 * (1 + 3*32*32)
	members := []member{{path: folder + "batches.meta.txt"}}
	for batch := range strings.FieldsSeq("data_batch_1 data_batch_2 data_batch_3 data_batch_4 data_batch_5 test_batch") {
		members = append(members, member{path: folder + batch + ".bin", bytes: batchBytes})
	}
	files := filesNamed("cifar-10-binary")
	files[0].members = members
	return Set{
		Name:      "cifar10",
		About:     "60,000 images of 32 by 32 pixels in 10 classes",
		Megabytes: 170,
		Home:      "https://www.cs.toronto.edu/~kriz",
		files:     files,
	}
}

// Names lists the names of Sets for people, with commas between.
func Names() string {
	var names []string
	for _, set := range Sets() {
		names = append(names, set.Name)
	}
	return strings.Join(names, ", ")
}

// Find takes a name in any case, and that of CIFAR-10 with or without its hyphen.
func Find(name string) (Set, error) {
	for _, set := range Sets() {
		if strings.EqualFold(set.Name, strings.Replace(name, "-10", "10", 1)) {
			return set, nil
		}
	}
	return Set{}, fault.Unusablef("there is no data set %q: choose from %s", name, Names())
}
