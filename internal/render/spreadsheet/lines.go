package spreadsheet

import (
	"bufio"
	"io"
	"strconv"
)

// WriteLines writes a line for each point: its name, which must be one word, and its coordinates, apart
// by blanks. It is for programs and not for spreadsheets, so there are no headings, and names stay as they are.
func WriteLines(w io.Writer, values []float64, columns int, name func(point int) string) error {
	text := bufio.NewWriter(w)
	var line []byte
	for point := range len(values) / columns {
		line = append(line[:0], name(point)...)
		for _, coordinate := range values[point*columns:][:columns] {
			line = strconv.AppendFloat(append(line, ' '), coordinate, 'g', -1, 64)
		}
		line = append(line, '\n')
		// Flush repeats the first error of any write.
		_, _ = text.Write(line)
	}
	return text.Flush()
}
