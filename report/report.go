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
	"io"
	"time"

	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/render/record"
	"github.com/hyptool/hyptool/internal/space/fourpoint"
)

// ErrTooSmall says that there is no set of four points to measure.
var ErrTooSmall = fault.Unusablef("a report needs at least four points, or four nodes in one component")

// Options tunes a report. The zero value gives the usual one.
type Options struct {
	// Search is for the measurement of δ. Its Threads, Memory, Weighted, Seed and Name
	// hold for the whole report. If its Sample is 0, δ of more than 4,096 points, or more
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
// NaN, nil or empty. As JSON it has the keys of "hyptool report --json", and null for those.
type Report struct {
	Measurement gromov.Result `json:"measurement"`
	// WitnessPairs has the six distances of Measurement.Witness. Each two make one of its
	// three sums, the largest first, so δ is half of the first two less the next two.
	WitnessPairs []WitnessPair `json:"witness_distances"`

	Geometry Geometry `json:"geometry" record:"nullzero"`
	Verdict  Verdict  `json:"verdict" record:"nullzero"`
	// Explanation says how strong the evidence is, and what to try next.
	Explanation string `json:"explanation" record:"nullzero"`
	// Fits has the star, the tree, and the spaces for which there are points enough.
	Fits      []Fit      `json:"fits"`
	NullModel *NullModel `json:"null_model"`
	// ScaleCurve goes by rising size.
	ScaleCurve []Scale `json:"scale_curve"`

	Distribution *Distribution `record:"inline"`
	// BasePoint is δ with one corner fixed.
	BasePoint *BasePoint `record:"inline"`
	// SuggestedCurvature is c = (0.144 / relative δ)², a heuristic for a Poincaré ball
	// of curvature −c. It is NaN if δ is 0.
	SuggestedCurvature float64 `json:"suggested_curvature"`
	// Batches is set for more than 1,500 points, and whenever Measurement is of a sample.
	Batches *Batches `json:"batches"`
	// Rewiring is set for a graph whose distances count edges.
	Rewiring *Rewiring `json:"rewiring"`
	// PerNode has the nodes by rising ID.
	PerNode []NodeMean `json:"-"`

	// IsPartial says that the context ended before the report did. A search for δ that
	// met its own limit leaves the report whole.
	IsPartial bool `json:"partial"`

	// halves says that every value is a multiple of ½.
	halves bool
	// chosenDim is the Dim of the fit that names the geometry.
	chosenDim int
}

// MarshalJSON implements json.Marshaler.
func (r Report) MarshalJSON() ([]byte, error) { return record.JSON(r) }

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
	From     int64   `json:"-"`
	To       int64   `json:"-"`
	FromName string  `json:"from"`
	ToName   string  `json:"to"`
	Distance float64 `json:"distance"`
	// Path is a shortest path in a graph, with both its ends. It is nil for points and distances.
	Path      []int64  `json:"-"`
	PathNames []string `json:"path"`

	// left is the distance to the end from each node of Path.
	left []float64
}

// Scale describes the sets of four whose longest distance lies in one band. Their mean
// value levels off with size in hyperbolic data, and climbs in flat data.
type Scale struct {
	// Size is the mean of that distance, and Share the part of all sets that these are.
	Size  float64 `json:"size"`
	Share float64 `json:"share"`
	// Mean is their mean four-point value. Low and High are its 95% confidence limits.
	Mean float64 `json:"mean"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Distribution describes the four-point values of the sets of four distinct nodes.
type Distribution struct {
	// Bins holds those that are not empty, by rising value.
	Bins []Bin `json:"distribution"`
	// BinWidth is 0 if each value has its own bin.
	BinWidth float64 `json:"bin_width"`
	// Sets is the number seen, and Exact says that they are all there are.
	Sets     int64 `json:"quadruples"`
	Exact    bool  `json:"distribution_exact"`
	Estimate `json:"mean"`
	// Max is the largest value seen: a lower bound on δ.
	Max float64 `json:"sampled_max"`
}

// Histogram merges the bins into so many bars of one width, from 0 up, and returns their shares.
func (d *Distribution) Histogram(bars int) (shares []float64, width float64) {
	width = fourpoint.WidthFor(d.Bins[len(d.Bins)-1].Delta, float64(bars))
	shares = make([]float64, bars)
	for _, bin := range d.Bins {
		shares[min(int(bin.Delta/width), bars-1)] += bin.Share
	}
	return shares, width
}

// Estimate is a mean with its 95% confidence limits, which equal it if it is exact.
type Estimate struct {
	Mean float64 `json:"value"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Bin is a share of all sets of four, and their mean value.
type Bin struct {
	Delta float64 `json:"delta"`
	Share float64 `json:"share"`
}

// BasePoint is δ_w: the largest value of the sets that hold the node w.
// δ_w ≤ δ ≤ 2δ_w.
type BasePoint struct {
	ID    int64   `json:"-"`
	Name  string  `json:"base_point"`
	Delta float64 `json:"base_point_delta"`
	// Exact is false if only a sample of the other nodes was tried. Then Delta is a
	// lower bound on δ_w.
	Exact bool `json:"base_point_exact"`
}

// Batches holds the estimate of Khrulkov et al., "Hyperbolic image embeddings" (2020):
// δ_w and 2δ_w / diameter, in each of Count random batches of Size points.
type Batches struct {
	Count          int    `json:"count"`
	Size           int    `json:"size"`
	BasePointDelta Spread `json:"base_point_delta"`
	RelativeDelta  Spread `json:"relative_delta"`
}

// Spread is a mean and a sample standard deviation.
type Spread struct {
	Mean float64 `json:"mean"`
	SD   float64 `json:"sd"`
}

// NodeMean is the mean value of the sets of four that hold a node. It is high on and
// near long cycles.
type NodeMean struct {
	ID   int64   `json:"-"`
	Name string  `json:"node"`
	Mean float64 `json:"mean_delta"`
	// StandardError is 0 if all sets were counted.
	StandardError float64 `json:"standard_error"`
}

// WritePerNode writes PerNode as CSV.
func (r *Report) WritePerNode(w io.Writer) error {
	return record.WriteCSV(w, r.PerNode)
}
