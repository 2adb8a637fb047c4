// Package experiment runs many independent, seeded jobs, and sums up their results. It
// also splits one search for δ over a Slurm array.
//
// An experiment works in a folder, where each job stores its result as it ends. Run again
// after an interrupt or a kill, it does only what is missing, and ends with the same
// bytes. A folder that holds a different plan, or other files and no plan, is left as it
// is, and the error is fs.ErrExist.
package experiment

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/csv"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"
)

// jobSeed depends on what a job is, not on its place in the plan, so a larger plan repeats
// the jobs of a smaller one. It has at most 15 digits, which is what spreadsheets keep.
func jobSeed(seed uint64, job ...any) uint64 {
	sum := sha256.Sum256(fmt.Appendln(nil, seed, job))
	return binary.LittleEndian.Uint64(sum[:]) >> 16
}

// writeCSV gives a column to each field of a struct, under its JSON key. A cell is empty
// where JSON omits the key. Text is written as it is, so it must not be a user's.
func writeCSV[Row any](w io.Writer, rows []Row) error {
	records := make([][]string, 1+len(rows))
	for field := range reflect.TypeFor[Row]().Fields() {
		key, option, _ := strings.Cut(field.Tag.Get("json"), ",")
		records[0] = append(records[0], key)
		for i, row := range rows {
			value, cell := reflect.ValueOf(row).FieldByIndex(field.Index), ""
			switch {
			case option == "omitzero" && value.IsZero():
			case value.CanFloat():
				cell = strconv.FormatFloat(value.Float(), 'f', -1, 64)
			default:
				cell = fmt.Sprint(value)
			}
			records[1+i] = append(records[1+i], cell)
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}
