package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hyptool/hyptool/internal/render/numerals"
	"github.com/hyptool/hyptool/internal/space/fourpoint"
)

func (r *reportRow) details() []field {
	lines := r.Measurement.details()
	seconds := lines[len(lines)-1]
	lines = lines[:len(lines)-1]
	addf := func(name, format string, args ...any) {
		lines = append(lines, field{name, fmt.Sprintf(format, args...)})
	}
	lines = append(lines, r.witnessLines()...)
	if r.Mean != nil {
		how, certainty := "drawn", "95% interval "+numerals.Range(float64(r.Mean.Low), float64(r.Mean.High), 4)
		if r.DistributionExact {
			how, certainty = "counted", "exact"
		}
		if r.Measurement.Components > 1 {
			how += " in the largest component"
		}
		addf("sets of four", "%d %s", r.Quadruples, how)
		lines = append(lines, r.histogram()...)
		addf("mean value", "%s (%s)", numerals.Round(float64(r.Mean.Value), 4), certainty)
		addf("sampled maximum", "%v (a lower bound on δ)", *r.SampledMax)
	}
	if r.BasePoint != nil {
		among := ""
		if !r.BasePointExact {
			among = ", with a sample of the others"
		}
		addf("base-point δ", "%v (at %s%s)", *r.BasePointDelta, printableWord(*r.BasePoint), among)
	}
	if b := r.Batches; b != nil {
		addf("batches", "%d of %d points", b.Count, b.Size)
		addf("  base-point δ", "%v", b.BasePointDelta)
		addf("  relative", "%v", b.RelativeDelta)
	}
	if c := float64(r.SuggestedCurvature); !math.IsNaN(c) {
		addf("suggested curvature", "%s (a heuristic)", numerals.Round(c, 3))
	}
	if w := r.Rewiring; w != nil {
		addf("mean after rewiring", "%v in %d copies, z = %s", w.spread, w.Copies, numerals.Round(float64(w.Z), 2))
	}
	lines = append(lines, r.fitLines()...)
	if r.Verdict != nil {
		addf("geometry", "%s", *r.Geometry)
		addf("verdict", "%s", *r.Verdict)
		for _, line := range wrap(*r.Explanation, 58) {
			addf("", "%s", line)
		}
	}
	return append(lines, seconds)
}

// witnessLines gives each of the six distances with its path, or with the ends of a long one.
func (r *reportRow) witnessLines() (lines []field) {
	const atEachEnd = 4
	for i, pair := range r.WitnessDistances {
		var names []string
		for _, name := range pair.Path {
			names = append(names, printableWord(name))
		}
		switch {
		case names == nil:
			names = []string{printableWord(pair.From), printableWord(pair.To)}
		case len(names) > 2*atEachEnd+1:
			names = slices.Replace(names, atEachEnd, len(names)-atEachEnd, "…")
		}
		line := field{"", fmt.Sprintf("%-10v %s", pair.Distance, strings.Join(names, " "))}
		if i == 0 {
			line.name = "witness distances"
		}
		lines = append(lines, line)
	}
	return lines
}

func (r *reportRow) fitLines() (lines []field) {
	if len(r.Fits) > 0 {
		lines = append(lines, field{"fits", "error over the mean distance"})
	}
	for _, f := range r.Fits {
		text := fmt.Sprintf("%.1f%%", 100*f.Error)
		if f.Low < f.High {
			text += fmt.Sprintf(" (%.1f to %.1f)", 100*f.Low, 100*f.High)
		}
		if f.Curvature != nil {
			text += ", curvature " + numerals.Round(float64(*f.Curvature), 3)
		}
		lines = append(lines, field{"  " + f.name, text})
	}
	return lines
}

// histogram merges bins until a few lines hold them.
func (r *reportRow) histogram() (lines []field) {
	const mostLines, longestBar = 12, 30
	largest := float64(r.Distribution[len(r.Distribution)-1].Delta)
	width := fourpoint.WidthFor(largest, mostLines)
	isSingle := *r.BinWidth == 0 && width <= 0.5
	shares := make([]float64, mostLines)
	for _, b := range r.Distribution {
		shares[min(int(float64(b.Delta)/width), mostLines-1)] += float64(b.Share)
	}
	for i, share := range shares {
		values := numerals.Round(float64(i)*width, 4)
		if !isSingle {
			values = "from " + values
		}
		if share > 0 {
			bar := strings.Repeat("█", int(math.Round(longestBar*share/slices.Max(shares))))
			lines = append(lines, field{"  " + values, strings.TrimSpace(fmt.Sprintf("%-10s %s", numerals.Round(100*share, 3)+"%", bar))})
		}
	}
	return lines
}

// wrap breaks text between words into lines of about so many bytes.
func wrap(text string, width int) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
