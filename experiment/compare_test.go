package experiment

import (
	"context"
	"errors"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/generators"
	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/hgcn"
	"github.com/hyptool/hyptool/internal/learning/pointset"
	"github.com/hyptool/hyptool/internal/learning/rsgd"
	"github.com/hyptool/hyptool/internal/resume/jobs"
	"github.com/hyptool/hyptool/nn"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func graphData(g *csr.Graph) Data { return Data{Name: "graph", Nodes: &dataset.Nodes{Graph: g}} }

func ternaryTree(nodes int, extra float64) *csr.Graph {
	return must(hierarchy(context.Background(), nodes, extra, generators.Options{}))
}

func compare(t *testing.T, folder string, data Data, options CompareOptions) *CompareResult {
	t.Helper()
	options.Device = "cpu"
	result, err := Compare(t.Context(), folder, data, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestATreeInThePlaneIsHyperbolicAndAGridIsNot(t *testing.T) {
	options := CompareOptions{Dims: []int{2}, Runs: 5, Trials: 3}
	tree := compare(t, t.TempDir(), graphData(ternaryTree(64, 0)), options)
	if d := tree.ByDim[0]; tree.Verdict != hyperbolic || tree.BreakpointDim != nil || d.NearlyFlat || d.Advantage.Low < 0.05 || tree.Measurement.Delta != 0 {
		t.Errorf("a tree gives %+v", tree.Comparison)
	}
	grid := compare(t, t.TempDir(), graphData(must(generators.Grid(t.Context(), 8, 8, generators.Options{}))), options)
	if grid.Verdict == hyperbolic || *grid.BreakpointDim != 2 || !grid.ByDim[0].NearlyFlat || grid.Measurement.Delta != 7 {
		t.Errorf("a grid gives %+v", grid.Comparison)
	}
}

func TestPointsAreGivenTheGeometryThatTheyComeFrom(t *testing.T) {
	rng, points := rand.New(rand.NewPCG(1, 1)), mat.NewDense(200, 2, nil)
	for i := range 200 {
		sin, cos := math.Sincos(2 * math.Pi * rng.Float64())
		radius := math.Tanh(1.5 * math.Sqrt(rng.Float64()))
		points.SetRow(i, []float64{radius * sin, radius * cos})
	}
	options := CompareOptions{Dims: []int{2}, Runs: 4, Trials: 3, Sample: 48, Seed: 5}
	flat := compare(t, t.TempDir(), Data{Points: points}, options)
	if flat.Verdict != noDifference || flat.ByDim[0].Euclidean > 0.01 {
		t.Errorf("the plane gives %+v", flat.Comparison)
	}
	curved := compare(t, t.TempDir(), Data{Points: points, Metric: gromov.Poincare}, options)
	if c := curved.ByDim[0].Curvature; curved.Verdict != hyperbolic || c < 0.8 || c > 1.3 {
		t.Errorf("the disc of curvature −1 gives %+v", curved.Comparison)
	}
	want := must(gromov.DeltaOfPoints(t.Context(), points, gromov.Poincare, gromov.Options{Sample: 48, Seed: 5}))
	if !reflect.DeepEqual(*curved.Measurement, want) {
		t.Errorf("δ is %+v, and of the same sample %+v", *curved.Measurement, want)
	}
}

func TestDistancesAndLengthsInAnyUnitGiveOneVerdict(t *testing.T) {
	const nodes, unit = 40, 1024
	var b csr.Builder
	tree := ternaryTree(nodes, 0)
	for v := int64(1); v < nodes; v++ {
		if err := b.AddEdgeWithLength(tree.Name((v-1)/3), tree.Name(v), unit); err != nil {
			t.Fatal(err)
		}
	}
	space, distances := must((&jobData{Data: graphData(tree)}).space()), mat.NewDense(nodes, nodes, nil)
	for v := range nodes {
		space.Row(distances.RawRowView(v), int32(v))
	}
	options := CompareOptions{Dims: []int{2}, Runs: 2, Trials: 2}
	want := compare(t, t.TempDir(), graphData(tree), options).ByDim[0]
	for factor, data := range map[float64]Data{1: {Distances: distances}, unit * unit: {Nodes: &dataset.Nodes{Graph: b.Graph()}, Weighted: true}} {
		got := compare(t, t.TempDir(), data, options).ByDim[0]
		if math.Abs(got.Advantage.Value-want.Advantage.Value)+math.Abs(got.Reach-want.Reach)+math.Abs(factor*got.Curvature-want.Curvature) > 1e-6 {
			t.Errorf("got %+v, want %+v with c over %v", got, want, factor)
		}
	}
}

func TestAModelAgainstItselfIsNoDifference(t *testing.T) {
	settings := CompareOptions{Dims: []int{2}, Runs: 4, Trials: 1}.settings(firstProtocol, tasks)
	s := must(newSubject(t.Context(), Data{Nodes: withRegions(ternaryTree(64, 1), 1)}, givenFamily, settings))
	s.Nodes.Features = nil
	c := &comparer{
		Site: jobs.Site[compareSettings]{Settings: settings}, data: []*jobData{{Data: s.Data}},
		threads: 1,
	}
	for _, task := range tasks {
		// With other seeds the two sides differ, by chance alone.
		for _, shift := range []uint64{0, 100} {
			s.rows = nil
			for run := range uint64(settings.Runs) {
				for i, side := range []string{hyperbolic, euclidean} {
					job := compareJob{Task: task, Dim: 2, Model: hyperbolic, Seed: run + uint64(i)*shift}
					result := must(c.do(t.Context(), job))
					job.Model = side
					s.take(job, result)
				}
			}
			got := s.comparison(task, settings)
			if got.Verdict != noDifference || (got.ByDim[0].Advantage.Value == 0) != (shift == 0) {
				t.Errorf("%s with seeds %d apart: %+v", task, shift, got)
			}
		}
	}
}

func TestTheTwoSidesOfATrialDifferInCurvatureAlone(t *testing.T) {
	nodes := withRegions(ternaryTree(64, 1), 1)
	for _, task := range []string{classify, link} {
		for number := range 12 {
			train := func(model string) hgcn.Run {
				o := compareSettings{Protocol: latestProtocol}.trial(task, Data{}, number).network(task, model, 4)
				if o.Epochs, o.Device, o.Threads = 10, "cpu", 1; model == hyperbolic {
					o.Curvature, o.LearnCurvature = flat, new(false)
				}
				run := must(hgcn.Train(t.Context(), nodes, o)).Runs[0]
				run.Settings.Curvature = 0
				return run
			}
			a, b := train(hyperbolic), train(euclidean)
			if !reflect.DeepEqual(a.Settings, b.Settings) || *a.Settings.Patience != 0 || a.BestEpoch != b.BestEpoch || a.Test.Accuracy != b.Test.Accuracy {
				t.Errorf("%s, trial %d: flattened, the one side gives\n%+v, and the other\n%+v", task, number, a, b)
			}
		}
	}
}

func TestTuningLooksAtValidationScoresAlone(t *testing.T) {
	tried := []jobResult{{Validation: 0.5, Test: 0.9}, {}, {Validation: 0.7, Test: 0.5}, {Validation: 0.3, Test: 0.6}, {Validation: 0.7, Test: 0.1}}
	c := &comparer{Site: jobs.Site[compareSettings]{Settings: compareSettings{Trials: len(tried)}}}
	for task, want := range map[string]int{classify: 3, distortion: 4} {
		best := must(c.tune(task, func(number int) (jobResult, error) {
			if number == 1 {
				return jobResult{}, nn.ErrNotFinite
			}
			return tried[number], nil
		}))
		if best.Trial != want || best.Test != tried[want-1].Test || best.FailedTrials != 1 {
			t.Errorf("%s chooses %+v", task, best)
		}
	}
	if _, err := c.tune(link, func(int) (jobResult, error) { return jobResult{}, nn.ErrNotFinite }); !errors.Is(err, nn.ErrNotFinite) {
		t.Errorf("with no finite trial the error is %v", err)
	}
}

func TestHeldOutPairsAreTrueAndNeverTrainedOn(t *testing.T) {
	for nodes, want := range map[int]int{9: 36, 300: 300 * pairsPerPoint} {
		path := jobData{Data: graphData(must(generators.Grid(t.Context(), 1, nodes, generators.Options{})))}
		p, seen := must(path.dividePairs(t.Context(), 1024, 1)), map[[2]int32]bool{}
		for _, pair := range slices.Concat(p.train, p.validation, p.test) {
			if seen[[2]int32{pair.A, pair.B}] || pair.A <= pair.B || pair.Distance != float64(pair.A-pair.B) {
				t.Fatalf("%+v is repeated or wrong", pair)
			}
			seen[[2]int32{pair.A, pair.B}] = true
		}
		if len(seen) != want || len(p.test) != want/10 || len(p.validation) != want/10 {
			t.Errorf("%d nodes give %d pairs, of which %d and %d are held out", nodes, len(seen), len(p.validation), len(p.test))
		}
	}
	points := pointset.New(pointset.Euclidean, 2, 2)
	points.Move(1, []float64{3, 4})
	if got := distortionOf(points, 2, []rsgd.Pair{{B: 1, Distance: 2}, {B: 1, Distance: 5}, {B: 1, Distance: 0.01}}); math.Abs(got-(0.25+0.5+1)/3) > 1e-12 {
		t.Errorf("the distortion is %v", got)
	}
}

// outcomeOf compares made-up scores: each dimension has a lead, a noise and a reach.
func outcomeOf(runs int, byDim ...[3]float64) Comparison {
	s, settings := &subject{Data: Data{Nodes: &dataset.Nodes{}}}, compareSettings{Runs: runs}
	for i, d := range byDim {
		dim, level := 2<<i, 0.5+0.1*float64(i)
		settings.Dims = append(settings.Dims, dim)
		for run := range runs {
			score := level + d[0] + d[1]*float64(run%3-1)
			s.take(compareJob{Task: classify, Dim: dim, Model: hyperbolic}, jobResult{Trial: 1, Validation: score, Test: score, Reach: d[2]})
			s.take(compareJob{Task: classify, Dim: dim, Model: euclidean}, jobResult{Trial: 1, Validation: level, Test: level, Majority: 0.505})
		}
	}
	return s.comparison(classify, settings)
}

func TestVerdicts(t *testing.T) {
	win, loss, draw := [3]float64{0.04, 0.01, 2}, [3]float64{-0.04, 0.01, 2}, [3]float64{0, 0.01, 2}
	// Alone, this lead has t = 3.3 with 5 degrees of freedom: enough for one interval, and not for one of four.
	narrow := [3]float64{0.012, 0.01, 2}
	for _, c := range []struct {
		got        Comparison
		verdict    string
		breakpoint int
		says       string
	}{
		{outcomeOf(6, win, win, draw, draw), hyperbolic, 8, "at dimensions 2 and 4, by up to 0.04. From dimension 8"},
		{outcomeOf(6, win, draw, win), hyperbolic, 0, "has not caught up"},
		{outcomeOf(6, win, loss), euclidean, 4, "Euclidean model has the better accuracy at dimension 4"},
		{outcomeOf(6, loss), noDifference, 2, "neither beats a blind guess"},
		{outcomeOf(6, loss, win), hyperbolic, 0, "At dimension 2 neither beats a blind guess"},
		{outcomeOf(6, [3]float64{0.04, 0.01, 0.3}), noDifference, 2, "no evidence for curvature"},
		{outcomeOf(6, [3]float64{0.004, 0, 2}), noDifference, 2, "Neither"},
		{outcomeOf(1, win), noDifference, 2, "One run"},
		{outcomeOf(6, narrow), hyperbolic, 0, "by 0.012"},
		{outcomeOf(6, narrow, draw, draw, draw), noDifference, 2, "Neither"},
	} {
		breakpoint := 0
		if c.got.BreakpointDim != nil {
			breakpoint = *c.got.BreakpointDim
		}
		if c.got.Verdict != c.verdict || breakpoint != c.breakpoint || !strings.Contains(c.got.Explanation, c.says) {
			t.Errorf("want %s, %d and %q; got %d in %+v", c.verdict, c.breakpoint, c.says, breakpoint, c.got)
		}
	}
}

func TestRunsThatAgreeOnOneTestEdgeProveNothing(t *testing.T) {
	settings := CompareOptions{Dims: []int{2}, Runs: 2}.settings(latestProtocol, []string{link})
	for nodes, want := range map[int]string{12: noDifference, 120: hyperbolic} {
		s := must(newSubject(t.Context(), graphData(ternaryTree(nodes, 0.5)), givenFamily, settings))
		for range settings.Runs {
			s.take(compareJob{Task: link, Dim: 2, Model: hyperbolic}, jobResult{Test: 1, Reach: 2})
			s.take(compareJob{Task: link, Dim: 2, Model: euclidean}, jobResult{})
		}
		if got := s.comparison(link, settings); got.Verdict != want {
			t.Errorf("%d nodes give %+v", nodes, got)
		}
	}
}

func TestLinksOfATreeAreCalledDegenerate(t *testing.T) {
	for extra, want := range map[float64]bool{0: true, 0.5: false} {
		r := compare(t, t.TempDir(), graphData(ternaryTree(64, extra)), CompareOptions{Task: link, Dims: []int{2}, Runs: 2, Trials: 1})
		if r.Degenerate != want || strings.Contains(r.Explanation, "breaks it apart") != want || r.ByDim[0].MLP != nil {
			t.Errorf("with extra edges %v: %+v", extra, r.Comparison)
		}
	}
}

func TestAVerdictWithoutAMeasurementIsStillCalledDegenerate(t *testing.T) {
	options := CompareOptions{Task: link, Dims: []int{2}, Runs: 1, Trials: 1, Memory: 1, Device: "cpu"}
	r, err := Compare(t.Context(), t.TempDir(), graphData(must(generators.RandomTree(t.Context(), 200, 20, generators.Options{}))), options)
	if !errors.Is(err, gromov.ErrMemoryLimit) || r.Measurement != nil || r.Verdict == "" || !r.Degenerate {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestAComparisonDoesNotWaitForDelta(t *testing.T) {
	defer func(usual time.Duration) { compareSearchTime = usual }(compareSearchTime)
	compareSearchTime = 1
	folder := t.TempDir()
	r := compare(t, folder, graphData(must(generators.RandomTree(t.Context(), 2000, 1500, generators.Options{}))), CompareOptions{Dims: []int{2}, Runs: 1, Trials: 1, Sample: 32})
	if m := r.Measurement; m.Exact || m.Delta >= m.UpperBound || r.Verdict == "" || !strings.Contains(r.Notices[len(r.Notices)-1], "proven bounds") {
		t.Errorf("%+v, %+v", r, m)
	}
	if page := must(os.ReadFile(filepath.Join(folder, "report.html"))); strings.Contains(string(page), "NaN") {
		t.Error("the page shows a NaN")
	}
}

func TestUnusableDataLeavesNoFolder(t *testing.T) {
	tree := ternaryTree(20, 0)
	labelled := func(labels ...int32) Data {
		labels = append(labels, slices.Repeat([]int32{-1}, 20-len(labels))...)
		return Data{Nodes: &dataset.Nodes{Graph: tree, Labels: labels, Classes: []string{"a", "b"}}}
	}
	tiny := mat.NewDense(8, 8, nil)
	tiny.Apply(func(i, j int, _ float64) float64 { return 1e-200 * math.Abs(float64(i-j)) }, tiny)
	for says, c := range map[string]struct {
		task string
		data Data
	}{
		"give one of":   {"", Data{}},
		"no labels":     {classify, graphData(tree)},
		"two classes":   {"", labelled(0, 0, 0, 0, 0)},
		"too few":       {"", labelled(0, 1)},
		"3 edges":       {link, graphData(ternaryTree(3, 0))},
		"needs a graph": {link, Data{Points: mat.NewDense(9, 1, nil)}},
		"8 different":   {"", Data{Points: mat.NewDense(9, 1, nil)}},
		"one component": {"", graphData(ternaryTree(7, 0))},
		"triangle":      {"", Data{Distances: mat.NewDense(3, 3, []float64{0, 1, 5, 1, 0, 1, 5, 1, 0})}},
		"scale them up": {"", Data{Distances: tiny}},
	} {
		folder := filepath.Join(t.TempDir(), "new")
		result, err := Compare(t.Context(), folder, c.data, CompareOptions{Task: c.task})
		if _, missing := os.Stat(folder); result != nil || !errors.Is(err, ErrUnusable) || !strings.Contains(err.Error(), says) || missing == nil {
			t.Errorf("want %q, got %v", says, err)
		}
	}
}

func TestAnInterruptedComparisonResumesToTheSameBytes(t *testing.T) {
	data := Data{Name: "<b>=x", Nodes: withRegions(ternaryTree(64, 0.5), 1)}
	options := CompareOptions{Dims: []int{3, 2}, Runs: 2, Trials: 1, Threads: 3, Device: "cpu"}
	whole, resumed := t.TempDir(), t.TempDir()
	if d := compare(t, whole, data, options).ByDim[0]; d.Dim != 2 || *d.MLP <= 0 || *d.Majority < 1.0/8 {
		t.Errorf("the baselines are missing from %+v", d)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options.Threads, options.Progress = 1, func(done, _ int) {
		if done == 8 {
			cancel()
		}
	}
	part, err := Compare(ctx, resumed, data, options)
	if !errors.Is(err, context.Canceled) || part.Verdict != "" || len(part.ByDim) != 1 || part.Measurement == nil {
		t.Fatalf("an interrupt gives %+v, %v", part, err)
	}
	compare(t, resumed, data, options)
	for _, file := range []string{"results.csv", "report.html"} {
		wantSameFile(t, filepath.Join(resumed, file), filepath.Join(whole, file))
	}
	if page := string(must(os.ReadFile(filepath.Join(whole, "report.html")))); strings.Contains(page, data.Name) || strings.Contains(page, "0x") {
		t.Error("the page has the name as markup, or an address for a score")
	}
	data.Nodes.Labels[0]++
	data.Nodes.Labels[0] %= 8
	if _, err := Compare(t.Context(), resumed, data, options); !errors.Is(err, fs.ErrExist) {
		t.Errorf("other data gives %v", err)
	}
}
