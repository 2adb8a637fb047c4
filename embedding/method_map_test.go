package embedding

import (
	"bytes"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/learning/pointset"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
)

// sparseNetwork has hubs, hanging trees and some cycles.
func sparseNetwork(t *testing.T, nodes int) *csr.Graph {
	t.Helper()
	rng := rand.New(rand.NewPCG(1, 2))
	return must(csr.Numbered(nodes, graphtest.Attached(rng, nodes, 1).Sprinkle(rng, nodes, nodes/3)))(t)
}

func TestAMapRanksAndRoutesBetterThanDescentAndGainsByDimensions(t *testing.T) {
	g := sparseNetwork(t, 200)
	var last Scores
	for _, options := range []Options{{Method: "rsgd", Space: "poincare", Epochs: 100}, {}, {Dim: 8}} {
		s := scoreAll(t, must(Embed(t.Context(), g, options))(t))
		if s.MAP < last.MAP+0.03 || s.GreedySuccess < last.GreedySuccess+0.03 {
			t.Errorf("%+v: MAP %.3f and routing %.3f, after %.3f and %.3f",
				options, s.MAP, s.GreedySuccess, last.MAP, last.GreedySuccess)
		}
		last = s
	}
}

func TestAMapIsTheSameInEverySpaceAndOnAnyThreads(t *testing.T) {
	g := sparseNetwork(t, 40)
	for _, dim := range []int{2, 5} {
		options := Options{Method: "map", Dim: dim, Epochs: 12, Threads: 1}
		tiled := must(Embed(t.Context(), g, options))(t)
		options.Threads = 3
		if !bytes.Equal(stored(t, tiled), stored(t, must(Embed(t.Context(), g, options))(t))) {
			t.Errorf("dimension %d: threads change the map", dim)
		}
		want := distances(tiled)
		for _, options.Space = range []string{"poincare", "lorentz", "halfspace", "ltiling", "euclidean"} {
			e, err := Embed(t.Context(), g, options)
			if options.Space == "euclidean" || options.Space == "ltiling" && dim > 2 {
				if !errors.Is(err, ErrUnusable) {
					t.Errorf("%+v: %v", options, err)
				}
				continue
			}
			for i, got := range distances(must(Read(bytes.NewReader(stored(t, must(e, err)(t)))))(t)) {
				if math.Abs(got-want[i]) > 1e-6 {
					t.Fatalf("%+v: a distance is %v, and in htiling %v", options, got, want[i])
				}
			}
		}
	}
}

func TestTheDiskHoldsTheRimOfTheLargestMap(t *testing.T) {
	const nodes, radius = 50, 27
	e := &Embedding{graph: must(csr.Numbered(nodes, graphtest.Cycle(nodes)))(t)}
	e.points = pointset.New(pointset.HTiling, nodes, 2)
	for node := range int32(nodes) {
		// Neighbours are about 1 apart, where rounding shows most.
		sin, cos := math.Sincos(1 + float64(node)/math.Sinh(radius))
		pointset.Place(e.points, node, []float64{radius * cos, radius * sin})
	}
	_, maxError, err := e.Coordinates("poincare")
	if err != nil || maxError > 0.001 || math.Abs(pointset.Reach(e.points)-radius) > 1e-9 {
		t.Errorf("the radius is %v, and the error %v: %v", pointset.Reach(e.points), maxError, err)
	}
}

func TestAMapKeepsToItsLimitsAndSaysWhatItIgnores(t *testing.T) {
	g := withLengths(t, rand.New(rand.NewPCG(1, 1)), 30, graphtest.Cycle(30))
	if _, err := Embed(t.Context(), g, Options{Memory: 20_000}); !errors.Is(err, ErrMemoryLimit) {
		t.Errorf("with little memory: %v", err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	e, err := Embed(ctx, g, Options{Progress: func(at Progress) {
		if at.Done == at.Total/4 {
			stop()
		}
	}})
	if !errors.Is(err, context.Canceled) || !e.isPartial {
		t.Fatalf("stopped: %v", err)
	}
	if s := scoreAll(t, e); s.MAP != 1 {
		t.Errorf("with the cycle in order, the MAP is %v", s.MAP)
	}
	if len(e.Notices) != 1 || !strings.Contains(e.Notices[0], "ignores the lengths") {
		t.Errorf("notices: %q", e.Notices)
	}
}
