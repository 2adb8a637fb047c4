// Package experiment runs many independent, seeded jobs, and sums up their results.
//
// An experiment works in a folder, where each job stores its result as it ends. Run again
// after an interrupt or a kill, it does only what is missing, and ends with the same
// bytes. A folder that holds a different plan, or other files and no plan, is left as it
// is, and the error is fs.ErrExist.
package experiment

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
)

// jobSeed depends on what a job is, not on its place in the plan, so a larger plan repeats
// the jobs of a smaller one. It has at most 15 digits, which is what spreadsheets keep.
func jobSeed(seed uint64, job ...any) uint64 {
	sum := sha256.Sum256(fmt.Appendln(nil, seed, job))
	return binary.LittleEndian.Uint64(sum[:]) >> 16
}
