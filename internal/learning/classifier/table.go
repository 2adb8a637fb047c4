package classifier

import (
	"io"

	"github.com/hyptool/hyptool/internal/render/spreadsheet"
)

// WriteCSV writes a row for each item, with the columns id, label, probability, and p_CLASS for each class.
func (p *Prediction) WriteCSV(w io.Writer) error {
	headings := []string{"id", "label", "probability"}
	for _, class := range p.classes {
		headings = append(headings, "p_"+class)
	}
	return spreadsheet.WriteTable(w, headings, len(p.Labels), func(item int) ([]string, []float32) {
		label := p.Labels[item]
		all := p.Probabilities[item*len(p.classes):][:len(p.classes)]
		return []string{p.name(item), p.classes[label]}, append([]float32{all[label]}, all...)
	})
}
