package geometry

import (
	"math"
	"slices"
)

// Finding is a geometry, and why it was chosen.
type Finding struct {
	Evidence
	Geometry Model
	Reason   Reason
	// Best is the fit that names the geometry, or for NoisyCore the rival's.
	Best Fit
	// Deciding is the comparison with noise that the reason rests on.
	Deciding Comparison
	// Rival is another geometry that other samples and copies could well give. It is empty unless the call is close.
	Rival Model
}

// Reason is the rule that decided.
type Reason int

// The reasons.
const (
	// TooSmall leaves a geometry possible, but there are too few points to show it.
	TooSmall Reason = iota
	// ExactStar, ExactLine and ExactTree are trees without error.
	ExactStar
	ExactLine
	ExactTree
	// SpaceFits says that a space of two or three dimensions beats the other models.
	SpaceFits
	// BeatsNoise says that the data is more like a tree than its matched noise.
	BeatsNoise
	// FewCycles says that the data is a tree but for some long cycles.
	FewCycles
	// NoisyCore says that a line or a plane with noise around it beats the tree.
	NoisyCore
	// LikeNoise says that nothing stands out.
	LikeNoise
)

// Fit returns the fit of a model. If there were too few points for it, its error is infinite.
func (e Evidence) Fit(model Model, dim int) Fit {
	for _, f := range slices.Concat(e.Fits, e.rivals) {
		if f.Model == model && f.Dim == dim {
			return f
		}
	}
	return Fit{Model: model, Dim: dim, Error: math.Inf(1)}
}

func (e Evidence) errorOf(model Model, dim int) float64 { return e.Fit(model, dim).Error }

// decide also tries the evidence as it might have come out with other draws.
func decide(e Evidence) *Finding {
	finding := applyRules(e)
	for _, standardErrors := range []float64{-3, 3} {
		if other := applyRules(e.shifted(standardErrors)).Geometry; other != finding.Geometry {
			finding.Rival = other
		}
	}
	return finding
}

// shifted makes the tree look worse by so many standard errors of the draws.
func (e Evidence) shifted(standardErrors float64) Evidence {
	for _, c := range []*Comparison{&e.Tree, &e.Thickness} {
		c.Ratio += standardErrors * c.drawError
		c.High += standardErrors * c.drawError
	}
	e.Fits = slices.Clone(e.Fits)
	for i, f := range e.Fits {
		if f.Model == Tree {
			// A 95% interval reaches about two standard errors.
			e.Fits[i].Error += standardErrors * (f.High - f.Error) / 2
		}
	}
	return e
}

const (
	// fewestPoints can show a geometry by other than an exact fit. Of smaller random
	// graphs, some fit a space by luck.
	fewestPoints = 24
	// plentyOfPoints makes a sample of which "nothing stands out" says something.
	plentyOfPoints = 32
	// tightFit is the error of a space on rings and strips, which are all but a line nearby.
	tightFit = 0.05
)

func applyRules(e Evidence) *Finding {
	found := func(geometry Model, reason Reason, best Fit) *Finding {
		return &Finding{Evidence: e, Geometry: geometry, Reason: reason, Best: best, Deciding: e.Tree}
	}
	tree := e.Fit(Tree, 0)
	switch {
	case e.errorOf(Star, 0) < exact:
		return found(None, ExactStar, e.Fit(Star, 0))
	case e.errorOf(Flat, 1) < exact:
		return found(Flat, ExactLine, e.Fit(Flat, 1))
	case tree.Error < exact:
		return found(Tree, ExactTree, tree)
	}
	space, hasSpace := e.winningSpace()
	if hasSpace && space.Error < exact {
		return found(space.Model, SpaceFits, space)
	}
	if e.Points < fewestPoints {
		return found(None, TooSmall, tree)
	}
	isTreeNearby := (!hasSpace || space.Error > tightFit) && e.hasFewCycles()
	if hasSpace && !isTreeNearby {
		return found(space.Model, SpaceFits, space)
	}
	if core, exists := e.noisyCore(); exists && !isTreeNearby {
		return found(None, NoisyCore, core)
	}
	passed := slices.IndexFunc(treeRules, func(r treeRule) bool { return r.holds(e) })
	best := e.treeOrHyperbolic()
	if isTreeNearby && (passed < 0 || hasSpace || best.Model != Tree) {
		finding := found(Tree, FewCycles, tree)
		finding.Deciding = e.Thickness
		return finding
	}
	if passed >= 0 {
		finding := found(best.Model, BeatsNoise, best)
		if treeRules[passed].needsPaths {
			finding.Deciding = e.Thickness
		}
		return finding
	}
	// The interval of so few points may take in both noise and a clear hierarchy.
	const clearHierarchy = 0.75
	if e.Points < plentyOfPoints || e.IsWhole && e.Tree.Low < clearHierarchy {
		return found(None, TooSmall, tree)
	}
	return found(None, LikeNoise, tree)
}

// winningSpace returns the space of the fewest dimensions that clearly beats the tree.
// The comments give ratios of errors that were measured on constructed data.
func (e Evidence) winningSpace() (_ Fit, exists bool) {
	tree := e.errorOf(Tree, 0)
	// A curved space holds flat ones as a limit, so it must win by a share and by an amount.
	// Without the amount, distances within one country would be spherical.
	isCurved := func(model Model, dim int, share float64) bool {
		const amount = 0.01
		curved, flat := e.errorOf(model, dim), e.errorOf(Flat, dim)
		return curved < share*min(flat, tree) && curved < flat-amount
	}
	// Hyperbolic space takes under 15% off the error of lattices, meshes and geometric
	// graphs, and 25% or more off that of trees with long cycles.
	isUncurved := func(dim int) bool {
		return e.errorOf(Hyperbolic, dim) >= 0.8*e.errorOf(Flat, dim)-exact
	}
	plane := e.errorOf(Flat, 2)
	switch {
	// A square lattice has 0.85, since its diagonals are long, and a graph on a sphere 0.2.
	case isCurved(Spherical, 2, 0.5):
		return e.Fit(Spherical, 2), true
	case e.isFlatWithBays():
		return e.Fit(Flat, 2), true
	case isCurved(Hyperbolic, 2, 0.5):
		return e.Fit(Hyperbolic, 2), true
	// A flat torus has 0.3, since it can be laid in this sphere.
	case isCurved(Spherical, 3, 0.2):
		return e.Fit(Spherical, 3), true
	case isCurved(Hyperbolic, 3, 0.4):
		return e.Fit(Hyperbolic, 3), true
	// Roads and meshes have a plane's error below half the tree's.
	case plane < 0.6*tree:
		return e.Fit(Flat, 2), true
	// A torus has 0.6, and small random graphs have 0.8 or more.
	case e.errorOf(Flat, 3) < 0.65*tree && isUncurved(3):
		return e.Fit(Flat, 3), true
	case plane < tree && isUncurved(2):
		return e.Fit(Flat, 2), true
	}
	return Fit{}, false
}

// isFlatWithBays finds a piece of the plane that is not round: a long strip, or a sparse
// geometric graph with voids. Its outline is like a tree's, so a tree or a hyperbolic plane
// can halve the flat one's error. They do far better than that where they are the truth.
func (e Evidence) isFlatWithBays() bool {
	// Geometric graphs of degree 6 have up to 0.11, and the flattest random trees 0.13.
	const goodFit = 0.115
	plane := e.errorOf(Flat, 2)
	best := min(e.errorOf(Tree, 0), e.errorOf(Hyperbolic, 2), e.errorOf(Hyperbolic, 3), e.errorOf(Spherical, 3))
	return best > 0.2*plane && (plane < tightFit || plane < goodFit && e.hasPaths())
}

// hasFewCycles finds a tree with a few more edges. If its branches are long, so are the
// cycles, and then a plane can fit it better than any tree. But nearby it is a tree exactly.
func (e Evidence) hasFewCycles() bool {
	// Lattices and random graphs have up to 0.72, and a random tree with 3% more edges 0.82.
	// Where one sample is all the data, near points are nearer, and both have more.
	mostlyExact := 0.8
	if e.IsWhole {
		mostlyExact = 0.9
	}
	// A lattice whose edges are long paths is a tree nearby too, but no tree beats its noise.
	rule := treeRule{treeError: math.Inf(1), tree: 0.92, treeHigh: math.Inf(1), thickness: 0.9, needsPaths: true, needsGroups: true}
	return e.ExactNearby >= mostlyExact && rule.holds(e)
}

// noisyCore finds points that vary along one or two axes, with noise in all the others.
// A tree follows such an axis well, and better than in matched noise if the points are
// not spread along it as a Gaussian is. But nothing branches.
func (e Evidence) noisyCore() (_ Fit, exists bool) {
	tree := e.errorOf(Tree, 0)
	// One shared factor gives 0.2 to 0.55, and hierarchies of points over 1.1. Graphs around
	// one great hub have 0.85 or more.
	line := e.Fit(noisyFlat, 1)
	if line.Error < 0.75*tree || line.Error < tree && e.Tree.High < 1 && !e.hasPaths() {
		return line, true
	}
	// Three tight clusters lie in a plane too, but a tree beats their noise by a factor of ten.
	plane := e.Fit(noisyFlat, 2)
	return plane, plane.Error < 0.6*tree && e.Tree.Ratio > 0.25 && !e.hasPaths()
}

// treeRule is one way to be more like a tree than matched noise is. Each field is an upper limit.
type treeRule struct {
	// treeError limits the tree's own error, and the others the ratios to matched noise.
	treeError, tree, treeHigh, thickness float64
	// needsPaths keeps the rule to data through which distances run. Elsewhere, thin
	// quadruples come as easily from sparse or skewed noise.
	needsPaths bool
	// leastSamples is how many samples without a common point the data must hold.
	leastSamples float64
	// needsGroups asks that two axes explain a tenth of what the star leaves. Internet graphs
	// have 15% or more, and sparse noise, whose points are related only in pairs, 6% at most.
	needsGroups bool
}

// treeRules ask for more than significance, since noise that is not Gaussian stays a little
// below its copies however much of it there is. The more else speaks for a tree, the less
// they ask. The comments give the ratios of the nearest data on either side.
var treeRules = []treeRule{
	// Very skewed noise in five dimensions has 0.68 or more.
	{treeError: math.Inf(1), tree: 0.66, treeHigh: 0.8, thickness: math.Inf(1)},
	// Noise that a tree fits as closely has 0.90 or more, or a wide interval if it has few points.
	{treeError: 0.11, tree: 0.85, treeHigh: 0.88, thickness: math.Inf(1)},
	// Trees with long cycles have up to 0.84 and 0.84. So have random graphs with
	// exponential lengths, but only those of up to 200 nodes.
	{treeError: math.Inf(1), tree: 0.88, treeHigh: 0.95, thickness: 0.85, needsPaths: true, leastSamples: 3},
	// Internet graphs have an error of 0.10, and up to 0.93 and 0.88. Random graphs reach that
	// error only when they are so large that they equal their noise, with 0.96 and 1.
	{treeError: 0.125, tree: 0.945, treeHigh: 1, thickness: 0.92, needsPaths: true, leastSamples: 1.5, needsGroups: true},
}

func (r treeRule) holds(e Evidence) bool {
	switch {
	case e.errorOf(Tree, 0) > r.treeError, e.Tree.Ratio > r.tree, e.Tree.High > r.treeHigh, e.independent < r.leastSamples:
		return false
	case r.needsGroups && e.errorOf(noisyFlat, 2) > 0.9*e.errorOf(Star, 0) && !e.liesInHyperbolicSpace():
		return false
	case !r.needsPaths:
		return true
	}
	// The paths of points that lie in a hyperbolic space are that space's geodesics.
	return e.Thickness.Ratio <= r.thickness && e.Thickness.High < 1 && (e.liesInHyperbolicSpace() || e.hasPaths())
}

// liesInHyperbolicSpace relies on the fit of many dimensions being kept only if it is all but exact.
func (e Evidence) liesInHyperbolicSpace() bool {
	return !math.IsInf(e.errorOf(Hyperbolic, manyDimensions), 1)
}

// treeOrHyperbolic names tree-like data. A tree and a plane have as many free numbers.
func (e Evidence) treeOrHyperbolic() Fit {
	switch plane := e.Fit(Hyperbolic, 2); {
	case plane.Error < 0.9*e.errorOf(Tree, 0):
		return plane
	case e.liesInHyperbolicSpace():
		return e.Fit(Hyperbolic, manyDimensions)
	}
	return e.Fit(Tree, 0)
}
