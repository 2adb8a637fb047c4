package metric

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/render/display"
)

// Flaw says which points keep some numbers from being a metric space. It is fault.ErrUnusable.
type Flaw struct {
	// problem has {0}, {1} and so on for the points.
	problem string
	points  []int
	// name is nil while the points go by their numbers.
	name func(id int64) string
}

func flaw(problem string, points ...int) error { return &Flaw{problem: problem, points: points} }

func (f *Flaw) Error() string {
	var replacements []string
	for i, point := range f.points {
		name := strconv.Itoa(point)
		if f.name != nil {
			name = display.Word(f.name(int64(point)))
		}
		replacements = append(replacements, fmt.Sprintf("{%d}", i), name)
	}
	return strings.NewReplacer(replacements...).Replace(f.problem)
}

func (f *Flaw) Unwrap() error { return fault.ErrUnusable }

// NameFlaw returns a *Flaw with its points called by their names, and any other error as it is.
func NameFlaw(err error, name func(id int64) string) error {
	if f, ok := errors.AsType[*Flaw](err); ok {
		return &Flaw{problem: f.problem, points: f.points, name: name}
	}
	return err
}

// BrokenTriangle returns the points of an error of CheckTriangles. The first two are too far apart.
func BrokenTriangle(err error) (points [3]int, ok bool) {
	f, isFlaw := errors.AsType[*Flaw](err)
	if !isFlaw || len(f.points) != len(points) {
		return points, false
	}
	return [3]int(f.points), true
}
