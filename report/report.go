// Package report answers "is my data hyperbolic?" for a graph, points or distances.
//
// δ is a worst case, and one long cycle decides it. Dense random graphs and noise in many
// dimensions have a small δ too. So a report fits a star, a tree, and hyperbolic, flat and
// spherical spaces to the distances, sets them against matched noise, and names the geometry.
// It adds the four-point values by scale, and the figures that papers quote.
// docs/statistics.md defines every figure.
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
	// NullModels is the number of copies of matched noise, and of rewired copies, at least 2.
	// 0 means 20, with more noise for a close call and fewer rewirings of a huge graph.
	// A negative number leaves out both, and so the fits, the geometry and the verdict.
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
	Measurement gromov.Result
	// WitnessPairs has the six distances of Measurement.Witness. Each two make one of its
	// three sums, the largest first, so δ is half of the first two less the next two.
	WitnessPairs []WitnessPair

	Geometry Geometry
	Verdict  Verdict
	// Explanation says how strong the evidence is, and what to try next.
	Explanation string
	// Fits has the star, the tree, and the spaces for which there are points enough.
	Fits      []Fit
	NullModel *NullModel
	// ScaleCurve goes by rising size.
	ScaleCurve []Scale

	Distribution *Distribution
	// BasePoint is δ with one corner fixed.
	BasePoint *BasePoint
	// SuggestedCurvature is c = (0.144 / relative δ)², a heuristic for a Poincaré ball
	// of curvature −c. It is NaN if δ is 0.
	SuggestedCurvature float64
	// Batches is set for more than 1,500 points, and whenever Measurement is of a sample.
	Batches *Batches
	// Rewiring is set for a graph whose distances count edges.
	Rewiring *Rewiring
	// PerNode has the nodes by rising ID.
	PerNode []NodeMean

	// IsPartial says that the context ended before the report did. A search for δ that
	// met its own limit leaves the report whole.
	IsPartial bool

	// halves says that every value is a multiple of ½.
	halves bool
	// chosenDim is the Dim of the fit that names the geometry.
	chosenDim int
}

// isOfGraph relies on a graph without edges being too small for a report.
func (r *Report) isOfGraph() bool { return r.Measurement.Edges > 0 }

func (r *Report) noun() string {
	if r.isOfGraph() {
		return "nodes"
	}
	return "points"
}

// WitnessPair is two nodes of the witness.
type WitnessPair struct {
	From, To int64
	Distance float64
	// Path is a shortest path in a graph, with both its ends. It is nil for points and distances.
	Path []int64

	// left is the distance to the end from each node of Path.
	left []float64
}

// Scale describes the sets of four whose longest distance lies in one band. Their mean
// value levels off with size in hyperbolic data, and climbs in flat data.
type Scale struct {
	// Size is the mean of that distance, and Share the part of all sets that these are.
	Size, Share float64
	// Mean is their mean four-point value. Low and High are its 95% confidence limits.
	Mean, Low, High float64
}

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

// NodeMean is the mean value of the sets of four that hold a node. It is high on and
// near long cycles.
type NodeMean struct {
	ID int64
	// StandardError is 0 if all sets were counted.
	Mean, StandardError float64
}
