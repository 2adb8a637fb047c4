package hgcn

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/hyptool/hyptool/internal/render/spreadsheet"
	"github.com/hyptool/hyptool/loaders"
)

// The values of PredictOptions.Coordinates.
const inBall, poincare, inUnitBall, tangent = "ball", "poincare", "unit-ball", "tangent"

// Norms in the unit ball.
const (
	// Beyond these two, rounding moves a point by over 0.01 of the radius of curvature.
	heldByFloat32 = 1 - 1e-5
	heldByFloat64 = 1 - 2e-14
	// outermostFloat32 is as far out as float32 coordinates can be told from the boundary.
	outermostFloat32 = 1 - 1e-6
)

// mapToBall applies exp₀(u) = tanh(√c·|u|) · u/(√c·|u|) to the embedding's tangent vectors, and
// keeps each point inside the ball. With toUnit it scales the ball to the radius 1.
func (p *Prediction) mapToBall(c float64, toUnit bool) {
	precise := make([]float64, 0, len(p.Embedding))
	outermost, crowded := 0.0, 0
	for u := range slices.Chunk(p.Embedding, p.Dim) {
		// The floor keeps the origin from giving 0/0.
		radius := max(math.Sqrt(c*sumOfSquares(u)), 1e-100)
		norm := math.Tanh(radius)
		outermost = max(outermost, norm)
		if norm > heldByFloat64 {
			crowded++
		}
		toBoundary := 1 / radius
		if toUnit {
			toBoundary *= math.Sqrt(c)
		}
		for i, x := range u {
			precise = append(precise, float64(x)*toBoundary*min(norm, heldByFloat64))
			u[i] = float32(float64(x) * toBoundary * min(norm, outermostFloat32))
		}
	}
	if outermost > heldByFloat32 {
		p.Precise = precise
	}
	if crowded > 0 {
		p.Notices = append(p.Notices, fmt.Sprintf("%d points of the embedding are too near the boundary for any float, "+
			"and were moved in: PredictOptions.Coordinates=tangent keeps them", crowded))
	}
}

// WriteEmbeddingNPY writes the embedding as a NumPy array: of float64 if Precise is set, else of float32.
func (p *Prediction) WriteEmbeddingNPY(w io.Writer) error {
	if p.Precise != nil {
		return loaders.WriteNPY64(w, p.Precise, p.Dim)
	}
	return loaders.WriteNPY(w, p.Embedding, p.Dim)
}

// WriteEmbeddingCSV writes the same values with the nodes' names, in the columns id, x1, x2, ….
func (p *Prediction) WriteEmbeddingCSV(w io.Writer) error {
	if p.Precise != nil {
		return spreadsheet.WritePoints(w, p.Precise, p.Dim, p.name)
	}
	return spreadsheet.WritePoints(w, p.Embedding, p.Dim, p.name)
}
