// Package report answers "is my data hyperbolic?" for a graph, points or distances.
//
// δ is a worst case, and one long cycle decides it. A report adds the distribution of
// all four-point values, the figures that papers quote, and a comparison with random
// copies of the data, since dense random graphs and noise in many dimensions have a
// small δ too. docs/statistics.md defines every figure.
//
// The same data, options and seed give the same report for any number of threads.
package report

import (
	"errors"
	"time"

	"github.com/hyptool/hyptool/gromov"
)

// ErrTooSmall says that there is no set of four points to measure.
var ErrTooSmall = errors.New("a report needs at least four points, or four nodes in one component")

// Options tunes a report. The zero value gives the usual one.
type Options struct {
	// Search is for the measurement of δ. Its Threads, Memory, Weighted and Seed hold
	// for the whole report. If its Sample is 0, δ of more than 4,096 points, or more
	// than Memory holds, is measured on a sample. Its Checkpoint keeps that one search,
	// and nothing else of the report.
	Search gromov.Options
	// SearchTime ends the search for δ with bounds, and the report goes on. 0 sets
	// no limit.
	SearchTime time.Duration
	// Samples is the number of sets of four to draw from more than 400 nodes; those of
	// fewer are all counted. 0 means four million.
	Samples int
	// NullModels is the number of random copies, at least 2. 0 means 20, or down to
	// 5 of a huge graph. A negative number skips the comparison.
	NullModels int
	// PerNode asks for Report.PerNode.
	PerNode bool
	// Stage, if set, is told in a few words what is being worked on after the search.
	Stage func(string)
}

// Report describes all points, or the largest component of a graph; only Measurement
// covers the other components. After an early stop, a figure that is not settled is
// NaN, nil or empty.
type Report struct {
	Measurement  gromov.Result
	Distribution *Distribution
	// BasePoint is δ with one corner fixed.
	BasePoint *BasePoint
	// SuggestedCurvature is c = (0.144 / relative δ)², a heuristic for a Poincaré ball
	// of curvature −c. It is NaN if δ is 0.
	SuggestedCurvature float64
	// Batches is set for more than 1,500 points, and whenever Measurement is of a sample.
	Batches   *Batches
	NullModel *NullModel
	Verdict   Verdict
	// Explanation says the verdict in a sentence or two.
	Explanation string
	// PerNode has the nodes by rising ID.
	PerNode []NodeMean

	// halves says that every value is a multiple of ½.
	halves bool
	// witnessDistances are those between the nodes of Measurement.Witness, or nil.
	witnessDistances [][]float64
}

// isOfGraph relies on a graph without edges being too small for a report.
func (r *Report) isOfGraph() bool { return r.Measurement.Edges > 0 }

// Distribution describes the four-point values of the sets of four distinct nodes.
type Distribution struct {
	// Bins holds those that are not empty, by rising value.
	Bins []Bin
	// BinWidth is 0 if each value has its own bin.
	BinWidth float64
	// Sets is the number seen, and Exact says that they are all there are.
	Sets  int64
	Exact bool
	// Low and High are the 95% confidence limits of Mean, and equal it if Exact.
	Mean, Low, High float64
	// Max is the largest value seen: a lower bound on δ.
	Max float64
}

// Bin is a share of all sets of four, and their mean value.
type Bin struct {
	Delta, Share float64
}

// BasePoint is δ_w: the largest value of the sets that hold the node w.
// δ_w ≤ δ ≤ 2δ_w.
type BasePoint struct {
	ID    int64
	Delta float64
	// Exact is false if only a sample of the other nodes was tried. Then Delta is a
	// lower bound on δ_w.
	Exact bool
}

// Batches holds the estimate of Khrulkov et al., "Hyperbolic image embeddings" (2020):
// δ_w and 2δ_w / diameter, in each of Count random batches of Size points.
type Batches struct {
	Count, Size                   int
	BasePointDelta, RelativeDelta Spread
}

// Spread is a mean and a sample standard deviation.
type Spread struct {
	Mean, SD float64
}

// NullModel compares the mean four-point value with that of random copies.
type NullModel struct {
	// Method is "degree-preserving rewiring" for a graph, "shuffled columns" for points
	// and "random rotation" for distances.
	Method string
	Copies int
	// Observed is the data's mean. For distances it is that of at most 300 points.
	Observed float64
	// Spread is that of the copies' means.
	Spread

	// pooled holds the values of all copies.
	pooled []Bin
}

// Verdict says how the data compares with its random copies.
type Verdict string

// The verdicts.
const (
	MoreTreeLike Verdict = "more tree-like"
	LessTreeLike Verdict = "less tree-like"
	LikeChance   Verdict = "like chance"
)

// NodeMean is the mean value of the sets of four that hold a node. It is high on and
// near long cycles.
type NodeMean struct {
	ID int64
	// StandardError is 0 if all sets were counted.
	Mean, StandardError float64
}
