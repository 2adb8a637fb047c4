package report

import (
	"context"
	"fmt"

	"github.com/hyptool/hyptool/report/internal/geometry"
)

// Geometry is the kind of space that the data's distances follow.
type Geometry string

// The geometries.
const (
	Tree       Geometry = "tree"
	Hyperbolic Geometry = "hyperbolic"
	Flat       Geometry = "flat"
	Spherical  Geometry = "spherical"
	// NoGeometry is for noise, and for data that is too small to tell.
	NoGeometry Geometry = "none"
)

// Verdict sums a geometry up.
type Verdict string

// The verdicts.
const (
	// MoreTreeLike is that of Tree and Hyperbolic.
	MoreTreeLike Verdict = "more tree-like"
	// LessTreeLike is that of Flat and Spherical.
	LessTreeLike Verdict = "less tree-like"
	// LikeChance is that of NoGeometry.
	LikeChance Verdict = "like chance"
)

var verdicts = map[Geometry]Verdict{
	Tree: MoreTreeLike, Hyperbolic: MoreTreeLike, Flat: LessTreeLike, Spherical: LessTreeLike, NoGeometry: LikeChance,
}

// Fit is how well one model gives the distances of samples of the data.
type Fit struct {
	// Model is "star", "tree", "hyperbolic", "flat" or "spherical".
	Model string `json:"model"`
	// Dim is the number of dimensions of a space, and 0 for a star or a tree.
	Dim int `json:"dim" record:"nullzero"`
	// Error is the root-mean-square error as a share of the mean distance. Low and High
	// are its 95% confidence limits, and equal it if one sample is all the data.
	Error float64 `json:"error"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	// Curvature is that of a hyperbolic or spherical space, per square unit of the data's
	// distances. It is 0 for the other models.
	Curvature float64 `json:"curvature" record:"nullzero"`
}

// Name returns the model with its dimensions, such as "flat 2D".
func (f Fit) Name() string {
	if f.Dim == 0 {
		return f.Model
	}
	return fmt.Sprintf("%s %dD", f.Model, f.Dim)
}

// NullModel compares samples of the data with noise that is matched to them.
type NullModel struct {
	// Method is "matched noise".
	Method string `json:"method"`
	Copies int    `json:"copies"`
	// Statistic is "tree error over star error" or "thickness of quadruples". Both are 0 for a tree.
	Statistic string `json:"statistic"`
	// Observed is the data's figure, and Spread that of the copies.
	Observed float64 `json:"observed"`
	Spread
}

func (a *analysis) findGeometry(ctx context.Context) {
	if a.NullModels < 0 {
		return
	}
	a.Stage("fits and matched noise")
	finding := geometry.Find(ctx, a.team, a.space, a.NullModels, a.random(forGeometry))
	if finding == nil {
		return
	}
	r := a.report
	r.Geometry, r.chosenDim = Geometry(finding.Geometry), finding.Best.Dim
	r.Verdict, r.Explanation = verdicts[r.Geometry], explain(finding, r.noun())
	for _, f := range finding.Fits {
		r.Fits = append(r.Fits, Fit{Model: string(f.Model), Dim: f.Dim, Error: f.Error, Low: f.Low, High: f.High, Curvature: f.Curvature})
	}
	if c := finding.Deciding; c.Copies > 0 {
		r.NullModel = &NullModel{
			Method: "matched noise", Copies: c.Copies, Statistic: c.Statistic, Observed: c.Observed, Spread: Spread{Mean: c.Mean, SD: c.SD},
		}
	}
}
