package generators

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/csr"
)

func digest(values ...any) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, values...)))
}

// models has each generator at n nodes or so, and the digest of its edges for n = 1000
// and seed 1. Seeds are published, so a digest must never change.
var models = map[string]struct {
	golden string
	build  func(ctx context.Context, n int, o Options) (*csr.Graph, error)
}{
	"ba": {"46127a557ee07846", func(ctx context.Context, n int, o Options) (*csr.Graph, error) {
		return BarabasiAlbert(ctx, n, 3, o)
	}},
	"nws": {"3e3ff82ba07ba1df", func(ctx context.Context, n int, o Options) (*csr.Graph, error) {
		return NewmanWattsStrogatz(ctx, n, 6, 0.15, o)
	}},
	"planted": {"812e076ea27f35d1", func(ctx context.Context, n int, o Options) (*csr.Graph, error) {
		return withoutLabels(PlantedPartition(ctx, n, 7, 0.1, 0.002, o))
	}},
	"blocks": {"ecabe0a0a3236db3", func(ctx context.Context, n int, o Options) (*csr.Graph, error) {
		return withoutLabels(BlockModel(ctx, []int{n, 50}, mat.NewDense(2, 2, []float64{0.01, 0.002, 0.002, 0.3}), o))
	}},
	"tree": {"c669e824040dbc85", func(ctx context.Context, n int, o Options) (*csr.Graph, error) {
		return RandomTree(ctx, n, 20, o)
	}},
	"gnm": {"fc7805672e81f00e", func(ctx context.Context, n int, o Options) (*csr.Graph, error) {
		return Gnm(ctx, n, 3000, o)
	}},
	"hrg": {"6268249a6e151239", func(ctx context.Context, n int, o Options) (*csr.Graph, error) {
		return HyperbolicRandom(ctx, n, 8, 2.5, o)
	}},
	"warm hrg": {"bd2bb58b53c82e99", func(ctx context.Context, n int, o Options) (*csr.Graph, error) {
		return warmGraph(ctx, n, 0.5, o)
	}},
	"balanced": {"0b0a02e14c1628d5", func(ctx context.Context, n int, o Options) (*csr.Graph, error) {
		return BalancedTree(ctx, n/30, 2, o)
	}},
	"grid": {"166512d5d56eed98", func(ctx context.Context, n int, o Options) (*csr.Graph, error) {
		return Grid(ctx, n/30, 30, o)
	}},
	"cycle": {"82c4bd20f7dceec7", Cycle},
}

func TestAPublishedSeedKeepsItsGraph(t *testing.T) {
	for name, model := range models {
		if got := digest(edgesOf(must(model.build(t.Context(), 1000, seed(1))))); got != model.golden {
			t.Errorf("%s has the digest %s, want %s", name, got, model.golden)
		}
	}
	data, err := TreeDepth(t.Context(), TreeDepthOptions{Depth: 9, Features: 3, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	if got, want := digest(data.Split, fmt.Sprintf("%.3f", data.Features.Values)), "cf5923353a8aa6d3"; got != want {
		t.Errorf("treedepth has the digest %s, want %s", got, want)
	}
}

func TestOversizedGraphsAreRefusedBeforeMemoryIsTaken(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for _, n := range []int{10_000_000, math.MaxInt32, math.MaxInt} {
		for name, model := range models {
			if _, err := model.build(t.Context(), n, Options{Memory: 100 << 20}); err == nil || !strings.Contains(err.Error(), "limit") {
				t.Errorf("%s at %d nodes: %v", name, n, err)
			}
		}
		for _, options := range []TreeDepthOptions{{Depth: n}, {Branching: n}, {Features: n}} {
			options.Memory = 100 << 20
			if _, err := TreeDepth(t.Context(), options); err == nil || !strings.Contains(err.Error(), "limit") {
				t.Errorf("%+v: %v", options, err)
			}
		}
	}
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 1<<20 {
		t.Errorf("refusing took %d bytes", after.TotalAlloc-before.TotalAlloc)
	}
}

func TestMoreEdgesThanExpectedStayWithinTheLimit(t *testing.T) {
	// There is room for the 495 edges that are expected, and no more.
	const room = 495
	refused := 0
	for i := range 20 {
		g, _, err := PlantedPartition(t.Context(), 100, 1, 0.1, 0, Options{Seed: uint64(i), Memory: 100*bytesPerNode + room*bytesPerEdge + 1})
		if err != nil {
			refused++
		}
		if edges := must(withoutLabels(PlantedPartition(t.Context(), 100, 1, 0.1, 0, seed(i)))).EdgeCount(); (edges > room) != (err != nil) || g != nil && g.EdgeCount() != edges {
			t.Errorf("seed %d has %d edges, and the error %v", i, edges, err)
		}
	}
	if refused == 0 {
		t.Error("no seed went past the limit")
	}
}

func TestImpossibleParametersAreNamed(t *testing.T) {
	ctx, o, nan := t.Context(), Options{}, math.NaN()
	errorOf := func(_ any, err error) error { return err }
	blocks := func(sizes []int, p ...float64) error {
		return errorOf(withoutLabels(BlockModel(ctx, sizes, mat.NewDense(2, 2, p), o)))
	}
	for want, err := range map[string]error{
		"attach is 0":           errorOf(BarabasiAlbert(ctx, 5, 0, o)),
		"attach is 5":           errorOf(BarabasiAlbert(ctx, 5, 5, o)),
		"neighbors is 6":        errorOf(NewmanWattsStrogatz(ctx, 5, 6, 0, o)),
		"neighbors is 1":        errorOf(NewmanWattsStrogatz(ctx, 5, 1, 0, o)),
		"p is NaN":              errorOf(NewmanWattsStrogatz(ctx, 5, 2, nan, o)),
		"blocks is 6":           errorOf(withoutLabels(PlantedPartition(ctx, 5, 6, 0, 0, o))),
		"blocks is 0":           errorOf(withoutLabels(PlantedPartition(ctx, 5, 0, 0, 0, o))),
		"p-in is 1.5":           errorOf(withoutLabels(PlantedPartition(ctx, 5, 1, 1.5, 0, o))),
		"p-out is -1":           errorOf(withoutLabels(PlantedPartition(ctx, 5, 1, 0, -1, o))),
		"needs sizes":           errorOf(withoutLabels(BlockModel(ctx, []int{1}, nil, o))),
		"are 2 by 2":            blocks([]int{1, 1, 1}, 0, 0, 0, 0),
		"size is 0":             blocks([]int{1, 0}, 0, 0, 0, 0),
		"row 2, column 1 is 1":  blocks([]int{1, 1}, 0, 0, 1, 0),
		"row 2, column 2 is Na": blocks([]int{1, 1}, 0, 0, 0, nan),
		"has room for 6":        errorOf(RandomTree(ctx, 5, 7, o)),
		"has room for 0":        errorOf(RandomTree(ctx, 1, 1, o)),
		"have room for 10":      errorOf(Gnm(ctx, 5, 11, o)),
		"edges is -1":           errorOf(Gnm(ctx, 5, -1, o)),
		"branching is 0":        errorOf(BalancedTree(ctx, 0, 3, o)),
		"rows is -2":            errorOf(Grid(ctx, -2, -2, o)),
		"nodes is 2":            errorOf(Cycle(ctx, 2, o)),
		"memory is -1":          errorOf(Cycle(ctx, 3, Options{Memory: -1})),
		"degree is 3":           errorOf(HyperbolicRandom(ctx, 5, 3, 3, o)),
		"degree is NaN":         errorOf(HyperbolicRandom(ctx, 5, nan, 3, o)),
		"temperature is 1":      errorOf(warmGraph(ctx, 5, 1, o)),
		"temperature is NaN":    errorOf(warmGraph(ctx, 5, nan, o)),
		"temperature is -0.1":   errorOf(warmGraph(ctx, 5, -0.1, o)),
		"exponent is 2":         errorOf(HyperbolicRandom(ctx, 5, 1, 2, o)),
		"features is -1":        errorOf(TreeDepth(ctx, TreeDepthOptions{Features: -1})),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// endsSoon is a context that ends once it has been asked, so in the middle of the work.
type endsSoon struct {
	context.Context
	end context.CancelFunc
}

func (c endsSoon) Err() error {
	defer c.end()
	return c.Context.Err()
}

func TestAnEndedContextGivesNoGraph(t *testing.T) {
	for name, model := range models {
		ctx, end := context.WithCancel(t.Context())
		if g, err := model.build(endsSoon{ctx, end}, 5000, Options{}); g != nil || !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestErrorsSayTheirKind(t *testing.T) {
	_, errParameter := Cycle(t.Context(), -1, Options{})
	_, errMemory := Cycle(t.Context(), 1000, Options{Memory: 1})
	if !errors.Is(errParameter, ErrUnusable) || !errors.Is(errMemory, ErrMemoryLimit) {
		t.Errorf("got %v and %v", errParameter, errMemory)
	}
}
