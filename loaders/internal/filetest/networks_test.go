package filetest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/fault"
	. "github.com/hyptool/hyptool/loaders"
)

const (
	strengthList      = "a b 0.5\nb c 0.25\nc d 1\n"
	strengthMatrix    = ",a,b,c,d\na,NaN,0.5,0,0\nb,0.5,9,0.25,0\nc,0,0.25,-1,1\nd,0,0,1,Inf\n"
	correlationMatrix = ",a,b,c,d\na,1,0.5,-1,0.5\nb,0.5,1,-0.5,0.875\nc,-1,-0.5,1,-0.5\nd,0.5,0.875,-0.5,1\n"
	inverses          = "a~b=2|b~c=4|c~d=1"
	// These are √(2(1 − r)) of correlationMatrix.
	correlationDistances = "a[0 1 2 1]|b[1 0 1.7320508075688772 0.5]|c[2 1.7320508075688772 0 1.7320508075688772]|" +
		"d[1 0.5 1.7320508075688772 0]"
)

var (
	inverse      = Options{Length: "inverse"}
	correlations = Options{As: "correlations"}
)

var strengthFiles = map[string]fileTest{
	"inverse":    {text: strengthList, options: inverse, want: inverses, notice: "strengths from column 3"},
	"complement": {text: strengthList, options: Options{Length: "complement"}, want: "a~b=0.5|b~c=0.75|c~d=0", notice: "column 3"},
	"neglog": {
		text: strengthList, options: Options{Length: "neglog"}, notice: "column 3",
		want: "a~b=0.6931471805599453|b~c=1.3862943611198906|c~d=0",
	},
	"any diagonal": {text: strengthMatrix, options: inverse, want: inverses, notice: "4 loops"},
	"bare matrix":  {text: "0 2 0\n2 0 4\n0 4 0\n", options: inverse, want: "0~1=0.5|1~2=0.25"},
	"zero":         {text: "a b 2\nb c 0\n", options: inverse, want: "a~b=0.5|c", notice: "1 pair of strength 0"},
	"stored zero": {
		text:    "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 2\n3 2 0\n",
		options: inverse, want: "1~2=0.5|3", notice: "of strength 0",
	},
	"attribute": {text: "graph { a -- b [weight=4] }", options: inverse, want: "a~b=0.25"},
	"negative":  {text: "a b 1\nc d -2\na c -1\n", options: inverse, fault: `line 2: the edge between "c" and "d" has strength -2`},
	"above 1":   {text: "a b 1\nb c 2\n", options: Options{Length: "neglog"}, fault: "line 2", remedy: &inverse, want: "a~b=1|b~c=0.5"},
	"infinite":  {text: "a b 1\nb c inf\n", options: inverse, fault: "line 2"},
	"none":      {text: "a b\n", options: inverse, fault: "drop Options.Length"},
	"repeated": {
		text: "a b 2\nb a 4\n", options: inverse, fault: "keep the strongest",
		remedy: &Options{Length: "inverse", KeepShortest: true}, want: "a~b=0.25",
	},

	"threshold":        {text: strengthList, options: Options{Threshold: new(0.5)}, want: "a~b|c~d", notice: "2 edges among 4 nodes, in 2 components"},
	"nodes are kept":   {text: strengthMatrix, options: Options{Threshold: new(0.75)}, want: "a|b|c~d", notice: "strength 0.75 or more"},
	"negatives let go": {text: "a b 2\nb c -1\n", options: Options{Length: "inverse", Threshold: new(0.0)}, want: "a~b=0.5|c", notice: "1 edge"},
	"column of strengths": {
		text: "from,to,score,p\na,b,9,0.1\nb,c,2,0.2\n", options: Options{WeightColumn: "score", Threshold: new(5.0)},
		want: "a~b|c", notice: "strengths from column 3",
	},
	"strongest":  {text: "a b 3\nb c 2\nc a 1\n", options: Options{KNN: 1}, want: letters, notice: "1 strongest"},
	"tie":        {text: "a b 1\nb c 1\nc a 1\n", options: Options{KNN: 1}, want: "a~b|a~c", notice: "last neighbour of 3 nodes"},
	"as lengths": {text: strengthList, options: Options{KNN: 1, Weighted: true}, want: "a~b=0.5|c~d=1", notice: "strongest edges are the longest"},
	"strengths or distances": {
		text: ",a,b,c\na,0,1,2\nb,1,0,3\nc,2,3,0\n", options: Options{Threshold: new(2.0)}, fault: "Options.As=distances",
		remedy: &Options{As: "distances", Threshold: new(2.0)}, want: "a~b|a~c",
	},
}

var correlationFiles = map[string]fileTest{
	"metric":         {text: correlationMatrix, options: correlations, want: correlationDistances, notice: "headings"},
	"zero diagonal":  {text: strings.ReplaceAll(correlationMatrix, ",1", ",0"), options: correlations, want: correlationDistances, notice: "headings"},
	"blank diagonal": {text: strings.ReplaceAll(correlationMatrix, ",1", ","), options: correlations, want: correlationDistances, notice: "headings"},
	"one triangle": {
		text:    ",a,b,c,d\na,1,,,\nb,0.5,1,,\nc,-1,-0.5,1,\nd,0.5,0.875,-0.5,1\n",
		options: correlations, want: correlationDistances, notice: "headings",
	},
	"numbers as headings": {
		text: "0,1,2\n1,0.5,-1\n0.5,1,0.5\n-1,0.5,1\n", options: correlations,
		want: "0[0 1 2]|1[1 0 1]|2[2 1 0]", notice: "line 1 as headings",
	},
	"rounded":     {text: "0.9999 -1.0001\n-0.9999 1.0001\n", options: correlations, want: "0[0 2]|1[2 0]"},
	"no flag":     {text: correlationMatrix, fault: "Options.As=correlations", remedy: &correlations, want: correlationDistances},
	"weighted":    {text: correlationMatrix, options: weighted, fault: "Options.As=correlations"},
	"bare":        {text: "1 .5 .2\n.5 1 .3\n.2 .3 1\n", fault: "Options.As=correlations"},
	"distances":   {text: correlationMatrix, options: distances, fault: "Options.As=correlations"},
	"dense mtx":   {text: "%%MatrixMarket matrix array real symmetric\n3 3\n1\n.5\n.2\n1\n.3\n1\n", fault: "Options.As=correlations"},
	"thresholded": {text: ",a,b,c,d\na,1,.5,0,0\nb,.5,1,.6,0\nc,0,.6,1,0\nd,0,0,0,1\n", want: "a~b|b~c|d", notice: "4 loops"},
	"covariances": {text: "2 .5\n.5 1\n", options: correlations, fault: `of "0" with itself is 2`},
	"z-scores":    {text: "0 1.5\n1.5 0\n", options: correlations, fault: "from -1 to 1"},
	"asymmetric":  {text: "1 .5\n.4 1\n", options: correlations, fault: "0.5 one way and 0.4 the other"},
	"missing":     {text: "1 .5 NaN\n.5 1 .2\nNaN .2 1\n", options: correlations, fault: `correlation of "0" and "2" is missing`},
	"not square":  {text: "1 .5 .2\n.5 1 .2\n", options: correlations, fault: "no square of correlations"},
	"threshold": {
		text: correlationMatrix, options: Options{As: "correlations", Threshold: new(0.5), Weighted: true},
		want: "a~b=1|a~d=1|b~d=0.5|c", notice: "correlation 0.5 or more",
	},
	"complement": {
		text: correlationMatrix, options: Options{As: "correlations", Threshold: new(0.6), Length: "complement"},
		want: "a|b~d=0.125|c", notice: "1 edge",
	},
}

func TestStrengths(t *testing.T)    { checkFiles(t, strengthFiles) }
func TestCorrelations(t *testing.T) { checkFiles(t, correlationFiles) }

func FuzzStrengths(f *testing.F) {
	fuzzReader(f, "csv", strengthFiles, inverse, Options{Length: "neglog", KeepShortest: true}, Options{KNN: 2},
		Options{Threshold: new(0.5), Weighted: true})
}

func FuzzCorrelations(f *testing.F) {
	fuzzReader(f, "csv", correlationFiles, correlations, Options{As: "correlations", KNN: 1, Weighted: true},
		Options{As: "points", KNN: 2}, Options{As: "distances", Threshold: new(1.0)})
}

// bySorting joins each row to the first of all others, sorted by distance, that the options allow.
func bySorting(table [][]float64, options Options) string {
	var builder csr.Builder
	for i, row := range table {
		_, _ = builder.AddNode(strconv.Itoa(i))
		var others []int
		for j, distance := range row {
			if j != i && (options.Threshold == nil || distance <= *options.Threshold) {
				others = append(others, j)
			}
		}
		slices.SortStableFunc(others, func(a, b int) int { return cmp.Compare(row[a], row[b]) })
		for _, j := range others[:min(len(others), cmp.Or(options.KNN, len(row)))] {
			_ = builder.AddEdgeWithLength(strconv.Itoa(i), strconv.Itoa(j), row[j])
		}
	}
	return describe(builder.Graph())
}

func TestNearestAgreeWithSorting(t *testing.T) {
	// Points of a small lattice have many ties, and some coincide. They fill several panels.
	const n = 75
	rng := rand.New(rand.NewPCG(1, 1))
	x, y := make([]float64, n), make([]float64, n)
	pointText := "x,y\n"
	for i := range n {
		x[i], y[i] = float64(rng.IntN(9)), float64(rng.IntN(9))
		pointText += fmt.Sprintf("%v,%v\n", x[i], y[i])
	}
	table := make([][]float64, n)
	matrixText := ""
	for i := range n {
		for j := range n {
			table[i] = append(table[i], math.Sqrt((x[i]-x[j])*(x[i]-x[j])+(y[i]-y[j])*(y[i]-y[j])))
		}
		matrixText += strings.Trim(fmt.Sprint(table[i]), "[]") + "\n"
	}
	for _, options := range []Options{
		{KNN: 1}, {KNN: 6}, {KNN: 2 * n}, {Threshold: new(0.0)}, {Threshold: new(2.0)}, {KNN: 4, Threshold: new(1.0)},
	} {
		options.Weighted = true
		for kind, text := range map[string]string{"points": pointText, "distances": matrixText} {
			options.As = kind
			if got, want := readAny(t, "", strings.NewReader(text), options), bySorting(table, options); got.content != want {
				t.Errorf("%+v gives %q, want %q", options, got, want)
			}
		}
	}
}

func TestAGraphOfPointsKeepsToItsLimits(t *testing.T) {
	text := "x\n" + strings.Repeat("0.5\n", 1000)
	options := Options{As: "points", Threshold: new(1.0), Memory: 1 << 20}
	if _, err := ReadGraph(t.Context(), strings.NewReader(text), options); !errors.Is(err, fault.ErrMemoryLimit) {
		t.Errorf("half a million edges in a megabyte: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := ReadGraph(ctx, strings.NewReader(text), options); !errors.Is(err, context.Canceled) {
		t.Errorf("after the context ended: %v", err)
	}
}
