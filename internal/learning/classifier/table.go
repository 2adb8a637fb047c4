package classifier

import (
	"encoding/csv"
	"io"
	"reflect"
	"strconv"

	"github.com/hyptool/hyptool/internal/render/spreadsheet"
)

// WriteCSV writes a row for each item, with the columns id, label, probability, and p_CLASS for each class.
func (p *Prediction) WriteCSV(w io.Writer) error {
	headings := []string{"id", "label", "probability"}
	for _, class := range p.classes {
		headings = append(headings, "p_"+class)
	}
	return WriteTable(w, headings, len(p.Labels), func(item int) ([]string, []float32) {
		label := p.Labels[item]
		all := p.Probabilities[item*len(p.classes):][:len(p.classes)]
		return []string{p.name(item), p.classes[label]}, append([]float32{all[label]}, all...)
	})
}

// WriteTable writes CSV whose rows have some of the user's words, and then some numbers.
func WriteTable[F float32 | float64](w io.Writer, headings []string, rows int, row func(int) ([]string, []F)) error {
	table := csv.NewWriter(w)
	if err := table.Write(headings); err != nil {
		return err
	}
	var cells []string
	for i := range rows {
		words, numbers := row(i)
		cells = cells[:0]
		for _, word := range words {
			cells = append(cells, spreadsheet.Guard(word))
		}
		for _, x := range numbers {
			cells = append(cells, strconv.FormatFloat(float64(x), 'g', -1, reflect.TypeFor[F]().Bits()))
		}
		if err := table.Write(cells); err != nil {
			return err
		}
	}
	table.Flush()
	return table.Error()
}
