package experiment

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/generators"
	"github.com/hyptool/hyptool/loaders"
	"github.com/hyptool/hyptool/nn"
)

func TestMain(m *testing.M) {
	// Reports would take most of a small study's time.
	studyNullModels = 2
	os.Exit(m.Run())
}

func TestTheFullStudyHasGraphsOfOneSizeWithEvenClasses(t *testing.T) {
	_, settings := StudyOptions{}.plan(latestProtocol)
	all, _, err := generateStudy(t.Context(), settings.Nodes, false, 1)
	if err != nil || len(all) != 33 || settings.Runs < 5 {
		t.Fatalf("%d graphs and %d runs: %v", len(all), settings.Runs, err)
	}
	for _, data := range all {
		nodes, sizes := data.Nodes.Graph.NodeCount(), make([]int, len(data.Nodes.Classes))
		for _, label := range data.Nodes.Labels {
			sizes[label]++
		}
		if nodes != settings.Nodes || slices.Max(sizes) != slices.Min(sizes) {
			t.Errorf("%s has %d nodes in classes of %v", data.Name, nodes, sizes)
		}
	}
	// Three of the grids would be the same path.
	if all, _, err := generateStudy(t.Context(), 64, false, 1); err != nil || len(all) != 31 {
		t.Errorf("%d graphs at the least size: %v", len(all), err)
	}
}

func TestFeaturesMadeFromAllEdgesAreNotUsedToPredictSome(t *testing.T) {
	_, settings := StudyOptions{Quick: true, Nodes: 64, Tasks: []string{link}, Dims: []int{2}, Runs: 1, Trials: 1}.plan(latestProtocol)
	nodes := withRegions(ternaryTree(64, 1), 1)
	bare := *nodes
	bare.Features = nil
	rowsOf := func(s *subject) []CompareRow {
		must(runSubjects(t.Context(), studyKind, t.TempDir(), []*subject{s}, settings, CompareOptions{Device: "cpu"}))
		return s.rows
	}
	generated := rowsOf(must(newSubject(t.Context(), Data{Name: "data:", Nodes: nodes}, "hierarchy", settings)))
	if without := rowsOf(must(newSubject(t.Context(), Data{Nodes: &bare}, givenFamily, settings))); !slices.Equal(generated, without) {
		t.Errorf("got %v, and without features %v", generated, without)
	}
}

func TestCorrelationsCountEachGraphOnceAndNoDegenerateOne(t *testing.T) {
	var r StudyResult
	for i, advantage := range []float64{-0.5, 0.5, 0.4, 0.2, 0.3, 0.1} {
		r.Graphs = append(r.Graphs, StudyGraph{Delta: float64(i), RelativeDelta: 1, MeanDelta: float64(9 - i), Comparisons: []Comparison{
			{Task: link, Degenerate: i == 0, ByDim: []DimComparison{{Dim: 2, Advantage: Estimate{Value: advantage}}, {Dim: 4}}},
		}})
	}
	r.correlate(compareSettings{Tasks: tasks, Dims: []int{2, 4}})
	// One swap of neighbours among five gives 1 − 6·2/(5·24).
	if c := r.Correlations; len(c) != 2 || c[0].Graphs != 5 || math.Abs(c[0].Rho+0.9) > 1e-12 || c[1].Statistic != "mean_delta" || math.Abs(c[1].Rho-0.9) > 1e-12 {
		t.Errorf("got %+v", c)
	}
}

func smallStudy(given ...Data) StudyOptions {
	return StudyOptions{Quick: true, Nodes: 64, Tasks: []string{distortion}, Dims: []int{2}, Runs: 1, Trials: 1, Data: given}
}

func TestAnyNameLeavesTheFigureWellFormed(t *testing.T) {
	folder, data := t.TempDir(), graphData(ternaryTree(20, 0))
	data.Name = "<b>&δ\x1b\xff\uffff"
	must(Study(t.Context(), folder, smallStudy(data)))
	var figure struct {
		Names []string `xml:"g>g>circle>title"`
	}
	err := xml.Unmarshal(must(os.ReadFile(filepath.Join(folder, "figure.svg"))), &figure)
	if err != nil || !strings.HasPrefix(figure.Names[8], "data:<b>&δ\ufffd\ufffd\ufffd: ") {
		t.Errorf("the dots are %q: %v", figure.Names, err)
	}
}

func TestAStudyTellsWhatWeakensItsCorrelations(t *testing.T) {
	folder, line := t.TempDir(), mat.NewDense(12, 1, []float64{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11})
	r := must(Study(t.Context(), folder, smallStudy(Data{Name: "line", Points: line}, graphData(ternaryTree(20, 0)))))
	page := string(must(os.ReadFile(filepath.Join(folder, "report.html"))))
	if len(r.Notices) != 1 || !strings.HasPrefix(r.Notices[0], "line: its δ and mean δ are in its own units") || !strings.Contains(page, r.Notices[0]) {
		t.Errorf("the notices are %q, and should be on the page too", r.Notices)
	}
	for _, c := range r.Correlations {
		if isLeftOut := c.Graphs < len(r.Graphs); isLeftOut == (c.Statistic == "relative_delta") {
			t.Errorf("%+v, of %d graphs", c, len(r.Graphs))
		}
	}
	r = &StudyResult{}
	r.add(&subject{Data: Data{Name: "ba"}, family: "ba", rows: []CompareRow{{}, {FailedTrials: 1}}}, compareSettings{})
	if len(r.Notices) != 1 || !strings.Contains(r.Notices[0], "failed_trials") {
		t.Errorf("a failed trial on a generated graph gives %q", r.Notices)
	}
}

// Users keep such folders, so these must never be made again to suit a change.
func TestFoldersOfEveryProtocolResume(t *testing.T) {
	tree := must(loaders.ReadNodeData(t.Context(), "../testdata/models/tree", loaders.NodeOptions{}))
	comparison := func(folder string, progress func(int, int)) error {
		_, err := Compare(t.Context(), folder, Data{Name: "tree", Nodes: &tree.Nodes},
			CompareOptions{Dims: []int{2}, Runs: 2, Trials: 1, Seed: 1, Device: "cpu", Progress: progress})
		return err
	}
	study := func(folder string, progress func(int, int)) error {
		_, err := Study(t.Context(), folder,
			StudyOptions{Quick: true, Nodes: 64, Tasks: []string{distortion}, Dims: []int{2}, Runs: 1, Trials: 1, Seed: 1, Progress: progress})
		return err
	}
	for name, run := range map[string]func(folder string, progress func(int, int)) error{
		"compare-format1": comparison, "compare-protocol2": comparison, "study-format1": study, "study-protocol2": study,
	} {
		folder, stored := t.TempDir(), filepath.Join("../testdata", name)
		if err := os.CopyFS(folder, os.DirFS(stored)); err != nil {
			t.Fatal(err)
		}
		var left []int
		if err := run(folder, func(done, planned int) { left = append(left, planned-done) }); err != nil || !slices.Equal(left, []int{1, 0}) {
			t.Fatalf("%s: the jobs left were %v: %v", name, left, err)
		}
		// The last job is done anew, and its digits depend on the processor.
		got, want := string(must(os.ReadFile(filepath.Join(folder, "results.csv")))), string(must(os.ReadFile(stored+".csv")))
		if rest, found := strings.CutPrefix(got, want); !found || strings.Count(rest, "\n") != 1 {
			t.Errorf("%s: got\n%s\nwant one row more than\n%s", name, got, want)
		}
	}
}

// A folder resumes only if its data is stored to the same bytes again. The folders above have
// no points, distances, lengths or sparse features.
func TestEveryKindOfDataIsStoredAsInFormat1(t *testing.T) {
	var b csr.Builder
	if err := errors.Join(b.AddEdgeWithLength("b", "a", 0.5), b.AddEdgeWithLength("c", "b", 2)); err != nil {
		t.Fatal(err)
	}
	sparse := &dataset.Features{Columns: 9, Values: []float32{0.1, 2}, Offsets: []int32{0, 1, 1, 2}, Indices: []int32{8, 0}}
	for want, data := range map[string]Data{
		`"size":3,"edges":[[0,1],[0,2]],"lengths":[0.5,2],"columns":9,"features":[0.1,2],"feature_offsets":[0,1,1,2],"feature_indices":[8,0]`: {
			Nodes: &dataset.Nodes{Graph: b.Graph(), Features: sparse}, Weighted: true,
		},
		`"size":3,"columns":1,"metric":"euclidean","coordinates":[0,2,3]`: {Points: mat.NewDense(8, 1, []float64{0, 1, 2, 3, 4, 5, 6, 7})},
		`"size":3,"distances":[2,3,4]`:                                    {Distances: mat.NewDense(3, 3, []float64{0, 2, 3, 2, 0, 4, 3, 4, 0})},
	} {
		if got := must(json.Marshal(must(data.store(t.Context(), compareSettings{Sample: 3, Seed: 1})))); string(got) != `{"format":1,`+want+"}" {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// If this fails, a resumed folder would mix two methods: see protocol.
func TestEmbeddingsStillFollowProtocol1(t *testing.T) {
	options := smallStudy()
	options.Seed = 1
	rows := must(Study(t.Context(), t.TempDir(), options)).Rows
	stored := must(csv.NewReader(bytes.NewReader(must(os.ReadFile("../testdata/study-format1.csv")))).ReadAll())
	column := slices.Index(stored[0], "test")
	// These are the two sides on the tree. On graphs with cycles, a descent magnifies a processor's rounding.
	for i, record := range stored[1:3] {
		if want := must(strconv.ParseFloat(record[column], 64)); math.Abs(rows[i].Test-want) > 1e-6 {
			t.Errorf("got %+v, and it was %v", rows[i], want)
		}
	}
}

func TestAStudyOfGivenDataAloneCountsItsSources(t *testing.T) {
	options := StudyOptions{OnlyData: true, Tasks: []string{distortion}, Dims: []int{2}, Runs: 1, Trials: 1, Seed: 1}
	for i, source := range []string{"trees", "trees", "grids", ""} {
		g := ternaryTree(40+10*i, 0)
		if i >= 2 {
			g = must(generators.Grid(t.Context(), 6+i, 8, generators.Options{}))
		}
		options.Data = append(options.Data, Data{Name: strconv.Itoa(i), Source: source, Nodes: &dataset.Nodes{Graph: g}})
	}
	r := must(Study(t.Context(), t.TempDir(), options))
	if len(r.Graphs) != 4 || r.Sources != 3 || r.Protocol != latestProtocol || len(r.Forecasts) != len(allPredictors) {
		t.Fatalf("got %+v", r)
	}
	if tree, grid := r.Graphs[0], r.Graphs[3]; tree.Geometry != "tree" || tree.TreeError > 1e-6 || tree.CurvatureGain <= 0 ||
		grid.Geometry == "tree" || grid.TreeError < 0.05 {
		t.Errorf("a tree is %+v, and a grid %+v", tree, grid)
	}
	for _, f := range r.Forecasts {
		if f.Graphs != 4 || f.Sources != 3 || f.Statistic == "geometry" && !(f.Skill > 0.5) {
			t.Errorf("got %+v", f)
		}
	}
}

func TestTwoClassesAreComparedByROCAUCFromProtocol2On(t *testing.T) {
	nodes := withRegions(ternaryTree(64, 1), 1)
	nodes.Classes = nodes.Classes[:2]
	for node := range nodes.Labels {
		nodes.Labels[node] %= 2
	}
	r := must(Compare(t.Context(), t.TempDir(), Data{Nodes: nodes}, CompareOptions{Dims: []int{2}, Runs: 1, Trials: 1, Device: "cpu"}))
	if d := r.ByDim[0]; r.Score != rocAUC || *d.Majority != 0.5 || d.HyperbolicNetwork != "hypgcn separate" || d.EuclideanNetwork != "gcn separate" {
		t.Errorf("got %+v", r)
	}
	if score := (compareSettings{Protocol: firstProtocol}).score(classify, nodes); score != accuracy {
		t.Errorf("protocol 1 scores by %s", score)
	}
}

// If this fails, a resumed folder would mix two methods.
func TestNetworksStillFollowProtocol1(t *testing.T) {
	if !strings.Contains(nn.CPUKernels(), "AVX") {
		t.Skip("the folder was made with assembly, and training magnifies the rounding of plain Go")
	}
	folder := t.TempDir()
	if err := errors.Join(os.CopyFS(folder, os.DirFS("../testdata/compare-format1")), os.RemoveAll(filepath.Join(folder, "jobs"))); err != nil {
		t.Fatal(err)
	}
	tree := must(loaders.ReadNodeData(t.Context(), "../testdata/models/tree", loaders.NodeOptions{}))
	r := must(Compare(t.Context(), folder, Data{Nodes: &tree.Nodes}, CompareOptions{Dims: []int{2}, Runs: 2, Trials: 1, Seed: 1, Device: "cpu"}))
	stored := must(csv.NewReader(bytes.NewReader(must(os.ReadFile("../testdata/compare-format1.csv")))).ReadAll())
	column := slices.Index(stored[0], "test")
	for i, record := range stored[1:] {
		if want := must(strconv.ParseFloat(record[column], 64)); r.Protocol != firstProtocol || r.Rows[i].Test != want {
			t.Errorf("protocol %d gives %+v, and it was %v", r.Protocol, r.Rows[i], want)
		}
	}
}
