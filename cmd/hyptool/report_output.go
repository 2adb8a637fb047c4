package main

import (
	"slices"

	"github.com/hyptool/hyptool/internal/render/numerals"
	"github.com/hyptool/hyptool/report"
)

// reportRow is what report prints of one file. What is not settled is null.
type reportRow struct {
	File               string           `json:"file"`
	Measurement        *measurement     `json:"measurement"`
	Distribution       []bin            `json:"distribution"`
	DistributionExact  bool             `json:"distribution_exact"`
	BinWidth           *number          `json:"bin_width"`
	Quadruples         int64            `json:"quadruples"`
	Mean               *estimate        `json:"mean"`
	SampledMax         *number          `json:"sampled_max"`
	BasePoint          *string          `json:"base_point"`
	BasePointDelta     *number          `json:"base_point_delta"`
	BasePointExact     bool             `json:"base_point_exact"`
	SuggestedCurvature number           `json:"suggested_curvature"`
	Batches            *batches         `json:"batches"`
	NullModel          *nullModel       `json:"null_model"`
	Verdict            *report.Verdict  `json:"verdict"`
	Explanation        *string          `json:"explanation"`
	Geometry           *report.Geometry `json:"geometry"`
	Fits               []modelFit       `json:"fits"`
	ScaleCurve         []scale          `json:"scale_curve"`
	WitnessDistances   []witnessPair    `json:"witness_distances"`
	Rewiring           *rewiring        `json:"rewiring"`
}

type bin struct {
	Delta number `json:"delta"`
	Share number `json:"share"`
}

type estimate struct {
	Value number `json:"value"`
	Low   number `json:"low"`
	High  number `json:"high"`
}

type spread struct {
	Mean number `json:"mean"`
	SD   number `json:"sd"`
}

func newSpread(s report.Spread) spread { return spread{number(s.Mean), number(s.SD)} }

func (s spread) String() string {
	return numerals.Round(float64(s.Mean), 4) + " ± " + numerals.Round(float64(s.SD), 2)
}

type batches struct {
	Count          int    `json:"count"`
	Size           int    `json:"size"`
	BasePointDelta spread `json:"base_point_delta"`
	RelativeDelta  spread `json:"relative_delta"`
}

type nullModel struct {
	Method    string `json:"method"`
	Copies    int    `json:"copies"`
	Statistic string `json:"statistic"`
	Observed  number `json:"observed"`
	spread
}

type modelFit struct {
	Model string `json:"model"`
	// Dim is null for a star or a tree, and Curvature for all but curved spaces.
	Dim       *int    `json:"dim"`
	Error     number  `json:"error"`
	Low       number  `json:"low"`
	High      number  `json:"high"`
	Curvature *number `json:"curvature"`
	name      string
}

func newModelFit(f report.Fit) modelFit {
	row := modelFit{Model: f.Model, Error: number(f.Error), Low: number(f.Low), High: number(f.High), name: f.Name()}
	if f.Dim > 0 {
		row.Dim = new(f.Dim)
	}
	if f.Curvature != 0 {
		row.Curvature = new(number(f.Curvature))
	}
	return row
}

type scale struct {
	Size  number `json:"size"`
	Share number `json:"share"`
	Mean  number `json:"mean"`
	Low   number `json:"low"`
	High  number `json:"high"`
}

type witnessPair struct {
	From     string   `json:"from"`
	To       string   `json:"to"`
	Distance number   `json:"distance"`
	Path     []string `json:"path"`
}

func newWitnessPair(j *job, pair report.WitnessPair) witnessPair {
	row := witnessPair{From: j.name(pair.From), To: j.name(pair.To), Distance: number(pair.Distance)}
	for _, id := range pair.Path {
		row.Path = append(row.Path, j.name(id))
	}
	return row
}

type rewiring struct {
	Copies   int    `json:"copies"`
	Observed number `json:"observed"`
	spread
	Z number `json:"z"`
}

func newReportRow(j *job, r *report.Report) *reportRow {
	row := &reportRow{File: j.file, Measurement: newMeasurement(j, r.Measurement), SuggestedCurvature: number(r.SuggestedCurvature)}
	if d := r.Distribution; d != nil {
		for _, b := range d.Bins {
			row.Distribution = append(row.Distribution, bin{number(b.Delta), number(b.Share)})
		}
		row.DistributionExact, row.BinWidth, row.Quadruples = d.Exact, new(number(d.BinWidth)), d.Sets
		row.Mean, row.SampledMax = &estimate{number(d.Mean), number(d.Low), number(d.High)}, new(number(d.Max))
	}
	if b := r.BasePoint; b != nil {
		row.BasePoint, row.BasePointDelta, row.BasePointExact = new(j.name(b.ID)), new(number(b.Delta)), b.Exact
	}
	if b := r.Batches; b != nil {
		row.Batches = &batches{b.Count, b.Size, newSpread(b.BasePointDelta), newSpread(b.RelativeDelta)}
	}
	if n := r.NullModel; n != nil {
		row.NullModel = &nullModel{Method: n.Method, Copies: n.Copies, Statistic: n.Statistic, Observed: number(n.Observed), spread: newSpread(n.Spread)}
	}
	if r.Verdict != "" {
		row.Geometry, row.Verdict, row.Explanation = &r.Geometry, &r.Verdict, &r.Explanation
	}
	for _, f := range r.Fits {
		row.Fits = append(row.Fits, newModelFit(f))
	}
	for _, s := range r.ScaleCurve {
		row.ScaleCurve = append(row.ScaleCurve, scale{Size: number(s.Size), Share: number(s.Share), Mean: number(s.Mean), Low: number(s.Low), High: number(s.High)})
	}
	for _, pair := range r.WitnessPairs {
		row.WitnessDistances = append(row.WitnessDistances, newWitnessPair(j, pair))
	}
	if w := r.Rewiring; w != nil {
		row.Rewiring = &rewiring{Copies: w.Copies, Observed: number(w.Observed), spread: newSpread(w.Spread), Z: number(w.Z)}
	}
	return row
}

// group returns the fields of a part of a result, without values if it is missing.
func group[Part any](part *Part, fields func(Part) []field) []field {
	if part != nil {
		return fields(*part)
	}
	blank := fields(*new(Part))
	for i := range blank {
		blank[i].value = nil
	}
	return blank
}

func (r *reportRow) fields() []field {
	return slices.Concat(r.Measurement.fields(), group(r.Mean, func(mean estimate) []field {
		return []field{
			{"mean", mean.Value}, {"mean_low", mean.Low}, {"mean_high", mean.High},
			{"distribution_exact", r.DistributionExact}, {"quadruples", r.Quadruples},
		}
	}), group(r.SampledMax, func(largest number) []field {
		return []field{{"sampled_max", largest}}
	}), group(r.BasePointDelta, func(delta number) []field {
		return []field{{"base_point_delta", delta}, {"base_point_exact", r.BasePointExact}}
	}), []field{{"suggested_curvature", r.SuggestedCurvature}}, group(r.Batches, func(b batches) []field {
		return []field{
			{"batches_base_point_delta_mean", b.BasePointDelta.Mean}, {"batches_base_point_delta_sd", b.BasePointDelta.SD},
			{"batches_relative_delta_mean", b.RelativeDelta.Mean}, {"batches_relative_delta_sd", b.RelativeDelta.SD},
		}
	}), group(r.NullModel, func(n nullModel) []field {
		return []field{
			{"null_model_method", n.Method}, {"null_model_copies", n.Copies},
			{"null_model_observed", n.Observed}, {"null_model_mean", n.Mean}, {"null_model_sd", n.SD},
		}
	}), group(r.Verdict, func(verdict report.Verdict) []field {
		return []field{{"verdict", verdict}}
	}), group(r.Geometry, func(geometry report.Geometry) []field {
		return []field{{"geometry", geometry}}
	}), group(r.Rewiring, func(w rewiring) []field {
		return []field{{"rewiring_copies", w.Copies}, {"rewiring_mean", w.Mean}, {"rewiring_sd", w.SD}, {"rewiring_z", w.Z}}
	}))
}
