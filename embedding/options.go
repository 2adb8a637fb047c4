package embedding

import (
	"cmp"
	"slices"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/learning/pointset"
)

// Options say how to embed. The zero value works. One that the method has no use for is an error.
type Options struct {
	// Method is "map", "family", "rsgd", "nested" or "sarkar". The default is "map" for a graph and "family"
	// for a hierarchy, unless another option needs "rsgd".
	Method string
	// Space is "euclidean", "poincare", "lorentz", "halfspace", "ltiling" or "htiling". The default is
	// "htiling", or "ltiling" for Sarkar. Above dimension 2, "ltiling" is a product of planes whose
	// distances are summed.
	Space string
	// Dim is from 2, the default, to 1,024.
	Dim int
	// Loss, for RSGD, is "ranking", the default, which puts a node's ancestors or neighbours nearest
	// to it; or "distortion", which fits all distances.
	Loss string
	// Epochs is by default 80 for a map, 300 for the ranking loss, 30 at each scale for distortion (more in a small
	// graph), 60 for the family layout, and for the nested layout 150 in the plane and 100 above it.
	Epochs int
	// Schedule, for the ranking loss, is "plain", which is Nickel and Kiela's, or "annealed", which needs
	// dimension 2. That is the default for a hierarchy in the hyperbolic plane, unless BurnIn is set.
	Schedule string
	// For the ranking loss: in the plain schedule BurnIn epochs come first, 20 by default and none if
	// negative. Each pair meets so many Negatives, by default 50, or 10 if annealed. Rate falls to 0, by
	// default from 0.5 if annealed, else from 0.15 in dimension 2, and above that from 0.1, or from 2 in
	// Euclidean space.
	BurnIn, Negatives int
	Rate              float64
	// Checkpoint, for the ranking loss, names a file that keeps the descent as it goes. A call with the
	// same graph and options goes on from there, and gives what an unbroken one would.
	Checkpoint string
	// For Sarkar: the worst distortion is at most 1 + Epsilon, against the tree that is built. The default
	// is 0.1, or up to 1 for a fitted tree that would reach too far out. Or else EdgeLength is the
	// length of the shortest edge, with no such promise.
	Epsilon, EdgeLength float64
	// Holdout, from 0 to 0.9, is the share of the edges, or of a hierarchy's pairs of a node and an ancestor,
	// to hide from the method. The embedding's graph lacks them, and Scores.Holdout says how well it finds them.
	Holdout float64
	// Name, if not nil, names the rows of points or distances. Otherwise they go by their numbers from 0.
	Name func(id int64) string

	Seed uint64
	// Threads is all cores by default.
	Threads int
	// Memory is the size in bytes past which work is refused: by default, half of what is available.
	Memory int64
	// Progress, if not nil, is called from one goroutine at a time.
	Progress func(Progress)
}

// Progress says how far the work is.
type Progress struct {
	// Stage is "training", which counts epochs, or "scoring", which counts nodes.
	Stage string
	// Total is 0 if it is not known.
	Done, Total int
	// Loss is the mean over the last epoch.
	Loss float64
}

// ErrUnusable is matched by the errors for options, graphs and files that cannot be used as they are.
var ErrUnusable = fault.ErrUnusable

// ErrMemoryLimit is matched by the errors for work that would not fit into memory.
var ErrMemoryLimit = fault.ErrMemoryLimit

const (
	methodMap    = "map"
	methodFamily = "family"
	methodRSGD   = "rsgd"
	methodNested = "nested"
	methodSarkar = "sarkar"

	lossRanking    = "ranking"
	lossDistortion = "distortion"

	schedulePlain    = "plain"
	scheduleAnnealed = "annealed"

	mostDimensions = 1024
	mostNegatives  = 100_000
	mostEpochs     = 1_000_000_000
)

// Validate reports options that no graph, or no hierarchy, could satisfy.
func (o Options) Validate(forHierarchy bool) error {
	_, err := o.settled(forHierarchy)
	return err
}

// settled fills in the method, the space, the dimension and the loss.
func (o Options) settled(forHierarchy bool) (Options, error) {
	if o.Method == "" {
		o.Method = o.defaultMethod(forHierarchy)
	}
	switch o.Method {
	case methodSarkar:
		o.Space = cmp.Or(o.Space, string(pointset.LTiling))
	case methodRSGD:
		o.Loss = cmp.Or(o.Loss, lossRanking)
	}
	o.Space = cmp.Or(o.Space, string(pointset.HTiling))
	o.Dim = cmp.Or(o.Dim, 2)
	return o, cmp.Or(o.checkValues(), o.checkCombination(forHierarchy))
}

func (o Options) defaultMethod(forHierarchy bool) string {
	// Whoever names a space compares spaces, and only rsgd is the same method in all of them.
	namesSpace := o.Space != "" && o.Space != string(pointset.HTiling)
	switch {
	case o.tunesRanking() || o.Loss != "" || namesSpace:
		return methodRSGD
	case forHierarchy:
		return methodFamily
	}
	return methodMap
}

func (o Options) tunesRanking() bool {
	return o.Schedule != "" || o.BurnIn != 0 || o.Negatives != 0 || o.Rate != 0
}

func (o Options) checkCombination(forHierarchy bool) error {
	space := pointset.Space(o.Space)
	isLayout := o.Method == methodFamily || o.Method == methodNested
	switch {
	case o.Method == methodSarkar && (o.Dim != 2 || o.Epochs != 0):
		return fault.Unusablef("sarkar builds in dimension 2, and has no epochs")
	case space == pointset.LTiling && o.Dim%2 != 0:
		return fault.Unusablef("ltiling is a product of planes, so it has no dimension %d: take an even one, or htiling",
			o.Dim)
	case o.Method == methodMap && forHierarchy:
		return fault.Unusablef("a map is for a graph: take another method for a hierarchy, or embed it as a graph")
	case o.Method == methodMap && !o.hasOneCurvedSpace():
		return fault.Unusablef("a map lies in one hyperbolic space: take rsgd for %s in dimension %d", space, o.Dim)
	case isLayout && !forHierarchy:
		return fault.Unusablef("the %s layout needs a hierarchy: take map, rsgd or sarkar for a graph", o.Method)
	case isLayout && space != pointset.HTiling:
		return fault.Unusablef("the %s layout is held in htiling: take rsgd for %s", o.Method, space)
	case o.Method == methodSarkar && !space.Tiled():
		return fault.Unusablef("the points of sarkar lie too far out for %s: take ltiling or htiling", space)
	case o.Method != methodRSGD && o.Loss != "":
		return fault.Unusablef("a loss is for rsgd, and not for %s", o.Method)
	case o.tunesRanking() && o.Loss != lossRanking:
		return fault.Unusablef("schedule, burn-in, negatives and rate are for rsgd with the ranking loss")
	case o.Checkpoint != "" && (o.Method != methodRSGD || o.Loss != lossRanking):
		return fault.Unusablef("a checkpoint is for rsgd with the ranking loss")
	case o.Schedule == scheduleAnnealed && (o.Dim != 2 || o.BurnIn > 0):
		return fault.Unusablef("the annealed schedule is for dimension 2, and has no burn-in")
	case o.Method != methodSarkar && (o.Epsilon != 0 || o.EdgeLength != 0):
		return fault.Unusablef("epsilon and edge length are for sarkar, and not for %s", o.Method)
	case o.Epsilon != 0 && o.EdgeLength != 0:
		return fault.Unusablef("epsilon sets the edge length: give one or the other")
	}
	return nil
}

func (o Options) checkValues() error {
	isWithin := func(x, least, most float64) bool { return x == 0 || least <= x && x <= most }
	switch {
	case !slices.Contains([]string{methodMap, methodFamily, methodRSGD, methodNested, methodSarkar}, o.Method):
		return fault.Unusablef("the method is %q: use map, family, rsgd, nested or sarkar", o.Method)
	case !slices.Contains(pointset.Spaces, pointset.Space(o.Space)):
		return fault.Unusablef("the space is %q: use euclidean, poincare, lorentz, halfspace, ltiling or htiling", o.Space)
	case !slices.Contains([]string{"", lossRanking, lossDistortion}, o.Loss):
		return fault.Unusablef("the loss is %q: use ranking or distortion", o.Loss)
	case !slices.Contains([]string{"", schedulePlain, scheduleAnnealed}, o.Schedule):
		return fault.Unusablef("the schedule is %q: use plain or annealed", o.Schedule)
	case o.Dim < 2 || o.Dim > mostDimensions:
		return fault.Unusablef("the dimension is %d: use 2 to %d", o.Dim, mostDimensions)
	case o.Epochs < 0 || max(o.Epochs, o.BurnIn) > mostEpochs:
		return fault.Unusablef("epochs are %d and burn-in is %d: use up to %d", o.Epochs, max(o.BurnIn, 0), mostEpochs)
	case o.Negatives < 0 || o.Negatives > mostNegatives:
		return fault.Unusablef("negatives are %d: use 1 to %d", o.Negatives, mostNegatives)
	case !isWithin(o.Rate, 1e-9, 100):
		return fault.Unusablef("the rate is %v: use 1e-9 to 100", o.Rate)
	case !isWithin(o.Epsilon, 1e-4, 1):
		return fault.Unusablef("epsilon is %v: use 0.0001 to 1", o.Epsilon)
	case !isWithin(o.Holdout, 0, 0.9):
		return fault.Unusablef("the share to hold out is %v: use 0 to 0.9", o.Holdout)
	case !isWithin(o.EdgeLength, 1e-3, 1e5):
		return fault.Unusablef("the edge length is %v: use 0.001 to 100000", o.EdgeLength)
	}
	return nil
}

func (o Options) trainingProgress() func(done, planned int, loss float64) {
	if o.Progress == nil {
		return nil
	}
	return func(done, planned int, loss float64) {
		o.Progress(Progress{Stage: "training", Done: done, Total: planned, Loss: loss})
	}
}
