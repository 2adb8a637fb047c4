package loaders

import (
	"context"
	"io"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/loaders/internal/graphfile"
	"github.com/hyptool/hyptool/loaders/internal/matrixfile"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// Contents is whatever a file holds. Exactly one of Graph, Matrix and Groups is set.
type Contents struct {
	Graph *csr.Graph
	// Matrix is points or distances, as ReadMatrix gives them.
	Matrix *Matrix
	// Groups are the graphs of a collection, or the groups and periods of a table, in the order
	// of their first appearance.
	Groups []Group
	// Format is the name of the format, as Options.Format takes it.
	Format string
	// Notices say what was dropped, ignored or guessed in the file as a whole.
	Notices []string
}

// Group is one of a file's several graphs or sets of points. Exactly one of Graph, Matrix and Err is set.
type Group struct {
	// Name is the value in the column of Options.GroupBy, the start of the period, or both with
	// a slash between. In a collection it is the position, from 1.
	Name   string
	Graph  *csr.Graph
	Matrix *Matrix
	// Notices are about this group alone.
	Notices []string
	// Err says why this group could not be read, though the others could.
	Err error
}

// Read reads a graph, a matrix, or several of them. It takes what ReadGraph and ReadMatrix take,
// and fails as they do. Where a file holds several graphs and Options.Select picks none, it
// gives them all, and those need have no edges. docs/networks.md gives the rules.
func Read(ctx context.Context, r io.Reader, options Options) (*Contents, error) {
	return readStream(ctx, r, options, readContents)
}

// ReadFile is Read for the named file, or for the folder of a TU or OGB data set.
func ReadFile(ctx context.Context, path string, options Options) (*Contents, error) {
	return readFile(ctx, path, options, readContents)
}

func readContents(s stream.Source) (*Contents, error) {
	selected, _ := s.Options.Selection()
	switch {
	case !s.Options.IsMatrix():
		return readGraphs(s)
	case s.Options.HasGroups() && selected == 0:
		return readGroupsOfPoints(s)
	case s.Options.ChoosesEdges():
		loaded, err := matrixfile.ReadGraph(s)
		if err != nil {
			return nil, err
		}
		return &Contents{Graph: loaded.Graph, Format: loaded.Format, Notices: loaded.Notices}, nil
	}
	m, err := matrixfile.Read(s)
	if err != nil {
		return nil, err
	}
	return &Contents{Matrix: matrixOf(m), Format: m.Format, Notices: m.Notices}, nil
}

func readGraphs(s stream.Source) (*Contents, error) {
	all, err := graphfile.ReadAll(s)
	if err != nil {
		return nil, err
	}
	contents := &Contents{Graph: all.Graph, Format: all.Format, Notices: all.Notices}
	for _, m := range all.Members {
		contents.Groups = append(contents.Groups, Group{
			Name:    m.Name,
			Graph:   m.Graph,
			Notices: m.Notices,
			Err:     exported(m.Err),
		})
	}
	return contents, nil
}

func readGroupsOfPoints(s stream.Source) (*Contents, error) {
	whole, parts, err := matrixfile.ReadParts(s)
	if err != nil {
		return nil, err
	}
	contents := &Contents{Format: whole.Format, Notices: whole.Notices}
	for _, p := range parts {
		contents.Groups = append(contents.Groups, Group{
			Name:    p.Name,
			Graph:   p.Graph,
			Matrix:  matrixOf(p.Matrix),
			Notices: p.Notices,
			Err:     exported(p.Err),
		})
	}
	return contents, nil
}
