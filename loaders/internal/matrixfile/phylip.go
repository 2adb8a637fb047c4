package matrixfile

import (
	"github.com/hyptool/hyptool/loaders/internal/phylip"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

func readPHYLIP(m *Matrix, s *stream.Source, t stream.Text) error {
	read, err := phylip.Read(*s, t)
	if err != nil {
		return err
	}
	if read.IsTriangle && s.Options.As != "distances" {
		return problem.At(0, "this is half a matrix of distances, in PHYLIP's format: give Options.As=distances")
	}
	m.Values, m.Names = read.Values, read.Names
	return nil
}
