package search

import (
	"context"
	"errors"
	"slices"

	"github.com/hyptool/hyptool/gromov/internal/blocks"
	"github.com/hyptool/hyptool/gromov/internal/reduce"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/resume/ledger"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// ErrStalled says that a solver is about to become slow. The bounds so far hold.
var ErrStalled = errors.New("search: the solver has stalled")

// Problem is one connected graph to solve, with at least four vertices.
type Problem struct {
	Graph adjacency.Graph
	// Lengths is parallel to the graph's Targets, or nil if distances count edges. With
	// lengths, distances are counted in units of 2^Shift, and rounded up.
	Lengths []int64
	Shift   int
	// Corners is nil unless the problem is a Part.
	Corners []int32
	Bounds
	// Diameter bounds the graph's diameter. Solvers narrow it as they go.
	Diameter Range
	// Center is a vertex of low eccentricity.
	Center int32
	// Spread is how much distances usually vary. It is small in a graph with a core,
	// however far a few tails reach.
	Spread int

	Team *parallel.Team
	// Memory is the bytes that a solver may take. How it is spent on anything
	// but sweepers must not depend on the team's size, or the witness would.
	Memory int64
	Tuning *Tuning
	// Ledger is nil unless the search is kept or shared.
	Ledger *ledger.Ledger
	// MayStall allows a solver to return ErrStalled, since there is another way to try.
	MayStall bool

	key   *ledger.Key
	whole *Problem
	ends  *reduce.Ends
}

// Part returns the problem of the quadruples among some corners, which are in rising order.
// What it finds is offered to p. Its upper bound is its own, and holds on one condition:
// that the first quadruple of the graph, as the package comment defines it, is among them.
func (p *Problem) Part(corners []int32) *Problem {
	part := *p
	part.Corners = corners
	part.MayStall = false
	part.key = nil
	part.whole = p
	part.Changed = func() { p.Offer(part.Best) }
	return &part
}

// Renumbered returns the same problem, in which order[i] has the number i. It is for a whole problem
// without lengths. What it finds and proves is passed on to p.
func (p *Problem) Renumbered(order []int32) *Problem {
	other := *p
	other.Graph = p.Graph.Induced(order)
	other.Center = int32(slices.Index(order, p.Center))
	other.Memory -= other.Graph.Bytes()
	other.Best.Quad = Quad{}
	other.key, other.ends = nil, nil
	other.Changed = func() {
		best := other.Best
		for i, v := range best.Quad {
			best.Quad[i] = order[v]
		}
		p.Offer(best)
		p.Cap(other.Upper)
	}
	return &other
}

// Ends returns those of the graph. They are found once, for the problem and all its parts.
func (p *Problem) Ends(ctx context.Context) *reduce.Ends {
	switch {
	case p.ends != nil:
	case p.whole != nil:
		p.ends = p.whole.Ends(ctx)
	default:
		p.ends = reduce.NewEnds(ctx, p.Graph, p.Team)
	}
	return p.ends
}

// AllCorners lists the vertices that count as corners, in rising order. The list is not to be changed.
func (p *Problem) AllCorners() []int32 {
	if p.Corners == nil {
		return adjacency.Identity(p.Graph.Vertices())
	}
	return p.Corners
}

// Range is an interval, both ends included.
type Range struct{ Lower, Upper int }

// NarrowDiameter records bounds on the diameter, and caps the value with them. In a Part,
// upper need cover only the diagonals.
func (p *Problem) NarrowDiameter(lower, upper int) {
	p.Diameter.Lower = max(p.Diameter.Lower, lower)
	if p.Corners == nil {
		p.Diameter.Upper = min(p.Diameter.Upper, upper)
	}
	p.Cap(blocks.DiameterCeiling(min(upper, p.Diameter.Upper)))
}

// Tuning holds the thresholds of the search. They change its speed and its
// witness, never its value. Tests lower them so that small graphs take every path.
type Tuning struct {
	// Batch is the number of sources in a sweep.
	Batch int
	// Blocks of up to TinyVertices go to the tiny solver, and those of up to
	// DenseVertices straight to the dense one.
	TinyVertices, DenseVertices int
	// The matrix-free solver looks for another way when a round has more than this many
	// pairs or triples for each vertex.
	PairsPerVertex, TriplesPerVertex int
	// It sifts a batch of apexes that has this many triples for each row that it holds,
	// and before a round it guesses with one sweep for so many of the round's.
	TriplesPerRow, SweepsPerCircle int
	// In a round of more than so many sweeps, it looks for sources that detours make needless,
	// and tests both ends of each pair.
	SweepsForDetours, SweepsForCentres int
	// At most this many pairs, triples and rows are held, whatever the memory. A search that
	// pauses for its triples repeats a sweep or two, which is much in a round of a few.
	MaxPairs, MaxTriples, MaxRows int
	// A long search of a block of PatchesFrom vertices numbers them anew, in patches of PatchVertices.
	PatchesFrom, PatchVertices int
	// The dense solver tries a vertex's diagonals one by one, instead of its whole
	// row, if the row has this many cells for each.
	CellsPerMate int
	// SmallDiameter parts small worlds from wide graphs.
	SmallDiameter int
	// Blocks with at least this Spread go to the coarse solver, unless they are small.
	WideSpread int
	// Its elimination looks at up to this many arcs for each vertex.
	EliminationSteps int64
	// It prunes on a level that drops a share LeastDropped of the pairs, and saves
	// LevelGain times its cost.
	LeastDropped, LevelGain float64
	// Its bands have at least PairsPerBall, and its pieces of work RowsInPart.
	PairsPerBall, RowsInPart int
	// A table of more than MostBalls rows is large enough to look for a way around it.
	MostBalls int
	// The coarse solver keeps lists of pairs if they are at most SparseShare of its balls squared.
	SparseShare float64
	// A block is divided by separators of up to CutVertices, down to PartVertices. A division
	// must save a share CutGain of the pairs.
	CutVertices, PartVertices int
	CutGain                   float64
	// The diameter tries up to this many landmarks before it sweeps.
	Landmarks int
	// Diameters up to these are stored in one and in two bytes.
	ByteDiameter, ShortDiameter int
	// NoGuessing turns off every local search, so that the pruned exhaustive
	// search has to find the answer.
	NoGuessing bool
}

// DefaultTuning returns the thresholds that measured best.
func DefaultTuning() Tuning {
	return Tuning{
		Batch:        simd.Lanes,
		TinyVertices: 32, DenseVertices: 1500,
		PairsPerVertex: 400, TriplesPerVertex: 20, TriplesPerRow: 1, SweepsPerCircle: 32,
		SweepsForDetours: 2, SweepsForCentres: 8,
		MaxPairs: 1 << 28, MaxTriples: 1 << 16, MaxRows: 1 << 15,
		PatchesFrom: 100_000, PatchVertices: 2048,
		CellsPerMate: 64, SmallDiameter: 16,
		WideSpread: 12, EliminationSteps: 20000, LevelGain: 4, LeastDropped: 0.4, PairsPerBall: 30, RowsInPart: 64,
		MostBalls: 4000, SparseShare: 0.05,
		CutVertices: 48, PartVertices: 400, CutGain: 0.05,
		Landmarks:    128,
		ByteDiameter: 1<<7 - 1, ShortDiameter: 1<<15 - 1,
	}
}
