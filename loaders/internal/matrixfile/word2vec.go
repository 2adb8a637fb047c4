package matrixfile

import (
	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/word2vec"
)

func readWord2vec(m *Matrix, s *stream.Source, t stream.Text) (err error) {
	m.Values, m.Names, err = word2vec.Read(t)
	if len(lists.IndexOf(m.Names)) != len(m.Names) {
		s.Notice("numbered the rows from 0, since some words repeat")
		m.Names = nil
	}
	return err
}
