package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/report/internal/geometry"
)

// advice says what to try next. It must claim no more than docs/findings.md.
var advice = map[geometry.Model]string{
	geometry.Tree:       hyperbolicAdvice,
	geometry.Hyperbolic: hyperbolicAdvice,
	geometry.Flat:       "Try a Euclidean embedding first.",
	geometry.Spherical:  "Try a spherical embedding, or a Euclidean one with one more dimension.",
}

const hyperbolicAdvice = "Try hyptool embed. The geometry does not foretell whether a hyperbolic network predicts better: " +
	"hyptool compare tests that on your data."

// explain says what was found, how strong the evidence is, and what to try next.
func explain(f *geometry.Finding, noun string) string {
	sentences := []string{describeFinding(f, noun)}
	if f.Rival != "" {
		const closeCall = "Between %q and %q it is a close call, which another seed may decide otherwise."
		sentences = append(sentences, fmt.Sprintf(closeCall, f.Geometry, f.Rival))
	}
	if f.Outliers >= 0.01 {
		sentences = append(sentences, fmt.Sprintf("The farthest %.0f%% of the %s were left out as outliers.", 100*f.Outliers, noun))
	}
	// Random graphs are off a star by 10% or more, unless nearly all their distances are equal.
	if noun == "nodes" && f.Geometry == geometry.None && f.Fit(geometry.Star, 0).Error < 0.05 {
		sentences = append(sentences, "If the edges join each node to all its ancestors, they hide the hierarchy: give only those to parents.")
	}
	sentences = append(sentences, advice[f.Geometry])
	return strings.TrimSpace(strings.Join(sentences, " "))
}

func describeFinding(f *geometry.Finding, noun string) string {
	subject := "the distances of each sample"
	if f.IsWhole {
		subject = "the distances"
	}
	switch f.Reason {
	case geometry.TooSmall:
		return fmt.Sprintf("The data is too small to tell: with %d distinct %s, chance could make it as tree-like as it is, "+
			"or hide a hierarchy. Quote δ itself, or try more data of this kind.", f.Points, noun)
	case geometry.ExactStar:
		return fmt.Sprintf("A star gives %s exactly, as in a clique or around a single hub. A star is a tree, but it has no "+
			"hierarchy: it relates no two %s more than any others. A hyperbolic model has no structure to find here.", subject, noun)
	case geometry.ExactLine:
		return fmt.Sprintf("A line gives %s exactly. A line is both a tree and flat, and counts as flat since nothing branches.", subject)
	case geometry.ExactTree:
		return fmt.Sprintf("A tree gives %s exactly, where a star is off by %s. Evidence cannot be stronger.", subject, errorOf(f, geometry.Star, 0))
	case geometry.SpaceFits:
		return describeSpace(f)
	case geometry.BeatsNoise:
		return describeTree(f)
	case geometry.FewCycles:
		return fmt.Sprintf("This is a tree but for some long cycles. Of the sets of four %s that are near one another, %.0f%% fit a tree exactly, "+
			"and all sets are on average %s thinner than in matched noise. That is %s evidence. Because of the cycles, a single tree is off by %s.",
			noun, 100*f.ExactNearby, margin(f.Thickness), strength(f, f.Thickness.Ratio, 0.66, 0.85), errorOf(f, geometry.Tree, 0))
	case geometry.NoisyCore:
		core := []string{1: "line", 2: "plane"}[f.Best.Dim]
		return fmt.Sprintf("A %s with noise around it gives the distances to within %s, where a tree is off by %s. So the %s vary "+
			"along a main axis or two, and nothing branches. Try removing those axes, and report on what is left.",
			core, percent(f.Best.Error), errorOf(f, geometry.Tree, 0), noun)
	}
	return describeNoise(f)
}

func describeSpace(f *geometry.Finding) string {
	rivals := fmt.Sprintf("a tree is off by %s", errorOf(f, geometry.Tree, 0))
	runnerUp := f.Fit(geometry.Tree, 0).Error
	if f.Geometry == geometry.Flat {
		rivals += fmt.Sprintf(" and hyperbolic space by %s", errorOf(f, geometry.Hyperbolic, f.Best.Dim))
	} else {
		rivals += fmt.Sprintf(" and flat space by %s", errorOf(f, geometry.Flat, f.Best.Dim))
		runnerUp = min(runnerUp, f.Fit(geometry.Flat, f.Best.Dim).Error)
	}
	return fmt.Sprintf("%s gives the distances to within %s, where %s. That is %s evidence.",
		nameSpace(f.Best), percent(f.Best.Error), rivals, strength(f, f.Best.Error/runnerUp, 0.5, 0.8))
}

func nameSpace(f geometry.Fit) string {
	if f.Model == geometry.Flat {
		return fmt.Sprintf("Flat space of %d dimensions", f.Dim)
	}
	return fmt.Sprintf("A %s space of %d dimensions and curvature %s", f.Model, f.Dim, display.Round(f.Curvature, 3))
}

func describeTree(f *geometry.Finding) string {
	text := fmt.Sprintf("A tree gives the distances to within %s, where a star, which knows no hierarchy, is off by %s. "+
		"It does %s better than on matched noise", errorOf(f, geometry.Tree, 0), errorOf(f, geometry.Star, 0), margin(f.Tree))
	if f.Deciding.Statistic == geometry.Thickness {
		text += fmt.Sprintf(", and sets of four are %s thinner than there", margin(f.Thickness))
	}
	text += fmt.Sprintf(". That is %s evidence.", strength(f, min(f.Tree.Ratio, f.Deciding.Ratio), 0.66, 0.85))
	if f.Geometry == geometry.Hyperbolic {
		text += fmt.Sprintf(" %s does better still, with %s.", nameSpace(f.Best), percent(f.Best.Error))
	}
	return text
}

func describeNoise(f *geometry.Finding) string {
	comparison := "does no better than on matched noise"
	if f.Tree.High < 1 {
		comparison = fmt.Sprintf("does %s better than on matched noise, a margin that random graphs and skewed noise can reach too", margin(f.Tree))
	}
	spaces := slices.DeleteFunc(slices.Clone(f.Fits), func(fit geometry.Fit) bool { return fit.Dim != 2 })
	plane := math.Inf(1)
	for _, space := range spaces {
		plane = min(plane, space.Error)
	}
	return fmt.Sprintf("No model stands out. A tree is off by %s, a star, which knows no hierarchy, by %s, and the best space of "+
		"2 dimensions by %s. The tree %s. So a small δ is no sign of a hierarchy here. "+
		"Try another metric, or hyptool compare, before you choose a hyperbolic model.",
		errorOf(f, geometry.Tree, 0), errorOf(f, geometry.Star, 0), percent(plane), comparison)
}

// strength grades a ratio that is 0 at best. The limits for trees are those of their rules.
// Evidence that another seed may find wanting is never strong.
func strength(f *geometry.Finding, ratio, strong, moderate float64) string {
	switch {
	case ratio <= strong && f.Rival != geometry.None:
		return "strong"
	case ratio <= moderate:
		return "moderate"
	}
	return "weak"
}

// margin writes how far the data is below its noise.
func margin(c geometry.Comparison) string {
	return fmt.Sprintf("%.0f%% (99%% interval %.0f to %.0f%%)", 100*(1-c.Ratio), 100*(1-c.High), 100*(1-c.Low))
}

func errorOf(f *geometry.Finding, model geometry.Model, dim int) string {
	return percent(f.Fit(model, dim).Error)
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }
