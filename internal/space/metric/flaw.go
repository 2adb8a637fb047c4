package metric

import (
	"fmt"
	"strconv"
	"strings"
)

// Flaw says which points keep some numbers from being a metric space.
type Flaw struct {
	// problem has {0}, {1} and so on for the points.
	problem string
	points  []int
}

func flaw(problem string, points ...int) error { return &Flaw{problem, points} }

func (f *Flaw) Error() string { return f.Describe(strconv.Itoa) }

// Describe is Error with the points called by other names than their numbers.
func (f *Flaw) Describe(name func(point int) string) string {
	var replacements []string
	for i, point := range f.points {
		replacements = append(replacements, fmt.Sprintf("{%d}", i), name(point))
	}
	return strings.NewReplacer(replacements...).Replace(f.problem)
}
