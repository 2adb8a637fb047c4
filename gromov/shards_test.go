package gromov

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/gromov/internal/searchtest"
	"github.com/hyptool/hyptool/internal/resume/ledger"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
	"github.com/hyptool/hyptool/internal/testkit/metrictest"
)

// trial is a search, and a check of any of its results against brute force.
type trial struct {
	measure func(context.Context, Options) (Result, error)
	check   func(Result)
}

// randomTrial takes graphs and real distances in turn.
func randomTrial(t *testing.T, c graphtest.Case) trial {
	tuning := searchtest.LowTuning(c.Rand)
	if c.Seed%3 > 0 {
		g, want := randomUnion(c)
		return trial{
			func(ctx context.Context, options Options) (Result, error) { return delta(ctx, g, options, tuning) },
			func(r Result) { checkPartial(t, c.Seed, g, r, want) },
		}
	}
	input := randomRealCase(c)
	want := metrictest.Delta(input.distances)
	return trial{
		func(ctx context.Context, options Options) (Result, error) { return input.measure(ctx, options, tuning) },
		func(r Result) { input.check(t, c.Seed, r, want) },
	}
}

func TestShardsThatStopAnywhereLeaveTrueBoundsAndThePlainResult(t *testing.T) {
	for c := range graphtest.Cases(300, 50) {
		trial, shared, tasks := randomTrial(t, c), ledger.New(), 1+c.Rand.IntN(5)
		plain := must(trial.measure(t.Context(), Options{}))
		// Some shards never run, and some run twice.
		for range 4 {
			stopping := searchtest.EndAfter(c.Rand.IntN(1 << c.Rand.IntN(12)))
			r, _ := trial.measure(stopping, Options{ledger: shared.Shard(c.Rand.IntN(tasks), tasks), Threads: 1 + c.Rand.IntN(3)})
			trial.check(r)
		}
		if got, err := trial.measure(t.Context(), Options{ledger: shared.Shard(0, tasks)}); err != nil || !same(got, plain) {
			t.Fatalf("seed %d:\n got %+v, %v\nwant %+v", c.Seed, got, err, plain)
		}
	}
}

// inTurn is a context that lets another task run whenever it has stored a part, as if
// each had a machine.
type inTurn struct {
	context.Context
	own            *ledger.Ledger
	stored         int
	paused, resume chan struct{}
}

func (c *inTurn) Err() error {
	if stored := len(c.own.Own()); stored > c.stored {
		c.stored = stored
		c.paused <- struct{}{}
		<-c.resume
	}
	return nil
}

// runInTurn returns how many parts each task has computed.
func runInTurn(t *testing.T, tasks, alive int, measure func(context.Context, *ledger.Ledger) Result) (parts []int) {
	want := measure(t.Context(), nil)
	var all []*inTurn
	for task := range alive {
		c := &inTurn{Context: t.Context(), own: ledger.New().Shard(task, tasks), paused: make(chan struct{}), resume: make(chan struct{})}
		all = append(all, c)
		go func() {
			defer close(c.paused)
			<-c.resume
			if got := measure(c, c.own); !same(got, want) {
				t.Errorf("task %d of %d:\n got %+v\nwant %+v", task, tasks, got, want)
			}
		}()
	}
	for running := slices.Clone(all); len(running) > 0; {
		running = slices.DeleteFunc(running, func(c *inTurn) bool {
			c.resume <- struct{}{}
			_, goesOn := <-c.paused
			return !goesOn
		})
		for _, c := range all {
			for _, other := range all {
				other.own.Learn(c.own.Own())
			}
		}
	}
	for _, c := range all {
		parts = append(parts, len(c.own.Own()))
	}
	return parts
}

func TestShardsSplitTheWork(t *testing.T) {
	points := must(metric.NewPoints(metrictest.InBall(metrictest.Gaussian(rand.New(rand.NewPCG(1, 1)), 300, 2, 1, 0)), metric.Poincare))
	measure := func(ctx context.Context, l *ledger.Ledger) Result {
		return must(deltaOfSpace(ctx, points, 0, Options{Threads: 1, ledger: l}, search.DefaultTuning()))
	}
	alone := runInTurn(t, 1, 1, measure)[0]
	for _, alive := range []int{4, 3} {
		parts := runInTurn(t, 4, alive, measure)
		if alone < 100 || slices.Max(parts) > alone/2 {
			t.Errorf("%d tasks of 4 computed %v parts, and one alone %d", alive, parts, alone)
		}
	}
}
