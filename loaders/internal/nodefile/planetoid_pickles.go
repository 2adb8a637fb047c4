package nodefile

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/arrays"
	"github.com/hyptool/hyptool/loaders/internal/npy"
	"github.com/hyptool/hyptool/loaders/internal/pickle"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// planetoidClasses are spelled as Python 2 did, and as later versions of the libraries do.
var planetoidClasses = []pickle.Class{
	"numpy.ndarray", "numpy.dtype", "numpy.core.multiarray._reconstruct", "numpy._core.multiarray._reconstruct",
	"scipy.sparse.csr.csr_matrix", "scipy.sparse._csr.csr_matrix",
	"collections.defaultdict", "__builtin__.list", "builtins.list",
}

// readPickle passes a file's object to convert, with the size of the file.
func readPickle[T any](ctx context.Context, path string, convert func(object *pickle.Object, size int) (T, error),
) (result T, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return result, err
	}
	// An array of bytes grows eightfold, and is copied.
	if err := stream.CheckMemory(16 * info.Size()); err != nil {
		return result, problem.InFile(path, err)
	}
	if !info.Mode().IsRegular() {
		return result, problem.InFile(path, problem.At(0, "this is no regular file: %s", problem.FetchAgain))
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return result, err
	}
	result, err = convertPickle(ctx, data, convert)
	return result, problem.InFile(path, err)
}

func convertPickle[T any](ctx context.Context, data []byte, convert func(*pickle.Object, int) (T, error),
) (result T, err error) {
	if err := stream.RefuseForeignText(stream.Text{Head: data}); err != nil {
		return result, err
	}
	value, err := pickle.Load(data, planetoidClasses, func(bytes int64) error {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return stream.CheckMemory(bytes)
	})
	if err != nil && !problem.IsExplained(err) {
		err = problem.At(0, "%v: %s", err, problem.FetchAgain)
	}
	if err != nil {
		return result, err
	}
	return convert(objectOf(value), len(data))
}

// objectOf returns an empty object for a value of another type.
func objectOf(value any) *pickle.Object {
	if object, ok := value.(*pickle.Object); ok {
		return object
	}
	return &pickle.Object{}
}

func textAt(items []any, position int) []byte {
	if position >= len(items) {
		return nil
	}
	text, _ := items[position].([]byte)
	return text
}

func naturalsOf(items []any) (numbers []int, ok bool) {
	for _, item := range items {
		number, ok := item.(int)
		if !ok || number < 0 || number > npy.MaxLen {
			return nil, false
		}
		numbers = append(numbers, number)
	}
	return numbers, true
}

func notPlanetoid(expected string) error {
	return problem.At(0, "the pickle is not the %s that a Planetoid file of this name holds: %s",
		expected, problem.FetchAgain)
}

// pickledArray opens an ndarray, whose state is a version, the shape, the type, whether
// it is in Fortran's order, and the bytes. It returns what arrays would find in a .npy file.
func pickledArray(value any, dimensions int) (*arrays.File, arrays.Array, error) {
	state := objectOf(objectOf(value).State).Items
	if len(state) != 5 {
		return nil, arrays.Array{}, notPlanetoid("array")
	}
	shape, ok := naturalsOf(objectOf(state[1]).Items)
	dtype := objectOf(state[2])
	raw := textAt(state, 4)
	descr := slices.Concat(textAt(objectOf(dtype.State).Items, 1), textAt(dtype.Args, 0))
	if !ok || len(shape) != dimensions || !regexp.MustCompile(`^[<>|][fiub]\d$`).Match(descr) {
		return nil, arrays.Array{}, notPlanetoid("array")
	}
	content := io.MultiReader(bytes.NewReader(npy.Header(string(descr), state[3] == true, shape...)), bytes.NewReader(raw))
	opened, err := npy.Open(content)
	if err != nil || opened.Len*opened.ItemBytes != len(raw) || dimensions == 2 && opened.Len == 0 {
		return nil, arrays.Array{}, notPlanetoid("array")
	}
	source := &stream.Source{Meter: &stream.Meter{Ctx: context.Background()}}
	return &arrays.File{Source: source}, arrays.Array{Array: opened, Rest: content}, nil
}

func pickledVector[T float64 | int64](value any) ([]T, error) {
	a, opened, err := pickledArray(value, 1)
	if err != nil {
		return nil, err
	}
	return arrays.Load[T](a, opened)
}

// pickledFeatures reads a csr_matrix, whose state is a dictionary of its attributes.
func pickledFeatures(matrix *pickle.Object, _ int) (*featureRows, error) {
	attributes := map[string]any{}
	for pair := range slices.Chunk(objectOf(matrix.State).Items, 2) {
		if name := textAt(pair, 0); len(name) <= len("indices") {
			attributes[string(name)] = pair[len(pair)-1]
		}
	}
	shape, _ := naturalsOf(objectOf(attributes["_shape"]).Items)
	if !strings.HasSuffix(string(matrix.Class), "csr_matrix") || len(shape) != 2 || slices.Min(shape) < 1 {
		return nil, notPlanetoid("sparse matrix")
	}
	m := arrays.Sparse{Shape: [2]int(shape)}
	var errs [3]error
	m.Starts, errs[0] = pickledVector[int64](attributes["indptr"])
	m.Indices[1], errs[1] = pickledVector[int64](attributes["indices"])
	m.Values, errs[2] = pickledVector[float64](attributes["data"])
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	if !m.IsSound() {
		return nil, notPlanetoid("sparse matrix")
	}
	return compressedRows(&m)
}

// oneHot is the labels of some rows.
type oneHot struct {
	labels  []int32
	classes int
}

func pickledLabels(matrix *pickle.Object, _ int) (oneHot, error) {
	a, opened, err := pickledArray(matrix, 2)
	if err != nil {
		return oneHot{}, err
	}
	labels, err := arrays.ReadOneHot(a, opened)
	return oneHot{labels, opened.Shape[1]}, err
}

// pickledEdges reads a dictionary of each node's neighbours. A node's own entry counts as a loop.
func pickledEdges(graph *pickle.Object, size int) (edges [][2]int, err error) {
	for pair := range slices.Chunk(graph.Items, 2) {
		list, isList := pair[len(pair)-1].(*pickle.Object)
		// Many nodes could share one long list, which would be no longer in the file.
		if !isList || len(edges)+len(list.Items) > size {
			return nil, notPlanetoid("dictionary of neighbours")
		}
		ends, ok := naturalsOf(append(pair[:1:1], list.Items...))
		if !ok {
			return nil, notPlanetoid("dictionary of neighbours")
		}
		for _, end := range ends {
			edges = append(edges, [2]int{ends[0], end})
		}
	}
	if len(edges) == 0 {
		return nil, notPlanetoid("dictionary of neighbours")
	}
	return edges, nil
}
