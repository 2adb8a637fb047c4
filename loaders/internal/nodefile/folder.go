package nodefile

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// These are the positions in folderFiles.
const (
	edgesPart = iota
	featuresPart
	labelsPart
	splitPart
)

// folderStems has the names that each of folderFiles goes by, less the ending.
var folderStems = [...][]string{
	{"edges", "edge", "edgelist", "edge_list", "edge_index"},
	{"features", "feature", "feats"},
	{"labels", "label"},
	{"split", "splits"},
}

// folderOptions has the option that names each of folderFiles.
var folderOptions = [...]string{"Edges", "Features", "Labels", "Split"}

// findFiles fills in the paths of the options, or returns the prefix of Planetoid files.
func (r *nodeReader) findFiles(name string) (planetoid string, err error) {
	o := &r.options
	paths := [...]*string{&o.Edges, &o.Features, &o.Labels, &o.Split}
	planetoid = planetoidPrefix(name)
	switch info, statErr := os.Stat(name); {
	case name == "" && o.Edges == "" && !o.arePointsAlone():
		return "", fault.Unusablef("no data is named: give a path, or the file of edges")
	case name == "", planetoid != "":
	case name != "-" && statErr != nil:
		return "", statErr
	case name != "-" && info.IsDir():
		planetoid, err = r.lookInFolder(name, paths)
	case o.Edges != "":
		return "", problem.At(0, "this file and NodeOptions.Edges both give the edges: drop one")
	default:
		o.Edges = name
	}
	if planetoid != "" && o.Edges+o.Features+o.Labels+o.Split != "" {
		return "", problem.At(0, "Planetoid files are a whole data set: "+
			"drop NodeOptions.Edges, NodeOptions.Features, NodeOptions.Labels and NodeOptions.Split")
	}
	if planetoid != "" && o.LabelColumn != "" {
		return "", problem.At(0, "Planetoid files have only one kind of label: drop NodeOptions.LabelColumn")
	}
	return planetoid, err
}

func (r *nodeReader) lookInFolder(folder string, paths [4]*string) (planetoid string, err error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return "", err
	}
	var names, prefixes []string
	for _, entry := range entries {
		// Office keeps a lock beside an open file.
		if name := entry.Name(); !entry.IsDir() && !stream.IsHidden(name) && !strings.HasPrefix(name, "~$") {
			names = append(names, name)
			if strings.HasSuffix(name, ".allx") {
				prefixes = append(prefixes, strings.TrimSuffix(name, ".allx"))
			}
		}
	}
	unused := slices.Clone(names)
	isPartial := false
	for part, path := range paths {
		found := likeliestFiles(names, part)
		if len(found) != 1 && len(prefixes) == 0 {
			if usual := benchmarkFiles(names, r.options.Edges, part); len(usual) > 0 {
				found = usual
			}
		}
		switch {
		case *path != "" || len(found) == 0:
			isPartial = isPartial || *path == "" && part != splitPart
		case len(found) > 1:
			return "", problem.At(0, "each of %.60q could hold the %s: name one with NodeOptions.%s",
				problem.Few(found), folderStems[part][0], folderOptions[part])
		default:
			*path = filepath.Join(folder, found[0])
		}
		unused = slices.DeleteFunc(unused, func(name string) bool {
			return filepath.Join(folder, name) == filepath.Clean(*path) || rankInFolder(name, part) > 0
		})
	}
	if r.options.Split == "" && isGeomEdges(r.options.Edges) {
		if err := r.findGeomSplits(folder); err != nil {
			return "", err
		}
	}
	unused = slices.DeleteFunc(unused, func(name string) bool {
		return stream.Rank(name, "") == 0 || slices.Contains(r.splitPaths, filepath.Join(folder, name))
	})
	switch {
	case r.options.Edges == "" && len(prefixes) == 1:
		return filepath.Join(folder, prefixes[0]), nil
	case r.options.Edges == "" && len(prefixes) > 1:
		return "", problem.At(0, "the folder holds the Planetoid sets %.60q: name one, as in %.200q",
			problem.Few(prefixes), filepath.Join(folder, prefixes[0]))
	case r.options.Edges == "" && !r.options.arePointsAlone():
		return "", problem.At(0, "the folder has no edges.csv among its files %.60q: "+
			"add one, or name the file with NodeOptions.Edges", problem.Few(names))
	case r.options.Edges != "" && r.options.Graph.IsMatrix() && !r.options.Graph.ChoosesEdges():
		return "", problem.At(0, "the folder has edges, so it holds a graph: drop Options.As")
	case isPartial && len(unused) > 0:
		r.Notice("%s: did not read %.60q: "+
			"name a file of features or labels with NodeOptions.Features or NodeOptions.Labels",
			folder, problem.Few(unused))
	}
	return "", nil
}

// benchmarkFiles returns the files that could hold one of folderFiles in a benchmark's folder.
func benchmarkFiles(names []string, edges string, part int) []string {
	switch {
	case part == edgesPart && len(likeliestFiles(names, part)) == 0:
		return those(names, func(name string) bool {
			isPart := rankInFolder(name, featuresPart)+rankInFolder(name, labelsPart)+rankInFolder(name, splitPart) > 0
			return path.Ext(name) == ".npz" && !isPart
		})
	case part == edgesPart, part == splitPart:
		return nil
	case isGeomEdges(edges):
		return those(names, isGeomNodes)
	}
	return musaeFiles(names, edges, part)
}

// those returns the names that are wanted.
func those(names []string, isWanted func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !isWanted(name) })
}

// stemOf returns a file's name in lower case, less its endings.
func stemOf(name string) string {
	plain := stream.PlainName(filepath.Base(name))
	return strings.TrimSuffix(plain, path.Ext(plain))
}

func likeliestFiles(names []string, part int) (found []string) {
	best := 1
	for _, name := range names {
		if rank := rankInFolder(name, part); rank > best {
			best = rank
			found = []string{name}
		} else if rank == best {
			found = append(found, name)
		}
	}
	return found
}

// rankInFolder says how likely a file is to be one of folderFiles; 0 is not at all.
func rankInFolder(name string, part int) int {
	plain := stream.PlainName(name)
	stem := stemOf(name)
	switch {
	case name == folderFiles[part]:
		return 4
	case plain == folderFiles[part]:
		return 3
	case stream.Rank(name, "") == 0 || lists.IsAmong(path.Ext(plain), ".py", ".r", ".sh", ".ipynb", ".log", ".bak"):
		return 0
	case slices.Contains(folderStems[part], stem):
		return 2
	case slices.Contains(folderStems[part], stem[strings.LastIndexAny(stem, "._-")+1:]) &&
		(part == edgesPart || !strings.Contains(stem, "edge")):
		// Such as disease.feats.npz, but not edge_labels.csv.
		return 1
	}
	return 0
}
