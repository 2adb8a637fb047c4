package spreadsheet

import (
	"encoding/csv"
	"io"
	"reflect"
	"strconv"
)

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
			cells = append(cells, Guard(word))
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

// WritePoints writes a row for each point, with the columns id, x1, x2 and so on.
func WritePoints[F float32 | float64](w io.Writer, values []F, dim int, name func(point int) string) error {
	headings := []string{"id"}
	for i := range dim {
		headings = append(headings, "x"+strconv.Itoa(i+1))
	}
	return WriteTable(w, headings, len(values)/dim, func(point int) ([]string, []F) {
		return []string{name(point)}, values[point*dim:][:dim]
	})
}
