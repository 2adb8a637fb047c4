package classifier

import (
	"encoding/csv"
	"io"
	"reflect"
	"strconv"

	"github.com/hyptool/hyptool/internal/render/spreadsheet"
)

// WriteCSV writes each item's name, its class, the probability of that, and those of all
// classes. The probabilities have a row for each item.
func (l Labelling) WriteCSV(w io.Writer, probabilities []float32, name func(item int) string) error {
	headings := []string{"id", "label", "probability"}
	for _, class := range l.Classes {
		headings = append(headings, "p_"+class)
	}
	return WriteTable(w, headings, len(l.Labels), func(item int) ([]string, []float32) {
		label := l.Labels[item]
		all := probabilities[item*len(l.Classes):][:len(l.Classes)]
		return []string{name(item), l.Classes[label]}, append([]float32{all[label]}, all...)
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
