package experiment

import (
	"context"
	"errors"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/generators"
	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
)

func survey(t *testing.T, folder string, options SurveyOptions) *SurveyResult {
	t.Helper()
	result, err := Survey(t.Context(), folder, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func wantSameFile(t *testing.T, got, want string) {
	t.Helper()
	gotText, errGot := os.ReadFile(got)
	wantText, errWant := os.ReadFile(want)
	if err := errors.Join(errGot, errWant); err != nil || !slices.Equal(gotText, wantText) {
		t.Errorf("%s differs from %s; the error is %v", got, want, err)
	}
}

func TestThePlanIsThatOfTheThesis(t *testing.T) {
	_, plan := planSurvey(SurveyOptions{}.withDefaults())
	parameters, seeds := map[int][]int{}, map[uint64]bool{}
	for _, job := range plan {
		parameters[job.Nodes], seeds[job.Seed] = append(parameters[job.Nodes], job.Attach+job.Neighbors+job.Blocks), true
	}
	// ln 2⁷ is 4.852, and ln 2¹⁵ is 10.397.
	for nodes, want := range map[int][]int{
		1 << 7:  {5, 10, 15, 20, 25, 10, 15, 19, 24, 26, 17, 13, 10, 9, 0},
		1 << 15: {5, 10, 15, 20, 25, 21, 31, 42, 52, 3152, 2838, 2580, 2366, 2185, 0},
	} {
		if !slices.Equal(parameters[nodes], want) {
			t.Errorf("at %d nodes: %v", nodes, parameters[nodes])
		}
	}
	if len(parameters) != 9 || len(seeds) != 9*15 {
		t.Errorf("%d sizes and %d seeds", len(parameters), len(seeds))
	}
}

// distancesOf makes a row's graph again from what the row says.
func distancesOf(t *testing.T, r SurveyRow) graphtest.Matrix {
	t.Helper()
	job := surveyJob{Family: r.Family, Nodes: r.Nodes, Attach: r.Attach, Neighbors: r.Neighbors, P: r.P, Blocks: r.Blocks, PIn: r.PIn, POut: r.POut}
	g, err := job.generate(t.Context(), generators.Options{Seed: r.Seed})
	if err != nil || g.EdgeCount() != r.Edges || r.Components != 1 {
		t.Fatalf("%+v: %v", r, err)
	}
	offsets, targets := g.Adjacency()
	return graphtest.Distances(adjacency.Graph{Offsets: offsets, Targets: targets})
}

func fourPointValue(d graphtest.Matrix, w, x, y, z int) float64 {
	sums := []int{d[w][x] + d[y][z], d[w][y] + d[x][z], d[w][z] + d[x][y]}
	slices.Sort(sums)
	return float64(sums[2]-sums[1]) / 2
}

func TestRowsAgreeWithBruteForce(t *testing.T) {
	if testing.Short() {
		t.Skip("runs a survey")
	}
	const n = 40
	for _, row := range survey(t, t.TempDir(), SurveyOptions{MinNodes: n, MaxNodes: n}).Rows {
		d := distancesOf(t, row)
		var largest, sum, sets, diameter float64
		for w := range n {
			diameter = max(diameter, float64(slices.Max(d[w])))
			for x := range w {
				for y := range x {
					for z := range y {
						value := fourPointValue(d, w, x, y, z)
						largest, sum, sets = max(largest, value), sum+value, sets+1
					}
				}
			}
		}
		got := [6]float64{row.Delta, row.Diameter, row.RelativeDelta, row.MeanDelta, row.MeanLow, row.MeanHigh}
		if want := [6]float64{largest, diameter, 2 * largest / diameter, sum / sets, sum / sets, sum / sets}; got != want {
			t.Errorf("%+v, want %v", row, want)
		}
	}
}

func TestASampledMeanIsRightWhateverTheLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("needs all distances of 2,500 nodes")
	}
	const n, draws = 2500, 400_000
	job := surveyJob{Family: "nws", Nodes: n, Neighbors: 16, P: 0.15, Seed: 1}
	m, err := job.measure(t.Context(), gromov.Options{Threads: 3})
	if other, errOther := job.measure(t.Context(), gromov.Options{Threads: 1, Memory: 64 << 20}); err != nil || errOther != nil || m != other {
		t.Fatalf("%+v, %v against %+v, %v", m, err, other, errOther)
	}
	d, rng, mean := distancesOf(t, job.row(m)), rand.New(rand.NewPCG(1, 1)), 0.0
	for drawn := 0; drawn < draws; {
		if w, x, y, z := rng.IntN(n), rng.IntN(n), rng.IntN(n), rng.IntN(n); w != x && w != y && w != z && x != y && x != z && y != z {
			mean, drawn = mean+fourPointValue(d, w, x, y, z)/draws, drawn+1
		}
	}
	// Twice the 95% margin is four standard errors.
	if width := m.MeanHigh - m.MeanLow; math.Abs(mean-m.MeanDelta) > width || width > 0.02 {
		t.Errorf("%+v, and independent draws give %v", m, mean)
	}
}

func TestOnlyDeltaLooksBeyondTheLargestComponent(t *testing.T) {
	squareAndPath, _ := csr.Numbered(9, [][2]int32{{0, 1}, {1, 2}, {2, 3}, {3, 0}, {4, 5}, {5, 6}, {6, 7}, {7, 8}})
	if m, err := measureGraph(t.Context(), squareAndPath, 1, gromov.Options{}); err != nil || m != (graphMeasures{Edges: 8, Components: 2, Delta: 1, Diameter: 4}) {
		t.Errorf("%+v, %v", m, err)
	}
}

func TestAnInterruptedSurveyResumesToTheSameBytes(t *testing.T) {
	whole, resumed := t.TempDir(), t.TempDir()
	options := SurveyOptions{MinNodes: 32, MaxNodes: 32, Runs: 2, Threads: 3}
	want := survey(t, whole, options)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options.Threads, options.Progress = 1, func(done, _ int) {
		if done == 7 {
			cancel()
		}
	}
	part, err := Survey(ctx, resumed, options)
	if _, errStat := os.Stat(filepath.Join(resumed, "results.csv")); !errors.Is(err, context.Canceled) || !slices.Equal(part.Rows, want.Rows[:7]) || errStat == nil {
		t.Fatalf("%+v, %v", part, err)
	}
	survey(t, resumed, options)
	for _, name := range []string{"results.csv", "figure.svg", "report.html"} {
		wantSameFile(t, filepath.Join(resumed, name), filepath.Join(whole, name))
	}

	options.Seed++
	if result, err := Survey(t.Context(), resumed, options); result != nil || !errors.Is(err, fs.ErrExist) {
		t.Errorf("another seed gives %v", err)
	}
}

// Users keep such folders, so this one must never be made again to suit a change.
func TestAFolderOfFormat1Resumes(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("../testdata/survey-format1")); err != nil {
		t.Fatal(err)
	}
	var counts []int
	survey(t, folder, SurveyOptions{MinNodes: 32, MaxNodes: 32, Seed: 1, Progress: func(done, _ int) { counts = append(counts, done) }})
	if !slices.Equal(counts, []int{4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}) {
		t.Errorf("the progress was %v", counts)
	}
	wantSameFile(t, filepath.Join(folder, "results.csv"), "../testdata/survey-format1.csv")
}

func TestTheFigureShowsTheMeanAndRangeOfEachSeries(t *testing.T) {
	if testing.Short() {
		t.Skip("runs a survey")
	}
	result := survey(t, t.TempDir(), SurveyOptions{MinNodes: 32, MaxNodes: 64, Runs: 2})
	first := slices.IndexFunc(result.Rows, func(r SurveyRow) bool { return r.Family == "nws" && r.Series == 3 && r.Nodes == 64 })
	a, b := result.Rows[first].MeanDelta, result.Rows[first+1].MeanDelta
	if p := result.grid(2).Columns[1].Series[2].Lines[2][1]; a == b || p.X != 64 || p.Y != (a+b)/2 || p.Low != min(a, b) || p.High != max(a, b) {
		t.Errorf("%v and %v give %+v", a, b, p)
	}
}
