package graphfile

import (
	"github.com/hyptool/hyptool/loaders/internal/phylip"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/word2vec"
)

// refuseMatrices recognises the formats of points and distances, which might pass for a table of edges.
func refuseMatrices(s stream.Source, t stream.Text) error {
	format := s.Options.Format
	switch {
	case format == "word2vec" || format == "" && word2vec.Matches(s, t):
		return problem.At(0, "these are vectors in word2vec's binary format, and no graph: give Options.As=points")
	case format == "phylip" || format == "" && s.Options.As == "" && phylip.Matches(s, t):
		return problem.At(0, "this is a matrix in PHYLIP's format: give Options.As=distances")
	}
	return nil
}
